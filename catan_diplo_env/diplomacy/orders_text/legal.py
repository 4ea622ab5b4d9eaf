"""Listing a phase's legal orders as text."""

import numpy as np
from numba import types

from catan_diplo_env.core.action_set import ActionSet, allows, each
from catan_diplo_env.core.compiler import (
    Array,
    Bytes,
    Int64,
    Kernel,
    Record,
    compiled,
    compiled_apart,
    copy,
    field,
    has,
    local,
    scratch,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.map.tables import (
    BUILDS,
    NOWHERE,
    PLACE_NAMES,
    PROVINCE,
    PROVINCES,
)
from catan_diplo_env.diplomacy.orders_text.encoding import TEXTS, EncodedOrder
from catan_diplo_env.diplomacy.orders_text.parse import UNSAID
from catan_diplo_env.diplomacy.orders_text.submit import allow_first_steps, clear_pending
from catan_diplo_env.diplomacy.rules import adjustments, orders
from catan_diplo_env.diplomacy.state import (
    Diplomacy,
    Order,
    Season,
    Unit,
    Verb,
    home_power,
    moving,
    unit_to_order,
)

MAX_LISTED = 2**15  # more than the legal orders of any board


class Listing(Record):
    """Orders, in groups of one province each."""

    count: Int64
    groups: Array[Array[Int64]] = field(PROVINCES, 3)  # the province, and the group's start and end
    orders: Array[EncodedOrder] = field(MAX_LISTED)


_BOARD_SIZE = Diplomacy.offset_of("log")
_WORD = np.int64().itemsize
_ORDERS, _LISTING_WORDS = Listing.offset_of("orders") // _WORD, Listing.dtype.itemsize // _WORD


def legal_orders(memory: Bytes, seats: int) -> dict[str, list[str]]:
    """Return the legal orders of a set of powers, by province."""
    listing = np.empty(_LISTING_WORDS, np.int64)
    groups = _list_provinces.run(memory, seats, listing.view(np.uint8))
    count, *numbers = listing[: 1 + 3 * groups].tolist()
    texts = list(map(TEXTS.__getitem__, listing[_ORDERS : _ORDERS + count].tolist()))
    bounds = iter(numbers)
    return {PLACE_NAMES[province]: texts[next(bounds) : next(bounds)] for province in bounds}


@Kernel.taking(BYTES, types.int64, BYTES)
def _list_provinces(memory: Bytes, seats: int, listed: Bytes) -> int:
    """Fill a `Listing` with the legal orders of some powers. Return the number of groups."""
    game, listing, groups = scratch(Diplomacy), view(Listing, listed), 0
    copy(game, memory[:_BOARD_SIZE])
    clear_pending(game)
    listing.count = 0
    for number in range(PROVINCES):
        start, unit = listing.count, unit_to_order(game, number)
        may_build = unit.power == NOBODY and game.season == Season.WINTER
        seat = home_power(game, number) if may_build else unit.power
        if seat != NOBODY and has(seats, seat):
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
    allow_first_steps(game, province, actions)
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
    adjustments.allow_adjustments(game, seat, actions)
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
    encoded = listing.orders[listing.count]
    listing.count += 1
    encoded.verb, encoded.arm, encoded.place = order.verb, unit.arm, unit.place
    encoded.other_arm, encoded.other_place, encoded.target = UNSAID, NOWHERE, order.target
    encoded.retreat, encoded.power = not moving(game), 0
    if orders.needs_target(order):
        other = game.provinces[order.subject].unit
        encoded.other_arm, encoded.other_place = other.arm, other.place
