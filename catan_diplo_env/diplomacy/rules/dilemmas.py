"""Prisoner's dilemmas on the map, after Carlson and Hellevang: provinces that are best left empty.

A dilemma is an empty province into which units of several powers, its parties, could move without
a convoy. To move or to support a move there is to defect against the other parties.
"""

from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Int64,
    Record,
    all_members,
    bit,
    compiled,
    field,
    has,
    local,
    members,
)
from catan_diplo_env.core.dilemma import Payoff
from catan_diplo_env.core.events import Kind, report, tallied
from catan_diplo_env.diplomacy.map.tables import (
    CENTRES,
    FIRST_SEA,
    LAND_BESIDE,
    LAND_IN_REACH,
    NOWHERE,
    POWERS,
    PROVINCE,
    PROVINCES,
    SEAS_IN_REACH,
)
from catan_diplo_env.diplomacy.state import Cause, Diplomacy, Result, Verb

_BY_A_CENTRE = [number for number in range(PROVINCES) if LAND_BESIDE[number] & CENTRES]
# By the option, the land and the seas that can be dilemmas.
_LAND_AT_STAKE = (sum(1 << each for each in _BY_A_CENTRE if each < FIRST_SEA) & ~CENTRES, CENTRES)
_SEAS_AT_STAKE = (sum(1 << each - FIRST_SEA for each in _BY_A_CENTRE if each >= FIRST_SEA), 0)


class _Reach(Record):
    """By power, where its units could move."""

    land: Array[Int64] = field(POWERS)
    seas: Array[Int64] = field(POWERS)


class _Tally(Record):
    """One phase's dilemmas."""

    defectors: Array[Int8] = field(PROVINCES)
    winners: Array[Int8] = field(PROVINCES)
    met: Array[Int8] = field(POWERS)  # the powers with which each had a dilemma
    defections: Array[Array[Int8]] = field(POWERS, POWERS)  # of one power against another
    cooperations: Array[Array[Int8]] = field(POWERS, POWERS)


@compiled
def find_dilemmas(game: Diplomacy) -> None:
    """Note the parties to each dilemma of a movement phase, where none are noted yet."""
    reach = local(_Reach)
    for number in all_members(game.occupied):
        unit = game.provinces[number].unit
        reach.land[unit.power] |= LAND_IN_REACH[unit.arm, unit.place]
        reach.seas[unit.power] |= SEAS_IN_REACH[unit.arm, unit.place]
    _note_parties(game, 0, reach.land, _LAND_AT_STAKE[game.dilemmas] & ~game.land_units)
    _note_parties(game, FIRST_SEA, reach.seas, _SEAS_AT_STAKE[game.dilemmas] & ~game.sea_units)


@compiled
def _note_parties(game: Diplomacy, first: int, reaches: Array[int], at_stake: int) -> None:
    reached = contested = 0
    for reach in reaches:
        reached, contested = reached | reach, contested | reached & reach
    for offset in members(contested & at_stake):
        for seat in range(POWERS):
            game.parties[first + offset] |= has(reaches[seat], offset) << seat


@compiled
def defects_against(game: Diplomacy, seat: int, province: int) -> int:
    """Return the powers against which a move, or support for one, into a province is defection."""
    return game.parties[province] & ~bit(seat) if has(game.parties[province], seat) else 0


@compiled
def judge_dilemmas(game: Diplomacy) -> None:
    """Score the dilemmas of the moves just reported, and log how each power treated each other."""
    tally = local(_Tally)
    for number in all_members(game.occupied):
        move = game.last_moves[number]
        order = move.order
        entering = order.verb in (Verb.MOVE, Verb.VIA)
        backing = order.verb == Verb.SUPPORT and order.target != NOWHERE
        if entering or backing:
            tally.defectors[PROVINCE[order.target]] |= bit(move.unit.power)
            if move.result == Result.SUCCEEDED and entering:
                tally.winners[PROVINCE[order.target]] = bit(move.unit.power)
    for province in range(PROVINCES):
        for seat in members(game.parties[province]):
            _judge_party(game, seat, province, tally)
    for seat in range(POWERS):
        for other in members(tally.met[seat]):
            _log(game, Kind.DEFECT, seat, other, tally.defections[seat][other])
            _log(game, Kind.COOPERATE, seat, other, tally.cooperations[seat][other])


@compiled
def _judge_party(game: Diplomacy, seat: int, province: int, tally: _Tally) -> None:
    power, defectors = game.powers[seat], tally.defectors[province] & game.parties[province]
    power.dilemmas += 1
    power.dilemma_score += _payoff(seat, defectors, tally.winners[province] & defectors)
    tally.met[seat] |= defects_against(game, seat, province)
    for other in members(defects_against(game, seat, province)):
        conduct = power.toward[other]
        if has(defectors, seat):
            tally.defections[seat][other] += 1
            power.defections += 1
            conduct.defections = tallied(conduct.defections)
        else:
            tally.cooperations[seat][other] += 1
            power.cooperations += 1
            conduct.cooperations = tallied(conduct.cooperations)


@compiled
def _payoff(seat: int, defectors: int, winner: int) -> int:
    if not has(defectors, seat):
        return Payoff.SUCKER if defectors else Payoff.REWARD
    if bit(seat) in (defectors, winner):
        return Payoff.TEMPTATION
    return Payoff.SUCKER if winner else Payoff.PUNISHMENT


@compiled
def _log(game: Diplomacy, kind: int, seat: int, other: int, dilemmas: int) -> None:
    if dilemmas:
        report(game, kind, Cause.DILEMMA, seat, other, dilemmas)
