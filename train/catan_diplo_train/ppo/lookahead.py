"""Advantages from a lookahead: several actions of a decision are each simulated to the turn's end.

A trade changes a game far less than the next roll does, so it takes the returns of many games to
tell a good one from a bad one. The branches of one decision share their dice (common random
numbers), which takes that noise out of the comparison. A critic values the end of each branch.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.engine import Preview
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.layers import Features, layer, symlog
from catan_diplo_train.ppo.advantages import EPSILON
from catan_diplo_train.ppo.rollout import Flags, Floats, Rollout

CRITIC_WIDTH = 128
WEIGHT_EXPONENT = 0.5  # of a branch's probability: below 1, so a rare good action can catch up
MIN_LOG_PROB = -20.0  # below it, the entropy bonus grows no further


class Critic(nn.Module):
    """A privileged critic (asymmetric actor-critic): a seat's expected return as a turn begins.

    Its input is the game's summary for that seat, hidden information included, and so many `labels`
    of the opponents. Without those it could not value a grudge, which outlasts the turn. It serves
    only in training. It may learn in bf16, but values branches in fp32: they differ so little.
    """

    def __init__(self, rules: Rules[Any], labels: int) -> None:
        super().__init__()
        summary = rules.summary_record()
        self.layers = nn.Sequential(
            Features(summary),
            *(layer(summary.dtype.itemsize, CRITIC_WIDTH, gain=1), nn.SiLU()),
            *(layer(CRITIC_WIDTH, CRITIC_WIDTH, gain=1), nn.SiLU()),
            layer(CRITIC_WIDTH, 1, gain=0),
            nn.Flatten(0),
        )
        self.opponents = nn.Linear(labels, CRITIC_WIDTH, bias=False) if labels else None
        if self.opponents:
            nn.init.zeros_(self.opponents.weight)

    def forward(self, summaries: Tensor, labels: Tensor) -> Tensor:
        """Return a value for each summary."""
        features, first, *others = self.layers
        values: Tensor = first(features(summaries))
        if self.opponents:
            values = values + self.opponents(symlog(labels.nan_to_num()))
        for each in others:
            values = each(values)
        return values


@torch.no_grad()
def store_q_values(
    rollout: Rollout,
    at: tuple[int, slice],
    preview: Preview,
    labels: Floats,
    critic: Critic,
    cost: float,
) -> None:
    """Store the Q-value of each branch that some games tried at one timestep.

    It is the branch's reward, plus the critic's value of its end, less a `cost` for each further
    decision. That of the action played becomes the decision's value.
    """
    assert rollout.branches is not None
    branches, tried = rollout.branches, rollout.tried[at]
    leaf_values = _leaf_values(rollout, critic, preview.summary, labels)
    q_values = preview.reward + leaf_values * ~preview.terminated
    branches.q_values[at][tried] = q_values - cost * preview.decisions
    games, first = tried[:, 0], np.flatnonzero(tried.nonzero()[1] == 0)
    rollout.values[at][games], branches.leaf_values[at][games] = q_values[first], leaf_values[first]
    branches.summaries[at][games] = preview.summary[first]
    branches.leaf_labels[at][games] = labels[first]


def _leaf_values(rollout: Rollout, critic: Critic, summaries: Bytes, labels: Floats) -> Floats:
    """Many branches end where the one before did, as refused offers do, and share its value."""
    new = np.ones(len(summaries), np.bool_)
    new[1:] = (summaries[1:] != summaries[:-1]).any(axis=1)
    bits = labels.view(np.int32)  # by which NaN equals itself
    new[1:] |= (bits[1:] != bits[:-1]).any(axis=1)
    values: Tensor = critic(rollout.to_device(summaries[new]), rollout.to_device(labels[new]))
    return values.cpu().numpy()[new.cumsum() - 1]


def branch_advantages(
    log_probs: Tensor, q_values: Tensor, valid: Tensor, temperature: float
) -> Tensor:
    """Return each branch's weighted advantage. The baseline is the mean over its decision.

    The Q-values are entropy-regularised, so the advantages vanish for the Boltzmann policy, whose
    probabilities are proportional to exp(Q / temperature).
    """
    weights = (WEIGHT_EXPONENT * log_probs).softmax(dim=-1)
    advantages = q_values - temperature * log_probs.clamp(min=MIN_LOG_PROB)
    advantages = advantages - (weights * advantages).sum(dim=-1, keepdim=True)
    std = (weights * advantages.square())[valid].sum(dim=-1).mean().sqrt()
    return weights * advantages / (std + EPSILON)


def critic_targets(rollout: Rollout, value_errors: Floats, valid: Flags) -> list[Tensor]:
    """Return the critic's training data: summaries and labels that play reached, and the returns.

    The first branch is what happened, if no learner had more to decide in its turn.
    """
    assert rollout.branches is not None
    branches, real = rollout.branches, valid & rollout.last_in_turn
    returns = branches.leaf_values[real] + value_errors[real]
    columns = branches.summaries[real], branches.leaf_labels[real], returns
    return [rollout.to_device(column) for column in columns]
