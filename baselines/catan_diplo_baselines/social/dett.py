"""`+dett`: Campisi and Caudell's Extended DETT (disposition, emotion, trigger, tendency).

Emotion is which feeling it has, from -1, fear, to 1, anger. Anxiety is how strongly.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from catan_diplo_env.agents import Mind, Modifier
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidates, listed
from catan_diplo_env.core.compiler import (
    Float64,
    Int64,
    compiled,
    compiled_or_plain,
    field,
    members,
    popcount,
)
from catan_diplo_env.core.events import Event, Kind
from catan_diplo_env.core.outlook import Outlook, Tendency, allied
from catan_diplo_env.core.validation import TIDIED, Model, brief

COWARDLY, IRRITABLE = -1.0, 1.0
DISPOSITIONS = {"cowardly": COWARDLY, "irritable": IRRITABLE}
RECOVERY, RECOVERY_IN_PEACE = 0.01, 0.02
PHEROMONE_SCALE = 100
MINOR_LOSS = 1 / 3  # of a loss of points or centres
IMPULSE = 4.0  # a weight for a move that its bot lists as just what the tendency asks
AGGRESSION = 2.0  # a weight for each seat harmed, and each step from holding toward a charge
DARING = 0.25  # the power to which each such step raises a move's potential over its factual value


def _read_disposition(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value not in DISPOSITIONS:
        raise ValueError(f"must be cowardly, irritable or from -1 to 1, not {brief(value)}")
    return DISPOSITIONS[value]


Anxiety = Annotated[float, Field(ge=0, le=1000)]


class Parameters(Model):
    """The report gives the dispositions and the impressionability. The other constants are ours."""

    disposition: Annotated[float, BeforeValidator(_read_disposition), TIDIED] = Field(
        -1.0, ge=-1, le=1, description="Its emotion at rest: -1 or `cowardly` to 1 or `irritable`"
    )
    impressionability: float = Field(
        0.7, ge=0, le=10, description="How far its friends' emotions move its own"
    )
    expressiveness: float = Field(1.0, ge=0, le=10, description="How much of its own it shows")
    spring: float = Field(
        0.1, ge=0, le=1, description="The share of the way back to its disposition, each turn"
    )
    per_enemy: Anxiety = Field(25, description="Anxiety for an equal enemy that is all round it")
    per_friend: Anxiety = Field(3, description="Anxiety that each friend takes away")
    per_loss: Anxiety = Field(15, description="Lasting anxiety for a lost point, centre or comrade")
    threshold: Anxiety = Field(25, description="The anxiety up to which it follows its bot")
    mild: Anxiety = Field(15, description="The expressed emotion for a retreat or an advance")
    extreme: Anxiety = Field(90, description="The expressed emotion for a rout or a charge")
    irritable_share: float = Field(
        0.0, ge=0, le=1, description="The chance that it is irritable instead, drawn for each game"
    )

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.mild > self.extreme:
            raise ValueError(f"mild, {self.mild:g}, is above extreme, {self.extreme:g}")
        return self


class Nerves(Mind):
    """Its parameters and its state."""

    disposition: Float64 = field(doc="Its emotion at rest")
    irritable_share: Float64
    impressionability: Float64
    expressiveness: Float64
    spring: Float64
    per_enemy: Float64
    per_friend: Float64
    per_loss: Float64
    threshold: Float64
    mild: Float64
    extreme: Float64

    emotion: Float64 = field(doc="From -1, fear, to 1, anger")
    persistent: Float64 = field(doc="The anxiety that lasts from its losses")
    anxiety: Float64 = field(doc="Lasting anxiety, plus threat, less the comfort of friends")
    expressed: Float64 = field(doc="Anxiety times emotion")
    tendency: Int64 = field(doc="0 obey, 1 rout, 2 retreat, 3 hold, 4 advance, 5 charge")


@compiled_or_plain
def feel(mind: Nerves, threat: float, friends: int, pheromones: float) -> None:
    """Advance the model by a tick, given its enemies' nearness, summed, and its friends' show."""
    drift = mind.impressionability * pheromones / PHEROMONE_SCALE
    drift -= mind.spring * (mind.emotion - mind.disposition)
    mind.emotion = max(-1.0, min(1.0, mind.emotion + drift))
    mind.persistent *= 1 - (RECOVERY if threat else RECOVERY_IN_PEACE)
    mind.anxiety = max(0.0, mind.persistent + mind.per_enemy * threat - mind.per_friend * friends)
    mind.expressed = mind.anxiety * mind.emotion
    mind.tendency = _tendency(mind)


@compiled_or_plain
def _tendency(mind: Nerves) -> int:
    if mind.anxiety <= mind.threshold:
        return Tendency.OBEY
    strength = abs(mind.expressed)
    steps = 2 if strength > mind.extreme else 1 if strength > mind.mild else 0
    return Tendency.HOLD + (steps if mind.expressed > 0 else -steps)


@compiled
def begin(game: object, seat: int, mind: Nerves) -> None:
    """Start at rest."""
    if rng.uniform(mind.rng) < mind.irritable_share:
        mind.disposition = IRRITABLE
    mind.emotion = mind.disposition


@compiled
def mourn(game: object, seat: int, event: Event, mind: Nerves) -> None:
    """Its losses are its dead comrades."""
    if event.kind == Kind.LOSS and event.target == seat:
        mind.persistent += mind.per_loss * (1.0 if event.major else MINOR_LOSS)


@compiled
def sense(game: object, seat: int, outlook: Outlook, mind: Nerves) -> None:
    """Allies are its friends. Everyone else is a threat, by nearness and by share of the power."""
    crowd = outlook.crowd
    threat, friends, pheromones = crowd.threat, crowd.friends, crowd.shown
    for other in members(outlook.others):
        figure = outlook.seats[other]
        if allied(figure):
            friends, pheromones = friends + 1, pheromones + figure.shown
        elif figure.power:
            both = figure.power + outlook.seats[outlook.me].power
            threat += figure.nearness * 2 * figure.power / both
    mind.persistent += mind.per_loss * crowd.fallen
    if not (outlook.others or crowd.present):  # it is out of the game
        mind.persistent = 0.0
    feel(mind, threat, friends, pheromones)
    outlook.own.anxiety, outlook.own.emotion = mind.anxiety, mind.emotion
    outlook.own.shown = mind.expressiveness * mind.expressed


@compiled
def tend(game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: Nerves) -> None:
    """It attacks and dares more toward a charge, less toward a rout. To hold is to keep apart."""
    if mind.tendency == Tendency.OBEY:
        return
    steps = float(mind.tendency - Tendency.HOLD)
    for candidate in listed(candidates):
        if candidate.tendency == mind.tendency:
            candidate.weight *= IMPULSE
        if mind.tendency == Tendency.HOLD:
            candidate.weight /= AGGRESSION if candidate.harms | candidate.helps else 1.0
            continue
        if candidate.harms:
            candidate.weight *= AGGRESSION ** (steps * popcount(candidate.harms))
        if candidate.potential != candidate.factual:
            candidate.weight *= (candidate.potential / candidate.factual) ** (DARING * steps)


def caption(mind: Nerves, names: Sequence[str]) -> str:
    """Name its tendency, unless it obeys."""
    state = f"{Tendency(mind.tendency).label} at anxiety {mind.anxiety:.0f}"
    return state if mind.tendency != Tendency.OBEY else ""


DETT = Modifier(
    "dett",
    1,
    "Grows anxious under threat and loss, catches its friends' mood, and then flees or charges.",
    tend,
    Nerves,
    Parameters,
    notice=mourn,
    begin=begin,
    tick=sense,
    caption=caption,
    crowds=True,
)
