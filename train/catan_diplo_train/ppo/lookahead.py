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
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.layers import Features, layer, symlog
from catan_diplo_train.ppo.advantages import EPSILON
from catan_diplo_train.ppo.rollout import Flags, Floats, Rollout

CRITIC_WIDTH = 128
LEAVES_AT_ONCE = 2048  # whose activations fit in the cache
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


def value_branches(rollout: Rollout, critic: Critic, cost: float) -> tuple[Floats, Floats]:
    """Return the Q-value of each branch, and the critic's value of the first one's end.

    A Q-value is the branch's reward, plus the value of its end, less a `cost` for each further
    decision. That of the action played, without the cost, becomes the decision's value.
    """
    assert rollout.leaves is not None
    leaves, tried = rollout.leaves, rollout.tried
    leaf_values = np.zeros(tried.shape, np.float32)
    leaf_values[tried] = _values(rollout, critic, leaves.summary[tried], rollout.leaf_labels[tried])
    q_values = leaves.reward + leaf_values * ~leaves.terminated
    rollout.values[:] = q_values[..., 0]
    return (q_values - cost * leaves.decisions).astype(np.float32), leaf_values[..., 0]


@torch.no_grad()
def _values(rollout: Rollout, critic: Critic, summaries: Bytes, labels: Floats) -> Floats:
    """Many branches end where the one before did, as refused offers do, and share its value."""
    new, bits = np.ones(len(summaries), np.bool_), labels.view(np.int32)  # so NaN equals itself
    new[1:] = (summaries[1:] != summaries[:-1]).any(axis=1) | (bits[1:] != bits[:-1]).any(axis=1)
    parts = (rollout.to_device(each[new]).split(LEAVES_AT_ONCE) for each in (summaries, labels))
    values: Floats = torch.cat([*map(critic, *parts)]).cpu().numpy()[new.cumsum() - 1]
    return values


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


def critic_targets(rollout: Rollout, returns: Floats, valid: Flags) -> list[Tensor]:
    """Return the critic's training data: summaries and labels that play reached, and the returns.

    The first branch is what happened, if no learner had more to decide in its turn.
    """
    assert rollout.leaves is not None
    real = valid & rollout.last_in_turn
    columns = rollout.leaves.summary[real, 0], rollout.leaf_labels[real, 0], returns[real]
    return [rollout.to_device(column) for column in columns]
