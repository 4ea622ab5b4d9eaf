"""What is learned from experience: advantages for each seat, and the losses."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from catan_diplo_train.networks.base import FORBIDDEN
from catan_diplo_train.ppo.rollout import Rollout
from catan_diplo_train.runs.settings import Settings

EPSILON = 1e-8
LARGEST_LOG_RATIO = 10.0  # so that a rare branch, whose chance can leap, does not overflow


class Minibatch(NamedTuple):
    """Decisions to learn from, side by side. Recorded games have only the first three columns.

    `actions`, `log_probs` and `advantages` are by branch too. Without a lookahead there is one.
    """

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_probs: Tensor | None = None
    advantages: Tensor | None = None
    returns: Tensor | None = None


def estimate_advantages(
    rollout: Rollout, gamma: float, decay: float, cost: float = 0.0
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Return generalised advantage estimates, and where they are known.

    Each runs along one seat's own decisions, and takes in all that the seat earned between them.
    `gamma` and `decay` count turns, so a move that takes three steps is judged as one that takes
    one, but for the `cost` of each. Nothing carries over the end of a game. A seat's last decision
    waits for the next rollout if neither its next one nor the end has been seen.
    """
    values, (timesteps, games, seats) = rollout.values, rollout.rewards.shape
    advantages, known = np.zeros_like(values), np.zeros_like(rollout.own)
    earned, next_value, next_advantage, next_turn = np.zeros((4, games, seats), np.float32)
    seen = np.zeros((games, seats), np.bool_)
    for now in reversed(range(timesteps)):
        mover, turn = (np.arange(games), rollout.seats[now]), rollout.turns[now]
        over = rollout.ended[now]
        earned[over] = next_value[over] = next_advantage[over] = 0
        seen[over] = True
        earned += rollout.rewards[now]
        turns = (next_turn[mover] - turn).clip(min=0)
        ahead = gamma**turns * (next_value[mover] + decay**turns * next_advantage[mover])
        known[now] = seen[mover]
        advantages[now] = known[now] * (earned[mover] - cost + ahead - values[now])
        next_value[mover], next_advantage[mover] = values[now], advantages[now]
        earned[mover], next_turn[mover], seen[mover] = 0, turn, True
    return advantages, known & rollout.own


def normalised_advantages(rollout: Rollout, settings: Settings) -> Tensor:
    """Return the advantage of each move made, as its only branch, in units of their spread."""
    gamma, cost = settings.gamma, settings.decision_cost
    estimates = estimate_advantages(rollout, gamma, settings.gae_lambda, cost)
    advantages, known = map(rollout.to_device, estimates)
    spread = _variance(advantages[known]).sqrt()
    return ((advantages - advantages[known].mean()) / (spread + EPSILON))[..., None]


def minibatch_of(rollout: Rollout, advantages: Tensor, errors: Tensor) -> Minibatch:
    """Return a rollout's decisions, given by how much each value fell short of its return."""
    drawn = rollout.to_device(rollout.actions), rollout.to_device(rollout.log_probs)
    returns = rollout.to_device(rollout.values) + errors
    columns = (rollout.observations, rollout.masks, *drawn, advantages, returns)
    return Minibatch._make(column.flatten(0, 1) for column in columns)


def explained_variance(values: Tensor, errors: Tensor) -> Tensor:
    """Return the share of the returns' variance that the values explain."""
    return 1 - _variance(errors) / (_variance(values + errors) + EPSILON)


def _variance(values: Tensor) -> Tensor:
    return (values - values.mean()).square().mean()


def imitation_terms(log_probs: Tensor, minibatch: Minibatch) -> dict[str, Tensor]:
    """Return the cross-entropy of the teacher's moves, and how often they are the likeliest."""
    agreed = log_probs.detach().argmax(dim=1, keepdim=True) == minibatch.actions
    return {
        "imitation/loss": -log_probs.gather(1, minibatch.actions).mean(),
        "imitation/agreement": agreed.float().mean(),
    }


def clipped_terms(log_probs: Tensor, minibatch: Minibatch, clip: float) -> dict[str, Tensor]:
    """Return PPO's clipped loss, the entropy, and how far it has moved."""
    then, advantages = minibatch.log_probs, minibatch.advantages
    assert then is not None
    assert advantages is not None
    log_ratio = (log_probs.gather(1, minibatch.actions) - then) * (then > FORBIDDEN / 2)
    ratio = log_ratio.clamp(max=LARGEST_LOG_RATIO).exp()
    clipped = ratio.clamp(1 - clip, 1 + clip)
    return {
        "policy/loss": -torch.min(ratio * advantages, clipped * advantages).sum(dim=1).mean(),
        "policy/entropy": -(log_probs.exp() * log_probs).sum(dim=1).mean(),
        "policy/kl": (ratio - 1 - log_ratio)[:, 0].mean(),
        "policy/clipped": (ratio != clipped)[:, 0].float().mean(),
    }
