"""Prisoner's dilemmas on the map, after Carlson and Hellevang: provinces that are best left empty.

A dilemma is an empty province into which units of several powers, its parties, could move without
a convoy. To move or to support a move there is to defect against the other parties.
"""

from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Record,
    bit,
    compiled,
    field,
    has,
    local,
    members,
    popcount,
)
from catan_diplo_env.core.dilemma import Payoff
from catan_diplo_env.core.events import Kind, report, tallied
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.geography import (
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
from catan_diplo_env.diplomacy.state import Cause, Dilemmas, Diplomacy, Result, Verb


class _Reckoning(Record):
    """One phase's dilemmas."""

    defectors: Array[Int8] = field(PROVINCES)
    winners: Array[Int8] = field(PROVINCES)
    defections: Array[Array[Int8]] = field(POWERS, POWERS)  # of one power against another
    cooperations: Array[Array[Int8]] = field(POWERS, POWERS)


@compiled
def find_dilemmas(game: Diplomacy) -> None:
    """Note the parties to each dilemma of a movement phase, where none are noted yet."""
    for province in game.provinces:
        unit = province.unit
        if unit.power != NOBODY:
            for land in members(LAND_IN_REACH[unit.arm, unit.place] & ~game.land_units):
                game.parties[land] |= bit(unit.power)
            for sea in members(SEAS_IN_REACH[unit.arm, unit.place] & ~game.sea_units):
                game.parties[FIRST_SEA + sea] |= bit(unit.power)
    for number in range(PROVINCES):
        if popcount(game.parties[number]) < 2 or not _at_stake(game, number):
            game.parties[number] = 0


@compiled
def _at_stake(game: Diplomacy, province: int) -> bool:
    centre = province < FIRST_SEA and has(CENTRES, province)
    if game.dilemmas == Dilemmas.CENTERS:
        return centre
    return not centre and LAND_BESIDE[province] & CENTRES != 0


@compiled
def defects_against(game: Diplomacy, seat: int, province: int) -> int:
    """Return the powers against which a move, or support for one, into a province is defection."""
    return game.parties[province] & ~bit(seat) if has(game.parties[province], seat) else 0


@compiled
def judge_dilemmas(game: Diplomacy) -> None:
    """Score the dilemmas of the moves just reported, and log how each power treated each other."""
    reckoning = local(_Reckoning)
    for move in game.last_moves:
        order = move.order
        entering = order.verb in (Verb.MOVE, Verb.VIA)
        backing = order.verb == Verb.SUPPORT and order.target != NOWHERE
        if move.unit.power != NOBODY and (entering or backing):
            reckoning.defectors[PROVINCE[order.target]] |= bit(move.unit.power)
            if move.result == Result.SUCCEEDED and entering:
                reckoning.winners[PROVINCE[order.target]] = bit(move.unit.power)
    for province in range(PROVINCES):
        for seat in members(game.parties[province]):
            _judge_party(game, seat, province, reckoning)
    for seat in range(POWERS):
        for other in range(POWERS):
            _log(game, Kind.DEFECT, seat, other, reckoning.defections[seat][other])
            _log(game, Kind.COOPERATE, seat, other, reckoning.cooperations[seat][other])


@compiled
def _judge_party(game: Diplomacy, seat: int, province: int, reckoning: _Reckoning) -> None:
    power, defectors = game.powers[seat], reckoning.defectors[province] & game.parties[province]
    power.dilemma_score += _payoff(seat, defectors, reckoning.winners[province] & defectors)
    for other in members(defects_against(game, seat, province)):
        conduct = power.toward[other]
        if has(defectors, seat):
            reckoning.defections[seat][other] += 1
            conduct.defections = tallied(conduct.defections)
        else:
            reckoning.cooperations[seat][other] += 1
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
