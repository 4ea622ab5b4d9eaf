"""Settling every move of a battle, with rings of moves and convoy paradoxes."""

from catan_diplo_env.core.compiler import (
    Array,
    Int64,
    Record,
    bit,
    compiled,
    compiled_apart,
    copy,
    field,
    has,
    local,
    members,
    popcount,
    scratch,
)
from catan_diplo_env.diplomacy.map.tables import FIRST_SEA, NOWHERE
from catan_diplo_env.diplomacy.rules.strengths import Battle, Verdict, has_route, obstacle


class _Dependence(Record):
    on: Array[Int64] = field(FIRST_SEA)  # by army, the armies whose routes bear on its own


@compiled
def adjudicate(battle: Battle) -> None:
    """Give every route and every move a verdict."""
    while not _settle(battle):
        _resolve_paradox(battle)


@compiled_apart
def _settle(battle: Battle) -> bool:
    """Settle all that follows from what is settled. Return whether that is everything."""
    while True:
        progress = unsettled = False
        for number in range(battle.mover_count):
            mover = battle.movers[number]
            front = battle.fronts[mover]
            if front.route == Verdict.OPEN:
                front.route = _verdict_on_route(battle, mover)
                progress |= front.route != Verdict.OPEN
            if front.moves == Verdict.OPEN:
                front.moves = _verdict_on_move(battle, mover)
                progress |= front.moves != Verdict.OPEN
            unsettled |= Verdict.OPEN in (front.route, front.moves)
        if not unsettled or not (progress or _turn_a_ring(battle)):
            return not unsettled


@compiled
def _verdict_on_route(battle: Battle, army: int) -> int:
    if has_route(battle, army, False):
        return Verdict.YES
    return Verdict.OPEN if has_route(battle, army, True) else Verdict.NO


@compiled
def _verdict_on_move(battle: Battle, mover: int) -> int:
    if obstacle(battle, mover, False) == NOWHERE:
        return Verdict.YES
    return Verdict.OPEN if obstacle(battle, mover, True) == NOWHERE else Verdict.NO


@compiled
def _turn_a_ring(battle: Battle) -> bool:
    """Let units that each wait only for the next one to leave all move. Say whether any did."""
    for number in range(battle.mover_count):
        first = battle.movers[number]
        if _in_open_ring(battle, first):
            _set_ring(battle, first, Verdict.YES)
            if _ring_is_clear(battle, first):
                return True
            _set_ring(battle, first, Verdict.OPEN)
    return False


@compiled
def _in_open_ring(battle: Battle, first: int) -> bool:
    mover = first
    for _ in range(battle.mover_count):
        if battle.fronts[mover].moves != Verdict.OPEN:
            break
        mover = battle.fronts[mover].destination
        if mover == first:
            return True
    return False


@compiled
def _ring_is_clear(battle: Battle, first: int) -> bool:
    mover = first
    while obstacle(battle, mover, False) == NOWHERE:
        mover = battle.fronts[mover].destination
        if mover == first:
            return True
    return False


@compiled
def _set_ring(battle: Battle, first: int, verdict: int) -> None:
    mover = first
    while battle.fronts[mover].moves != verdict:
        battle.fronts[mover].moves = verdict
        mover = battle.fronts[mover].destination


@compiled_apart
def _resolve_paradox(battle: Battle) -> None:
    """Settle some open routes that depend on each other and on no other.

    If they can turn out in just one way, they do. Otherwise all of them fail: Szykman's rule.
    """
    armies = 0
    for army in range(FIRST_SEA):
        armies |= (battle.fronts[army].route == Verdict.OPEN) << army
    if not armies:
        raise RuntimeError("The adjudicator is stuck on something that is not a convoy")
    core, ways, outcome = _core(battle, armies), 0, 0
    for number in range(bit(popcount(core))):
        supposed = _subset(core, number)
        if _routes_left(battle, armies, supposed) & core == supposed:
            ways, outcome = ways + 1, supposed
    _suppose(battle, core, outcome if ways == 1 else 0)


@compiled
def _core(battle: Battle, armies: int) -> int:
    """Return a smallest group of routes that nothing outside the group bears on."""
    depends = local(_Dependence).on
    for number in range(bit(popcount(armies))):
        supposed = _subset(armies, number)
        left = _routes_left(battle, armies, supposed)
        for cause in members(supposed):
            for army in members(left ^ _routes_left(battle, armies, supposed & ~bit(cause))):
                depends[army] |= bit(cause)
    core = armies
    for army in members(armies):
        group = bit(army)
        for _ in range(popcount(armies)):
            for member in members(group):
                group |= depends[member]
        if popcount(group) < popcount(core):
            core = group
    return core


@compiled
def _subset(armies: int, number: int) -> int:
    """Return the members whose ranks are the bits of a number."""
    subset = 0
    for rank, army in enumerate(members(armies)):
        subset |= has(number, rank) << army
    return subset


@compiled
def _suppose(battle: Battle, armies: int, with_routes: int) -> None:
    for army in members(armies):
        battle.fronts[army].route = Verdict.YES if has(with_routes, army) else Verdict.NO


@compiled_apart
def _routes_left(battle: Battle, armies: int, supposed: int) -> int:
    """Return which armies would keep their fleets, if just the `supposed` ones had routes."""
    trial, left = scratch(Battle), 0
    copy(trial, battle)
    _suppose(trial, armies, supposed)
    _settle(trial)
    for army in members(armies):
        left |= has_route(trial, army, False) << army
    return left
