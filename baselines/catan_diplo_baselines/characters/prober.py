"""`+prober`: finds out what each seat will stand for, from what any player in its seat can see.

It asks for more than it gives only of seats that bargain themselves. It attacks those who attack
first, and those who forgive. To find them it tests: in Catan by robbing a seat that accepts most
offers, and in Diplomacy by leaving a pact for a turn, and then by attacking one neighbour.
"""

from catan_diplo_baselines.characters import common, conduct, evidence
from catan_diplo_baselines.characters.common import Game
from catan_diplo_baselines.characters.conduct import Attack, Often
from catan_diplo_baselines.characters.evidence import Evidence, Temper, seats_that
from catan_diplo_baselines.characters.treatment import reset
from catan_diplo_env.core.compiler import Int64, bit, compiled, has, members
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import Outlook

FIRST_BLUFF = 2  # the round
FIRST_VICTIM = 6  # the round until which it waits for easy prey to show itself


class Probing(Evidence):
    """What it knows, and its next bluff."""

    leaving: Int64  # as a set, the seat whose pact it leaves for this turn


@compiled
def _attack_on(other: int, mind: Probing) -> int:
    if has(mind.aggressors, other):
        return Attack.FREELY
    if seats_that(Temper.ENFORCES, mind):
        return Attack.NEVER
    if mind.temper[other] == Temper.FORGIVES:
        return Attack.FREELY
    if mind.game == Game.DIPLOMACY:
        return Attack.ONE
    untried = mind.temper[other] == Temper.UNKNOWN and not mind.watched[other]
    return Attack.FREELY if untried and evidence.seems_soft(other, mind) else Attack.NEVER


@compiled
def _pay_to(other: int, mind: Probing) -> int:
    """It pays only in Catan: where it may have to, and never while it watches for a reaction."""
    needless = mind.generous[other] and mind.dealing[other]
    stingy = mind.game == Game.DIPLOMACY or needless or mind.watched[other]
    return Often.NEVER if stingy else Often.FREELY


@compiled
def _act_on_evidence(mind: Probing) -> None:
    reset(mind.treatment)
    for other in members(mind.others):
        ask = Often.EAGERLY if mind.bargains[other] else Often.NEVER
        conduct.treat(other, _attack_on(other, mind), ask, _pay_to(other, mind), mind)
    mind.treatment.allied &= ~mind.leaving
    common.conclude(mind)


@compiled
def notice(game: object, seat: int, event: Event, mind: Probing) -> None:
    """Watch what the seats do to each other, and to it."""
    news = conduct.note_attack(seat, event, mind)
    evidence.watch(seat, event, mind)
    if news:
        _act_on_evidence(mind)


@compiled
def _bluff(outlook: Outlook, mind: Probing) -> None:
    """Renew the pact that it has left, and leave that of the nearest seat that may be soft."""
    mind.bluffed, mind.leaving, nearest = mind.leaving & ~mind.pacts, 0, 0.0
    untried = seats_that(Temper.UNKNOWN, mind) & mind.pacts & ~mind.contesting
    for other in members(untried & ~(mind.firm | mind.victim | mind.aggressors)):
        if outlook.seats[other].nearness > nearest:
            mind.leaving, nearest = bit(other), outlook.seats[other].nearness


@compiled
def tick(game: object, seat: int, outlook: Outlook, mind: Probing) -> None:
    """Draw conclusions, and choose the next test."""
    conduct.begin_turn(outlook, mind)
    evidence.review(outlook, mind)
    if mind.declared and mind.rounds >= FIRST_BLUFF:
        _bluff(outlook, mind)
    easy = seats_that(Temper.FORGIVES, mind) | mind.aggressors
    prey = ~(easy | mind.fighters) if mind.rounds >= FIRST_VICTIM else 0
    conduct.choose_victim(prey, easy, outlook, mind)
    _act_on_evidence(mind)


PROBER = common.for_both_games(
    "prober",
    "A reference that watches and tests each seat, and then takes what that seat will stand for.",
    Probing,
    notice,
    tick,
)
