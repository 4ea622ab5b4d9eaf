"""The losses of imitation, of PPO and of the lookahead's critic. A new term goes in `Losses`."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.networks.base import FORBIDDEN, Policy
from catan_diplo_train.ppo.lookahead import Critic
from catan_diplo_train.ppo.prediction import Predictor
from catan_diplo_train.ppo.rollout import Flags, Rollout
from catan_diplo_train.runs.settings import Settings

Metrics = dict[str, Tensor]  # scalars, by the names under which they are logged

DUAL_CLIP = 2.0  # times the clip range: beyond it, a ratio that has grown teaches nothing more
MAX_LOG_RATIO = 10.0  # so that the probability ratio of a rare branch does not overflow


class Minibatch(NamedTuple):
    """Decisions to learn from, side by side. Recorded games have only the first five columns.

    `actions`, `log_probs` and `advantages` are by branch too. Without a lookahead there is one.
    With a memory the rows are sequences, and `networks.memory.unrolled` explains `continues`.
    `weights` undo the bias of a priority sample, in the policy's loss and the value's.
    """

    observations: Tensor
    masks: Tensor
    states: Tensor
    continues: Tensor
    actions: Tensor
    log_probs: Tensor | None = None
    advantages: Tensor | None = None
    returns: Tensor | None = None
    labels: Tensor | None = None
    weights: Tensor | None = None


def minibatch_of(
    rollout: Rollout, continues: Flags, advantages: Tensor, value_errors: Tensor
) -> Minibatch:
    """Flatten a rollout to one row a decision, given each return minus its value."""
    drawn = rollout.to_device(rollout.actions), rollout.to_device(rollout.log_probs)
    returns = rollout.to_device(rollout.values) + value_errors
    memory = rollout.states, rollout.to_device(continues).view_as(returns)
    targets = advantages, returns, rollout.to_device(rollout.labels), torch.ones_like(returns)
    columns = (rollout.observations, rollout.masks, *memory, *drawn, *targets)
    return Minibatch._make(column.flatten(0, 1) for column in columns)


@dataclass(frozen=True)
class Losses:
    """Each method takes a minibatch's tensors, and returns the loss and the metrics to log.

    On a GPU they run inside CUDA graphs. So they must not wait for the device, as `.item()` does,
    and a coefficient that changes during the run must be a tensor that is updated in place.

    Attributes:
        entropy_scale: Anneals the entropy bonus, from 1 to 0.
        sequence: The length of the sequences in a minibatch.
    """

    policy: Policy
    critic: Critic | None
    predictor: Predictor | None
    settings: Settings
    hardware: Hardware
    entropy_scale: Tensor
    sequence: int

    def imitation_loss(self, *columns: Tensor) -> tuple[Tensor, Metrics]:
        """Behaviour cloning's cross-entropy with the teacher's actions, plus the value loss."""
        minibatch = Minibatch(*columns)
        log_probs, shared_loss, metrics = self._log_probs_and_shared_loss(minibatch)
        agreed = log_probs.detach().argmax(dim=1, keepdim=True) == minibatch.actions
        cross_entropy = -log_probs.gather(1, minibatch.actions).mean()
        metrics |= {"imitation/loss": cross_entropy, "imitation/agreement": agreed.float().mean()}
        return cross_entropy + shared_loss, metrics

    def ppo_loss(self, *columns: Tensor) -> tuple[Tensor, Metrics]:
        """The clipped surrogate loss, the entropy bonus, the value loss and any log barrier."""
        settings, minibatch = self.settings, Minibatch(*columns)
        log_probs, shared_loss, metrics = self._log_probs_and_shared_loss(minibatch)
        policy_loss, of_policy = clipped_surrogate(log_probs, minibatch, settings.clip)
        entropy = -(log_probs.exp() * log_probs).sum(dim=1).mean()
        metrics |= of_policy | {"policy/entropy": entropy}
        bonus = settings.entropy_weight * self.entropy_scale * entropy
        loss = policy_loss - bonus + shared_loss
        if settings.barrier:
            metrics["policy/neglect"] = self.policy.log_barrier(log_probs, minibatch.masks)
            loss = loss + settings.barrier * metrics["policy/neglect"]
        return loss, metrics

    def critic_loss(
        self, summaries: Tensor, labels: Tensor, returns: Tensor
    ) -> tuple[Tensor, Metrics]:
        """The mean squared error of the lookahead's critic."""
        assert self.critic
        with self.hardware.autocast():
            values = self.critic(summaries, labels)
        loss = (values.float() - returns).square().mean()
        return loss, {"value/critic_loss": loss}

    def _log_probs_and_shared_loss(self, minibatch: Minibatch) -> tuple[Tensor, Tensor, Metrics]:
        """The value loss and any auxiliary loss. Recorded games have the targets of neither."""
        continues = minibatch.continues.view(-1, self.sequence)
        with self.hardware.autocast():
            log_probs, values, _, hidden = self.policy.outputs(*minibatch[:3], continues)
        returns = values.detach() if minibatch.returns is None else minibatch.returns
        weights = 1.0 if minibatch.weights is None else minibatch.weights
        metrics = {"value/loss": (weights * (values - returns).square()).mean()}
        loss = self.settings.value_weight * metrics["value/loss"]
        if self.predictor and minibatch.labels is not None:
            auxiliary_loss, more = self.predictor(hidden, minibatch.labels)
            loss, metrics = loss + self.settings.auxiliary_weight * auxiliary_loss, metrics | more
        return log_probs, loss, metrics


def clipped_surrogate(
    log_probs: Tensor, minibatch: Minibatch, clip: float
) -> tuple[Tensor, Metrics]:
    """Return PPO's policy loss, summed over branches, with the approximate KL and clip fraction.

    It is dual-clip PPO (Ye et al., 2020). The plain kind has no bound for a bad action that has
    become much likelier, and with rollouts by older weights such terms drown the rest.
    """
    old_log_probs, advantages = minibatch.log_probs, minibatch.advantages
    assert old_log_probs is not None
    assert advantages is not None
    if minibatch.weights is not None:
        advantages = advantages * minibatch.weights[:, None]
    legal = old_log_probs > FORBIDDEN / 2
    log_ratio = (log_probs.gather(1, minibatch.actions) - old_log_probs) * legal
    ratio = log_ratio.clamp(max=MAX_LOG_RATIO).exp()
    clipped = ratio.clamp(1 - clip, 1 + clip)
    bounded = ratio.clamp(max=1 + DUAL_CLIP * clip)
    loss = -torch.min(bounded * advantages, clipped * advantages).sum(dim=1).mean()
    return loss, {
        "policy/loss": loss,
        "policy/kl": (ratio - 1 - log_ratio)[:, 0].mean(),
        "policy/clipped": (ratio != clipped)[:, 0].float().mean(),
    }
