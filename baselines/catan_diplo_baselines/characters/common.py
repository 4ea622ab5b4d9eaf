"""What all characters share: what offends, what is a favour, and how a pact is made."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from catan_diplo_baselines.characters import treatment
from catan_diplo_baselines.characters.treatment import Treatment
from catan_diplo_env.agents import AttitudeMind, Modifier
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.bot import NoParameters
from catan_diplo_env.core.candidates import Candidates
from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Int8,
    Int16,
    Int64,
    Named,
    bit,
    compiled,
    field,
    has,
    members,
)
from catan_diplo_env.core.events import Event, Kind
from catan_diplo_env.core.outlook import CIRCLE, Outlook, Stance
from catan_diplo_env.core.validation import Model
from catan_diplo_env.diplomacy.state import Cause

PATIENCE = 4  # rounds for which an offer of peace stands. In three, a power can speak to all
FOR_GOOD = 127  # as a number of rounds
MAX_ROUNDS = FOR_GOOD - 2  # of a timer that runs out. One set during a round begins one higher
# What an opportunist divides the weight of a betrayal by. It then wants to slow a Catan player by
# a fifth, or to gain a quarter of a centre.
CATAN_SCRUPLE, DIPLOMACY_SCRUPLE = 1.2, 2.0
# The weight of harming a target. In Diplomacy a larger one would waste moves on hopeless attacks.
CATAN_ZEAL, DIPLOMACY_ZEAL = 4.0, 1.2


class Character(Named):
    """The numbers by which `+informed` knows the characters."""

    NONE = 0
    PUSHOVER = 1
    KEEPER = 2
    OPPORTUNIST = 3
    AVENGER = 4
    ENFORCER = 5
    PROUD = 6
    BULLY = 7
    PATRON = 8
    PARTISAN = 9
    ENVIOUS = 10
    REFERENCE = 11  # `+informed` itself


CHARACTERS = tuple(each.label for each in Character if Character.NONE < each < Character.REFERENCE)


class Game(Named):
    """The games that have characters."""

    CATAN = 0
    DIPLOMACY = 1


class SocialMind(AttitudeMind):
    """What every character and reference conduct keeps."""

    treatment: Treatment
    game: Int64
    others: Int64
    willing: Int64  # the seats that stand for peace with it
    declared: Bool  # whether they have to say so
    rounds: Int64  # so far
    offered: Array[Int8] = field(CIRCLE)  # the rounds since it began to offer each seat peace
    balance: Array[Int16] = field(CIRCLE)  # the help got from each in this turn, less that given
    peace: Array[Int8] = field(CIRCLE, doc="Whether it keeps the peace with that seat")


@compiled
def _begin_catan(game: object, seat: int, mind: SocialMind) -> None:
    """An attack that could not be avoided is no defection, and offends nobody."""
    mind.treatment.offence, mind.treatment.scruple = Kind.DEFECT, CATAN_SCRUPLE
    mind.treatment.zeal, mind.game = CATAN_ZEAL, Game.CATAN


@compiled
def _begin_diplomacy(game: object, seat: int, mind: SocialMind) -> None:
    """A defection is only a move to a contested province, which a pact allows."""
    mind.treatment.offence, mind.treatment.scruple = Kind.ATTACK, DIPLOMACY_SCRUPLE
    mind.treatment.zeal, mind.game = DIPLOMACY_ZEAL, Game.DIPLOMACY


@compiled
def is_hostile(event: Event, mind: SocialMind) -> bool:
    """Say whether an event is a deliberate harm to its target."""
    return event.kind == mind.treatment.offence


@compiled
def follow(seat: int, event: Event, mind: SocialMind) -> bool:
    """Keep track of help and of declarations. Return whether a seat has changed its stance.

    A pact begins at once, and ends with the turn in which one side leaves it.
    """
    if event.kind == Kind.HELP and event.target == seat:
        mind.balance[event.actor] += event.amount
    elif event.kind == Kind.HELP and event.actor == seat:
        mind.balance[event.target] -= event.amount
    elif event.kind == Kind.DECLARE and event.target == seat:
        mind.offered[event.actor] = PATIENCE  # it has its answer
        mind.willing |= bit(event.actor) if event.cause == Cause.ALLIANCE else 0
        return True
    return False


@compiled
def begin_turn(outlook: Outlook, mind: SocialMind) -> int:
    """Look round. Return the seats that did it a favour last turn: gave more than they got."""
    mind.others, mind.declared, mind.willing, benefactors = outlook.others, outlook.declared, 0, 0
    mind.rounds += outlook.own_turn
    for other in members(outlook.others):
        figure = outlook.seats[other]
        mind.willing |= (figure.to_me == Stance.ALLIANCE or not outlook.declared) << other
        mind.treatment.nearness[other] = figure.nearness
        mind.offered[other] += outlook.own_turn and mind.offered[other] < PATIENCE
        benefactors |= (mind.balance[other] > 0) << other
        mind.balance[other] = 0
    return benefactors


@compiled
def offer_peace(seats: int, mind: SocialMind) -> int:
    """Offer peace to some seats. Return those that have agreed, or that still have time to."""
    waiting = 0
    for other in members(mind.others):
        if not has(seats, other):
            mind.offered[other] = -1
        waiting |= (mind.offered[other] < PATIENCE) << other
    return seats & (mind.willing | waiting)


@compiled
def conclude(mind: SocialMind) -> None:
    """Put a new treatment into effect."""
    treatment.brief(mind.treatment, mind.attitude)
    for other in range(CIRCLE):
        mind.peace[other] = has(mind.treatment.spared | mind.treatment.tempting, other)


@compiled
def count_down(rounds: Array[int], outlook: Outlook) -> None:
    """Take a round off each seat's timer, once in each round."""
    for other in members(outlook.others if outlook.own_turn else 0):
        rounds[other] -= 0 < rounds[other] < FOR_GOOD


@compiled
def running(rounds: Array[int]) -> int:
    """Return the seats whose timers have rounds left."""
    seats = 0
    for other in range(CIRCLE):
        seats |= (rounds[other] > 0) << other
    return seats


@compiled
def _reweigh(
    game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: SocialMind
) -> None:
    treatment.apply(mind.treatment, candidates)


def named(what: str, seats: int, names: Sequence[str]) -> str:
    """Return, say, "sanctions A, B" for a caption, or nothing if the set is empty."""
    chosen = [name for seat, name in enumerate(names) if seats >> seat & 1]
    return f"{what} {', '.join(chosen)}" if chosen else ""


class BothGames(NamedTuple):
    """One modifier, set up for each board game."""

    catan: Modifier
    diplomacy: Modifier


def for_both_games(
    name: str,
    summary: str,
    mind: type[SocialMind],
    notice: Callable[..., None] | None,
    tick: Callable[..., None],
    parameters: tuple[type[Model], type[Model]] = (NoParameters, NoParameters),
    **more: Any,
) -> BothGames:
    """Return a modifier whose `notice` and `tick` keep its treatment up to date.

    Its `parameters` are those for Catan and for Diplomacy.
    """
    more |= {"notice": notice, "tick": tick}
    games = zip(BothGames._fields, (_begin_catan, _begin_diplomacy), parameters, strict=True)
    return BothGames(
        *(
            Modifier(name, 1, summary, _reweigh, mind, own, game=game, begin=begin, **more)
            for game, begin, own in games
        )
    )
