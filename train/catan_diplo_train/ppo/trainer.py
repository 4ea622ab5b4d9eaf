"""The trainer, for every game: imitation first, and then PPO against a league."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from catan_diplo_env.agents import AgentLike, Experts
from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.devices.device_agent import on_device
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.networks import centre, network_for
from catan_diplo_train.ppo import lookahead, losses
from catan_diplo_train.ppo.collector import Collector, Guidance
from catan_diplo_train.ppo.descent import Descent, Loss, Terms
from catan_diplo_train.ppo.league import PastSelves, league_of
from catan_diplo_train.ppo.losses import Minibatch
from catan_diplo_train.ppo.recorded import Recordings
from catan_diplo_train.ppo.rollout import Rollout
from catan_diplo_train.runs.learner import Learner, Report
from catan_diplo_train.runs.settings import PAST, Settings

WARM_UP = 0.01  # the share of PPO over which its step size rises, while Adam forgets imitation
LEAST_RATE = 0.1  # of the first step size: the policy's in its warm-up, the critic's at the end


class Trainer(Learner):
    """A policy, its optimiser, and the games that it learns from."""

    def __init__(
        self,
        rules: Rules[Any],
        settings: Settings,
        hardware: Hardware,
        seed: int,
        agents: Experts | None = None,
    ) -> None:
        agents = agents or Experts(rules)
        torch.manual_seed(seed)
        self.settings, self.hardware, device = settings, hardware, hardware.device
        self._teacher: AgentLike | None = settings.teacher
        if settings.teacher and isinstance(teacher := agents[settings.teacher], PythonAgent):
            self._teacher = on_device(teacher, device).policy
        self.policy = network_for(rules, settings.shape).to(device)
        self.past = PastSelves(self.policy)
        self.aux_modules = nn.ModuleDict({PAST: self.past} if settings.opponents.get(PAST) else {})
        league = league_of(rules, settings, self.past, agents)
        self.critic = lookahead.Critic(rules).to(device) if settings.lookahead else None
        self.collector = Collector(league, self.policy, self.critic, settings, hardware, seed)
        self.recordings = Recordings(rules, settings, seed) if settings.records else None
        centre(self.policy, self.collector.lanes[0].observations.to(device))
        hardware.world.share(self.policy)
        if self.critic:
            self.aux_modules["critic"] = self.critic
            centre(self.critic, self.collector.summaries())
            hardware.world.share(self.critic)

        # What changes from update to update is a tensor, since a CUDA graph would fix a number.
        self._entropy_share = torch.zeros((), device=device)
        groups = [
            {"params": list(each.parameters()), "lr": torch.zeros((), device=device)}
            for each in (self.policy, self.aux_modules)
        ]
        self.optimiser = torch.optim.Adam(
            groups, eps=1e-5, fused=True, capturable=device.type == "cuda"
        )
        self._imitation = self._descent(self.policy, self._imitation_loss)
        self._reinforcement = self._descent(self.policy, self._ppo_loss)
        self._criticism = self._descent(self.aux_modules, self._critic_loss)

    def update(self, imitated: float, reinforced: float) -> Report:
        """Gather decisions and learn from them, given how much of each stage is done."""
        settings, imitating = self.settings, imitated < 1
        rate = self._schedule(imitating, reinforced)
        if imitating and self.recordings:
            minibatch = self.recordings.draw(
                settings.games * settings.rollout, self.hardware.device
            )
            rows = torch.arange(len(minibatch.actions), device=self.hardware.device)
            steps: list[Terms] = []
        else:
            minibatch, rows, steps = self._review(self._play(imitated, reinforced))
        descent = self._imitation if imitating else self._reinforcement
        steps += self._epochs(descent, [each for each in minibatch if each is not None], rows)

        noted = defaultdict(list)
        for name, term in (pair for terms in steps for pair in terms.items()):
            noted[name].append(term)
        values = {name: torch.stack(terms).tolist() for name, terms in noted.items()}
        values |= self.collector.scoreboard.report() | {"run/learning_rate": [rate]}
        return Report(len(rows), values)

    def _schedule(self, imitating: bool, reinforced: float) -> float:
        """Set the step sizes and the entropy's weight, and return the policy's step size."""
        settings, left = self.settings, 1 - reinforced
        rate = settings.learning_rate * min(left, LEAST_RATE + reinforced / WARM_UP)
        rate = settings.imitation_rate if imitating else rate
        of_policy, of_critic = self.optimiser.param_groups
        of_policy["lr"].fill_(rate)
        of_critic["lr"].fill_(settings.critic_rate * max(left, LEAST_RATE))
        self._entropy_share.fill_(0.0 if settings.lookahead else left)
        return rate

    def _play(self, imitated: float, reinforced: float) -> Rollout:
        """The teacher makes ever fewer of the moves, so the policy also learns to recover."""
        if imitated < 1 and self._teacher:
            self.past.follow(self.policy)
            return self.collector.collect(Guidance(self._teacher, 1 - imitated))
        if self.settings.opponents.get(PAST):
            self.past.renew(self.policy, reinforced)
        return self.collector.collect()

    def _review(self, rollout: Rollout) -> tuple[Minibatch, Tensor, list[Terms]]:
        """Return a rollout's lessons, the rows whose returns are known, and what was measured."""
        settings, steps = self.settings, list[Terms]()
        cost = 0.0 if rollout.branches else settings.decision_cost  # or the branches have paid it
        estimates = losses.estimate_advantages(rollout, settings.gamma, settings.value_lambda, cost)
        errors, known = map(rollout.to_device, estimates)
        if rollout.branches:
            outcomes = lookahead.outcomes(rollout, *estimates)
            rows = torch.arange(len(outcomes[0]), device=errors.device)
            steps += self._epochs(self._criticism, outcomes, rows)
            log_probs, worths = map(rollout.to_device, (rollout.log_probs, rollout.branches.worths))
            advantages = lookahead.compared(log_probs, worths, known, settings.temperature)
        else:
            advantages = losses.normalised_advantages(rollout, settings)
        explained = losses.explained_variance(
            rollout.to_device(rollout.values)[known], errors[known]
        )
        steps.append({"value/explained_variance": explained})
        return (
            losses.minibatch_of(rollout, advantages, errors),
            known.flatten().nonzero()[:, 0],
            steps,
        )

    def _epochs(self, descent: Descent, columns: Sequence[Tensor], rows: Tensor) -> Iterator[Terms]:
        """Learn from some rows, in minibatches of one size: the last is filled up from the first.

        Every process has to take the same number of steps.
        """
        settings, counts = self.settings, self.hardware.world.gather(len(rows))
        size = min(settings.minibatch, settings.games * settings.rollout)
        steps = math.ceil(max(counts) / size)
        for _ in range(settings.epochs if min(counts) else 0):
            order = rows[torch.randperm(len(rows), device=rows.device)]
            for part in order.repeat(math.ceil(steps * size / len(rows))).split(size)[:steps]:
                yield descent.step(*(column.index_select(0, part) for column in columns))

    def _descent(self, network: nn.Module, loss: Loss) -> Descent:
        max_norm, world = self.settings.max_grad_norm, self.hardware.world
        return Descent(network, loss, self.optimiser, max_norm, world)

    def _imitation_loss(self, *columns: Tensor) -> tuple[Tensor, Terms]:
        log_probs, value_loss = self._judge(minibatch := Minibatch(*columns))
        terms = losses.imitation_terms(log_probs, minibatch) | {"value/loss": value_loss}
        return terms["imitation/loss"] + self.settings.value_weight * value_loss, terms

    def _ppo_loss(self, *columns: Tensor) -> tuple[Tensor, Terms]:
        settings, minibatch = self.settings, Minibatch(*columns)
        log_probs, value_loss = self._judge(minibatch)
        terms = losses.clipped_terms(log_probs, minibatch, settings.clip) | {
            "value/loss": value_loss
        }
        bonus = settings.entropy_weight * self._entropy_share * terms["policy/entropy"]
        loss = terms["policy/loss"] - bonus + settings.value_weight * value_loss
        if settings.barrier:
            terms["policy/neglect"] = self.policy.neglect(log_probs, minibatch.masks)
            loss = loss + settings.barrier * terms["policy/neglect"]
        return loss, terms

    def _judge(self, minibatch: Minibatch) -> tuple[Tensor, Tensor]:
        """Return the policy's log-probabilities, and its value's squared error."""
        with self.hardware.autocast():
            log_probs, values = self.policy(minibatch.observations, minibatch.masks)
        returns = values.detach() if minibatch.returns is None else minibatch.returns
        return log_probs, (values - returns).square().mean()

    def _critic_loss(self, summaries: Tensor, returns: Tensor) -> tuple[Tensor, Terms]:
        assert self.critic
        loss = (self.critic(summaries) - returns).square().mean()
        return loss, {"value/critic_loss": loss}
