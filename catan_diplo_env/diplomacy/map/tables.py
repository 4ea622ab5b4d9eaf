"""The map as numbers and tables.

A *place* is where a unit can stand. The provinces come first: inland, coastal, then the seas. After
them come the six named coasts. The land provinces fit one set of bits, and the seas, counted from
`FIRST_SEA`, another. Tables that differ by unit are indexed by `Arm` and then by place.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Named
from catan_diplo_env.core.graph import distances
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map import data

NOWHERE = -1


class Arm(Named):
    """The kinds of unit."""

    ARMY = 0
    FLEET = 1


def _rows(table: str) -> list[list[str]]:
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


_inland, _coastal, _seas, _coasts = map(_rows, (data.INLAND, data.COASTAL, data.SEAS, data.COASTS))
_all = _inland + _coastal + _seas + _coasts

POWER_NAMES = tuple(data.FIRST_UNITS)
PLACE_NAMES = tuple(row[0] for row in _all)
FULL_NAMES = tuple(row[1] for row in _inland + _coastal + _seas)
PLACE = {name: place for place, name in enumerate(PLACE_NAMES)}

POWERS, PLACES, PROVINCES = len(POWER_NAMES), len(PLACE_NAMES), len(FULL_NAMES)
FIRST_COASTAL, COASTALS = len(_inland), len(_coastal)
FIRST_SEA = FIRST_COASTAL + COASTALS
PROVINCE = np.array([PLACE[name.partition("/")[0]] for name in PLACE_NAMES])  # of each place

# Whether a unit at one place can move to another, and into a province.
BORDERS = np.zeros((len(Arm), PLACES, PLACES), np.int8)
for _arm, _table, _column in (
    (Arm.ARMY, _inland + _coastal, 2),
    (Arm.FLEET, _coastal + _seas + _coasts, -1),
):
    for _row in _table:
        BORDERS[_arm, PLACE[_row[0]], [PLACE[name] for name in _row[_column].split()]] = 1
_IN_PROVINCE = np.eye(PROVINCES, dtype=np.int8)[PROVINCE]
REACHES = (BORDERS @ _IN_PROVINCE).clip(max=1)
TOUCHES = (_IN_PROVINCE.T @ REACHES.max(axis=0)).clip(max=1)  # provinces, for any unit


def _sets(flags: NDArray[np.integer]) -> NDArray[np.int64]:
    """Return flags along the last axis as sets."""
    return np.asarray(flags @ (1 << np.arange(flags.shape[-1], dtype=np.int64)))


def _land_and_water(flags: NDArray[np.integer]) -> list[NDArray[np.int64]]:
    return [_sets(part) for part in np.split(flags, [FIRST_SEA], axis=-1)]


LAND_MOVES, WATER_MOVES = _land_and_water(BORDERS)  # the water includes the named coasts
LAND_IN_REACH, SEAS_IN_REACH = _land_and_water(REACHES)
LAND_BESIDE, SEAS_BESIDE = _land_and_water(TOUCHES)
LAND_NEAR, SEAS_NEAR = _land_and_water((TOUCHES @ TOUCHES + TOUCHES).clip(max=1))  # in two steps

DISTANCE = distances(TOUCHES)  # between provinces, over land and sea alike
ALPHABETICAL = np.argsort(np.argsort([name.upper() for name in FULL_NAMES]))  # each one's rank


def province_set(names: Iterable[str]) -> int:
    """Return some land provinces as a set."""
    return sum({1 << int(PROVINCE[PLACE[name]]) for name in names})


HOMES = np.array([province_set(u.split()[1] for u in us) for us in data.FIRST_UNITS.values()])
CENTRES = int(HOMES.sum()) | province_set(data.NEUTRAL_CENTRES.split())
CENTRE_COUNT = CENTRES.bit_count()
VICTORY = CENTRE_COUNT // 2 + 1
HOME_OF = np.full(PROVINCES, NOBODY)
for _power, _homes in enumerate(HOMES):
    HOME_OF[[province for province in range(FIRST_SEA) if _homes >> province & 1]] = _power

# Each unit that can be built, as (arm, place).
BUILDS = np.array(
    [(arm, p) for arm, p in np.argwhere(BORDERS.any(axis=2)) if HOME_OF[PROVINCE[p]] >= 0]
)
