"""The orders that a power's units may be given, each with what it adds to a plan's value."""

from catan_diplo_baselines.diplomacy.caeneus.operations import (
    end_of,
    fulfils,
    is_move,
    origin_of,
    subject_of,
    verb_of,
)
from catan_diplo_baselines.diplomacy.caeneus.options import sway_of
from catan_diplo_baselines.diplomacy.search.mind import Plan
from catan_diplo_env.core.action_set import MAX_ACTIONS
from catan_diplo_env.core.candidates import Candidates
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int8,
    Int16,
    Int32,
    Int64,
    Record,
    compiled,
    compiled_apart,
    compiled_view,
    field,
)
from catan_diplo_env.diplomacy.map.tables import PROVINCES
from catan_diplo_env.diplomacy.state import MAX_UNITS, Verb

NONE = 0  # in place of an operation
# Bonuses, in centres.
VETOED, UNLISTED = -1e4, -1e8
OWN_SUPPORT, FOREIGN_SUPPORT = 1e-4, -1e-4  # which break ties with holding


class Item(Record):
    """One order."""

    operation: Int32
    bonus: Float64


class Menu(Record):
    """One power's orders, unit by unit."""

    power: Int64
    unit_count: Int64
    origins: Array[Int8] = field(MAX_UNITS)
    first: Array[Int16] = field(PROVINCES)  # of the items of the unit there
    sizes: Array[Int16] = field(PROVINCES)
    count: Int64
    items: Array[Item] = field(MAX_ACTIONS)


@compiled_apart
def fill_menu(power: int, candidates: Candidates, menu: Menu) -> None:
    """Make a menu of candidates, as any modifiers left them."""
    menu.power, menu.unit_count, menu.count = power, 0, 0
    for origin in range(PROVINCES):
        menu.sizes[origin] = 0
    for number in range(candidates.count):
        menu.sizes[origin_of(candidates.entries[number].detail)] += 1
    for origin in range(PROVINCES):
        if menu.sizes[origin]:
            menu.origins[menu.unit_count], menu.unit_count = origin, menu.unit_count + 1
        menu.first[origin], menu.count = menu.count, menu.count + menu.sizes[origin]
        menu.sizes[origin] = 0
    for number in range(candidates.count):
        candidate = candidates.entries[number]
        origin = origin_of(candidate.detail)
        item = menu.items[menu.first[origin] + menu.sizes[origin]]
        item.operation, item.bonus = candidate.detail, sway_of(candidate)
        item.bonus += VETOED if candidate.vetoed else 0.0
        if verb_of(item.operation) == Verb.SUPPORT:
            item.bonus += FOREIGN_SUPPORT if candidate.helps else OWN_SUPPORT
        menu.sizes[origin] += 1


@compiled_view
def origins_of(menu: Menu) -> Array[int]:
    """Return the provinces of the power's units."""
    return menu.origins[: menu.unit_count]  # type: ignore[index, return-value]


@compiled_view
def items_of(menu: Menu, origin: int) -> Array[Item]:
    """Return one unit's orders. There are none for a unit of another power."""
    return menu.items[menu.first[origin] : menu.first[origin] + menu.sizes[origin]]  # type: ignore[index, return-value]


@compiled
def bonus_of(menu: Menu, operation: int) -> float:
    """Return what one order adds."""
    for item in items_of(menu, origin_of(operation)):
        if item.operation == operation:
            return item.bonus
    return UNLISTED


@compiled
def add_bonus(menu: Menu, operation: int, bonus: float) -> None:
    """Add to what an order adds."""
    for item in items_of(menu, origin_of(operation)):
        item.bonus += bonus if item.operation == operation else 0.0


@compiled
def is_open(menu: Menu, operation: int) -> bool:
    """Say whether an order is listed, and not vetoed."""
    return bonus_of(menu, operation) > VETOED / 2


@compiled_apart
def total_bonus(menu: Menu, plan: Plan) -> float:
    """Return what all of a plan's orders add."""
    total = 0.0
    for origin in origins_of(menu):
        total += bonus_of(menu, plan.at[origin])
    return total


@compiled
def order_for(menu: Menu, aid: int) -> int:
    """Return the hold or the move that a support or a convoy takes for granted, or NONE."""
    for item in items_of(menu, subject_of(aid)):
        alone = is_move(item.operation) or verb_of(item.operation) == Verb.HOLD
        if alone and fulfils(item.operation, aid):
            return item.operation
    return NONE


@compiled
def move_to(menu: Menu, origin: int, end: int) -> int:
    """Return a unit's move to a province, or its hold if it is there, or NONE."""
    for item in items_of(menu, origin):
        if end_of(item.operation) == end and (
            end != origin or verb_of(item.operation) == Verb.HOLD
        ):
            return item.operation
    return NONE
