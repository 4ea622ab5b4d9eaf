"""A graph neural network, which shares weights across a board's nodes and the actions on them.

Every node is embedded by the same layers, from its own bytes and those of the nodes around
it. A trunk reads a summary of the nodes beside the rest of the game, and gives each action
a logit. Two small networks add to it: one for what a legal action aims at on the board, and one
for whom it is put to. An opponent model tells all three about the other players.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_env.core.fields import upper_bounds
from catan_diplo_env.core.graph import ABSENT, Graph
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.base import FORBIDDEN, Outputs, Policy
from catan_diplo_train.networks.boards import Board, LocalBoard
from catan_diplo_train.networks.layers import (
    SMALL,
    ActionHead,
    Features,
    add_constants,
    layer,
    scales_of,
    stack,
)
from catan_diplo_train.networks.memory import Recall
from catan_diplo_train.networks.opponents import OpponentModel
from catan_diplo_train.networks.pairs import (
    AllPairs,
    LegalPairs,
    Nodes,
    Pairs,
    fixed_shapes,
    rows_where,
)
from catan_diplo_train.runs.settings import Shape

SCORER_WIDTH = PARTY_WIDTH = 64
COUNT_SCALE = 0.25  # of a byte that counts, against 1 for a flag


class GraphNetwork(Policy):
    """The board, the trunk, and the heads that judge actions."""

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__(rules, shape)
        if rules.graph is None:
            raise ValueError(f"{rules.title} has no graph of its board: use the network mlp")
        graph = rules.graph()
        scales = np.where(upper_bounds(rules.observation) > 1, COUNT_SCALE, 1.0)
        self.features = Features(rules.observation, torch.tensor(graph.overall))
        local = shape.board == "local"
        self.board: Board | LocalBoard = (LocalBoard if local else Board)(graph, scales, shape)
        self.opponents, self.summary_parts = None, self.board.summary_parts
        if shape.opponent_width:
            if graph.others is None:
                raise ValueError(f"{rules.title}'s graph has nothing for an opponent model to read")
            self.opponents = OpponentModel(graph.others, rules, shape)
            self.summary_parts = self.summary_parts + self.opponents.summary_parts
            self.hidden_size = shape.opponent_width
        inputs = len(graph.overall) + sum(self.summary_parts)
        self.trunk = stack(
            inputs, shape, lambda: nn.Sequential(nn.LayerNorm(shape.width), nn.ReLU())
        )
        self.scorer = Scorer(graph, scales, self.kinds, shape)
        traits = torch.cat([self.kinds, torch.tensor(graph.traits)], dim=1)
        self.actions = ActionHead(shape.width, traits, ~self.scorer.aimed)
        self.parties = Parties(graph, traits, rules, shape)
        self.value = layer(shape.width, 1, gain=0)
        self.recall = Recall(rules, shape)
        self.state_size = (self.opponents or self.recall).state_size

    def logits(
        self, observations: Tensor, masks: Tensor, states: Tensor, continues: Tensor | None
    ) -> Outputs:
        """Add up what each head makes of each action."""
        aiming = slice(None) if self.board.summary_parts else _able(masks, self.scorer.actions)
        pairs = self.scorer.pairs(masks, aiming)
        nodes, summary = self.board(observations[aiming], pairs)
        others = None
        if self.opponents:
            others, states = self.opponents(observations, states, continues)
            summary.append(self.opponents.summary(observations, others))
        hidden = self.trunk(torch.cat([self.features(observations), *summary], dim=1))
        hidden, states = self.recall(hidden, observations, states, continues)
        scores = self.scorer(observations, pairs, hidden, nodes, others)
        logits = pairs.add(self.actions(hidden).float(), scores)
        logits = logits.index_add_(
            1, self.parties.actions, self.parties(observations, masks, hidden, others)
        )
        values = self.value(hidden).squeeze(1)
        return Outputs(
            self.among_kinds(logits, masks), values, states, hidden if others is None else others
        )


def _able(masks: Tensor, actions: Tensor) -> Tensor | slice:
    """Return the games in which one of some actions is legal, if it pays to pick them out."""
    return rows_where(masks.index_select(1, actions).any(dim=1))


class Parties(nn.Module):
    """Judges what is put to other players, with the same weights for each of them.

    An offer needs only one taker, so an action counts as with the addressee whom it suits best.
    In a network that recalls the past or models its opponents, the trunk has a say on each too.
    """

    bytes: Tensor
    actions: Tensor
    traits: Tensor
    left_out: Tensor

    def __init__(self, graph: Graph, traits: Tensor, rules: Rules[Any], shape: Shape) -> None:
        super().__init__()
        actions = np.flatnonzero(graph.addressees.any(axis=1))
        used = traits[actions].any(dim=0)
        add_constants(
            self,
            bytes=graph.parties,
            actions=actions,
            traits=traits[actions][:, used].T.numpy(),
            left_out=FORBIDDEN * ~graph.addressees[actions].T,
        )
        self.features = Features(rules.observation, torch.tensor(graph.parties.ravel()))
        self.layers = nn.Sequential(
            *(layer(3 * graph.parties.shape[1], PARTY_WIDTH), nn.ReLU()),
            *(layer(PARTY_WIDTH, PARTY_WIDTH), nn.ReLU()),
            layer(PARTY_WIDTH, len(self.traits), gain=SMALL),
        )
        recalls = shape.recurrent or shape.history or shape.opponent_width
        self.context = (
            layer(shape.width, len(graph.parties) * PARTY_WIDTH, gain=0) if recalls else None
        )
        self.others = layer(shape.opponent_width, PARTY_WIDTH, 1) if shape.opponent_width else None

    def forward(
        self, observations: Tensor, masks: Tensor, trunk: Tensor, others: Tensor | None
    ) -> Tensor:
        """Return a logit for each of `actions`, or zeros in a game in which none is legal."""
        games = _able(masks, self.actions)
        if isinstance(games, slice):
            return self._logits(observations, trunk, others)
        others = None if others is None else others.index_select(0, games)
        own = self._logits(
            observations.index_select(0, games), trunk.index_select(0, games), others
        )
        return own.new_zeros(len(masks), len(self.actions)).index_copy_(0, games, own)

    def _logits(self, observations: Tensor, trunk: Tensor, others: Tensor | None) -> Tensor:
        seen, (first, *later) = observations[:, self.bytes].float(), self.layers
        roots = self.features(observations).view_as(seen)
        liking: Tensor = first(torch.cat([roots, seen.clamp(max=1), seen.clamp(1, 2) - 1], dim=2))
        if self.context:
            liking = liking + self.context(trunk).view_as(liking)
        if self.others:
            liking = liking + self.others(others)
        for each in later:
            liking = each(liking)
        return ((liking @ self.traits).float() + self.left_out).logsumexp(dim=1)


class Scorer(nn.Module):
    """Judges actions by what they aim at, with the same weights wherever that is."""

    traits: Tensor
    aimed: Tensor
    actions: Tensor
    aims: Tensor
    incidence: Tensor
    details: Tensor
    scales: Tensor
    presence: Tensor  # by action, each other player's bytes for the nodes at which it aims

    def __init__(self, graph: Graph, scales: np.ndarray, kinds: Tensor, shape: Shape) -> None:
        super().__init__()
        aimed = (np.c_[graph.aims, graph.details] != ABSENT).any(axis=1)
        hits = graph.aims[aimed, :, None] == np.arange(len(graph.links))
        add_constants(
            self,
            traits=np.c_[kinds.numpy(), graph.traits],
            aimed=aimed,
            actions=np.flatnonzero(aimed),
            aims=graph.aims,
            incidence=hits.sum(axis=1, dtype=float),
            details=graph.details.clip(min=0),
            scales=scales_of(graph.details, scales),
        )
        inputs = shape.node_width + graph.details.shape[1] + self.traits.shape[1]
        if shape.opponent_width and graph.others:
            aims = np.where(
                graph.aims == ABSENT, graph.aims[:, :1], graph.aims
            )  # twice does no harm
            presence = graph.others.presence[aims].swapaxes(1, 2)
            add_constants(self, presence=presence.reshape(len(aims), -1))
        self.context = layer(shape.width, SCORER_WIDTH, gain=1)
        self.first = layer(inputs + shape.opponent_width, SCORER_WIDTH, gain=1)
        self.last = layer(SCORER_WIDTH, self.traits.shape[1], gain=0)

    def pairs(self, masks: Tensor, described: Tensor | slice) -> Pairs:
        """Return the pairs of a game and an action to score: at least the legal ones that aim."""
        if fixed_shapes(masks):
            return AllPairs(self.actions, self.incidence)
        return LegalPairs(masks[described] * self.aimed, self.aims, described)

    def forward(
        self, observations: Tensor, pairs: Pairs, trunk: Tensor, nodes: Nodes, others: Tensor | None
    ) -> Tensor:
        """Return a logit for each pair."""
        aimed_at = pairs.aimed_at(nodes)
        traits = pairs.by_action(self.traits).to(aimed_at.dtype)
        details = pairs.observed(observations, self.details) * pairs.by_action(self.scales)
        parts = [aimed_at, details.to(aimed_at.dtype), traits.expand(*aimed_at.shape[:-1], -1)]
        if others is not None:
            parts.append(self._concerned(observations, pairs, others).to(aimed_at.dtype))
        hidden = self.first(torch.cat(parts, dim=-1)) + pairs.by_game(self.context(trunk))
        by_trait: Tensor = self.last(hidden.relu_())
        return (by_trait * traits).sum(dim=-1, dtype=torch.float32)

    def _concerned(self, observations: Tensor, pairs: Pairs, others: Tensor) -> Tensor:
        """The sum of the descriptions of the players who have a piece where each pair aims."""
        there = pairs.observed(observations, self.presence).unflatten(-1, (others.shape[1], -1))
        present = there.amax(dim=-1).clamp(max=1).float()
        return torch.einsum("...p,...pw->...w", present, pairs.by_game(others).float())
