"""What the prober can tell of each seat from the events that it sees."""

from catan_diplo_baselines.characters import common
from catan_diplo_baselines.characters.common import Game
from catan_diplo_baselines.characters.conduct import Conducting
from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Int64,
    Named,
    bit,
    compiled,
    field,
    has,
    members,
)
from catan_diplo_env.core.events import TALK, Event, Kind, tallied
from catan_diplo_env.core.outlook import CIRCLE, Outlook, allied
from catan_diplo_env.diplomacy.state import Cause

WAIT = (3, 1)  # by game, the rounds for which it watches a seat that has been attacked
SILENCE = 3  # the rounds without a fair offer or acceptance that look like a boycott
MEEK = 7  # the dilemmas from which a power that has never defected seems to forgive
SOFT = 4  # the acceptances from which a seat that seldom refuses seems soft


class Temper(Named):
    """What it has found a seat to do when attacked."""

    UNKNOWN = 0
    FORGIVES = 1
    RETALIATES = 2
    ENFORCES = 3  # it also answers attacks on others


class Evidence(Conducting):
    """What it has seen of each seat."""

    temper: Array[Int8] = field(
        CIRCLE, doc="When attacked, that seat: 0 is untried, 1 forgives, 2 retaliates, 3 enforces"
    )
    bargains: Array[Int8] = field(CIRCLE, doc="Whether that seat has dealt on uneven terms")
    generous: Array[Int8] = field(CIRCLE, doc="Whether it has offered a favour without being owed")
    dealing: Array[Int8] = field(CIRCLE)  # counts down from its last fair offer to this seat
    accepted: Array[Int8] = field(CIRCLE)  # offers of seats that have done nothing to earn it
    refused: Array[Int8] = field(CIRCLE)
    yielded: Array[Int8] = field(CIRCLE)  # the dilemmas in which it has cooperated
    watched: Array[Int8] = field(CIRCLE)  # the rounds left to see how it takes an attack
    attacker: Array[Int8] = field(CIRCLE)  # of that attack
    foes: Array[Int64] = field(CIRCLE)  # who has attacked it
    demanders: Array[Int64] = field(CIRCLE)  # who has asked it for more than they would give
    payers: Array[Int64] = field(CIRCLE)  # who has offered it more than they would get
    contesting: Int64  # the powers that have moved into a contested province
    gentle: Int64  # the seats that have passed up a chance to do harm
    attacked: Int64  # by this seat
    last_probe: Int64  # the round in which it last attacked a seat for the first time
    fighters: Int64  # the seats that have attacked anyone before it attacked them
    pacts: Int64  # the seats with which it had a pact as the turn began
    bluffed: Int64  # those whose pact it left last turn, only to see if they would leave it too
    firm: Int64  # those that did


@compiled
def watch(seat: int, event: Event, mind: Evidence) -> None:
    """Take in an event."""
    if common.is_hostile(event, mind):
        _watch_attack(seat, event, mind)
    elif event.kind in TALK:
        _count_answer(event, mind)
        if event.kind != Kind.REFUSE:
            _watch_deal(seat, event, mind)
    elif event.kind == Kind.COOPERATE:
        mind.gentle |= bit(event.actor)
        mind.yielded[event.actor] = tallied(mind.yielded[event.actor])
    elif event.kind == Kind.DEFECT:
        mind.contesting |= bit(event.actor)
    elif event.kind == Kind.DECLARE and event.target == seat:
        _hear_declaration(event, mind)


@compiled
def _conclude(other: int, temper: int, mind: Evidence) -> None:
    mind.temper[other], mind.watched[other] = temper, 0


@compiled
def _watch_attack(seat: int, event: Event, mind: Evidence) -> None:
    attacker, victim = event.actor, event.target
    if mind.watched[attacker] and mind.attacker[attacker] == victim:
        _conclude(attacker, Temper.RETALIATES, mind)
    mind.foes[victim] |= bit(attacker)
    if attacker == seat and not has(mind.attacked, victim):
        mind.attacked, mind.last_probe = mind.attacked | bit(victim), mind.rounds
    elif seat not in (attacker, victim) and _is_policing(attacker, victim, mind):
        _conclude(attacker, Temper.ENFORCES, mind)
    mind.fighters |= bit(attacker) & ~mind.attacked
    if mind.temper[victim] == Temper.UNKNOWN and not mind.watched[victim]:
        mind.watched[victim], mind.attacker[victim] = WAIT[mind.game] + 1, attacker


@compiled
def _is_policing(attacker: int, victim: int, mind: Evidence) -> bool:
    """Say whether a peaceful seat attacks an aggressor that has done it no harm."""
    return has(mind.outlaws & ~mind.foes[attacker], victim) and not has(mind.aggressors, attacker)


@compiled
def _count_answer(event: Event, mind: Evidence) -> None:
    if event.kind == Kind.ACCEPT and not has(mind.gentle, event.target):
        mind.accepted[event.actor] = tallied(mind.accepted[event.actor])
    elif event.kind == Kind.REFUSE and not has(mind.gentle, event.target):
        mind.refused[event.actor] = tallied(mind.refused[event.actor])


@compiled
def _watch_deal(seat: int, event: Event, mind: Evidence) -> None:
    """The proud ask for more only as amends, and a patron is generous only to its clients."""
    actor, other = event.actor, event.target
    profit = -event.amount if event.kind == Kind.ACCEPT else event.amount
    if profit > 0:
        if event.kind != Kind.ACCEPT:
            mind.bargains[actor] |= not has(mind.demanders[actor], other)
            mind.demanders[other] |= bit(actor)
        return
    if profit < 0:
        mind.bargains[actor] = True
        mind.generous[actor] |= not has(mind.payers[actor], other)
        mind.payers[other] |= bit(actor)
        if mind.attacker[other] == actor:  # after amends, a deal would show nothing
            mind.watched[other] = 0
    if other == seat:
        mind.dealing[actor] = SILENCE
    if mind.watched[actor] and mind.attacker[actor] == other:
        _conclude(actor, Temper.FORGIVES, mind)


@compiled
def _hear_declaration(event: Event, mind: Evidence) -> None:
    """To leave a pact is a warning. Just after an attack on another, it is an enforcer's."""
    other = event.actor
    if event.cause == Cause.ALLIANCE:
        return
    if has(mind.bluffed, other):
        mind.firm |= bit(other)
    elif has(mind.attacked, other):
        _conclude(other, Temper.RETALIATES, mind)
    elif has(mind.pacts & ~mind.aggressors, other) and 0 < mind.last_probe == mind.rounds - 1:
        _conclude(other, Temper.ENFORCES, mind)


@compiled
def review(outlook: Outlook, mind: Evidence) -> None:
    """A Catan player that has stopped dealing retaliates. A power that let it pass forgives."""
    for other in members(mind.bluffed & ~mind.firm):
        _conclude(other, Temper.FORGIVES, mind)
    for other in members(seats_that(Temper.UNKNOWN, mind) & ~mind.contesting):
        if mind.game == Game.DIPLOMACY and mind.yielded[other] >= MEEK:
            mind.temper[other] = Temper.FORGIVES
    mind.bluffed = mind.pacts = 0
    for other in members(mind.others):
        mind.pacts |= allied(outlook.seats[other]) << other
    watched = common.running(mind.watched)
    common.count_down(mind.watched, outlook)
    common.count_down(mind.dealing, outlook)
    for other in members(watched & ~common.running(mind.watched)):
        _conclude(other, Temper.RETALIATES if mind.game == Game.CATAN else Temper.FORGIVES, mind)


@compiled
def seats_that(temper: int, mind: Evidence) -> int:
    """Return the seats that it has found to have a temper."""
    seats = 0
    for other in members(mind.others):
        seats |= (mind.temper[other] == temper) << other
    return seats


@compiled
def seems_soft(other: int, mind: Evidence) -> bool:
    """Say whether a seat accepts most of the offers that it answers."""
    return mind.accepted[other] >= max(SOFT, mind.refused[other] + 1)
