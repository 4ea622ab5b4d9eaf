"""Submitting whole orders. An order is legal just when the actions that make it up are."""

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
from catan_diplo_env.diplomacy.orders_text.encoding import EncodedOrder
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


def submit_orders(memory: Bytes, encoded_orders: Iterable[bytes], finish: bool) -> list[int]:
    """Put orders in place of any pending ones, and perhaps play them. Return each one's `Fault`."""
    written = np.frombuffer(b"".join(encoded_orders), np.uint8)
    faults = np.empty(len(written) // EncodedOrder.dtype.itemsize, np.int64)
    _submit.run(memory, written, faults, finish)
    return list(faults.tolist())


@Kernel.taking(BYTES, BYTES, types.int64[::1], types.boolean)
def _submit(memory: Bytes, written: Bytes, faults: Array[int], finish: bool) -> int:
    game = view(Diplomacy, memory)
    clear_pending(game)
    for number, given in enumerate(array(EncodedOrder, written)):
        if game.season == Season.WINTER:
            faults[number] = _submit_adjustment(game, given)
        else:
            faults[number] = _submit_order(game, given)
    for power in game.powers:
        turn.take_next_unit(game, power)
    if finish:
        turn.advance(game)
    return 0


@compiled
def clear_pending(game: Diplomacy) -> None:
    """Take back all pending orders, and any messages or answers that have not arrived."""
    for province in game.provinces:
        province.order.verb = Verb.NONE
    for power in game.powers:
        if game.stage == Stage.SPEAK:
            press.clear_message(power.messages[game.press_round])
        elif game.stage == Stage.ANSWER:
            power.messages[game.press_round].reply = Reply.NONE
    game.stage = Stage.ORDER
    turn.prepare_phase(game)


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
def _fits_phase(game: Diplomacy, given: EncodedOrder) -> bool:
    if moving(game):
        return Verb.HOLD <= given.verb <= Verb.CONVOY and not given.retreat
    return given.verb in (Verb.MOVE, Verb.DISBAND)


@compiled
def _submit_order(game: Diplomacy, given: EncodedOrder) -> int:
    if not _fits_phase(game, given):
        return Fault.WRONG_PHASE
    number = PROVINCE[given.place]
    province, order, actions = game.provinces[number], local(Order), local(ActionSet)
    unit = unit_to_order(game, number)
    if _mismatch(unit, given.arm):
        return Fault.NO_SUCH_UNIT
    if unit.power != given.power:
        return Fault.FOREIGN
    if province.order.verb != Verb.NONE:
        return Fault.TWICE
    helping = given.other_place != NOWHERE
    if helping and _mismatch(game.provinces[PROVINCE[given.other_place]].unit, given.other_arm):
        return Fault.NO_SUCH_SUBJECT
    allow_first_steps(game, number, actions)
    action = first_step(unit, given)
    if not allows(actions, action):
        return Fault.IMPOSSIBLE
    if not orders.take_step(order, KIND[action], action - KIND[action]):
        action, actions = second_step(game, given), local(ActionSet)
        orders.allow_targets(game, number, order, actions)
        if not allows(actions, action):
            return Fault.IMPOSSIBLE
        orders.take_step(order, KIND[action], action - KIND[action])
    copy(province.order, order)
    return Fault.NONE


@compiled
def _submit_adjustment(game: Diplomacy, given: EncodedOrder) -> int:
    power, actions = game.powers[given.power], local(ActionSet)
    if given.verb == Verb.NONE:  # which waives one build
        waived = power.adjustments > 0
        power.adjustments -= waived
        return Fault.NONE if power.adjustments >= 0 else Fault.IMPOSSIBLE
    if given.verb not in (Verb.BUILD, Verb.DISBAND):
        return Fault.WRONG_PHASE
    if given.verb == Verb.BUILD and power.adjustments <= 0:
        return Fault.NO_MORE_BUILDS
    if given.verb == Verb.DISBAND and power.adjustments >= 0:
        return Fault.NO_MORE_REMOVALS
    province = game.provinces[PROVINCE[given.place]]
    if given.verb == Verb.DISBAND and _mismatch(province.unit, given.arm):
        return Fault.NO_SUCH_UNIT
    if given.verb == Verb.DISBAND and province.unit.power != given.power:
        return Fault.FOREIGN
    action = first_step(province.unit, given)
    adjustments.allow_adjustments(game, given.power, actions)
    if not allows(actions, action):
        return Fault.IMPOSSIBLE
    adjustments.adjust(game, given.power, KIND[action], action - KIND[action])
    return Fault.NONE
