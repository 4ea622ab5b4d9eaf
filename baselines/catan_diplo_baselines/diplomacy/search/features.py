"""What the network is told of each power: rows of its embedding tables.

A *contest* is a centre that the power owns, or that one of its units could reach in three moves. It
is described by the *pressure* on it: how many units are in it, and one, two and three moves away.
"""

import math

import numpy as np

from catan_diplo_baselines.diplomacy.common import MOVES_TO
from catan_diplo_baselines.diplomacy.search.board import Board, centre_at
from catan_diplo_env.core.compiler import (
    Array,
    Int16,
    Int32,
    Int64,
    Named,
    Record,
    compiled,
    field,
    has,
    local,
    members,
    popcount,
)
from catan_diplo_env.diplomacy.map.tables import (
    CENTRE_COUNT,
    CENTRES,
    DISTANCE,
    PLACES,
    POWERS,
    PROVINCE,
    PROVINCES,
    VICTORY,
    Arm,
)
from catan_diplo_env.diplomacy.state import MAX_UNITS, Unit

ARMS, SEASONS = len(Arm), 2
RANGE = 3  # the moves within which a unit puts pressure on a centre
COUNTS = 4  # of the units at one distance: none, one, two, or more
FARTHEST = 7  # moves to a foreign centre, beyond which all are alike
MOST_SURPLUS, MOST_HOMES = 4, 3  # likewise, of centres over units, and of free home centres


class Owner(Named):
    """Whose a centre is."""

    SELF = 0
    OTHER = 1
    NOBODY = 2


OWNERS = len(Owner)
PRESSURE = (2, *[COUNTS] * RANGE)
PRESSURES, SURPLUSES, HOME_COUNTS = math.prod(PRESSURE), 2 * MOST_SURPLUS + 1, MOST_HOMES + 1
# The axes of each table. A contest has one row in each of these,
CONTEST_TABLES = {
    "own": (SEASONS, OWNERS, *PRESSURE),
    "strongest_rival": (SEASONS, OWNERS, *PRESSURE),
    "all_rivals": (OWNERS, *PRESSURE),
    "centre": (2, CENTRE_COUNT),  # by whether it is a home centre
}
# and a power has one in each of the first three of these, and one for each unit in the others.
POWER_TABLES = {
    "size": (SEASONS, VICTORY),
    "adjustments": (SEASONS, SURPLUSES, HOME_COUNTS),
    "rivals": (POWERS, VICTORY),  # how many are left, and the most centres that one has
    "place": (ARMS, PLACES),
    "front": (ARMS, FARTHEST + 1),  # the moves to the nearest centre that is not its own
}
_OWN, _STRONGEST_RIVAL, _ALL_RIVALS, _CENTRE, CONTEST_ROWS = np.cumsum(
    [0, *map(math.prod, CONTEST_TABLES.values())]
).tolist()
_SIZE, _ADJUSTMENTS, _RIVALS, _PLACE, _FRONT, POWER_ROWS = np.cumsum(
    [0, *map(math.prod, POWER_TABLES.values())]
).tolist()
ROWS_OF_CONTEST, MAX_POWER_ROWS = len(CONTEST_TABLES), 3 + 2 * MAX_UNITS

_BYTE = 8
_CENTRES = np.array(list(members(CENTRES)))
# By arm, place and centre. A convoy is taken to cost one move more than the way over the sea.
_MOVES = MOVES_TO[..., _CENTRES]
_MOVES[Arm.ARMY] = np.minimum(_MOVES[Arm.ARMY], DISTANCE[PROVINCE][:, _CENTRES] + 1)
_MOVES = _MOVES.clip(max=PROVINCES).astype(np.int64)
# A pressure has a byte for each distance, the nearest highest, so that pressures add and compare.
_PRESSURE = np.where(_MOVES <= RANGE, 1 << _BYTE * (RANGE - _MOVES).clip(min=0), 0)
_PRESSURE = np.ascontiguousarray(_PRESSURE, np.int32)
_WITHIN = np.stack([(moves >= _MOVES) @ (1 << _CENTRES) for moves in range(FARTHEST)], axis=2)


class Features(Record):
    """One power's rows. Without a centre it has none."""

    centres: Int16
    contest_count: Int16
    row_count: Int16
    contests: Array[Array[Int16]] = field(CENTRE_COUNT, ROWS_OF_CONTEST)
    rows: Array[Int16] = field(MAX_POWER_ROWS)


class AllFeatures(Record):
    """Those of every power."""

    of: Array[Features] = field(POWERS)


class _Census(Record):
    """The pressures on each centre, and what else is counted over all the units."""

    by_power: Array[Array[Int32]] = field(POWERS, CENTRE_COUNT)
    total: Array[Int32] = field(CENTRE_COUNT)
    highest: Array[Int32] = field(CENTRE_COUNT)
    second: Array[Int32] = field(CENTRE_COUNT)
    units: Array[Int64] = field(POWERS)
    occupied: Int64
    owned: Int64


@compiled
def write_features(board: Board, features: AllFeatures) -> None:
    """Describe a board on which no power has won."""
    census = local(_Census)
    _take_census(board, census)
    for power, own in enumerate(features.of):
        own.centres, own.contest_count, own.row_count = popcount(board.centres[power]), 0, 0
        if own.centres:
            _write_contests(board, census, power, own)
            _write_standing(board, census, power, own)
    for number in range(board.count):
        _write_unit(board, board.units[number], features.of[board.units[number].power])


@compiled
def _write_unit(board: Board, unit: Unit, features: Features) -> None:
    if features.centres:
        front = _moves_to_front(board.centres[unit.power], unit.arm, unit.place)
        _note(features, _PLACE + unit.arm * PLACES + unit.place)
        _note(features, _FRONT + unit.arm * (FARTHEST + 1) + front)


@compiled
def _take_census(board: Board, census: _Census) -> None:
    for number in range(board.count):
        unit = board.units[number]
        own, added = census.by_power[unit.power], _PRESSURE[unit.arm, unit.place]
        for centre in range(len(added)):
            own[centre] += added[centre]
        census.units[unit.power] += 1
        census.occupied |= centre_at(unit.place)
    for power in range(POWERS):
        census.owned |= board.centres[power]
        for centre in range(CENTRE_COUNT if census.units[power] else 0):
            pressure, highest = census.by_power[power][centre], census.highest[centre]
            census.total[centre] += pressure
            census.second[centre] = max(census.second[centre], min(highest, pressure))
            census.highest[centre] = max(highest, pressure)


@compiled
def _write_contests(board: Board, census: _Census, power: int, features: Features) -> None:
    for centre, province in enumerate(members(CENTRES)):
        own, held = census.by_power[power][centre], has(board.centres[power], province)
        if not own and not held:
            continue
        owner = Owner.SELF if held else Owner.NOBODY - has(census.owned, province)
        situation = (board.before_fall * OWNERS + owner) * PRESSURES
        rival = census.second[centre] if own == census.highest[centre] else census.highest[centre]
        rows = features.contests[features.contest_count]
        rows[0] = _OWN + situation + _row_of(own)
        rows[1] = _STRONGEST_RIVAL + situation + _row_of(rival)
        rows[2] = _ALL_RIVALS + owner * PRESSURES + _row_of(census.total[centre] - own)
        rows[3] = _CENTRE + has(board.homes[power], province) * CENTRE_COUNT + centre
        features.contest_count += 1


@compiled
def _row_of(pressure: int) -> int:
    row = 0
    for moves in range(RANGE + 1):
        units = pressure >> _BYTE * (RANGE - moves) & (1 << _BYTE) - 1
        row = row * COUNTS + min(units, COUNTS - 1)
    return row


@compiled
def _write_standing(board: Board, census: _Census, power: int, features: Features) -> None:
    rivals = most = 0
    for other in range(POWERS):
        centres = popcount(board.centres[other]) if other != power else 0
        rivals, most = rivals + (centres > 0), max(most, centres)
    surplus = min(MOST_SURPLUS, max(-MOST_SURPLUS, features.centres - census.units[power]))
    free = min(MOST_HOMES, popcount(board.homes[power] & board.centres[power] & ~census.occupied))
    adjustments = (board.before_fall * SURPLUSES + MOST_SURPLUS + surplus) * HOME_COUNTS + free
    _note(features, _SIZE + board.before_fall * VICTORY + min(features.centres, VICTORY - 1))
    _note(features, _ADJUSTMENTS + adjustments)
    _note(features, _RIVALS + rivals * VICTORY + min(most, VICTORY - 1))


@compiled
def _moves_to_front(own_centres: int, arm: int, place: int) -> int:
    moves = 0
    for within in _WITHIN[arm, place]:
        moves += within & ~own_centres == 0
    return moves


@compiled
def _note(features: Features, row: int) -> None:
    if features.row_count < MAX_POWER_ROWS:
        features.rows[features.row_count] = row
        features.row_count += 1
