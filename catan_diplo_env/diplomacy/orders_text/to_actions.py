"""Turning a whole order into the one or two actions that make it up."""

from numba import types

from catan_diplo_env.core.action_set import NO_ACTION
from catan_diplo_env.core.compiler import Array, Bytes, Kernel, array, compiled, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.map.tables import (
    BORDERS,
    BUILDS,
    FIRST_COASTAL,
    FIRST_SEA,
    NOWHERE,
    PLACES,
    PROVINCE,
    PROVINCES,
    Arm,
)
from catan_diplo_env.diplomacy.orders_text.encoding import EncodedOrder
from catan_diplo_env.diplomacy.state import Diplomacy, Season, Unit, Verb, unit_to_order


@Kernel.taking(BYTES, types.int64, BYTES, types.int8[::1])
def next_step(memory: Bytes, seat: int, written: Bytes, mask: Array[int]) -> int:
    """Return the action in a power's mask that takes it on toward some legal orders."""
    game = view(Diplomacy, memory)
    at_hand = game.powers[seat].at_hand
    for given in array(EncodedOrder, written):
        if given.power == seat and given.verb != Verb.NONE:
            first = first_step(unit_to_order(game, PROVINCE[given.place]), given)
            if game.season == Season.WINTER:
                if mask[first]:
                    return first
            elif PROVINCE[given.place] == at_hand:
                return first if mask[first] else second_step(game, given)
    return Action.WAIVE


@compiled
def first_step(unit: Unit, given: EncodedOrder) -> int:
    """Return the action that begins an order, legal or not, or NO_ACTION if there is none."""
    if given.verb == Verb.HOLD:
        return Action.HOLD
    if given.verb == Verb.DISBAND:
        return int(Action.DISBAND + PROVINCE[given.place])
    if given.verb == Verb.BUILD:
        return _build(given)
    if given.verb == Verb.SUPPORT:
        return int(Action.SUPPORT + PROVINCE[given.other_place])
    if given.verb == Verb.CONVOY:
        return _on_the_coast(Action.CONVOY, PROVINCE[given.other_place])
    target = (
        PROVINCE[given.target] if unit.arm == Arm.ARMY else _reachable_coast(unit, given.target)
    )
    if given.verb == Verb.VIA or not BORDERS[unit.arm, unit.place, target]:
        return _on_the_coast(Action.VIA, target)
    return int(Action.MOVE + target)


@compiled
def second_step(game: Diplomacy, given: EncodedOrder) -> int:
    """Return the action that ends a support or a convoy."""
    if given.target == NOWHERE:
        return Action.IN_PLACE
    army = game.provinces[PROVINCE[given.other_place]].unit.arm == Arm.ARMY
    return int(Action.TO + (PROVINCE[given.target] if army else given.target))


@compiled
def _on_the_coast(first: int, province: int) -> int:
    return first + province - FIRST_COASTAL if FIRST_COASTAL <= province < FIRST_SEA else NO_ACTION


@compiled
def _build(given: EncodedOrder) -> int:
    place = PROVINCE[given.place] if given.arm == Arm.ARMY else given.place
    for build in range(len(BUILDS)):
        if BUILDS[build, 0] == given.arm and BUILDS[build, 1] == place:
            return Action.BUILD + build
    return NO_ACTION


@compiled
def _reachable_coast(fleet: Unit, target: int) -> int:
    """A fleet need not name a coast if it can reach only one."""
    coast, count = target, 0
    for place in range(PROVINCES, PLACES):
        if PROVINCE[place] == target and BORDERS[Arm.FLEET, fleet.place, place]:
            coast, count = place, count + 1
    return coast if count == 1 else target
