"""The strengths of a movement phase, after Kruijswijk's Diplomacy Adjudicator Test Cases.

A move or a convoy route may still be open. So each question takes `hopeful`, which says whether to
assume the best for what is asked about, or the worst. If both give one answer, that is the answer.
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


class Front(Record):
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


class Battle(Record):
    """One movement phase."""

    fronts: Array[Front] = field(PROVINCES)
    mover_count: Int64
    movers: Array[Int8] = field(PROVINCES)


@compiled
def draw_up(game: Diplomacy, battle: Battle) -> None:
    """Fill in a battle from legal orders, leaving out those that match nothing."""
    battle.mover_count = 0
    for province, front in enumerate(battle.fronts):
        front.power, front.fleets, front.by_sea = game.provinces[province].unit.power, 0, False
        front.destination = front.aim = front.first_attacker = front.first_supporter = NOWHERE
        front.route = front.moves = Verdict.NO
    for province, front in enumerate(battle.fronts):
        order = game.provinces[province].order
        if order.verb in (Verb.MOVE, Verb.VIA):
            front.destination, front.moves = PROVINCE[order.target], Verdict.OPEN
            front.by_sea |= order.verb == Verb.VIA
            attacked = battle.fronts[front.destination]
            front.next, attacked.first_attacker = attacked.first_attacker, province
            battle.movers[battle.mover_count] = province
            battle.mover_count += 1
        elif order.verb in (Verb.SUPPORT, Verb.CONVOY) and matches(game, order):
            _enlist(battle, province, order)
    for mover in battle.movers[: battle.mover_count]:  # type: ignore[index, attr-defined]
        battle.fronts[mover].route = Verdict.OPEN if battle.fronts[mover].by_sea else Verdict.YES


@compiled
def matches(game: Diplomacy, order: Order) -> bool:
    """Say whether the unit that is supported or convoyed was ordered to do just that."""
    own = game.provinces[order.subject].order
    if own.verb not in (Verb.MOVE, Verb.VIA):
        return order.target == NOWHERE
    return order.target in (own.target, PROVINCE[own.target])


@compiled
def _enlist(battle: Battle, province: int, order: Order) -> None:
    """An army next to its destination goes by sea if a fleet of its own is ordered to carry it."""
    front, helped = battle.fronts[province], battle.fronts[order.subject]
    if order.verb == Verb.CONVOY:
        helped.fleets |= bit(province - FIRST_SEA)
        helped.by_sea |= helped.power == front.power
    else:
        front.aim = aim_of(order)
        front.next, helped.first_supporter = helped.first_supporter, province


@compiled
def assumed(verdict: int, hopeful: bool) -> bool:
    """Return a verdict, or what is assumed of one that is open."""
    return verdict == Verdict.YES or (verdict == Verdict.OPEN and hopeful)


@compiled
def winner_at(battle: Battle, province: int, hopeful: bool) -> int:
    """Return where the unit that enters a province comes from, or NOWHERE."""
    attacker = battle.fronts[province].first_attacker
    while attacker != NOWHERE and not assumed(battle.fronts[attacker].moves, hopeful):
        attacker = battle.fronts[attacker].next
    return attacker


@compiled_apart
def has_route(battle: Battle, army: int, hopeful: bool) -> bool:
    """Say whether a chain of the fleets that convoy an army is left in place."""
    fleets = battle.fronts[army].fleets
    for sea in members(fleets):
        if winner_at(battle, FIRST_SEA + sea, not hopeful) != NOWHERE:
            fleets &= ~bit(sea)
    return has(overseas(army, fleets), battle.fronts[army].destination)


@compiled
def cutter_of(battle: Battle, supporter: int, hopeful: bool) -> int:
    """Return who cuts a support: a foreign attacker, but the one it aims at only by dislodging."""
    front = battle.fronts[supporter]
    attacker = front.first_attacker
    while attacker != NOWHERE:
        foe = battle.fronts[attacker]
        if foe.power != front.power and assumed(
            foe.moves if attacker == front.aim else foe.route, hopeful
        ):
            break
        attacker = foe.next
    return attacker


@compiled_apart
def _strength(battle: Battle, province: int, excluded: int, hopeful: bool) -> int:
    """Return 1 for a unit, and 1 for each support that is not from the `excluded` power."""
    strength, supporter = 1, battle.fronts[province].first_supporter
    while supporter != NOWHERE:
        if battle.fronts[supporter].power != excluded:
            strength += cutter_of(battle, supporter, not hopeful) == NOWHERE
        supporter = battle.fronts[supporter].next
    return strength


@compiled
def _head_on(battle: Battle, mover: int) -> bool:
    """Say whether two units make for each other's province, neither of them by convoy."""
    front = battle.fronts[mover]
    foe = battle.fronts[front.destination]
    return foe.destination == mover and not front.by_sea and not foe.by_sea


@compiled
def prevent_strength(battle: Battle, mover: int, hopeful: bool) -> int:
    """Return how hard a move keeps others out. One that is beaten head-on has no effect there."""
    front = battle.fronts[mover]
    beaten = _head_on(battle, mover) and assumed(
        battle.fronts[front.destination].moves, not hopeful
    )
    if beaten or not assumed(front.route, hopeful):
        return 0
    return _strength(battle, mover, NOBODY, hopeful)


@compiled
def _defence(battle: Battle, mover: int, hopeful: bool) -> int:
    """Return the strength of the unit in a mover's way: support to hold is void if it moves."""
    province = battle.fronts[mover].destination
    if battle.fronts[province].destination == NOWHERE or _head_on(battle, mover):
        return _strength(battle, province, NOBODY, hopeful)
    return 1


@compiled_apart
def obstacle(battle: Battle, mover: int, hopeful: bool) -> int:
    """Return the province of a unit that stops a move, its own if it has no route, or NOWHERE."""
    front = battle.fronts[mover]
    there = battle.fronts[front.destination]
    if not assumed(front.route, hopeful):
        return mover
    makes_way = assumed(there.moves, hopeful) and not _head_on(battle, mover)
    defender = NOBODY if makes_way else there.power
    # No power dislodges a unit of its own, or helps to.
    attack = _strength(battle, mover, defender, hopeful)
    if defender == front.power:
        return front.destination
    if defender != NOBODY and attack <= _defence(battle, mover, not hopeful):
        return front.destination
    # It also has to be stronger than each other unit that is making for the province.
    rival = there.first_attacker
    while rival != NOWHERE and (
        rival == mover or prevent_strength(battle, rival, not hopeful) < attack
    ):
        rival = battle.fronts[rival].next
    return rival
