"""A board as a graph, for networks that share their weights across it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

ABSENT = -1  # as a byte or a node: pads a row that has fewer than the others

Index = NDArray[np.int64]


class Others(NamedTuple):
    """The bytes that tell a network about each other player's conduct, and where it matters.

    Attributes:
        dealings: (other players, features), what each has done, and what was done to it.
        marks: (other players, marks), bytes that mark a player, such as the one to be answered.
        presence: (nodes, other players, marks), bytes that say that a player has a piece there.
    """

    dealings: Index
    marks: Index
    presence: Index


@dataclass(frozen=True, eq=False)
class Graph:
    """Which bytes of an observation describe each node, and which nodes each action targets.

    Attributes:
        links: bool (nodes, nodes), whether two nodes are neighbours.
        features: (nodes, features), the bytes that describe each node.
        focus: (nodes, marks), bytes that mark a node, such as that of the unit being ordered.
        overall: The bytes that describe the game as a whole.
        aims: (actions, most nodes), the nodes at which each action aims.
        details: (actions, details), the bytes that describe its aim beyond those nodes.
        parties: (other players, features), the bytes that describe each, and its dealings.
        addressees: bool (actions, other players), the players to whom each action is addressed.
        traits: (actions, traits), action features, through which similar actions share weights.
        fixed: Whether a node is the same place in every game, and so gets a learned embedding.
        holdings: (nodes, marks), bytes that mark what the observer has, such as its units. By
            default, those of the focus.
        others: What an opponent model needs.
    """

    links: NDArray[np.bool_]
    features: Index
    focus: Index
    overall: Index
    aims: Index
    details: Index
    parties: Index
    addressees: NDArray[np.bool_]
    traits: Index
    fixed: bool
    holdings: Index | None = None
    others: Others | None = None


def by_other(table: Index) -> Index:
    """Lay out a table by actor and target, whose first player is the observer, for each other one.

    A row has that player toward the observer, the reverse, and that player toward each of the rest.
    """
    among_others = table[1:, 1:][~np.eye(len(table) - 1, dtype=np.bool_)]
    return np.column_stack([table[1:, 0], table[0, 1:], among_others.reshape(len(table) - 1, -1)])


def by_action(actions: int, groups: Mapping[Any, ArrayLike], blank: int = ABSENT) -> Index:
    """Return a table with a row for each action, from the rows that follow some first actions."""
    blocks = {first: np.c_[rows] for first, rows in groups.items()}
    table = np.full((actions, max([0, *(block.shape[1] for block in blocks.values())])), blank)
    for first, block in blocks.items():
        table[first : first + len(block), : block.shape[1]] = block
    return table


def distances(links: ArrayLike) -> Index:
    """Return the fewest steps between any two nodes of a graph, or its size if there is no path."""
    nodes = len(np.asarray(links))
    steps = np.where(links, 1, nodes) * (1 - np.eye(nodes, dtype=np.int64))
    for between in range(nodes):
        steps = np.minimum(steps, steps[:, [between]] + steps[[between]])
    return np.asarray(steps)
