"""The strengths of a movement phase, after Kruijswijk's Diplomacy Adjudicator Test Cases.

A move or a convoy route may still be open. So each function takes `optimistic`, which says whether
to assume the best for what is asked about, or the worst. If both agree, the answer is settled.
"""

from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Int8,
    Int32,
    Int64,
    Named,
    Record,
    bit,
    compiled,
    compiled_apart,
    field,
    has,
    members,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import FIRST_SEA, NOWHERE, PROVINCE, PROVINCES
from catan_diplo_env.diplomacy.rules.convoys import overseas
from catan_diplo_env.diplomacy.state import Diplomacy, Order, Verb, aim_of


class Verdict(Named):
    """How far a question is settled."""

    NO = 0
    OPEN = 1
    YES = 2


class Entry(Record):
    """One province, and its unit's part. Attackers and supporters are lists linked by `next`."""

    power: Int8
    destination: Int8  # NOWHERE unless it moves
    aim: Int8  # the province into which it gives support
    by_sea: Bool
    route: Int8  # the `Verdict` on whether it has a way there, as it always has over land
    moves: Int8  # the `Verdict` on whether it arrives
    first_attacker: Int8
    first_supporter: Int8
    next: Int8
    fleets: Int32  # those ordered to convoy it as it is ordered


class Resolution(Record):
    """One movement phase."""

    entries: Array[Entry] = field(PROVINCES)
    mover_count: Int64
    movers: Array[Int8] = field(PROVINCES)


@compiled
def collect_orders(game: Diplomacy, resolution: Resolution) -> None:
    """Fill in a resolution from legal orders, leaving out those that match nothing."""
    resolution.mover_count = 0
    for province, entry in enumerate(resolution.entries):
        entry.power, entry.fleets, entry.by_sea = game.provinces[province].unit.power, 0, False
        entry.destination = entry.aim = entry.first_attacker = entry.first_supporter = NOWHERE
        entry.route = entry.moves = Verdict.NO
    for province, entry in enumerate(resolution.entries):
        order = game.provinces[province].order
        if order.verb in (Verb.MOVE, Verb.VIA):
            entry.destination, entry.moves = PROVINCE[order.target], Verdict.OPEN
            entry.by_sea |= order.verb == Verb.VIA
            attacked = resolution.entries[entry.destination]
            entry.next, attacked.first_attacker = attacked.first_attacker, province
            resolution.movers[resolution.mover_count] = province
            resolution.mover_count += 1
        elif order.verb in (Verb.SUPPORT, Verb.CONVOY) and matches(game, order):
            _add_support_or_convoy(resolution, province, order)
    for mover in resolution.movers[: resolution.mover_count]:  # type: ignore[index, attr-defined]
        resolution.entries[mover].route = (
            Verdict.OPEN if resolution.entries[mover].by_sea else Verdict.YES
        )


@compiled
def matches(game: Diplomacy, order: Order) -> bool:
    """Say whether the unit that is supported or convoyed was ordered to do just that."""
    own = game.provinces[order.subject].order
    if own.verb not in (Verb.MOVE, Verb.VIA):
        return order.target == NOWHERE
    return order.target in (own.target, PROVINCE[own.target])


@compiled
def _add_support_or_convoy(resolution: Resolution, province: int, order: Order) -> None:
    """An army next to its destination goes by sea if a fleet of its own is ordered to carry it."""
    entry, helped = resolution.entries[province], resolution.entries[order.subject]
    if order.verb == Verb.CONVOY:
        helped.fleets |= bit(province - FIRST_SEA)
        helped.by_sea |= helped.power == entry.power
    else:
        entry.aim = aim_of(order)
        entry.next, helped.first_supporter = helped.first_supporter, province


@compiled
def assumed(verdict: int, optimistic: bool) -> bool:
    """Return a verdict, or what is assumed of one that is open."""
    return verdict == Verdict.YES or (verdict == Verdict.OPEN and optimistic)


@compiled
def winner_at(resolution: Resolution, province: int, optimistic: bool) -> int:
    """Return where the unit that enters a province comes from, or NOWHERE."""
    attacker = resolution.entries[province].first_attacker
    while attacker != NOWHERE and not assumed(resolution.entries[attacker].moves, optimistic):
        attacker = resolution.entries[attacker].next
    return attacker


@compiled_apart
def has_route(resolution: Resolution, army: int, optimistic: bool) -> bool:
    """Say whether a chain of the fleets that convoy an army is left in place."""
    fleets = resolution.entries[army].fleets
    for sea in members(fleets):
        if winner_at(resolution, FIRST_SEA + sea, not optimistic) != NOWHERE:
            fleets &= ~bit(sea)
    return has(overseas(army, fleets), resolution.entries[army].destination)


@compiled
def cutter_of(resolution: Resolution, supporter: int, optimistic: bool) -> int:
    """Return who cuts a support: a foreign attacker, but the one it aims at only by dislodging."""
    entry = resolution.entries[supporter]
    attacker = entry.first_attacker
    while attacker != NOWHERE:
        foe = resolution.entries[attacker]
        if foe.power != entry.power and assumed(
            foe.moves if attacker == entry.aim else foe.route, optimistic
        ):
            break
        attacker = foe.next
    return attacker


@compiled_apart
def _strength(resolution: Resolution, province: int, excluded: int, optimistic: bool) -> int:
    """Return 1 for a unit, and 1 for each support that is not from the `excluded` power."""
    strength, supporter = 1, resolution.entries[province].first_supporter
    while supporter != NOWHERE:
        if resolution.entries[supporter].power != excluded:
            strength += cutter_of(resolution, supporter, not optimistic) == NOWHERE
        supporter = resolution.entries[supporter].next
    return strength


@compiled
def _head_on(resolution: Resolution, mover: int) -> bool:
    """Say whether two units make for each other's province, neither of them by convoy."""
    entry = resolution.entries[mover]
    foe = resolution.entries[entry.destination]
    return foe.destination == mover and not entry.by_sea and not foe.by_sea


@compiled
def prevent_strength(resolution: Resolution, mover: int, optimistic: bool) -> int:
    """Return how hard a move keeps others out. One that is beaten head-on has no effect there."""
    entry = resolution.entries[mover]
    beaten = _head_on(resolution, mover) and assumed(
        resolution.entries[entry.destination].moves, not optimistic
    )
    if beaten or not assumed(entry.route, optimistic):
        return 0
    return _strength(resolution, mover, NOBODY, optimistic)


@compiled
def _defence(resolution: Resolution, mover: int, optimistic: bool) -> int:
    """Return the strength of the unit in a mover's way: support to hold is void if it moves."""
    province = resolution.entries[mover].destination
    if resolution.entries[province].destination == NOWHERE or _head_on(resolution, mover):
        return _strength(resolution, province, NOBODY, optimistic)
    return 1


@compiled_apart
def obstacle(resolution: Resolution, mover: int, optimistic: bool) -> int:
    """Return the province of a unit that stops a move, its own if it has no route, or NOWHERE."""
    entry = resolution.entries[mover]
    there = resolution.entries[entry.destination]
    if not assumed(entry.route, optimistic):
        return mover
    makes_way = assumed(there.moves, optimistic) and not _head_on(resolution, mover)
    defender = NOBODY if makes_way else there.power
    # No power dislodges a unit of its own, or helps to.
    attack = _strength(resolution, mover, defender, optimistic)
    if defender == entry.power:
        return entry.destination
    if defender != NOBODY and attack <= _defence(resolution, mover, not optimistic):
        return entry.destination
    # It also has to be stronger than each other unit that is making for the province.
    rival = there.first_attacker
    while rival != NOWHERE and (
        rival == mover or prevent_strength(resolution, rival, not optimistic) < attack
    ):
        rival = resolution.entries[rival].next
    return rival
