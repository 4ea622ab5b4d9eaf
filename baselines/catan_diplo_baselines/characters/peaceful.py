"""`+pushover`, `+keeper` and `+opportunist`: characters who offer peace, and never punish."""

from collections.abc import Sequence

from pydantic import Field

from catan_diplo_baselines.characters import common
from catan_diplo_baselines.characters.common import MAX_ROUNDS, Character, SocialMind
from catan_diplo_baselines.characters.treatment import keep_peace, reset
from catan_diplo_env.core.compiler import Array, Int8, Int64, compiled, field
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import CIRCLE, Outlook
from catan_diplo_env.core.validation import Model

INDULGENCE = 4.0  # a planner then accepts a trade that costs it two rolls


@compiled
def give_in(game: object, seat: int, outlook: Outlook, mind: SocialMind) -> None:
    """Keep the peace with all, whether they do or not, and grant what they ask."""
    common.begin_turn(outlook, mind)
    reset(mind.treatment)
    keep_peace(mind.treatment, mind.others)
    mind.treatment.indulged, mind.treatment.indulgence = mind.others, INDULGENCE
    mind.treatment.yielding = True
    common.conclude(mind)


class Parameters(Model):
    """What a spec can set."""

    memory: int = Field(
        10,
        ge=1,
        le=MAX_ROUNDS,
        description="The rounds after an attack until it offers peace again",
    )


class Wary(SocialMind):
    """The mind of a keeper or an opportunist."""

    memory: Int64
    estranged: Array[Int8] = field(CIRCLE, doc="The rounds until it offers that seat peace again")


@compiled
def _note_breach(seat: int, event: Event, mind: Wary) -> bool:
    """An attack by either side ends the peace. Return whether anything has changed."""
    if common.is_hostile(event, mind) and seat in (event.actor, event.target):
        mind.estranged[event.actor + event.target - seat] = mind.memory + 1
        return True
    return common.follow(seat, event, mind)


@compiled
def _pacts(mind: Wary) -> int:
    reset(mind.treatment)
    return common.offer_peace(mind.others & ~common.running(mind.estranged), mind)


@compiled
def _keep_faith(mind: Wary) -> None:
    keep_peace(mind.treatment, _pacts(mind))
    common.conclude(mind)


@compiled
def _feign_faith(mind: Wary) -> None:
    mind.treatment.allied = mind.treatment.tempting = _pacts(mind)
    mind.treatment.deceived = mind.others
    common.conclude(mind)


@compiled
def keeper_notice(game: object, seat: int, event: Event, mind: Wary) -> None:
    """Leave a pact that has been broken."""
    if _note_breach(seat, event, mind):
        _keep_faith(mind)


@compiled
def keeper_tick(game: object, seat: int, outlook: Outlook, mind: Wary) -> None:
    """Forget in time."""
    common.begin_turn(outlook, mind)
    common.count_down(mind.estranged, outlook)
    _keep_faith(mind)


@compiled
def opportunist_notice(game: object, seat: int, event: Event, mind: Wary) -> None:
    """Leave a pact that has been broken."""
    if _note_breach(seat, event, mind):
        _feign_faith(mind)


@compiled
def opportunist_tick(game: object, seat: int, outlook: Outlook, mind: Wary) -> None:
    """Forget in time."""
    common.begin_turn(outlook, mind)
    common.count_down(mind.estranged, outlook)
    _feign_faith(mind)


def caption(mind: Wary, names: Sequence[str]) -> str:
    """Name those with whom it has no peace."""
    return common.named("no peace with", mind.others & ~mind.treatment.allied, names)


PUSHOVER = common.for_both_games(
    "pushover",
    "Attacks nobody, whatever they do, and accepts deals that cost it a little.",
    SocialMind,
    notice=None,
    tick=give_in,
    character=Character.PUSHOVER,
)
KEEPER = common.for_both_games(
    "keeper",
    "Keeps its pacts. It leaves one that is broken, but does not punish.",
    Wary,
    keeper_notice,
    keeper_tick,
    parameters=(Parameters, Parameters),
    caption=caption,
    character=Character.KEEPER,
)
OPPORTUNIST = common.for_both_games(
    "opportunist",
    "Makes pacts with everyone, and breaks one when that pays.",
    Wary,
    opportunist_notice,
    opportunist_tick,
    parameters=(Parameters, Parameters),
    caption=caption,
    character=Character.OPPORTUNIST,
)
