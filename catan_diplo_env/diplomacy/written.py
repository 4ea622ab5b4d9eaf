"""Whole orders, in and out. They are legal just when the actions that spell them are."""

import struct
from collections.abc import Iterable

import numpy as np
from numba import types

from catan_diplo_env.core.action_set import ActionSet, allows, each
from catan_diplo_env.core.compiler import (
    Array,
    Bytes,
    Int8,
    Int64,
    Kernel,
    Named,
    Record,
    array,
    compiled,
    compiled_apart,
    copy,
    field,
    local,
    scratch,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy import orders, press, retreats, turn, winter
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.geography import (
    BORDERS,
    BUILDS,
    FIRST_COASTAL,
    FIRST_SEA,
    HOME_OF,
    NOWHERE,
    PLACES,
    POWERS,
    PROVINCE,
    PROVINCES,
    Arm,
)
from catan_diplo_env.diplomacy.notation import UNSAID, Phrase, read_order
from catan_diplo_env.diplomacy.state import (
    Diplomacy,
    Order,
    Reply,
    Season,
    Stage,
    Unit,
    Verb,
    moving,
)

MAX_LISTED = 2**15  # more than the legal orders of any board
_NO_ACTION = -1
_BOARD_SIZE = Diplomacy.offset_of("log")
_LAYOUT = struct.Struct("7b")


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


class Written(Record):
    """A `Phrase`, and the power that gives it."""

    verb: Int8
    arm: Int8
    place: Int8
    other_arm: Int8
    other_place: Int8
    target: Int8
    retreat: Int8
    power: Int8


class Listing(Record):
    """Orders, in groups of one province each."""

    count: Int64
    groups: Array[Array[Int64]] = field(PROVINCES, 3)  # the province, and the group's start and end
    phrases: Array[Written] = field(MAX_LISTED)


class Texts(dict[int, str]):
    """The text of each `Written` that has been listed, by its eight bytes as a number."""

    def __missing__(self, code: int) -> str:
        packed = np.int64(code).tobytes()[: _LAYOUT.size]
        self[code] = text = str(Phrase(*_LAYOUT.unpack(packed)))
        _LISTED[text] = packed
        return text


TEXTS = Texts()
_LISTED: dict[str, bytes] = {}  # the way back, which spares reading what we wrote
_SEAT_BYTES = [bytes([seat]) for seat in range(POWERS)]


def encoded(seat: int, text: str) -> bytes:
    """Return an order as a `Written`."""
    return (_LISTED.get(text) or _LAYOUT.pack(*read_order(text))) + _SEAT_BYTES[seat]


def give(memory: Bytes, phrases: Iterable[bytes], finish: bool) -> list[int]:
    """Put orders in place of any pending ones, and perhaps play them. Return each one's `Fault`."""
    written = np.frombuffer(b"".join(phrases), np.uint8)
    faults = np.empty(len(written) // Written.dtype.itemsize, np.int64)
    _give.run(memory, written, faults, finish)
    return list(faults.tolist())


@Kernel.taking(BYTES, BYTES, types.int64[::1], types.boolean)
def _give(memory: Bytes, written: Bytes, faults: Array[int], finish: bool) -> int:
    game = view(Diplomacy, memory)
    _start_afresh(game)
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


@Kernel.taking(BYTES, types.int64, BYTES, types.int8[::1])
def next_step(memory: Bytes, seat: int, written: Bytes, mask: Array[int]) -> int:
    """Return the action in a power's mask that takes it on toward some legal orders."""
    game = view(Diplomacy, memory)
    at_hand = game.powers[seat].at_hand
    for phrase in array(Written, written):
        if phrase.power == seat and phrase.verb != Verb.NONE:
            province = game.provinces[PROVINCE[phrase.place]]
            first = _first_step(province.unit if moving(game) else province.dislodged, phrase)
            if game.season == Season.WINTER:
                if mask[first]:
                    return first
            elif PROVINCE[phrase.place] == at_hand:
                return first if mask[first] else _second_step(game, phrase)
    return Action.WAIVE


@compiled
def _start_afresh(game: Diplomacy) -> None:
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
def _mismatch(unit: Unit, arm: int) -> bool:
    """A unit is known by its province: a wrong coast does not matter, but a wrong arm does."""
    return unit.power == NOBODY or arm not in (UNSAID, unit.arm)


@compiled
def _allow_first_steps(game: Diplomacy, province: int, actions: ActionSet) -> None:
    if moving(game):
        orders.allow_orders(game, province, actions)
    else:
        retreats.allow_retreats(game, province, actions)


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
    unit = province.unit if moving(game) else province.dislodged
    if _mismatch(unit, phrase.arm):
        return Fault.NO_SUCH_UNIT
    if unit.power != phrase.power:
        return Fault.FOREIGN
    if province.order.verb != Verb.NONE:
        return Fault.TWICE
    helping = phrase.other_place != NOWHERE
    if helping and _mismatch(game.provinces[PROVINCE[phrase.other_place]].unit, phrase.other_arm):
        return Fault.NO_SUCH_SUBJECT
    _allow_first_steps(game, number, actions)
    action = _first_step(unit, phrase)
    if not allows(actions, action):
        return Fault.IMPOSSIBLE
    if not orders.take_step(order, KIND[action], action - KIND[action]):
        action, actions = _second_step(game, phrase), local(ActionSet)
        orders.allow_targets(game, number, order, actions)
        if not allows(actions, action):
            return Fault.IMPOSSIBLE
        orders.take_step(order, KIND[action], action - KIND[action])
    copy(province.order, order)
    return Fault.NONE


@compiled
def _on_the_coast(first: int, province: int) -> int:
    return first + province - FIRST_COASTAL if FIRST_COASTAL <= province < FIRST_SEA else _NO_ACTION


@compiled
def _first_step(unit: Unit, phrase: Written) -> int:
    if phrase.verb == Verb.HOLD:
        return Action.HOLD
    if phrase.verb == Verb.DISBAND:
        return int(Action.DISBAND + PROVINCE[phrase.place])
    if phrase.verb == Verb.BUILD:
        return _build(phrase)
    if phrase.verb == Verb.SUPPORT:
        return int(Action.SUPPORT + PROVINCE[phrase.other_place])
    if phrase.verb == Verb.CONVOY:
        return _on_the_coast(Action.CONVOY, PROVINCE[phrase.other_place])
    target = PROVINCE[phrase.target] if unit.arm == Arm.ARMY else _landfall(unit, phrase.target)
    if phrase.verb == Verb.VIA or not BORDERS[unit.arm, unit.place, target]:
        return _on_the_coast(Action.VIA, target)
    return int(Action.MOVE + target)


@compiled
def _build(phrase: Written) -> int:
    place = PROVINCE[phrase.place] if phrase.arm == Arm.ARMY else phrase.place
    for build in range(len(BUILDS)):
        if BUILDS[build, 0] == phrase.arm and BUILDS[build, 1] == place:
            return Action.BUILD + build
    return _NO_ACTION


@compiled
def _landfall(fleet: Unit, target: int) -> int:
    """A fleet need not name a coast if it can reach only one."""
    coast, count = target, 0
    for place in range(PROVINCES, PLACES):
        if PROVINCE[place] == target and BORDERS[Arm.FLEET, fleet.place, place]:
            coast, count = place, count + 1
    return coast if count == 1 else target


@compiled
def _second_step(game: Diplomacy, phrase: Written) -> int:
    if phrase.target == NOWHERE:
        return Action.IN_PLACE
    army = game.provinces[PROVINCE[phrase.other_place]].unit.arm == Arm.ARMY
    return int(Action.TO + (PROVINCE[phrase.target] if army else phrase.target))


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
    action = _first_step(province.unit, phrase)
    winter.allow_adjustments(game, phrase.power, actions)
    if not allows(actions, action):
        return Fault.IMPOSSIBLE
    winter.adjust(game, phrase.power, KIND[action], action - KIND[action])
    return Fault.NONE


@Kernel.taking(BYTES, types.int64, BYTES)
def list_orders(memory: Bytes, seats: int, listed: Bytes) -> int:
    """Fill a `Listing` with the legal orders of some powers. Return the number of groups."""
    game, listing, groups = scratch(Diplomacy), view(Listing, listed), 0
    copy(game, memory[:_BOARD_SIZE])
    _start_afresh(game)
    listing.count = 0
    for number, province in enumerate(game.provinces):
        start = listing.count
        unit = province.unit if moving(game) or game.season == Season.WINTER else province.dislodged
        seat = (
            HOME_OF[number] if unit.power == NOBODY and game.season == Season.WINTER else unit.power
        )
        if seat != NOBODY and seats >> seat & 1:
            if game.season == Season.WINTER:
                _list_adjustments(game, seat, number, listing)
            else:
                _list_orders(game, number, unit, listing)
        if listing.count > start:
            group, groups = listing.groups[groups], groups + 1
            group[0], group[1], group[2] = number, start, listing.count
    return groups


@compiled
def _list_orders(game: Diplomacy, province: int, unit: Unit, listing: Listing) -> None:
    actions, order = local(ActionSet), local(Order)
    _allow_first_steps(game, province, actions)
    for action in each(actions):
        if orders.take_step(order, KIND[action], action - KIND[action]):
            _list(game, unit, order, listing)
        else:
            _list_targets(game, province, order, listing)


@compiled
def _list_targets(game: Diplomacy, province: int, order: Order, listing: Listing) -> None:
    actions = local(ActionSet)
    orders.allow_targets(game, province, order, actions)
    for action in each(actions):
        orders.take_step(order, KIND[action], action - KIND[action])
        _list(game, game.provinces[province].unit, order, listing)


@compiled
def _list_adjustments(game: Diplomacy, seat: int, province: int, listing: Listing) -> None:
    actions, order, built = local(ActionSet), local(Order), local(Unit)
    winter.allow_adjustments(game, seat, actions)
    order.verb, order.target = Verb.DISBAND, NOWHERE
    if allows(actions, Action.DISBAND + province):
        _list(game, game.provinces[province].unit, order, listing)
    order.verb = Verb.BUILD
    for build in range(len(BUILDS)):
        built.arm, built.place = BUILDS[build, 0], BUILDS[build, 1]
        if PROVINCE[built.place] == province and allows(actions, Action.BUILD + build):
            _list(game, built, order, listing)


@compiled_apart
def _list(game: Diplomacy, unit: Unit, order: Order, listing: Listing) -> None:
    phrase = listing.phrases[listing.count]
    listing.count += 1
    phrase.verb, phrase.arm, phrase.place = order.verb, unit.arm, unit.place
    phrase.other_arm, phrase.other_place, phrase.target = UNSAID, NOWHERE, order.target
    phrase.retreat, phrase.power = not moving(game), 0
    if orders.needs_target(order):
        other = game.provinces[order.subject].unit
        phrase.other_arm, phrase.other_place = other.arm, other.place
