"""Who is nearest to whom. Once a tick, in loops that the compiler can run four abreast."""

from typing import Any

import numpy as np

from catan_diplo_env.core.compiler import Array, Int32, Record, compiled, field, scratch
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.skirmish.state import (
    EARSHOT,
    MAX_TEAM,
    NEIGHBOURS,
    RANGE,
    Fate,
    Nearby,
    Skirmish,
    Team,
)

# A rank is a squared distance and a seat in one number, so of equals the lowest seat is nearest.
_SEATS, _FAR = 1 << 10, (1 << 31) - 1


class _Survey(Record):
    """By a team's soldiers: their places, and what each has found among some others."""

    x: Array[Int32] = field(MAX_TEAM)
    y: Array[Int32] = field(MAX_TEAM)
    close: Array[Int32] = field(MAX_TEAM)
    ranks: Array[Array[Int32]] = field(NEIGHBOURS, MAX_TEAM)  # the lowest, in order


@compiled
def find_neighbours(game: Skirmish) -> None:
    """Give each soldier its nearest enemies and comrades among those who are fighting."""
    survey, size = scratch(_Survey), game.head.team_size
    for team in (Team.RED, Team.BLUE):
        first = team * size
        for place in range(size):
            soldier = game.soldiers[first + place]
            survey.x[place], survey.y[place] = soldier.x, soldier.y
        _look_at(game, survey, first, size - first, RANGE**2 - 1)
        for place in range(size):
            _note(survey, place, game.soldiers[first + place].enemies)
        _look_at(game, survey, first, first, EARSHOT**2)
        for place in range(size):
            _note(survey, place, game.soldiers[first + place].comrades)


@compiled
def _look_at(game: Skirmish, survey: _Survey, own: int, theirs: int, close: int) -> None:
    """Survey a team from a team, each given by its first seat. `close` is a squared distance."""
    size, limit = game.head.team_size, np.int32((close + 1) * _SEATS)
    for place in range(size):
        survey.close[place] = 0
        for order in range(NEIGHBOURS):
            survey.ranks[order][place] = _FAR
    for other in range(theirs, theirs + size):
        seen = game.soldiers[other]
        if seen.fate == Fate.FIGHTING:
            _admit(survey, size, seen.x, seen.y, other, other - own, limit)


@compiled
def _admit(survey: _Survey, size: int, x: int, y: int, seat: int, itself: int, limit: Any) -> None:
    for place in range(size):
        along, across = survey.x[place] - x, survey.y[place] - y
        rank: Any = np.int32((along * along + across * across) * _SEATS + seat)
        rank = np.int32(_FAR) if np.int32(place) == np.int32(itself) else rank
        survey.close[place] += rank < np.int32(limit)
        for order in range(NEIGHBOURS):
            held = survey.ranks[order][place]
            survey.ranks[order][place], rank = min(held, rank), max(held, rank)


@compiled
def _note(survey: _Survey, place: int, nearby: Nearby) -> None:
    nearby.close = survey.close[place]
    for order in range(NEIGHBOURS):
        rank = survey.ranks[order][place]
        nearby.nearest[order] = NOBODY if rank == _FAR else rank & _SEATS - 1
