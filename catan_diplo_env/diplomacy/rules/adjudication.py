"""Adjudicating a movement phase, with circular movement and convoy paradoxes."""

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
from catan_diplo_env.diplomacy.rules.strengths import Resolution, Verdict, has_route, obstacle


class _Dependence(Record):
    on: Array[Int64] = field(FIRST_SEA)  # by army, the armies whose routes bear on its own


@compiled
def adjudicate(resolution: Resolution) -> None:
    """Give every route and every move a verdict."""
    while not _settle(resolution):
        _resolve_paradox(resolution)


@compiled_apart
def _settle(resolution: Resolution) -> bool:
    """Settle all that follows from what is settled. Return whether that is everything."""
    while True:
        progress = unsettled = False
        for number in range(resolution.mover_count):
            mover = resolution.movers[number]
            entry = resolution.entries[mover]
            if entry.route == Verdict.OPEN:
                entry.route = _verdict_on_route(resolution, mover)
                progress |= entry.route != Verdict.OPEN
            if entry.moves == Verdict.OPEN:
                entry.moves = _verdict_on_move(resolution, mover)
                progress |= entry.moves != Verdict.OPEN
            unsettled |= Verdict.OPEN in (entry.route, entry.moves)
        if not unsettled or not (progress or _resolve_circular_movement(resolution)):
            return not unsettled


@compiled
def _verdict_on_route(resolution: Resolution, army: int) -> int:
    if has_route(resolution, army, False):
        return Verdict.YES
    return Verdict.OPEN if has_route(resolution, army, True) else Verdict.NO


@compiled
def _verdict_on_move(resolution: Resolution, mover: int) -> int:
    if obstacle(resolution, mover, False) == NOWHERE:
        return Verdict.YES
    return Verdict.OPEN if obstacle(resolution, mover, True) == NOWHERE else Verdict.NO


@compiled
def _resolve_circular_movement(resolution: Resolution) -> bool:
    """Let units that each wait only for the next one to leave all move. Say whether any did."""
    for number in range(resolution.mover_count):
        first = resolution.movers[number]
        if _in_open_ring(resolution, first):
            _set_ring(resolution, first, Verdict.YES)
            if _ring_is_clear(resolution, first):
                return True
            _set_ring(resolution, first, Verdict.OPEN)
    return False


@compiled
def _in_open_ring(resolution: Resolution, first: int) -> bool:
    mover = first
    for _ in range(resolution.mover_count):
        if resolution.entries[mover].moves != Verdict.OPEN:
            break
        mover = resolution.entries[mover].destination
        if mover == first:
            return True
    return False


@compiled
def _ring_is_clear(resolution: Resolution, first: int) -> bool:
    mover = first
    while obstacle(resolution, mover, False) == NOWHERE:
        mover = resolution.entries[mover].destination
        if mover == first:
            return True
    return False


@compiled
def _set_ring(resolution: Resolution, first: int, verdict: int) -> None:
    mover = first
    while resolution.entries[mover].moves != verdict:
        resolution.entries[mover].moves = verdict
        mover = resolution.entries[mover].destination


@compiled_apart
def _resolve_paradox(resolution: Resolution) -> None:
    """Settle some open routes that depend on each other and on no other.

    If they can turn out in just one way, they do. Otherwise all of them fail: Szykman's rule.
    """
    armies = 0
    for army in range(FIRST_SEA):
        armies |= (resolution.entries[army].route == Verdict.OPEN) << army
    if not armies:
        raise RuntimeError("The adjudicator is stuck on something that is not a convoy")
    core, ways, outcome = _core(resolution, armies), 0, 0
    for number in range(bit(popcount(core))):
        supposed = _subset(core, number)
        if _routes_left(resolution, armies, supposed) & core == supposed:
            ways, outcome = ways + 1, supposed
    _suppose(resolution, core, outcome if ways == 1 else 0)


@compiled
def _core(resolution: Resolution, armies: int) -> int:
    """Return a smallest group of routes that nothing outside the group bears on."""
    depends = local(_Dependence).on
    for number in range(bit(popcount(armies))):
        supposed = _subset(armies, number)
        left = _routes_left(resolution, armies, supposed)
        for cause in members(supposed):
            for army in members(left ^ _routes_left(resolution, armies, supposed & ~bit(cause))):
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
def _suppose(resolution: Resolution, armies: int, with_routes: int) -> None:
    for army in members(armies):
        resolution.entries[army].route = Verdict.YES if has(with_routes, army) else Verdict.NO


@compiled_apart
def _routes_left(resolution: Resolution, armies: int, supposed: int) -> int:
    """Return which armies would keep their fleets, if just the `supposed` ones had routes."""
    trial, left = scratch(Resolution), 0
    copy(trial, resolution)
    _suppose(trial, armies, supposed)
    _settle(trial)
    for army in members(armies):
        left |= has_route(trial, army, False) << army
    return left
