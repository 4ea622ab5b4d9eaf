"""`+bully`, `+patron` and `+envious`: characters who attack first, and can be turned away."""

from collections.abc import Sequence

from pydantic import Field

from catan_diplo_baselines.characters import common
from catan_diplo_baselines.characters.common import MAX_ROUNDS, Character, SocialMind
from catan_diplo_baselines.characters.treatment import keep_peace, reset
from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Int64,
    bit,
    compiled,
    field,
    has,
    members,
)
from catan_diplo_env.core.events import Event, Kind
from catan_diplo_env.core.outlook import CIRCLE, Outlook
from catan_diplo_env.core.validation import Model

TRIAL = (3, 6)  # by game, the first rounds, in which a patron takes everyone for a client


class Parameters(Model):
    """What a spec can set."""

    memory: int = Field(
        6, ge=1, le=MAX_ROUNDS, description="The rounds for which it remembers a deed"
    )


class Bullying(SocialMind):
    """Whom a bully fears."""

    memory: Int64
    not_weaker: Int64  # it flatters them with an alliance, but spares only those whom it fears
    cornered: Int64  # the seats that went on to take from it after it had backed down
    fear: Array[Int8] = field(CIRCLE, doc="The rounds for which it still backs down from that seat")


@compiled
def _bully(mind: Bullying) -> None:
    feared = common.running(mind.fear) & mind.others & ~mind.cornered
    reset(mind.treatment)
    mind.treatment.allied, mind.treatment.spared = feared | mind.not_weaker, feared
    mind.treatment.haggled = mind.others & ~feared
    common.conclude(mind)


@compiled
def back_down(game: object, seat: int, event: Event, mind: Bullying) -> None:
    """Fear whoever hits it, but fight one who then takes points or centres from it."""
    if event.target != seat or event.actor == seat:
        return
    if common.is_hostile(event, mind):
        mind.fear[event.actor] = mind.memory + 1
        _bully(mind)
    elif event.kind == Kind.LOSS and event.major and mind.fear[event.actor]:
        mind.cornered |= bit(event.actor)
        _bully(mind)


@compiled
def take_heart(game: object, seat: int, outlook: Outlook, mind: Bullying) -> None:
    """Fear wears off."""
    common.begin_turn(outlook, mind)
    common.count_down(mind.fear, outlook)
    mind.cornered &= common.running(mind.fear)
    mind.not_weaker = 0
    for other in members(mind.others):
        mind.not_weaker |= (outlook.seats[other].power >= outlook.seats[outlook.me].power) << other
    _bully(mind)


class Patronage(SocialMind):
    """Who has paid a patron, or an envious seat."""

    memory: Int64
    attackers: Int64
    favour: Array[Int8] = field(CIRCLE, doc="The rounds for which that seat is still in favour")


@compiled
def _loses_favour(seat: int, event: Event, mind: Patronage) -> bool:
    common.follow(seat, event, mind)
    attacked = common.is_hostile(event, mind) and event.target == seat
    if attacked:
        mind.favour[event.actor], mind.attackers = 0, mind.attackers | bit(event.actor)
    return attacked


@compiled
def _collect_favours(outlook: Outlook, mind: Patronage) -> None:
    common.count_down(mind.favour, outlook)
    for other in members(common.begin_turn(outlook, mind)):
        mind.favour[other] = mind.memory


@compiled
def _patronise(mind: Patronage) -> None:
    on_trial = mind.others & ~mind.attackers if mind.rounds <= TRIAL[mind.game] else 0
    clients = common.running(mind.favour) & mind.others | common.offer_peace(on_trial, mind)
    reset(mind.treatment)
    keep_peace(mind.treatment, clients)
    mind.treatment.shunned = mind.others & ~clients
    common.conclude(mind)


@compiled
def drop_client(game: object, seat: int, event: Event, mind: Patronage) -> None:
    """A client that attacks it is one no more."""
    if _loses_favour(seat, event, mind):
        _patronise(mind)


@compiled
def take_clients(game: object, seat: int, outlook: Outlook, mind: Patronage) -> None:
    """A favour makes a client."""
    _collect_favours(outlook, mind)
    _patronise(mind)


class Envy(Patronage):
    """The same, with those who are ahead of it."""

    ahead: Int64
    envy: Array[Int8] = field(CIRCLE, doc="Whether that seat is ahead of it, and out of favour")


@compiled
def _begrudge(mind: Envy) -> None:
    envied = mind.ahead & ~common.running(mind.favour)
    reset(mind.treatment)
    mind.treatment.at_war = mind.treatment.targeted = mind.treatment.shunned = envied
    mind.treatment.allied = common.offer_peace(mind.others & ~envied, mind)
    mind.treatment.spared = common.running(mind.favour) & mind.others
    for other in range(CIRCLE):
        mind.envy[other] = has(envied, other)
    common.conclude(mind)


@compiled
def resent(game: object, seat: int, event: Event, mind: Envy) -> None:
    """An attack undoes a favour."""
    if _loses_favour(seat, event, mind):
        _begrudge(mind)


@compiled
def compare(game: object, seat: int, outlook: Outlook, mind: Envy) -> None:
    """See who has more points or centres than it has."""
    _collect_favours(outlook, mind)
    mind.ahead = 0
    for other in members(mind.others):
        mind.ahead |= (outlook.seats[other].score > outlook.seats[outlook.me].score) << other
    _begrudge(mind)


def _fears(mind: Bullying, names: Sequence[str]) -> str:
    return common.named("backs down from", mind.treatment.spared, names)


def _favours(mind: Patronage, names: Sequence[str]) -> str:
    return common.named("favours", mind.treatment.spared, names)


def _envies(mind: Envy, names: Sequence[str]) -> str:
    return common.named("envies", mind.treatment.at_war, names)


BULLY = common.for_both_games(
    "bully",
    "Attacks everyone and asks much of them, but backs down from whoever hits it.",
    Bullying,
    back_down,
    take_heart,
    parameters=(Parameters, Parameters),
    caption=_fears,
    character=Character.BULLY,
)
PATRON = common.for_both_games(
    "patron",
    "Keeps the peace with those who do it favours, and attacks and boycotts the rest.",
    Patronage,
    drop_client,
    take_clients,
    parameters=(Parameters, Parameters),
    caption=_favours,
    character=Character.PATRON,
)
ENVIOUS = common.for_both_games(
    "envious",
    "Attacks and boycotts whoever is ahead of it, unless they do it favours.",
    Envy,
    resent,
    compare,
    parameters=(Parameters, Parameters),
    caption=_envies,
    character=Character.ENVIOUS,
)
