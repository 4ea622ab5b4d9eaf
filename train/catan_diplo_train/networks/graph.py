"""A graph neural network, which shares weights across a board's nodes and the actions on them.

Every node is embedded by the same layers, from its own bytes and by message passing with its
neighbours. A trunk reads a summary of the nodes beside the rest of the game, and gives each action
a logit. Two small networks add to it: one for what a legal action aims at on the board, and one
for whom it is put to.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_env.core.fields import upper_bounds
from catan_diplo_env.core.graph import ABSENT, Graph, distances
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.base import FORBIDDEN, Outputs, Policy
from catan_diplo_train.networks.layers import ActionHead, Features, layer, stack
from catan_diplo_train.networks.memory import Recall
from catan_diplo_train.networks.pairs import AllPairs, LegalPairs, Pairs, fixed_shapes, sum_marked
from catan_diplo_train.runs.settings import Shape

SCORER_WIDTH = PARTY_WIDTH = 64
FADING = 0.4  # with each step beyond the first, in the last round between the nodes
LOUDNESS = 1.5  # the weights with which an average node hears the others, added up
COUNT_SCALE = 0.25  # of a byte that counts, against 1 for a flag
SMALL = 0.1  # the first size of learned vectors


class GraphNetwork(Policy):
    """The board, the trunk, and the heads that judge actions."""

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__(rules, shape)
        if rules.graph is None:
            raise ValueError(f"{rules.title} has no graph of its board: use the network mlp")
        graph = rules.graph()
        scales = np.where(upper_bounds(rules.observation) > 1, COUNT_SCALE, 1.0)
        self.features = Features(rules.observation, torch.tensor(graph.overall))
        self.board = Board(graph, scales, shape)
        inputs = len(graph.overall) + self.board.summary_size * (shape.board == "everywhere")
        self.trunk = stack(
            inputs, shape, lambda: nn.Sequential(nn.LayerNorm(shape.width), nn.ReLU())
        )
        self.scorer = Scorer(graph, scales, self.kinds, shape)
        traits = torch.cat([self.kinds, torch.tensor(graph.traits)], dim=1)
        self.actions = ActionHead(shape.width, traits, ~self.scorer.aimed)
        self.parties = Parties(graph, traits, rules, shape)
        self.value = layer(shape.width, 1, gain=0)
        self.recall = Recall(rules, shape)
        self.state_size = self.recall.state_size

    def logits(
        self, observations: Tensor, masks: Tensor, states: Tensor, continues: Tensor | None
    ) -> Outputs:
        """Add up what each head makes of each action."""
        inputs, aiming = [self.features(observations)], self._games_to_describe(masks)
        with torch.autocast("cpu", enabled=False):  # where its thin products are quicker in fp32
            nodes, by_byte = self.board(observations[aiming])
            if self.shape.board == "everywhere":
                inputs.append(self.board.summary(nodes, by_byte).float())
        hidden = self.trunk(torch.cat(inputs, dim=1))
        hidden, states = self.recall(hidden, observations, states, continues)
        pairs = self.scorer.pairs(masks, aiming)
        scores = self.scorer(observations, pairs, hidden, nodes)
        logits = pairs.add(self.actions(hidden).float(), scores)
        logits = logits.index_add_(1, self.parties.actions, self.parties(observations, hidden))
        values = self.value(hidden).squeeze(1)
        return Outputs(self.among_kinds(logits, masks), values, states, hidden)

    def _games_to_describe(self, masks: Tensor) -> Tensor | slice:
        """Return those whose nodes are needed, if it pays to pick them out."""
        if self.shape.board == "everywhere" or fixed_shapes(masks):
            return slice(None)
        return masks.index_select(1, self.scorer.actions).any(dim=1).nonzero()[:, 0]


class Board(nn.Module):
    """Describes the nodes. They come first in its tensors, so that each step is one product."""

    bytes: Tensor
    scales: Tensor
    focus: Tensor
    reach: Tensor

    def __init__(self, graph: Graph, scales: np.ndarray, shape: Shape) -> None:
        super().__init__()
        (nodes, features), width = graph.features.shape, shape.node_width
        self.summary_size = width * (1 + graph.focus.shape[1])
        steps = distances(graph.links)
        fadings = np.linspace(0, FADING, shape.node_depth)[:, None, None]
        reach = (steps > 0) * fadings ** (steps - 1).clip(min=0)
        _constants(
            self,
            bytes=graph.features.T.clip(min=0).ravel(),
            scales=_scales_of(graph.features.T, scales)[..., None],
            focus=graph.focus.T,
            reach=LOUDNESS * nodes * reach / reach.sum(axis=(1, 2), keepdims=True),
        )
        self.first = layer(features, width)
        self.places = nn.Parameter(SMALL * torch.randn(nodes, 1, width)) if graph.fixed else None
        self.own = nn.ModuleList(layer(width, width, gain=1) for _ in fadings)
        self.heard = nn.Parameter(torch.randn(len(fadings), width, width) / (2 * width) ** 0.5)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Return (nodes, games, width), and the observations with a row for each byte."""
        by_byte, games = observations.T.contiguous(), len(observations)
        seen = by_byte.index_select(0, self.bytes).view(*self.scales.shape[:2], games)
        nodes = self.first(seen.float().mul_(self.scales).flatten(1).T)
        if self.places is not None:
            nodes = (nodes.unflatten(0, (len(self.places), games)) + self.places).flatten(0, 1)
        nodes = nodes.relu()
        for reach, own, heard in zip(self.reach, self.own, self.heard, strict=True):
            around = (reach @ nodes.view(len(reach), games * nodes.shape[1])).view_as(nodes)
            nodes = own(nodes).addmm_(around, heard.to(around.dtype)).relu_()
        return nodes.unflatten(0, (self.reach.shape[1], games)), by_byte

    def summary(self, nodes: Tensor, by_byte: Tensor) -> Tensor:
        """Return, for each game, the mean node and those in focus."""
        marked = sum_marked(nodes, by_byte[self.focus] != 0)
        mean = nodes.sum(dim=0) / len(nodes)  # whose gradient is cheaper than that of `mean`
        return torch.cat([mean, marked.flatten(1)], dim=1)


class Parties(nn.Module):
    """Judges what is put to other players, with the same weights for each of them.

    An offer needs only one taker, so an action counts as with the addressee whom it suits best.
    In a network that recalls the past, the trunk has a say on each player too.
    """

    bytes: Tensor
    actions: Tensor
    traits: Tensor
    left_out: Tensor

    def __init__(self, graph: Graph, traits: Tensor, rules: Rules[Any], shape: Shape) -> None:
        super().__init__()
        actions = np.flatnonzero(graph.addressees.any(axis=1))
        used = traits[actions].any(dim=0)
        _constants(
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
        recalls = shape.recurrent or shape.history
        self.context = (
            layer(shape.width, len(graph.parties) * PARTY_WIDTH, gain=0) if recalls else None
        )

    def forward(self, observations: Tensor, trunk: Tensor) -> Tensor:
        """Return a logit for each of `actions`."""
        seen, (first, *others) = observations[:, self.bytes].float(), self.layers
        roots = self.features(observations).view_as(seen)
        liking: Tensor = first(torch.cat([roots, seen.clamp(max=1), seen.clamp(1, 2) - 1], dim=2))
        if self.context:
            liking = liking + self.context(trunk).view_as(liking)
        for each in others:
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

    def __init__(self, graph: Graph, scales: np.ndarray, kinds: Tensor, shape: Shape) -> None:
        super().__init__()
        aimed = (np.c_[graph.aims, graph.details] != ABSENT).any(axis=1)
        hits = graph.aims[aimed, :, None] == np.arange(len(graph.links))
        _constants(
            self,
            traits=np.c_[kinds.numpy(), graph.traits],
            aimed=aimed,
            actions=np.flatnonzero(aimed),
            aims=graph.aims,
            incidence=hits.sum(axis=1, dtype=float),
            details=graph.details.clip(min=0),
            scales=_scales_of(graph.details, scales),
        )
        inputs = shape.node_width + graph.details.shape[1] + self.traits.shape[1]
        self.context = layer(shape.width, SCORER_WIDTH, gain=1)
        self.first = layer(inputs, SCORER_WIDTH, gain=1)
        self.last = layer(SCORER_WIDTH, self.traits.shape[1], gain=0)

    def pairs(self, masks: Tensor, described: Tensor | slice) -> Pairs:
        """Return the pairs of a game and an action to score: at least the legal ones that aim."""
        if fixed_shapes(masks):
            return AllPairs(self.actions, self.incidence)
        return LegalPairs(masks[described] * self.aimed, self.aims, described)

    def forward(self, observations: Tensor, pairs: Pairs, trunk: Tensor, nodes: Tensor) -> Tensor:
        """Return a logit for each pair."""
        aimed_at, traits = pairs.aimed_at(nodes), pairs.by_action(self.traits).to(nodes.dtype)
        details = pairs.observed(observations, self.details) * pairs.by_action(self.scales)
        parts = aimed_at, details.to(nodes.dtype), traits.expand(*aimed_at.shape[:-1], -1)
        hidden = self.first(torch.cat(parts, dim=-1)) + pairs.by_game(self.context(trunk))
        by_trait: Tensor = self.last(hidden.relu_())
        return (by_trait * traits).sum(dim=-1, dtype=torch.float32)


def _scales_of(index: np.ndarray, scales: np.ndarray) -> np.ndarray:
    return np.where(index == ABSENT, 0.0, scales[index])


def _constants(module: nn.Module, **arrays: np.ndarray) -> None:
    """Give a module tensors that follow from the game, and so are not saved."""
    for name, array in arrays.items():
        tensor = torch.tensor(array, dtype=torch.float32 if array.dtype.kind == "f" else None)
        module.register_buffer(name, tensor.contiguous(), persistent=False)
