"""`+stance`: war, peace or neutrality toward each seat, by how strong it is and by temperament."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer

from catan_diplo_baselines.social import temperaments
from catan_diplo_baselines.social.temperaments import CURVES, Temperament
from catan_diplo_env.agents import Modifier
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.bot import CircleMind
from catan_diplo_env.core.candidates import Candidate, Candidates, listed
from catan_diplo_env.core.compiler import Array, Float64, Int8, Int64, bit, compiled, field, members
from catan_diplo_env.core.outlook import CIRCLE, Figure, Outlook, Stance, relation_of
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import TIDIED, Model

URGENT = 100.0  # the weight of declaring its stance


class Parameters(Model):
    """The source's ratios are products of two that grow together, and its games are lopsided."""

    temperament: Annotated[
        Literal["good", "neutral", "evil"],
        TIDIED,
        PlainSerializer(lambda name: int(Temperament[name.upper()])),
    ] = Field("neutral", description="`good`, `neutral` or `evil`")
    contrast: int = Field(4, ge=1, le=20, description="The power to which it raises each ratio")
    upper_boundary: float = Field(
        temperaments.UPPER_BOUNDARY,
        ge=1,
        description="It acts with the highest curve's height over this as its chance",
    )
    sway: float = Field(
        2.0, ge=1, le=1000, description="The weight of harming an enemy, or helping a friend"
    )


class Relations(CircleMind):
    """Its parameters, and where it stands with each seat."""

    temperament: Int64
    contrast: Int64
    upper_boundary: Float64
    sway: Float64

    score: Array[Float64] = field(CIRCLE, doc="How much it likes that seat, from -10 to 10")
    stance: Array[Int8] = field(CIRCLE, doc="Its own side: 0 neutrality, 1 war, 2 alliance")
    relation: Array[Int8] = field(
        CIRCLE, doc="War if either side is at war, and alliance if both are allied"
    )


@compiled
def reconsider(game: object, seat: int, outlook: Outlook, mind: Relations) -> None:
    """Once a round, draw for each seat whether to change its stance."""
    for gone in members(bit(CIRCLE) - 1 & ~outlook.others):
        mind.stance[gone] = mind.relation[gone] = Stance.NEUTRALITY
        mind.circle[gone] = 0
    for other in members(outlook.others):
        figure = outlook.seats[other]
        if outlook.is_circle and mind.circle[other] != figure.seat + 1:
            mind.circle[other], mind.stance[other] = figure.seat + 1, figure.from_me
        if outlook.own_turn:
            mind.score[other] = _score(outlook.seats[outlook.me], figure, mind)
            _draw(other, relation_of(mind.stance[other], figure.to_me), mind)
        mind.relation[other] = relation_of(mind.stance[other], figure.to_me)


@compiled
def _score(me: Figure, other: Figure, mind: Relations) -> float:
    return temperaments.relationship_score(
        mind.temperament,
        temperaments.ratio(me.power, other.power) ** mind.contrast,
        temperaments.ratio(me.terrain, other.terrain) ** mind.contrast,
        temperaments.ratio(me.wealth, other.wealth) ** mind.contrast,
    )


@compiled
def _draw(other: int, relation: int, mind: Relations) -> None:
    curves, ticket = CURVES[mind.temperament, relation], rng.uniform(mind.rng)
    war, peace, neutrality = temperaments.chances(curves, mind.score[other], mind.upper_boundary)
    if ticket < war:
        mind.stance[other] = Stance.WAR
    elif ticket < war + peace:
        mind.stance[other] = Stance.ALLIANCE
    elif ticket < war + peace + neutrality:
        mind.stance[other] = Stance.NEUTRALITY


@compiled
def take_sides(
    game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: Relations
) -> None:
    """Declare its stances and no others, and act on them."""
    for candidate in listed(candidates):
        if candidate.addressee != NOBODY:
            candidate.vetoed |= candidate.declares != mind.stance[candidate.addressee]
            candidate.weight *= URGENT
        for other in members(candidate.harms):
            _weigh_harm(candidate, other, mind)
        for other in members(candidate.helps):
            candidate.vetoed |= mind.stance[other] == Stance.WAR
            candidate.weight *= mind.sway if mind.stance[other] == Stance.ALLIANCE else 1.0


@compiled
def _weigh_harm(candidate: Candidate, other: int, mind: Relations) -> None:
    if mind.stance[other] == Stance.WAR:
        candidate.weight *= mind.sway
    elif mind.stance[other] == Stance.ALLIANCE:
        candidate.weight /= mind.sway
        candidate.vetoed |= mind.relation[other] == Stance.ALLIANCE


def caption(mind: Relations, names: Sequence[str]) -> str:
    """Name its stances, but for neutrality."""
    return ", ".join(
        f"{Stance(mind.stance[other]).label} toward {name}"
        for other, name in enumerate(names)
        if mind.stance[other] != Stance.NEUTRALITY
    )


STANCE = Modifier(
    "stance",
    1,
    "Draws war, peace or neutrality toward each seat from how their strengths compare.",
    take_sides,
    Relations,
    Parameters,
    tick=reconsider,
    caption=caption,
)
