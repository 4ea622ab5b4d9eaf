"""DumbBot's value for each place: the centres near it, and who can reach it."""

import numpy as np

from catan_diplo_baselines.diplomacy.common import neighbours
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int8,
    Record,
    clear,
    compiled,
    compiled_apart,
    copy,
    field,
    local,
    members,
    popcount,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import (
    BORDERS,
    CENTRE_COUNT,
    CENTRES,
    PLACES,
    POWERS,
    PROVINCE,
    PROVINCES,
    Arm,
)
from catan_diplo_env.diplomacy.rules.conduct import owner_of
from catan_diplo_env.diplomacy.state import Diplomacy, Season

ARMS = len(Arm)
POSITIONS = np.argwhere(BORDERS.any(axis=2))  # each (arm, place) where a unit can stand
# By season.
_SPRING, _FALL = (100, 1000, 30, 10, 6, 5, 4, 3, 2, 1), (1000, 100, 30, 10, 6, 5, 4, 3, 2, 1)
LAYER_WEIGHTS = np.array([_SPRING, _SPRING, _FALL, _FALL, _FALL])
ATTACK_WEIGHT, DEFENCE_WEIGHT = np.array([[700, 700, 600, 600, 700], [300, 300, 400, 400, 300]])
UNIT_WEIGHT = 1000
FALLOFF = 5


class Layer(Record):
    """A number for each arm and place."""

    at: Array[Array[Float64]] = field(ARMS, PLACES)


class Values(Record):
    """The board as one power sees it."""

    worth: Layer
    competition: Array[Int8] = field(PROVINCES)  # the most units of one rival in or next to it


class _Census(Record):
    """By province."""

    near: Array[Array[Int8]] = field(PROVINCES, POWERS)  # each power's units in or next to it
    attack: Array[Float64] = field(PROVINCES)
    defence: Array[Float64] = field(PROVINCES)


@compiled
def _size(centres: int) -> int:
    return centres * centres + 4 * centres + 16


@compiled_apart
def appraise(game: Diplomacy, seat: int, values: Values) -> None:
    """Fill in the values of all places."""
    census, layer = local(_Census), local(Layer)
    clear(values)
    _count_units(game, census)
    _weigh_centres(game, seat, census)
    for province in range(PROVINCES):
        for other in range(POWERS):
            if other != seat:
                values.competition[province] = max(
                    values.competition[province], census.near[province][other]
                )
    for number in range(len(POSITIONS)):
        arm, place = POSITIONS[number, 0], POSITIONS[number, 1]
        province = PROVINCE[place]
        attack, defence = census.attack[province], census.defence[province]
        layer.at[arm][place] = (
            ATTACK_WEIGHT[game.season] * attack + DEFENCE_WEIGHT[game.season] * defence
        )
        edge = census.near[province][seat] - values.competition[province]
        values.worth.at[arm][place] = UNIT_WEIGHT * (
            defence if game.season == Season.WINTER else edge
        )
    for weight in LAYER_WEIGHTS[game.season]:
        _add_and_spread(layer, weight, values.worth)


@compiled
def _count_units(game: Diplomacy, census: _Census) -> None:
    for number, province in enumerate(game.provinces):
        unit, last = province.unit, number
        if unit.power != NOBODY:
            census.near[number][unit.power] += 1
            for place in neighbours(unit.arm, unit.place):
                census.near[PROVINCE[place]][unit.power] += PROVINCE[place] != last
                last = PROVINCE[place]


@compiled
def _weigh_centres(game: Diplomacy, seat: int, census: _Census) -> None:
    """The centres that nobody owns count as one more power's."""
    unowned = CENTRE_COUNT
    for power in game.powers:
        unowned -= popcount(power.centres)
    for centre in members(CENTRES):
        owner = owner_of(game, centre)
        if owner != seat:
            census.attack[centre] = _size(
                unowned if owner == NOBODY else popcount(game.powers[owner].centres)
            )
            continue
        for other in range(POWERS):
            if other != seat and census.near[centre][other]:
                threat = _size(popcount(game.powers[other].centres))
                census.defence[centre] = max(census.defence[centre], threat)


@compiled
def _add_and_spread(layer: Layer, weight: int, worth: Layer) -> None:
    """Of two coasts of one province, only the better counts."""
    before = local(Layer)
    copy(before, layer)
    for number in range(len(POSITIONS)):
        arm, place = POSITIONS[number, 0], POSITIONS[number, 1]
        total, last, counted = before.at[arm][place], PROVINCE[place], 0.0
        worth.at[arm][place] += weight * total
        for beside in neighbours(arm, place):
            counted = counted if PROVINCE[beside] == last else 0.0
            total += max(0.0, before.at[arm][beside] - counted)
            last, counted = PROVINCE[beside], before.at[arm][beside]
        layer.at[arm][place] = total / FALLOFF
