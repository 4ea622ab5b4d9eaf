"""The Relationship module: friend, neutral or at war with each power, by what that power does."""

from catan_diplo_baselines.diplomacy.caeneus.mind import CaeneusMind
from catan_diplo_env.core.candidates import Attitude
from catan_diplo_env.core.compiler import compiled, copy, has
from catan_diplo_env.core.events import Event, Kind
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.diplomacy.map.tables import POWERS
from catan_diplo_env.diplomacy.state import Cause, Diplomacy

# What each deed adds to its regard for the doer.
ATTACKED, ROBBED, HELPED, KEPT, BROKEN = -0.6, -1.5, 0.6, 0.6, -1.2
DECLARED = (0.0, -2.0, 1.0)  # by stance, whichever of the two declares it
MEMORY = 0.85  # the share of its regard that outlasts a movement phase
MAX_REGARD = 5.0
# A relation begins at one level of regard, and lasts until a milder one.
FRIENDSHIP_BEGINS, FRIENDSHIP_ENDS = 1.0, 0.3
WAR_BEGINS, WAR_ENDS = -2.0, -0.8


@compiled
def notice(game: Diplomacy, seat: int, event: Event, mind: CaeneusMind) -> None:
    """Judge what another power did to it. It also stands by what is declared in its own name."""
    if event.kind == Kind.DECLARE:
        other = event.target if event.actor == seat else event.actor
        _shift(mind, other, DECLARED[event.cause - Cause.NEUTRALITY])
    elif event.target == seat and event.actor != seat:
        _shift(mind, event.actor, _merit(event))


@compiled
def _merit(event: Event) -> float:
    if event.kind == Kind.ATTACK:
        return ATTACKED
    if event.kind == Kind.HELP:
        return HELPED
    if event.kind == Kind.PROMISE_KEPT:
        return KEPT
    if event.kind == Kind.PROMISE_BROKEN:
        return BROKEN
    return ROBBED if event.kind == Kind.LOSS and event.major else 0.0


@compiled
def forgive(mind: CaeneusMind) -> None:
    """Let grudges and gratitude fade."""
    for other in range(POWERS):
        _shift(mind, other, (MEMORY - 1) * mind.regard[other])


@compiled
def catch_up(game: Diplomacy, seat: int, mind: CaeneusMind) -> None:
    """Judge each power by the game's tallies, having seen none of its deeds."""
    for other in range(POWERS):
        conduct, theirs = game.powers[other].toward[seat], game.powers[other].dealings[seat]
        deeds = ATTACKED * conduct.attacks + HELPED * conduct.help
        deeds += KEPT * theirs.kept + BROKEN * theirs.broken
        words = DECLARED[theirs.stance] + DECLARED[game.powers[seat].dealings[other].stance]
        _shift(mind, other, deeds + words)


@compiled
def take_attitude(attitude: Attitude, mind: CaeneusMind) -> bool:
    """Let its modifiers say who its friends and enemies are. Return whether that is news."""
    own = mind.attitude
    same = (own.friends, own.foes, own.spared) == (attitude.friends, attitude.foes, attitude.spared)
    if not attitude.given or (same and own.given):
        return False
    copy(own, attitude)
    for other in range(POWERS):
        friendly = Stance.ALLIANCE if has(own.friends, other) else Stance.NEUTRALITY
        mind.relation[other] = Stance.WAR if has(own.foes, other) else friendly
    return True


@compiled
def _shift(mind: CaeneusMind, other: int, change: float) -> None:
    mind.regard[other] = regard = min(MAX_REGARD, max(-MAX_REGARD, mind.regard[other] + change))
    if not mind.attitude.given:
        mind.relation[other] = _next_state(mind.relation[other], regard)


@compiled
def _next_state(relation: int, regard: float) -> int:
    if regard >= (FRIENDSHIP_ENDS if relation == Stance.ALLIANCE else FRIENDSHIP_BEGINS):
        return Stance.ALLIANCE
    if regard <= (WAR_ENDS if relation == Stance.WAR else WAR_BEGINS):
        return Stance.WAR
    return Stance.NEUTRALITY
