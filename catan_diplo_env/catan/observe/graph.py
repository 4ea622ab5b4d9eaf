"""The board as a graph of corners, for graph networks.

An action points to the corners that it concerns: a road to two, and the robber to six.
"""

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.catan.actions import ACTION_NAMES, EXCHANGES, OFFERS, PLENTY, Action
from catan_diplo_env.catan.board import (
    CORNERS,
    DIRECTION,
    DIRECTIONS,
    EDGE_CORNERS,
    EDGES,
    HARBOUR_AT,
    HEX_CORNERS,
)
from catan_diplo_env.catan.constants import RESOURCES
from catan_diplo_env.catan.observe.observation import Observation
from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.core.graph import ABSENT, Graph, Index, Others, by_action, by_other

_ON_THE_BOARD = ("board.", "open_corners", "players.settlements", "players.cities", "players.roads")
_BY_PAIR = ("players.toward.", "players.bound.embargo", "players.bound.pledge")
_OF_A_PARTNER = (
    *("points", "production", "known", "unknown", "declined", "current", "addressed", "answer"),
    *("terms.give", "terms.get", "settlements_left", "cities_left", "roads_left"),
)


def graph() -> Graph:
    """Describe the board."""
    index = {name: field.index for name, field in fields_of(Observation).items()}
    links = np.zeros((CORNERS, CORNERS), np.bool_)
    links[EDGE_CORNERS, EDGE_CORNERS[:, ::-1]] = True
    edge_at = np.full((CORNERS, DIRECTIONS), ABSENT)
    edge_at[EDGE_CORNERS, DIRECTION[:, None]] = np.arange(EDGES)[:, None]
    settlements, cities = index["players.settlements"].T, index["players.cities"].T
    aims = {
        Action.ROAD: EDGE_CORNERS,
        Action.SETTLEMENT: np.arange(CORNERS),
        Action.CITY: np.arange(CORNERS),
        Action.ROBBER: HEX_CORNERS,
    }
    hexes = np.c_[index["board.terrain"], index["board.pips"]]
    partners = np.column_stack([index[f"players.{name}"][1:] for name in _OF_A_PARTNER])
    addressees = {
        **dict.fromkeys((Action.STEAL, Action.LEAVE_OUT, Action.TRADE_WITH), np.eye(len(partners))),
        Action.OFFER: np.ones((len(OFFERS), len(partners))),
    }
    return Graph(
        links=links,
        features=np.c_[
            index["board.production"],
            index["open_corners"],
            settlements,
            cities,
            _rows(index["players.roads"].T, edge_at).reshape(CORNERS, -1),
            _rows(index["board.harbour"], HARBOUR_AT),
        ],
        focus=settlements[:, :1],
        holdings=np.c_[settlements[:, 0], cities[:, 0]],
        overall=np.concatenate(
            [own.ravel() for name, own in index.items() if not name.startswith(_ON_THE_BOARD)]
        ),
        aims=by_action(len(ACTION_NAMES), aims),
        details=by_action(len(ACTION_NAMES), {Action.ROBBER: hexes}),
        parties=np.c_[partners, np.tile(index["hand"], (len(partners), 1))],
        addressees=by_action(len(ACTION_NAMES), addressees, blank=0) > 0,
        traits=_traits(),
        fixed=False,
        others=_others(index),
    )


def _others(index: dict[str, Index]) -> Others:
    tables = [own for name, own in index.items() if name.startswith(_BY_PAIR)]
    points, own_attacks = index["players.points"], index["players.toward.attacks"][0, 1:]
    common = np.r_[points[0], index["turn"].ravel(), own_attacks]

    def marks(*names: str) -> Index:
        return np.stack([index[f"players.{name}"][1:].T for name in names], axis=-1)

    return Others(
        dealings=np.c_[*map(by_other, tables), points[1:], np.tile(common, (len(points) - 1, 1))],
        marks=marks("seated", "current", "addressed"),
        presence=marks("settlements", "cities"),
    )


def _rows(table: Index, numbers: NDArray[np.integer]) -> Index:
    return np.where(numbers[..., None] < 0, ABSENT, table[numbers])


def _traits() -> Index:
    """Whether an action would give away, or get, one card of each resource, and a second."""
    card = np.eye(RESOURCES, dtype=np.int64)
    given, got = np.c_[card, 0 * card], np.c_[0 * card, card]
    cards = {
        Action.YEAR_OF_PLENTY: got[PLENTY].sum(axis=1),
        Action.MONOPOLY: got,
        Action.DISCARD: given,
        Action.BANK: given[EXCHANGES[:, 0]] + got[EXCHANGES[:, 1]],
        Action.OFFER: OFFERS.reshape(len(OFFERS), -1),
        Action.DRAFT_GIVE: given,
        Action.DRAFT_GET: got,
    }
    counts = by_action(len(ACTION_NAMES), cards, blank=0)
    return np.hstack([counts > 0, counts > 1]).astype(np.int64)
