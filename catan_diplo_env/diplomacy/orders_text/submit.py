"""Giving whole orders. They are legal just when the actions that spell them are."""

from collections.abc import Iterable

import numpy as np
from numba import types

from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.compiler import (
    Array,
    Bytes,
    Kernel,
    Named,
    array,
    compiled,
    copy,
    local,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import KIND
from catan_diplo_env.diplomacy.map.tables import NOWHERE, PROVINCE
from catan_diplo_env.diplomacy.orders_text.encoding import Written
from catan_diplo_env.diplomacy.orders_text.parse import UNSAID
from catan_diplo_env.diplomacy.orders_text.to_actions import first_step, second_step
from catan_diplo_env.diplomacy.rules import adjustments, orders, press, retreats, turn
from catan_diplo_env.diplomacy.state import (
    Diplomacy,
    Order,
    Reply,
    Season,
    Stage,
    Unit,
    Verb,
    moving,
    unit_to_order,
)


class Fault(Named):
    """Why an order is refused."""

    NONE = 0
    WRONG_PHASE = 1
    NO_SUCH_UNIT = 2
    FOREIGN = 3
    TWICE = 4
    NO_SUCH_SUBJECT = 5
    IMPOSSIBLE = 6
    NO_MORE_BUILDS = 7
    NO_MORE_REMOVALS = 8


def give(memory: Bytes, phrases: Iterable[bytes], finish: bool) -> list[int]:
    """Put orders in place of any pending ones, and perhaps play them. Return each one's `Fault`."""
    written = np.frombuffer(b"".join(phrases), np.uint8)
    faults = np.empty(len(written) // Written.dtype.itemsize, np.int64)
    _give.run(memory, written, faults, finish)
    return list(faults.tolist())


@Kernel.taking(BYTES, BYTES, types.int64[::1], types.boolean)
def _give(memory: Bytes, written: Bytes, faults: Array[int], finish: bool) -> int:
    game = view(Diplomacy, memory)
    start_afresh(game)
    for number, phrase in enumerate(array(Written, written)):
        if game.season == Season.WINTER:
            faults[number] = _give_adjustment(game, phrase)
        else:
            faults[number] = _give_order(game, phrase)
    for power in game.powers:
        turn.take_next_unit(game, power)
    if finish:
        turn.go_on(game)
    return 0


@compiled
def start_afresh(game: Diplomacy) -> None:
    """Take back all pending orders, and any messages or answers that have not arrived."""
    for province in game.provinces:
        province.order.verb = Verb.NONE
    for power in game.powers:
        if game.stage == Stage.SPEAK:
            press.unsay(power.messages[game.press_round])
        elif game.stage == Stage.ANSWER:
            power.messages[game.press_round].reply = Reply.NONE
    game.stage = Stage.ORDER
    turn.muster(game)


@compiled
def allow_first_steps(game: Diplomacy, province: int, actions: ActionSet) -> None:
    """Allow the actions that begin the orders, or the retreats, of any one unit."""
    if moving(game):
        orders.allow_orders(game, province, actions)
    else:
        retreats.allow_retreats(game, province, actions)


@compiled
def _mismatch(unit: Unit, arm: int) -> bool:
    """A unit is known by its province: a wrong coast does not matter, but a wrong arm does."""
    return unit.power == NOBODY or arm not in (UNSAID, unit.arm)


@compiled
def _fits_phase(game: Diplomacy, phrase: Written) -> bool:
    if moving(game):
        return Verb.HOLD <= phrase.verb <= Verb.CONVOY and not phrase.retreat
    return phrase.verb in (Verb.MOVE, Verb.DISBAND)


@compiled
def _give_order(game: Diplomacy, phrase: Written) -> int:
    if not _fits_phase(game, phrase):
        return Fault.WRONG_PHASE
    number = PROVINCE[phrase.place]
    province, order, actions = game.provinces[number], local(Order), local(ActionSet)
    unit = unit_to_order(game, number)
    if _mismatch(unit, phrase.arm):
        return Fault.NO_SUCH_UNIT
    if unit.power != phrase.power:
        return Fault.FOREIGN
    if province.order.verb != Verb.NONE:
        return Fault.TWICE
    helping = phrase.other_place != NOWHERE
    if helping and _mismatch(game.provinces[PROVINCE[phrase.other_place]].unit, phrase.other_arm):
        return Fault.NO_SUCH_SUBJECT
    allow_first_steps(game, number, actions)
    action = first_step(unit, phrase)
    if not allows(actions, action):
        return Fault.IMPOSSIBLE
    if not orders.take_step(order, KIND[action], action - KIND[action]):
        action, actions = second_step(game, phrase), local(ActionSet)
        orders.allow_targets(game, number, order, actions)
        if not allows(actions, action):
            return Fault.IMPOSSIBLE
        orders.take_step(order, KIND[action], action - KIND[action])
    copy(province.order, order)
    return Fault.NONE


@compiled
def _give_adjustment(game: Diplomacy, phrase: Written) -> int:
    power, actions = game.powers[phrase.power], local(ActionSet)
    if phrase.verb == Verb.NONE:  # which waives one build
        waived = power.adjustments > 0
        power.adjustments -= waived
        return Fault.NONE if power.adjustments >= 0 else Fault.IMPOSSIBLE
    if phrase.verb not in (Verb.BUILD, Verb.DISBAND):
        return Fault.WRONG_PHASE
    if phrase.verb == Verb.BUILD and power.adjustments <= 0:
        return Fault.NO_MORE_BUILDS
    if phrase.verb == Verb.DISBAND and power.adjustments >= 0:
        return Fault.NO_MORE_REMOVALS
    province = game.provinces[PROVINCE[phrase.place]]
    if phrase.verb == Verb.DISBAND and _mismatch(province.unit, phrase.arm):
        return Fault.NO_SUCH_UNIT
    if phrase.verb == Verb.DISBAND and province.unit.power != phrase.power:
        return Fault.FOREIGN
    action = first_step(province.unit, phrase)
    adjustments.allow_adjustments(game, phrase.power, actions)
    if not allows(actions, action):
        return Fault.IMPOSSIBLE
    adjustments.adjust(game, phrase.power, KIND[action], action - KIND[action])
    return Fault.NONE
