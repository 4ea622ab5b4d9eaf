"""Generalised advantage estimation (GAE) for games in which several seats take turns."""

import numpy as np
import torch
from torch import Tensor

from catan_diplo_train.ppo.rollout import Flags, Floats, Rollout
from catan_diplo_train.runs.settings import Settings

EPSILON = 1e-8
LEAST_PRIORITY = 0.1  # of the mean, added to each, so that no importance weight is huge


def gae(
    rollout: Rollout, gamma: float, gae_lambda: float, cost: float = 0.0
) -> tuple[Floats, Flags]:
    """Return GAE's advantages by timestep and game, and which of them are valid.

    Each seat has its own trajectory: a transition runs from one of its decisions to its next, and
    has all of that seat's rewards in between. `gamma` and `gae_lambda` apply per turn, so a move of
    three steps is discounted like a move of one, but pays the `cost` of each. Nothing carries over
    the end of a game.

    An advantage is valid if the policy made the decision, and the rollout has that seat's next
    decision or the end of the game. `Rollout.carry_over` keeps the policy's others for later.
    """
    values, (timesteps, games, seats) = rollout.values, rollout.rewards.shape
    advantages, valid = np.zeros_like(values), np.zeros_like(rollout.by_policy)
    reward, next_value, next_advantage, next_turn = np.zeros((4, games, seats), np.float32)
    seen = np.zeros((games, seats), np.bool_)
    for t in reversed(range(timesteps)):
        mover, turn = (np.arange(games), rollout.seats[t]), rollout.turns[t]
        ended = rollout.ended[t]
        reward[ended] = next_value[ended] = next_advantage[ended] = 0
        seen[ended] = True
        reward += rollout.rewards[t]
        turns = (next_turn[mover] - turn).clip(min=0)
        ahead = gamma**turns * (next_value[mover] + gae_lambda**turns * next_advantage[mover])
        valid[t] = seen[mover]
        advantages[t] = valid[t] * (reward[mover] - cost + ahead - values[t])
        next_value[mover], next_advantage[mover] = values[t], advantages[t]
        reward[mover], next_turn[mover], seen[mover] = 0, turn, True
    return advantages, valid & rollout.by_policy


def normalised_advantages(rollout: Rollout, settings: Settings) -> Tensor:
    """Return GAE's advantages with mean 0 and variance 1, and an axis for their one branch."""
    gamma, cost = settings.gamma, settings.decision_cost
    estimates = gae(rollout, gamma, settings.gae_lambda, cost)
    advantages, valid = map(rollout.to_device, estimates)
    std = _variance(advantages[valid]).sqrt()
    return ((advantages - advantages[valid].mean()) / (std + EPSILON))[..., None]


def priority_sample(sizes: Tensor, count: int, chance: torch.Generator) -> tuple[Tensor, Tensor]:
    """Draw fewer items than there are, the large ones more often, with their importance weights.

    This is priority sampling (Duffield, Lund and Thorup, 2007). The weighted mean of anything over
    the sample is an unbiased estimate of its mean over all the items.
    """
    priorities = sizes + LEAST_PRIORITY * sizes.mean() + EPSILON
    uniform = 1 - torch.rand(len(sizes), generator=chance).to(sizes.device)
    keys, drawn = (priorities / uniform).topk(count + 1)
    inverse_chances = (keys[-1] / priorities[drawn[:-1]]).clamp(min=1)
    return drawn[:-1], inverse_chances * count / len(sizes)


def explained_variance(values: Tensor, value_errors: Tensor) -> Tensor:
    """Return the share of the returns' variance that the values explain."""
    return 1 - _variance(value_errors) / (_variance(values + value_errors) + EPSILON)


def _variance(values: Tensor) -> Tensor:
    return (values - values.mean()).square().mean()
