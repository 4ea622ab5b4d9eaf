"""`+emotions`: Carlson and Hellevang's five emotions, after Ortony, Clore and Collins.

Intensities run to 100. Joy is general, and the others are toward one seat each. Below 0, joy is
distress and admiration is reproach, which act only together, as anger.
"""

import math
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from catan_diplo_env.agents import Mind, Modifier
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidate, Candidates, listed
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int8,
    Int64,
    Named,
    bit,
    compiled,
    compiled_apart,
    field,
    has,
    members,
    popcount,
)
from catan_diplo_env.core.events import TALK, Event, Kind
from catan_diplo_env.core.outlook import CIRCLE, Outlook, Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import Model

FULL = 100.0
Intensity = Annotated[float, Field(ge=0, le=FULL)]


class Emotion(Named):
    """What it can feel."""

    NONE = 0
    JOY = 1
    ADMIRATION = 2
    ANGER = 3
    FEAR = 4
    GUILT = 5


class Parameters(Model):
    """The thesis gives no numbers."""

    joy_threshold: Intensity = Field(15, description="Above this, joy acts, and distress angers")
    admiration_threshold: Intensity = Field(15, description="The same for admiration and reproach")
    anger_threshold: Intensity = Field(15, description="Above this, anger acts")
    fear_threshold: Intensity = Field(15, description="Above this, fear acts")
    guilt_threshold: Intensity = Field(15, description="Above this, guilt acts")
    small: Intensity = Field(4, description="A small change is drawn from half of this up to it")
    medium: Intensity = Field(12, description="The same for a medium change")
    large: Intensity = Field(30, description="The same for a large change")
    fading: float = Field(0.1, ge=0, le=1, description="The share of each that is lost in a round")
    sway: float = Field(1, ge=0, le=100, description="What a full emotion adds to a weight of 1")


class Feelings(Mind):
    """Its parameters, its emotions, and this round's quarrels."""

    joy_threshold: Float64
    admiration_threshold: Float64
    anger_threshold: Float64
    fear_threshold: Float64
    guilt_threshold: Float64
    small: Float64
    medium: Float64
    large: Float64
    fading: Float64
    sway: Float64

    joy: Float64 = field(doc="From -100, distress, to 100")
    admiration: Array[Float64] = field(CIRCLE, doc="From -100, reproach, to 100")
    anger: Array[Float64] = field(CIRCLE, doc="From 0 to 100")
    fear: Array[Float64] = field(CIRCLE, doc="From 0 to 100")
    guilt: Array[Float64] = field(CIRCLE, doc="From 0 to 100")
    strongest: Array[Int8] = field(
        CIRCLE, doc="What acts toward that seat: 0 nothing, 2 admiration, 3 anger, 4 fear, 5 guilt"
    )
    intensity: Array[Float64] = field(CIRCLE, doc="The intensity of the emotion in `strongest`")
    elation: Float64 = field(doc="Its joy while joy affects its play, or else 0")

    others: Int64
    stance: Array[Int8] = field(CIRCLE)  # its own toward each, as the round began
    patience: Array[Float64] = field(CIRCLE)  # the anger up to which it helps each, this round
    attackers: Int64
    victims: Int64


@compiled
def _some(size: float, mind: Feelings) -> float:
    return size * (1 + rng.uniform(mind.rng)) / 2


@compiled
def _changed(intensity: float, size: float, mind: Feelings) -> float:
    return max(-FULL, min(FULL, intensity + _some(size, mind)))


@compiled
def _by_closeness(other: int, mind: Feelings) -> float:
    """A wrong weighs the more, the better the relation."""
    if mind.stance[other] == Stance.NEUTRALITY:
        return mind.medium
    return mind.large if mind.stance[other] == Stance.ALLIANCE else mind.small


@compiled
def appraise(game: object, seat: int, event: Event, mind: Feelings) -> None:
    """Feel what befalls it, and what it does to others."""
    if event.kind in TALK:
        return
    if event.target == seat:
        _suffer_or_enjoy(seat, event, mind)
    elif event.actor == seat and event.target != NOBODY:
        _own_up(event, mind)
    else:
        return
    _settle(mind)


@compiled
def _suffer_or_enjoy(seat: int, event: Event, mind: Feelings) -> None:
    other, stake = event.actor, mind.large if event.major else mind.medium
    if event.kind in (Kind.GAIN, Kind.LOSS):
        mind.joy = _changed(mind.joy, stake if event.kind == Kind.GAIN else -stake, mind)
    if other in (seat, NOBODY):
        return
    if event.kind == Kind.LOSS:
        mind.admiration[other] = _changed(mind.admiration[other], -stake, mind)
    elif event.kind == Kind.ATTACK and not has(mind.attackers, other):
        mind.attackers |= bit(other)
        mind.admiration[other] = _changed(mind.admiration[other], -_by_closeness(other, mind), mind)
    elif event.kind == Kind.PROMISE_KEPT:
        mind.admiration[other] = _changed(mind.admiration[other], mind.medium, mind)
    elif event.kind == Kind.PROMISE_BROKEN:
        mind.joy = _changed(mind.joy, -mind.medium, mind)
        mind.admiration[other] = _changed(mind.admiration[other], -mind.large, mind)
        mind.anger[other] = _changed(
            max(mind.anger[other], _grievance(other, mind)), mind.large, mind
        )


@compiled
def _own_up(event: Event, mind: Feelings) -> None:
    other = event.target
    if event.kind == Kind.HELP:
        mind.guilt[other] = 0.0
    elif event.kind == Kind.PROMISE_BROKEN:
        mind.guilt[other] = _changed(mind.guilt[other], _by_closeness(other, mind), mind)
    elif event.kind == Kind.ATTACK and not has(mind.victims, other):
        mind.victims |= bit(other)
        if mind.stance[other] != Stance.WAR:
            mind.guilt[other] = _changed(mind.guilt[other], _by_closeness(other, mind), mind)


@compiled
def _grievance(other: int, mind: Feelings) -> float:
    """Algorithm 4.1: the anger of distress and reproach together."""
    if mind.joy < -mind.joy_threshold and mind.admiration[other] < -mind.admiration_threshold:
        return math.sqrt(mind.joy * mind.admiration[other])
    return 0.0


@compiled_apart
def _settle(mind: Feelings) -> None:
    """Toward each seat the strongest emotion suppresses the rest. Anger suppresses joy too."""
    mind.elation = mind.joy if mind.joy > mind.joy_threshold else 0.0
    for other in members(mind.others):
        mind.anger[other] = max(mind.anger[other], _grievance(other, mind))
        mind.strongest[other], mind.intensity[other] = Emotion.NONE, 0.0
        _vie(other, Emotion.ADMIRATION, mind.admiration[other], mind.admiration_threshold, mind)
        _vie(other, Emotion.ANGER, mind.anger[other], mind.anger_threshold, mind)
        _vie(other, Emotion.FEAR, mind.fear[other], mind.fear_threshold, mind)
        _vie(other, Emotion.GUILT, mind.guilt[other], mind.guilt_threshold, mind)
        if mind.strongest[other] == Emotion.ANGER:
            mind.elation = 0.0


@compiled
def _vie(other: int, emotion: int, intensity: float, threshold: float, mind: Feelings) -> None:
    if intensity > max(threshold, mind.intensity[other]):
        mind.strongest[other], mind.intensity[other] = emotion, intensity


@compiled
def reflect(game: object, seat: int, outlook: Outlook, mind: Feelings) -> None:
    """Once a round, let the emotions fade, and take in where it stands among the others."""
    first = not mind.others
    if not (outlook.own_turn or first):
        return
    for gone in members(mind.others & ~outlook.others):
        mind.strongest[gone], mind.intensity[gone] = Emotion.NONE, 0.0
        mind.admiration[gone] = mind.anger[gone] = mind.fear[gone] = mind.guilt[gone] = 0.0
    mind.others = outlook.others
    mind.joy *= 1 - mind.fading if outlook.others else 0.0
    for other in members(outlook.others):
        _regard(other, outlook, first, mind)
    mind.joy = _changed(mind.joy, -mind.small * _shortfall(seat, outlook), mind)
    mind.attackers = mind.victims = 0
    _settle(mind)


@compiled
def _regard(other: int, outlook: Outlook, first: bool, mind: Feelings) -> None:
    figure, kept = outlook.seats[other], 1 - mind.fading
    mind.stance[other], mind.patience[other] = figure.from_me, FULL * rng.uniform(mind.rng)
    mind.admiration[other] *= kept
    mind.anger[other] *= kept
    mind.guilt[other] *= kept
    mind.fear[other] = FULL * figure.nearness * min(1.0, figure.score / outlook.goal)
    if not (first or has(mind.attackers, other)):
        peace = mind.medium * figure.nearness
        mind.admiration[other] = _changed(mind.admiration[other], peace, mind)
    if mind.strongest[other] in (Emotion.FEAR, Emotion.GUILT):
        mind.joy = _changed(mind.joy, -mind.small, mind)


@compiled
def _shortfall(seat: int, outlook: Outlook) -> float:
    """Return by how much its score is under one less than the average."""
    total = outlook.seats[seat].score
    for other in members(outlook.others):
        total += outlook.seats[other].score
    return max(0.0, total / (1 + popcount(outlook.others)) - 1 - outlook.seats[seat].score)


@compiled
def colour(
    game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: Feelings
) -> None:
    """Joy takes hopes for facts. The other emotions weigh on harming and helping their object."""
    for candidate in listed(candidates):
        candidate.factual += (candidate.potential - candidate.factual) * mind.elation / FULL
        for other in members(candidate.harms):
            angry, sway = mind.strongest[other] == Emotion.ANGER, _sway(other, mind)
            candidate.weight *= sway if angry else 1 / sway
        for other in members(candidate.helps):
            _weigh_help(candidate, other, mind)


@compiled
def _weigh_help(candidate: Candidate, other: int, mind: Feelings) -> None:
    if mind.strongest[other] == Emotion.ANGER:
        candidate.vetoed |= mind.anger[other] > mind.patience[other]
    elif mind.strongest[other] != Emotion.FEAR:
        candidate.weight *= _sway(other, mind)


@compiled
def _sway(other: int, mind: Feelings) -> float:
    return 1 + mind.sway * mind.intensity[other] / FULL


def caption(mind: Feelings, names: Sequence[str]) -> str:
    """Name the emotions that act."""
    felt = [
        f"{Emotion(mind.strongest[other]).label} {mind.intensity[other]:.0f} toward {name}"
        for other, name in enumerate(names)
        if mind.strongest[other]
    ]
    return ", ".join([f"joy {mind.elation:.0f}"] * bool(mind.elation) + felt)


EMOTIONS = Modifier(
    "emotions",
    1,
    "Feels joy, admiration, anger, fear and guilt, which sway its risks, attacks and help.",
    colour,
    Feelings,
    Parameters,
    notice=appraise,
    tick=reflect,
    caption=caption,
)
