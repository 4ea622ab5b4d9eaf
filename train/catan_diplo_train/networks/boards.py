"""Two ways in which a graph network describes the nodes of a board."""

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_env.core.graph import Graph, distances
from catan_diplo_train.kernels.neighbourhoods import (
    HOLDING_SCALE,
    SHARED_SCALE,
    SUMS_BY_HOLDING,
    SUMS_BY_NODE,
    CompiledSums,
)
from catan_diplo_train.networks.layers import SMALL, add_constants, layer, scales_of
from catan_diplo_train.networks.pairs import LegalPairs, Nodes, Pairs, SomeNodes, sum_marked
from catan_diplo_train.runs.settings import Shape

FADING = 0.4  # with each step beyond the first
LOUDNESS = 1.5  # the weights with which an average node hears the others, added up
NEAR_SCALE, FAR_SCALE = 0.5, 3.0  # of one neighbour, and of all the other nodes together


class Board(nn.Module):
    """Message passing among all nodes. They come first in its tensors, so each step is one product.

    Attributes:
        summary_parts: The sizes of what the trunk reads: the mean node, and those in focus.
    """

    bytes: Tensor
    scales: Tensor
    focus: Tensor
    reach: Tensor

    def __init__(self, graph: Graph, scales: np.ndarray, shape: Shape) -> None:
        super().__init__()
        (nodes, features), width = graph.features.shape, shape.node_width
        self.summary_parts = [width] * (1 + graph.focus.shape[1]) * (shape.board == "everywhere")
        steps = distances(graph.links)
        fadings = np.linspace(0, FADING, shape.node_depth)[:, None, None]
        reach = (steps > 0) * fadings ** (steps - 1).clip(min=0)
        add_constants(
            self,
            bytes=graph.features.T.clip(min=0).ravel(),
            scales=scales_of(graph.features.T, scales)[..., None],
            focus=graph.focus.T,
            reach=LOUDNESS * nodes * reach / reach.sum(axis=(1, 2), keepdims=True),
        )
        self.first = layer(features, width)
        self.places = nn.Parameter(SMALL * torch.randn(nodes, 1, width)) if graph.fixed else None
        self.own = nn.ModuleList(layer(width, width, gain=1) for _ in fadings)
        self.heard = nn.Parameter(torch.randn(len(fadings), width, width) / (2 * width) ** 0.5)

    def forward(self, observations: Tensor, pairs: Pairs) -> tuple[Nodes, list[Tensor]]:
        """Return the nodes, and what the trunk reads."""
        by_byte = observations.T.contiguous()
        with torch.autocast("cpu", enabled=False):  # where its thin products are quicker in fp32
            nodes = self._nodes(by_byte)
        if not self.summary_parts:
            return nodes, []
        mean = nodes.sum(dim=0) / len(nodes)  # whose gradient is cheaper than that of `mean`
        return nodes, [mean, sum_marked(nodes, by_byte[self.focus] != 0).flatten(1)]

    def _nodes(self, by_byte: Tensor) -> Tensor:
        games = by_byte.shape[1]
        seen = by_byte.index_select(0, self.bytes).view(*self.scales.shape[:2], games)
        nodes: Tensor = self.first(seen.float().mul_(self.scales).flatten(1).T)
        if self.places is not None:
            nodes = (nodes.unflatten(0, (len(self.places), games)) + self.places).flatten(0, 1)
        nodes = nodes.relu()
        for reach, own, heard in zip(self.reach, self.own, self.heard, strict=True):
            around = (reach @ nodes.view(len(reach), games * nodes.shape[1])).view_as(nodes)
            nodes = own(nodes).addmm_(around, heard.to(around.dtype)).relu_()
        return nodes.view(self.reach.shape[1], games, nodes.shape[1])


class LocalBoard(nn.Module):
    """Describes a node from fixed sums of the features around it, as in SIGN (Frasca et al., 2020).

    No learned message passes, so a CPU describes only the nodes in focus and those at which a legal
    action aims. One sum is over the common neighbours of the node and the focus: in Diplomacy,
    the provinces into which one unit could support another.

    Attributes:
        summary_parts: The sizes of what the trunk reads: the nodes in focus, and sums over the
            observer's holdings.
    """

    bytes: Tensor
    scales: Tensor
    near: Tensor
    far: Tensor
    focus: Tensor
    holdings: Tensor

    def __init__(self, graph: Graph, scales: np.ndarray, shape: Shape) -> None:
        super().__init__()
        (nodes, features), width = graph.features.shape, shape.node_width
        holdings = graph.focus if graph.holdings is None else graph.holdings
        held = SUMS_BY_HOLDING * holdings.shape[1] * features
        self.summary_parts = [*[width] * graph.focus.shape[1], held]
        steps = distances(graph.links)
        far = (steps > 1) * FADING**steps
        add_constants(
            self,
            bytes=graph.features.clip(min=0),
            scales=scales_of(graph.features, scales),
            near=NEAR_SCALE * (steps == 1),
            far=FAR_SCALE * far / far.sum(axis=1, keepdims=True),
            focus=graph.focus.T,
            holdings=holdings.T,
        )
        self._compiled_sums = CompiledSums(self)
        self.first = layer(SUMS_BY_NODE * features, width)
        self.places = nn.Parameter(SMALL * torch.randn(nodes, 1, width)) if graph.fixed else None
        self.others = nn.ModuleList(layer(width, width) for _ in range(shape.node_depth - 1))

    def forward(self, observations: Tensor, pairs: Pairs) -> tuple[Nodes, list[Tensor]]:
        """Return at least the nodes that the pairs need, and what the trunk reads."""
        focus = (observations[:, self.focus] != 0).permute(1, 2, 0)
        nodes: Nodes
        if isinstance(pairs, LegalPairs) and observations.dtype == torch.uint8:
            wanted = pairs.mark_aims(focus.any(dim=0).T.contiguous())
            games, numbers = wanted.nonzero(as_tuple=True)
            around, held = self._compiled_sums(observations, games, numbers)
            places = None if self.places is None else self.places[:, 0].index_select(0, numbers)
            rows = (wanted.flatten().cumsum(dim=0) - 1).view_as(wanted).T
            nodes = SomeNodes(self._described(around, places), rows)
        else:
            around, held = self._all_sums(observations, focus)
            nodes = self._described(around, self.places)
        return nodes, [sum_marked(nodes, focus).flatten(1), held]

    def _all_sums(self, observations: Tensor, focus: Tensor) -> tuple[Tensor, Tensor]:
        """What `CompiledSums` computes, for every node and in fixed shapes."""
        own = (observations[:, self.bytes] * self.scales).transpose(0, 1)
        beside = (self.near @ focus.any(dim=0).float())[..., None] > 0
        terms = (self.near, own), (SHARED_SCALE * self.near, own * beside), (self.far, own)
        sums = [torch.einsum("nm,mgf->ngf", factors, each) for factors, each in terms]
        marks = HOLDING_SCALE * (observations[:, self.holdings] != 0)
        held = torch.einsum("ghn,ngf->ghf", marks, torch.cat([own, sums[0]], dim=2))
        return torch.cat([own, *sums], dim=2), held.flatten(1)

    def _described(self, sums: Tensor, places: Tensor | None) -> Tensor:
        nodes: Tensor = self.first(sums)
        nodes = (nodes if places is None else nodes + places).relu()
        for each in self.others:
            nodes = each(nodes).relu()
        return nodes
