"""The pairs of a game and an action that a network scores, in the form that suits the device.

Few actions are legal at once, so a CPU picks those out. A GPU would have to stop and report how
many there are, so it scores them all, in tensors of fixed shapes, and the mask does the rest.
"""

from typing import NamedTuple, Protocol

from torch import Tensor

from catan_diplo_env.core.graph import ABSENT


class SomeNodes(NamedTuple):
    """The nodes that have been described, and by node and game, the row of each in that table."""

    table: Tensor
    rows: Tensor


Nodes = Tensor | SomeNodes  # a tensor has all, as (nodes, games, width)


class Pairs(Protocol):
    """Looks values up for each pair. The results broadcast against each other."""

    def by_action(self, table: Tensor) -> Tensor:
        """Return the row of each pair's action."""

    def by_game(self, table: Tensor) -> Tensor:
        """Return the row of each pair's game."""

    def observed(self, observations: Tensor, places: Tensor) -> Tensor:
        """Return the bytes of each pair's game that its action's row of `places` names."""

    def aimed_at(self, nodes: Nodes) -> Tensor:
        """Return the sum of the nodes at which each pair aims."""

    def add(self, logits: Tensor, scores: Tensor) -> Tensor:
        """Add each pair's score to (games, actions), in place."""


class LegalPairs:
    """A list of the pairs that a mask allows. `aims` has each action's nodes.

    The masks and the nodes are those of the `described` games.
    """

    def __init__(self, masks: Tensor, aims: Tensor, described: Tensor | slice) -> None:
        self._places, self._actions = masks.nonzero(as_tuple=True)
        self._games = self._places if isinstance(described, slice) else described[self._places]
        aims = self.by_action(aims)
        self._aiming, slots = (aims != ABSENT).nonzero(as_tuple=True)
        self._aims = aims[self._aiming, slots], self._places[self._aiming]  # nodes, and their games

    def mark_aims(self, marks: Tensor) -> Tensor:
        """Set the flags (games, nodes) at which a pair aims, in place."""
        marks.T[self._aims] = True
        return marks

    def by_action(self, table: Tensor) -> Tensor:
        return table.index_select(0, self._actions)

    def by_game(self, table: Tensor) -> Tensor:
        return table.float().index_select(0, self._games)

    def observed(self, observations: Tensor, places: Tensor) -> Tensor:
        return observations[self._games[:, None], self.by_action(places)]

    def aimed_at(self, nodes: Nodes) -> Tensor:
        picked = _pick(nodes, *self._aims)
        sums = picked.new_zeros(len(self._actions), picked.shape[1])
        return sums.index_add_(0, self._aiming, picked)

    def add(self, logits: Tensor, scores: Tensor) -> Tensor:
        return logits.index_put_((self._games, self._actions), scores, accumulate=True)


class AllPairs:
    """A grid of some actions by all games. `incidence` is 1 where one of them aims at a node."""

    def __init__(self, actions: Tensor, incidence: Tensor) -> None:
        self._actions, self._incidence = actions, incidence

    def by_action(self, table: Tensor) -> Tensor:
        return table.index_select(0, self._actions)[:, None]

    def by_game(self, table: Tensor) -> Tensor:
        return table[None]

    def observed(self, observations: Tensor, places: Tensor) -> Tensor:
        return observations[:, places.index_select(0, self._actions)].transpose(0, 1)

    def aimed_at(self, nodes: Nodes) -> Tensor:
        assert isinstance(nodes, Tensor)
        return (self._incidence @ nodes.flatten(1)).view(len(self._actions), *nodes.shape[1:])

    def add(self, logits: Tensor, scores: Tensor) -> Tensor:
        return logits.index_add_(1, self._actions, scores.T)


def fixed_shapes(tensor: Tensor) -> bool:
    """Say whether a tensor's device does better with fixed shapes than with less arithmetic."""
    return not tensor.is_cpu


def rows_where(flags: Tensor) -> Tensor | slice:
    """Return the rows that are flagged, if it pays to pick them out, and otherwise all."""
    return slice(None) if fixed_shapes(flags) else flags.nonzero()[:, 0]


def sum_marked(nodes: Nodes, marks: Tensor) -> Tensor:
    """Return (games, marks, width), given flags (marks, nodes, games)."""
    if isinstance(nodes, Tensor) and fixed_shapes(nodes):
        return (marks[..., None] * nodes).sum(dim=1).transpose(0, 1)
    (count, _, games), (mark, node, game) = marks.shape, marks.nonzero(as_tuple=True)
    picked = _pick(nodes, node, game)
    sums = picked.new_zeros(games * count, picked.shape[1])
    return sums.index_add_(0, game * count + mark, picked).view(games, count, picked.shape[1])


def _pick(nodes: Nodes, node: Tensor, game: Tensor) -> Tensor:
    if isinstance(nodes, SomeNodes):
        return nodes.table.index_select(0, nodes.rows[node, game])
    return nodes.flatten(0, 1).index_select(0, node * nodes.shape[1] + game)
