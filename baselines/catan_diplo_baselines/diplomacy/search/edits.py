"""Local edits of a plan: one unit gets a new order, and the units around it fit in with that."""

from catan_diplo_baselines.diplomacy.caeneus.operations import (
    aim_of,
    end_of,
    fulfils,
    holding,
    is_move,
    origin_of,
    subject_of,
    supporting,
    verb_of,
)
from catan_diplo_baselines.diplomacy.search.menu import (
    NONE,
    UNLISTED,
    Menu,
    bonus_of,
    is_open,
    items_of,
    move_to,
    order_for,
    origins_of,
)
from catan_diplo_baselines.diplomacy.search.mind import Plan
from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import compiled, compiled_apart, copy, scratch
from catan_diplo_env.diplomacy.map.tables import NOWHERE
from catan_diplo_env.diplomacy.state import Verb

# The chances that other units join in an edit.
RALLY = 0.4  # all that can support it
FOLLOW = 0.3  # one moves into the province that is left
STANDOFF = 0.1  # one that is making for the same province keeps on
LONGEST_CHAIN = 3  # of units that make way for each other


@compiled_apart
def edit(menu: Menu, plan: Plan, operation: int, stream: rng.Stream) -> None:
    """Give an order and those that it needs, and by chance some that go well with it."""
    before = scratch(Plan)
    copy(before, plan)
    lead = impose(menu, plan, operation, stream)
    origin = origin_of(lead)
    if rng.uniform(stream) < RALLY:
        for helper in origins_of(menu):
            support = supporting(helper, origin, end_of(lead))
            if verb_of(plan.at[helper]) != Verb.CONVOY and is_open(menu, support):
                plan.at[helper] = support
    if is_move(lead) and rng.uniform(stream) < FOLLOW:
        _follow(menu, plan, lead, stream)
    repair(menu, plan)
    for unit in origins_of(menu):  # an order that has been given stands, even a void one
        if plan.at[unit] != before.at[unit] and bonus_of(menu, plan.at[unit]) == UNLISTED:
            plan.at[unit] = before.at[unit]


@compiled_apart
def impose(menu: Menu, plan: Plan, operation: int, stream: rng.Stream) -> int:
    """Give an order and those that it needs. Return the one that it aids, or else itself."""
    lead = operation
    if subject_of(operation) != NOWHERE and order_for(menu, operation) != NONE:
        aided = plan.at[subject_of(operation)]
        lead = aided if fulfils(aided, operation) else order_for(menu, operation)
    plan.at[origin_of(lead)] = lead
    if verb_of(lead) == Verb.VIA:
        for number in range(menu.count):
            if _carries(menu.items[number].operation, lead):
                plan.at[origin_of(menu.items[number].operation)] = menu.items[number].operation
    plan.at[origin_of(operation)] = operation
    _make_way(menu, plan, lead, stream)
    return lead


@compiled
def _carries(operation: int, move: int) -> bool:
    convoys = verb_of(operation) == Verb.CONVOY and subject_of(operation) == origin_of(move)
    return convoys and fulfils(move, operation)


@compiled
def _make_way(menu: Menu, plan: Plan, lead: int, stream: rng.Stream) -> None:
    """Rivals for its province support an order instead, and a unit that stands there moves on."""
    for _ in range(LONGEST_CHAIN):
        origin, end, blocked = origin_of(lead), end_of(lead), False
        standoff = end != origin and rng.uniform(stream) < STANDOFF
        for other in origins_of(menu):
            if other == end != origin:
                blocked = end_of(plan.at[other]) in (end, origin)
            elif other != origin and end_of(plan.at[other]) == end and not standoff:
                plan.at[other] = _support_into(menu, other, origin, end)
        if not blocked:
            return
        lead = plan.at[end] = _any_move(menu, end, origin, stream)


@compiled
def _support_into(menu: Menu, helper: int, subject: int, aim: int) -> int:
    support = supporting(helper, subject, aim)
    return support if is_open(menu, support) else holding(helper)


@compiled
def _any_move(menu: Menu, origin: int, barred: int, stream: rng.Stream) -> int:
    chosen, seen = holding(origin), 0
    for item in items_of(menu, origin):
        if verb_of(item.operation) == Verb.MOVE and end_of(item.operation) != barred:
            seen += 1
            chosen = item.operation if rng.below(stream, seen) == 0 else chosen
    return chosen


@compiled
def _follow(menu: Menu, plan: Plan, lead: int, stream: rng.Stream) -> None:
    chosen, seen = NONE, 0
    for other in origins_of(menu):
        if end_of(plan.at[other]) == origin_of(lead):
            return
        move = move_to(menu, other, origin_of(lead))
        free = other != end_of(lead) and subject_of(plan.at[other]) != origin_of(lead)
        if free and verb_of(move) == Verb.MOVE:
            seen += 1
            chosen = move if rng.below(stream, seen) == 0 else chosen
    if chosen != NONE:
        plan.at[origin_of(chosen)] = chosen


@compiled_apart
def repair(menu: Menu, plan: Plan) -> None:
    """Give other work to armies without their convoys, and to units that aid what is not done."""
    for origin in origins_of(menu):
        if verb_of(plan.at[origin]) == Verb.VIA and not _has_convoys(menu, plan, plan.at[origin]):
            plan.at[origin] = holding(origin)
    for origin in origins_of(menu):
        aid = plan.at[origin]
        subject = subject_of(aid)
        if subject != NOWHERE and menu.sizes[subject] and not fulfils(plan.at[subject], aid):
            plan.at[origin] = holding(origin)
            for other in origins_of(menu):
                if end_of(plan.at[other]) == aim_of(aid):
                    plan.at[origin] = _support_into(menu, origin, other, aim_of(aid))


@compiled
def _has_convoys(menu: Menu, plan: Plan, move: int) -> bool:
    for number in range(menu.count):
        operation = menu.items[number].operation
        if _carries(operation, move) and plan.at[origin_of(operation)] != operation:
            return False
    return True
