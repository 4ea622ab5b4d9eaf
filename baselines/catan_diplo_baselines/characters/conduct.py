"""A conduct: when a seat attacks, what it asks for and what it pays. `+conduct` has one for all."""

from typing import Annotated, Literal

from pydantic import Field, PlainSerializer

from catan_diplo_baselines.characters import common
from catan_diplo_baselines.characters.common import SocialMind
from catan_diplo_baselines.characters.treatment import reset
from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Int8,
    Int64,
    Named,
    bit,
    compiled,
    field,
    has,
    members,
)
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import CIRCLE, Outlook
from catan_diplo_env.core.validation import TIDIED, Model

GRUDGE = 4  # the rounds for which it hits back


class Attack(Named):
    """When it attacks a seat."""

    NEVER = 0
    BACK = 1  # for a while after that seat has attacked it, or if there is no pact
    AGGRESSORS = 2  # also, and eagerly, if that seat has started a fight with anyone
    ONE = 3  # as BACK, and if that seat is its one victim of the moment
    FREELY = 4
    EAGERLY = 5


class Often(Named):
    """How often it asks for more than it gives, or gives more than it gets."""

    NEVER = 0
    FREELY = 1  # whenever its bot would
    EAGERLY = 2


class Conducting(SocialMind):
    """What every reference conduct keeps."""

    victim: Int64  # as a set
    aggressors: Int64  # the seats that have attacked one that was no aggressor
    outlaws: Int64  # the same as this turn began
    grudge: Array[Int8] = field(CIRCLE, doc="The rounds for which it still hits back at that seat")


@compiled
def note_attack(seat: int, event: Event, mind: Conducting) -> bool:
    """Note who starts fights, and who attacks it. Return whether there is any news."""
    if not common.is_hostile(event, mind):
        return common.follow(seat, event, mind)
    if not has(mind.outlaws, event.target):
        mind.aggressors |= bit(event.actor)
    if event.target == seat:
        mind.grudge[event.actor] = GRUDGE + 1
    return True


@compiled
def begin_turn(outlook: Outlook, mind: Conducting) -> None:
    """Look round, and let grudges fade."""
    common.begin_turn(outlook, mind)
    common.count_down(mind.grudge, outlook)
    mind.outlaws, mind.treatment.hopeful = mind.aggressors, True


@compiled
def choose_victim(prey: int, easy: int, outlook: Outlook, mind: Conducting) -> None:
    """Keep its victim while that is within reach. Else take the nearest for its strength.

    It takes no new one while there is `easy` prey within reach.
    """
    for other in members(easy & outlook.others):
        prey &= mind.victim if outlook.seats[other].nearness else prey
    victim, most = 0, 0.0
    for other in members(prey & outlook.others):
        figure = outlook.seats[other]
        if has(mind.victim, other) and figure.nearness:
            return
        if figure.nearness / (1 + figure.power) > most:
            victim, most = bit(other), figure.nearness / (1 + figure.power)
    mind.victim = victim


@compiled
def treat(other: int, attack: int, ask: int, pay: int, mind: Conducting) -> None:
    """Add one seat to the treatment. It offers that seat a pact, whatever it means to do."""
    treatment, seat = mind.treatment, bit(other)
    provoked = mind.grudge[other] > 0 or not (has(mind.willing, other) or _is_early(mind))
    prey = attack == Attack.ONE and has(mind.victim, other)
    prey |= attack == Attack.AGGRESSORS and has(mind.aggressors, other)
    treatment.allied |= seat
    if attack == Attack.NEVER or (attack <= Attack.ONE and not (provoked or prey)):
        treatment.spared |= seat
        treatment.trusted |= 0 if provoked else seat
    treatment.targeted |= seat if attack == Attack.EAGERLY or prey else 0
    treatment.unasked |= seat if ask == Often.NEVER else 0
    treatment.haggled |= seat if ask == Often.EAGERLY else 0
    treatment.unpaid |= seat if pay == Often.NEVER else 0
    treatment.courted |= seat if pay == Often.EAGERLY else 0


@compiled
def _is_early(mind: Conducting) -> bool:
    return mind.rounds <= common.PATIENCE


def _one_of(kind: type[Named]) -> PlainSerializer:
    return PlainSerializer(lambda name: int(kind[name.upper()]))


_Often = Annotated[Literal["never", "freely", "eagerly"], TIDIED, _one_of(Often)]
_Attack = Annotated[
    Literal["never", "back", "aggressors", "one", "freely", "eagerly"], TIDIED, _one_of(Attack)
]


class Parameters(Model):
    """The defaults forbid and favour no attack or deal, and offer everyone a pact."""

    attack: _Attack = Field(
        "freely", description="Attacks `never`, `back`, `aggressors`, `one`, `freely` or `eagerly`"
    )
    ask: _Often = Field(
        "freely", description="Asks for more than it gives `never`, `freely` or `eagerly`"
    )
    pay: _Often = Field(
        "freely", description="Gives more than it gets `never`, `freely` or `eagerly`"
    )
    pacts: bool = Field(True, description="Whether it declares alliance to everyone")
    stab: int = Field(0, ge=0, le=10_000, description="If not 0, it attacks freely from this round")


class Fixed(Conducting):
    """The parameters of a fixed conduct."""

    attack: Int64
    ask: Int64
    pay: Int64
    pacts: Bool
    stab: Int64


@compiled
def _treat_all_alike(mind: Fixed) -> None:
    reset(mind.treatment)
    attack = Attack.FREELY + 0 if 0 < mind.stab <= mind.rounds else mind.attack
    for other in members(mind.others):
        treat(other, attack, mind.ask, mind.pay, mind)
    mind.treatment.allied &= mind.others if mind.pacts else 0
    common.conclude(mind)


@compiled
def notice(game: object, seat: int, event: Event, mind: Fixed) -> None:
    """See who attacks it, and who agrees to a pact."""
    if note_attack(seat, event, mind):
        _treat_all_alike(mind)


@compiled
def tick(game: object, seat: int, outlook: Outlook, mind: Fixed) -> None:
    """Let grudges fade, and find a victim."""
    begin_turn(outlook, mind)
    choose_victim(mind.others, 0, outlook, mind)
    _treat_all_alike(mind)


CONDUCT = common.for_both_games(
    "conduct",
    "A fixed conduct: attacks, asks and pays by one rule, whoever the others are.",
    Fixed,
    notice,
    tick,
    parameters=(Parameters, Parameters),
)
