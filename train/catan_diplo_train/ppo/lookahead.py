"""Judging several actions at each decision, by playing each to the end of its turn.

A trade moves a game by far less than the next roll does, so it takes returns from many games to
tell a good one from a bad one. Branches of one game share their dice, which takes that noise out
of the comparison. A critic values where each branch ends.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_env.core.engine.engine import Preview
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.base import Features, layer
from catan_diplo_train.ppo.losses import EPSILON
from catan_diplo_train.ppo.rollout import Flags, Floats, Rollout

CRITIC_WIDTH = 128
FLATTENING = 0.5  # a branch counts by this power of its chance, so a rare good one can catch up
UNLIKELY = -20.0  # a log-probability below which nothing more is earned for staying random


class Critic(nn.Module):
    """From a seat's summary as a turn begins, what that seat will go on to earn.

    It knows every secret, and serves only to train. It needs full precision: branches differ by
    less than bf16 can tell.
    """

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__()
        summary = rules.summary_record()
        self.layers = nn.Sequential(
            Features(summary),
            *(layer(summary.dtype.itemsize, CRITIC_WIDTH, gain=1), nn.SiLU()),
            *(layer(CRITIC_WIDTH, CRITIC_WIDTH, gain=1), nn.SiLU()),
            layer(CRITIC_WIDTH, 1, gain=0),
            nn.Flatten(0),
        )

    def forward(self, summaries: Tensor) -> Tensor:
        """Return a value for each summary."""
        values: Tensor = self.layers(summaries)
        return values


@torch.no_grad()
def judge(
    rollout: Rollout, at: tuple[int, slice], preview: Preview, critic: Critic, cost: float
) -> None:
    """Note the worth of each branch that some games tried at one moment.

    That of the move made becomes the decision's value. Each further decision has a `cost`.
    """
    assert rollout.branches is not None
    branches, tried = rollout.branches, rollout.tried[at]
    forecasts = critic(rollout.to_device(preview.summary)).cpu().numpy()
    worths = preview.reward + forecasts * ~preview.terminated
    branches.worths[at][tried] = worths - cost * preview.decisions
    games, first = tried[:, 0], np.flatnonzero(tried.nonzero()[1] == 0)
    rollout.values[at][games], branches.forecasts[at][games] = worths[first], forecasts[first]
    branches.summaries[at][games] = preview.summary[first]


def compared(log_probs: Tensor, worths: Tensor, known: Tensor, temperature: float) -> Tensor:
    """Return each branch's advantage over the others of its decision.

    The policy that gains nothing more has chances in proportion to exp(worth / temperature).
    """
    weights = (FLATTENING * log_probs).softmax(dim=-1)
    gains = worths - temperature * log_probs.clamp(min=UNLIKELY)
    gains = gains - (weights * gains).sum(dim=-1, keepdim=True)
    spread = (weights * gains.square())[known].sum(dim=-1).mean().sqrt()
    return weights * gains / (spread + EPSILON)


def outcomes(rollout: Rollout, errors: Floats, known: Flags) -> tuple[Tensor, Tensor]:
    """Return the summaries that play really came to, and what followed each: the critic's lesson.

    The first branch is what happened, if no learner had more to decide in its turn.
    """
    assert rollout.branches is not None
    branches, real = rollout.branches, known & rollout.closing
    returns = branches.forecasts[real] + errors[real]
    return rollout.to_device(branches.summaries[real]), rollout.to_device(returns)
