"""Judging several actions at each decision, by playing each to the end of its turn.

A trade moves a game by far less than the next roll does, so it takes returns from many games to
tell a good one from a bad one. Branches of one game share their dice, which takes that noise out
of the comparison. A critic values where each branch ends.
"""

import dataclasses
from typing import Any

import torch
from torch import Tensor, nn

from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.base import Features, layer
from catan_diplo_train.ppo import EPSILON
from catan_diplo_train.rollout import Rollout

CRITIC_WIDTH = 128
CHUNK = 4096  # branches that the critic values at once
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
def judged(rollout: Rollout, critic: Critic, cost: float) -> tuple[Rollout, Tensor]:
    """Return the rollout with the worth of each move made as its value, and that of each branch."""
    assert rollout.branches is not None
    branches, tried = rollout.branches, rollout.tried
    summaries = rollout.beside(branches.summary[tried])
    ahead = torch.cat([critic(chunk) for chunk in summaries.split(CHUNK)])
    worths = torch.zeros_like(rollout.log_chances)
    worths[rollout.beside(tried)] = ahead * rollout.beside(~branches.terminated[tried])
    worths += rollout.beside(branches.reward * tried)
    costs = cost * rollout.beside(branches.decisions * tried)
    return dataclasses.replace(rollout, values=worths[..., 0]), worths - costs


def compared(log_chances: Tensor, worths: Tensor, known: Tensor, temperature: float) -> Tensor:
    """Return each branch's advantage over the others of its decision.

    The policy that gains nothing more has chances in proportion to exp(worth / temperature).
    """
    weights = (FLATTENING * log_chances).softmax(dim=-1)
    gains = worths - temperature * log_chances.clamp(min=UNLIKELY)
    gains = gains - (weights * gains).sum(dim=-1, keepdim=True)
    spread = (weights * gains.square())[known].sum(dim=-1).mean().sqrt()
    return weights * gains / (spread + EPSILON)


@torch.no_grad()
def outcomes(
    rollout: Rollout, critic: Critic, errors: Tensor, known: Tensor
) -> tuple[Tensor, Tensor]:
    """Return the summaries that play really came to, and what followed each: the critic's lesson.

    The first branch is what happened, if no learner had more to decide in its turn.
    """
    assert rollout.branches is not None
    real = known & rollout.beside(rollout.closing)
    summaries = rollout.beside(rollout.branches.summary[:, :, 0])[real]
    return summaries, critic(summaries) + errors[real]
