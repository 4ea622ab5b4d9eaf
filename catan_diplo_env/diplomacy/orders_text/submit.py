"""Submitting whole orders. An order is legal just when the actions that make it up are."""

from collections.abc import Iterable

import numpy as np
from numba import types

from catan_diplo_env.core.action_set import NO_ACTION, ActionSet, allows
from catan_diplo_env.core.compiler import (
    Array,
    Bytes,
    Kernel,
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
from catan_diplo_env.diplomacy.rules.permissions import (
    Refusal,
    on_building,
    on_removing,
    on_waiving,
)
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


def submit_orders(memory: Bytes, encoded_orders: Iterable[bytes], finish: bool) -> list[int]:
    """Replace any pending orders, and play them if `finish`. Return each one's `Refusal`."""
    written = np.frombuffer(b"".join(encoded_orders), np.uint8)
    refusals = np.empty(len(written) // EncodedOrder.dtype.itemsize, np.int64)
    _submit.run(memory, written, refusals, finish)
    return list(refusals.tolist())


@Kernel.taking(BYTES, BYTES, types.int64[::1], types.boolean)
def _submit(memory: Bytes, written: Bytes, refusals: Array[int], finish: bool) -> int:
    game = view(Diplomacy, memory)
    clear_pending(game)
    for number, given in enumerate(array(EncodedOrder, written)):
        if game.season == Season.WINTER:
            refusals[number] = _submit_adjustment(game, given)
        else:
            refusals[number] = _submit_order(game, given)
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
        return Refusal.WRONG_PHASE
    number = PROVINCE[given.place]
    province, order, actions = game.provinces[number], local(Order), local(ActionSet)
    unit = unit_to_order(game, number)
    if _mismatch(unit, given.arm):
        return Refusal.NO_SUCH_UNIT
    if unit.power != given.power:
        return Refusal.FOREIGN_UNIT
    if province.order.verb != Verb.NONE:
        return Refusal.ORDERED_ALREADY
    helping = given.other_place != NOWHERE
    if helping and _mismatch(game.provinces[PROVINCE[given.other_place]].unit, given.other_arm):
        return Refusal.NO_SUCH_SUBJECT
    allow_first_steps(game, number, actions)
    action = first_step(unit, given)
    if not allows(actions, action):
        return Refusal.NOT_IN_MASK
    if not orders.take_step(order, KIND[action], action - KIND[action]):
        action, actions = second_step(game, given), local(ActionSet)
        orders.allow_targets(game, number, order, actions)
        if not allows(actions, action):
            return Refusal.NOT_IN_MASK
        orders.take_step(order, KIND[action], action - KIND[action])
    copy(province.order, order)
    return Refusal.NONE


@compiled
def _submit_adjustment(game: Diplomacy, given: EncodedOrder) -> int:
    seat, province = given.power, PROVINCE[given.place]
    if given.verb == Verb.NONE:  # which waives one build
        game.powers[seat].adjustments -= game.powers[seat].adjustments > 0
        return on_waiving(game, seat)
    if given.verb not in (Verb.BUILD, Verb.DISBAND):
        return Refusal.WRONG_PHASE
    unit, building = game.provinces[province].unit, given.verb == Verb.BUILD
    refusal = on_building(game, seat, province) if building else on_removing(game, seat, province)
    if refusal != Refusal.NONE:
        return refusal
    if not building and _mismatch(unit, given.arm):
        return Refusal.NO_SUCH_UNIT
    action = first_step(unit, given)
    if action == NO_ACTION:
        return Refusal.NO_SUCH_BUILD
    adjustments.adjust(game, seat, KIND[action], action - KIND[action])
    return Refusal.NONE
