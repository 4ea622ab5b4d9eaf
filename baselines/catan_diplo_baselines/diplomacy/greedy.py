"""`greedy`: sends each unit toward the nearest centre that it does not own, without support."""

import numpy as np

from catan_diplo_baselines.diplomacy.common import MOVES_TO, keep_quiet, ordered_into
from catan_diplo_env.agents import Bot, Mind
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, each
from catan_diplo_env.core.compiler import compiled, members
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.map.tables import BUILDS, CENTRES, PLACES, PROVINCE
from catan_diplo_env.diplomacy.state import Diplomacy, Season, Stage, Verb, unit_to_order

TIE_BREAK = 0.1
GUARDED = 0.5  # moves added for a centre with another power's unit in it
FAR = 4 * PLACES


@compiled
def choose(game: Diplomacy, seat: int, legal: ActionSet, mind: Mind) -> int:
    """Take the action that leaves a unit nearest to a centre to be won."""
    if game.stage != Stage.ORDER:
        return keep_quiet(game)
    best, least = 0, np.inf
    for action in each(legal):
        cost = _cost(game, seat, action) + TIE_BREAK * rng.uniform(mind.rng)
        if cost < least:
            best, least = action, cost
    return best


@compiled
def _cost(game: Diplomacy, seat: int, action: int) -> float:
    kind, at_hand = KIND[action], game.powers[seat].at_hand
    choice = action - kind
    if kind == Action.BUILD:
        return _remoteness(game, seat, BUILDS[choice, 0], BUILDS[choice, 1])
    if kind == Action.DISBAND and game.season == Season.WINTER:
        unit = game.provinces[choice].unit
        return -_remoteness(game, seat, unit.arm, unit.place)
    if kind not in (Action.HOLD, Action.MOVE):
        return 2.0 * FAR
    unit = unit_to_order(game, at_hand)
    place = unit.place if kind == Action.HOLD else choice
    crowded = kind == Action.MOVE and _claimed(game, seat, PROVINCE[place])
    return FAR if crowded else _remoteness(game, seat, unit.arm, place)


@compiled
def _claimed(game: Diplomacy, seat: int, target: int) -> bool:
    """Say whether a unit of its own is going to a province, or may stay there."""
    there = game.provinces[target]
    may_stay = there.unit.power == seat and there.order.verb != Verb.MOVE
    return may_stay or ordered_into(game, seat, target)


@compiled
def _remoteness(game: Diplomacy, seat: int, arm: int, place: int) -> float:
    least = float(PLACES)
    for centre in members(CENTRES & ~game.powers[seat].centres):
        guarded = game.provinces[centre].unit.power not in (NOBODY, seat)
        least = min(least, MOVES_TO[arm, place, centre] + GUARDED * guarded)
    return least


GREEDY = Bot(
    "greedy",
    1,
    "Sends each unit toward the nearest centre that it does not own, without support or press.",
    choose,
    game="diplomacy",
)
