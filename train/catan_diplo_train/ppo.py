"""Imitation, then masked PPO (Schulman et al., 2017), for one learner in each game of a batch."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from catan_diplo_env.interfaces.batch import Batch
from catan_diplo_env.interfaces.step import Step
from catan_diplo_train.network import Policy
from catan_diplo_train.settings import PpoSettings

EPSILON = 1e-8
FOLLOWED = 0.5  # the share of the moves that the teacher makes, so that it also sees mistakes


@dataclass(frozen=True)
class Update:
    """How training stands after one update. `done` runs from 0 to 1."""

    steps: int
    done: float
    metrics: dict[str, float]


@dataclass(frozen=True)
class Rollout:
    """Experience, by time and game. While it imitates, the actions are the teacher's."""

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_chances: Tensor
    values: Tensor
    rewards: Tensor
    ended: Tensor


class Trainer:
    """A policy, its optimiser, and the games that it learns from."""

    def __init__(self, batch: Batch, settings: PpoSettings, device: torch.device) -> None:
        torch.manual_seed(settings.seed)
        self.batch, self.settings, self.device = batch, settings, device
        self.policy = Policy(batch.rules, settings.width, settings.depth).to(device)
        self.optimiser = torch.optim.Adam(self.policy.parameters(), eps=1e-5, fused=True)
        self.step = batch.reset()
        self.results: list[float] = []
        self.imitating = False

    def run(self) -> Iterator[Update]:
        """Train until the time or the steps are used up, and report after each update."""
        settings, start = self.settings, time.monotonic()
        steps, done = 0, 0.0
        while done < 1:
            rate = self.optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 - done)
            self.imitating = done < settings.imitation
            metrics = self.learn(self.collect())
            steps += settings.rollout * len(self.batch)
            seconds = time.monotonic() - start
            done = steps / settings.steps if settings.steps else seconds / (60 * settings.minutes)
            metrics |= {"run/steps_per_second": steps / seconds, "run/learning_rate": rate}
            if self.results:
                metrics["games/result"] = float(np.mean(self.results))
                metrics["games/finished"] = len(self.results)
                self.results.clear()
            yield Update(steps, min(done, 1), metrics)

    @torch.no_grad()
    def collect(self) -> Rollout:
        """Play one rollout."""
        moments = []
        for _ in range(self.settings.rollout):
            observations, masks = self._tensors(self.step.observation, self.step.action_mask)
            log_chances, values = self.policy(observations, masks)
            if log_chances.isnan().any():
                raise ValueError("Training has diverged: try a lower learning rate")
            actions = played = sample(log_chances)
            if self.imitating:
                (actions,) = self._tensors(self.batch.expert_actions(self.settings.teacher))
                played = torch.where(torch.rand_like(values) < FOLLOWED, actions, played)
            seats, self.step = self.step.seat, self.batch.step(played.cpu().numpy())
            chosen = log_chances.gather(1, actions[:, None]).squeeze(1)
            (ended,) = self._tensors(self.step.terminated | self.step.truncated)
            rewards = self._rewards(self.step, seats)
            moments.append((observations, masks, actions, chosen, values, rewards, ended))
        return Rollout(*map(torch.stack, zip(*moments, strict=True)))

    def _rewards(self, step: Step, seats: np.ndarray) -> Tensor:
        """Return the learners' rewards: their gains in potential, and their results.

        The environment's shaping takes the gains back when a game ends. Here they are kept, or a
        learner that never wins would have nothing to learn from. A game that was cut off would
        have gone on, so it also earns the value of its last view.
        """
        results = step.ended_result[np.arange(len(step.ended)), seats[step.ended]]
        self.results += results.tolist()
        earned = step.rewards[np.arange(len(seats)), seats]
        earned[step.terminated] = results[step.terminated[step.ended]]
        (rewards,) = self._tensors(earned)
        if step.truncated.any():
            cut = step.truncated.nonzero()[0]
            views = step.ended_observation[step.truncated[step.ended], seats[cut]]
            _, values = self.policy(*self._tensors(views, step.action_mask[cut]))
            rewards[cut] += self.settings.gamma * values
        return rewards

    def learn(self, rollout: Rollout) -> dict[str, float]:
        """Update the policy from a rollout, and return the mean of each diagnostic."""
        settings = self.settings
        with torch.no_grad():
            _, last_values = self.policy(
                *self._tensors(self.step.observation, self.step.action_mask)
            )
        advantages = estimate_advantages(rollout, last_values, settings.gamma, settings.gae_lambda)
        returns = advantages + rollout.values
        explained = 1 - advantages.var(correction=0) / (returns.var(correction=0) + EPSILON)
        advantages = (advantages - advantages.mean()) / (advantages.std(correction=0) + EPSILON)
        played = (rollout.observations, rollout.masks, rollout.actions, rollout.log_chances)
        samples = [tensor.flatten(0, 1) for tensor in (*played, advantages, returns)]
        reports = [
            self._descend(*(tensor[chosen] for tensor in samples))
            for _ in range(settings.epochs)
            for chosen in torch.randperm(returns.numel(), device=self.device).split(
                settings.minibatch
            )
        ]
        means = {name: torch.stack([each[name] for each in reports]).mean() for name in reports[0]}
        means["value/explained_variance"] = explained
        return {name: value.item() for name, value in means.items()}

    def _descend(
        self,
        observations: Tensor,
        masks: Tensor,
        actions: Tensor,
        old_log_chances: Tensor,
        advantages: Tensor,
        returns: Tensor,
    ) -> dict[str, Tensor]:
        settings = self.settings
        log_chances, values = self.policy(observations, masks)
        chosen = log_chances.gather(1, actions[:, None]).squeeze(1)
        log_ratio = chosen - old_log_chances
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        gain = chosen if self.imitating else torch.min(ratio * advantages, clipped * advantages)
        policy_loss = -gain.mean()
        value_loss = (values - returns).square().mean()
        entropy = -(log_chances.exp() * log_chances).sum(dim=1).mean()
        loss = policy_loss + settings.value_weight * value_loss - settings.entropy_weight * entropy

        self.optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.policy.parameters(), settings.max_grad_norm)
        self.optimiser.step()
        return {
            "policy/loss": policy_loss.detach(),
            "policy/entropy": entropy.detach(),
            "policy/kl": (ratio - 1 - log_ratio).mean().detach(),
            "policy/clipped": (ratio != clipped).float().mean(),
            "value/loss": value_loss.detach(),
        }

    def _tensors(self, *arrays: np.ndarray) -> list[Tensor]:
        return [torch.from_numpy(array).to(self.device) for array in arrays]


def sample(log_chances: Tensor) -> Tensor:
    """Draw one action for each row, with one random number. A chance of zero is never drawn."""
    cumulative = log_chances.exp().cumsum(dim=1)
    total = cumulative[:, -1:]
    return torch.searchsorted(cumulative, (1 - torch.rand_like(total)) * total).squeeze(1)


def estimate_advantages(
    rollout: Rollout, last_values: Tensor, gamma: float, decay: float
) -> Tensor:
    """Return generalised advantage estimates. Nothing carries over the end of a game."""
    advantages = torch.zeros_like(rollout.values)
    ahead, next_values = torch.zeros_like(last_values), last_values
    for now in reversed(range(len(advantages))):
        carried = gamma * ~rollout.ended[now]
        surprise = rollout.rewards[now] + carried * next_values - rollout.values[now]
        advantages[now] = ahead = surprise + carried * decay * ahead
        next_values = rollout.values[now]
    return advantages
