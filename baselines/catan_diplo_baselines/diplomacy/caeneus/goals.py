"""The Planner module: a power to grow against in the long term, and a centre to take next."""

from catan_diplo_baselines.diplomacy.caeneus.mind import CaeneusMind
from catan_diplo_baselines.diplomacy.common import MOVES_TO
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Record,
    compiled,
    field,
    has,
    local,
    members,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import CENTRES, NOWHERE, POWERS, PROVINCES
from catan_diplo_env.diplomacy.rules.conduct import owner_of
from catan_diplo_env.diplomacy.state import Diplomacy

# How much it wants a centre: by its relation to the owner, and then by its goals.
APPETITE = (1.0, 1.1, 0.35)
UNOWNED = 1.2
RIVAL = 1.2
OBJECTIVE = 1.1
PERSISTENCE = 1.5  # how much better another rival has to look before it turns
REACH = 0.5  # what a unit counts for with each move that it is away
_PRESENCE = REACH**MOVES_TO


class _Prospects(Record):
    ease: Array[Float64] = field(PROVINCES)
    spoils: Array[Float64] = field(POWERS)


@compiled
def set_goals(game: Diplomacy, seat: int, mind: CaeneusMind) -> None:
    """Choose the power and the centre that its units outweigh the most."""
    prospects, foreign = local(_Prospects), CENTRES & ~game.powers[seat].centres
    for centre in members(foreign):
        owner = owner_of(game, centre)
        prospects.ease[centre] = _appetite(owner, mind) * _ease(game, seat, centre)
        if owner != NOBODY:
            habit = PERSISTENCE if owner == mind.rival else 1.0
            prospects.spoils[owner] += habit * prospects.ease[centre]
    mind.rival, mind.objective = _highest(prospects.spoils), _highest(prospects.ease)


@compiled
def _ease(game: Diplomacy, seat: int, centre: int) -> float:
    own, others = 0.0, 1.0
    for province in game.provinces:
        unit = province.unit
        if unit.power != NOBODY:
            weight = _PRESENCE[unit.arm, unit.place, centre]
            own, others = (own + weight, others) if unit.power == seat else (own, others + weight)
    return own / others


@compiled
def _highest(values: Array[float]) -> int:
    """Return the index of the highest value above 0, or -1."""
    chosen, most = NOWHERE, 0.0
    for index in range(len(values)):
        if values[index] > most:
            chosen, most = index, values[index]
    return chosen


@compiled
def _appetite(owner: int, mind: CaeneusMind) -> float:
    if owner == NOBODY:
        return UNOWNED
    return 0.0 if has(mind.attitude.spared, owner) else APPETITE[mind.relation[owner]]


@compiled
def desire_for(game: Diplomacy, centre: int, mind: CaeneusMind) -> float:
    """Return how much it wants a centre that it does not own. An ordinary one is worth 1."""
    owner = owner_of(game, centre)
    desire = _appetite(owner, mind) * (OBJECTIVE if centre == mind.objective else 1.0)
    return desire * (RIVAL if owner != NOBODY and owner == mind.rival else 1.0)
