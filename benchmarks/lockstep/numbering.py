"""fastcatan's numbers for places, cards and actions.

It numbers hexes, corners and edges row by row. Its harbours lie where ours do once the island is
turned, so each table of places follows from ours. `HEXES[ours]` is theirs, and so on.
"""

import itertools
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.catan.actions import EXCHANGES, PLENTY
from catan_diplo_env.catan.board import CORNER_PLACES
from catan_diplo_env.catan.constants import Card, Resource
from catan_diplo_env.catan_v0 import EDGE_CORNERS, HARBOUR_CORNERS, HEX_CORNERS, Action

Numbers = NDArray[np.int64]

PLAYERS = 4
KINDS = ("brick", "wood", "sheep", "wheat", "ore")
_CARDS = ("knight", "victory_point", "road_building", "year_of_plenty", "monopoly")
RESOURCES = np.array([KINDS.index(resource.label) for resource in Resource])
CARDS = np.array([_CARDS.index(card.label) for card in Card])

_PORTS = [{0, 1}, {3, 4}, {14, 15}, {26, 37}, {45, 46}, {50, 51}, {47, 48}, {28, 38}, {7, 17}]
_SIDES = HEX_CORNERS.shape[1]
_ROW_HEIGHT = 3
_TWICE_A_TURN = np.array([[1, 3], [-1, 1]])  # twice the matrix that turns places by one side


class Move(IntEnum):
    """The first of fastcatan's actions of each kind, under our name for the kind."""

    SETTLEMENT = 0
    CITY = 54
    ROAD = 108
    ROLL = 180
    END_TURN = 181
    DISCARD = 182
    ROBBER = 187
    STEAL = 206
    BANK = 210
    BUY_CARD = 235
    KNIGHT = 236
    ROAD_BUILDING = 237
    YEAR_OF_PLENTY = 238
    MONOPOLY = 263


def _row_by_row(across: Numbers, down: Numbers) -> Numbers:
    return np.lexsort((across, down)).argsort()


def _turned_islands() -> Iterator[Numbers]:
    places = np.array(CORNER_PLACES)
    for _ in range(_SIDES):
        yield from (places, places * (-1, 1))
        places = places @ _TWICE_A_TURN // 2


def _fit_harbours() -> tuple[Numbers, Numbers, Numbers]:
    """Return our corners' places on their island, their numbers there, and the harbours'."""
    for places in _turned_islands():
        corners = _row_by_row(places[:, 0], places[:, 1] // _ROW_HEIGHT)
        harbours = [set(pair) for pair in corners[HARBOUR_CORNERS].tolist()]
        if all(harbour in _PORTS for harbour in harbours):
            return places, corners, np.array([_PORTS.index(harbour) for harbour in harbours])
    raise RuntimeError("No turn of the island puts our harbours on fastcatan's")


_places, CORNERS, HARBOURS = _fit_harbours()
HEXES = _row_by_row(*_places[HEX_CORNERS].sum(axis=1).T)
EDGES = _row_by_row(*_places[EDGE_CORNERS].sum(axis=1).T)


def _pairs(resources: NDArray[np.integer]) -> Numbers:
    return RESOURCES[resources] @ (len(KINDS), 1)


def _action_pairs(player: int) -> Iterator[tuple[int, int]]:
    """Yield (ours, theirs) for every action of one of their players."""
    choices = {
        Move.SETTLEMENT: CORNERS,
        Move.CITY: CORNERS,
        Move.ROAD: EDGES,
        Move.DISCARD: RESOURCES,
        Move.ROBBER: HEXES,
        Move.STEAL: (player + np.arange(1, PLAYERS)) % PLAYERS,
        Move.BANK: _pairs(EXCHANGES),
        Move.YEAR_OF_PLENTY: _pairs(PLENTY),
        Move.MONOPOLY: RESOURCES,
    }
    either_order = (Move.YEAR_OF_PLENTY, _pairs(PLENTY[:, ::-1]))
    groups = ((kind, choices.get(kind, [0])) for kind in Move)
    for kind, offsets in itertools.chain(groups, [either_order]):
        for ours, theirs in enumerate(offsets):
            yield Action[kind.name] + ours, kind + int(theirs)


# By their number for the player who moves.
THEIR_ACTION = [dict(_action_pairs(player)) for player in range(PLAYERS)]
OUR_ACTION = [{b: a for a, b in _action_pairs(player)} for player in range(PLAYERS)]
