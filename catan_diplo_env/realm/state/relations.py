"""How lands and their armies stand toward each other, and the log of what they do."""

from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.core.events import Event, enter
from catan_diplo_env.core.outlook import Stance, relation_of
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.state.records import Territory, Tie, Unit
from catan_diplo_env.realm.state.world import World, log_of, tie_at, units_here


@compiled
def tie_of(world: World, land: int, other: int) -> Tie:
    """Return how one land has declared itself toward another."""
    return tie_at(world, land * world.lands + other)


@compiled
def relation(world: World, land: int, other: int) -> int:
    """Return how two sides stand. Rebels and the free are at war with all lands."""
    if land == other:
        return Stance.ALLIANCE
    if NOBODY in (land, other):
        return Stance.WAR
    return relation_of(tie_of(world, land, other).stance, tie_of(world, other, land).stance)


@compiled
def at_war(world: World, land: int, other: int) -> bool:
    """Say whether two sides fight when they meet."""
    return relation(world, land, other) == Stance.WAR


@compiled
def are_foes(world: World, unit: Unit, other: Unit) -> bool:
    """Say whether two armies fight when they meet. Scouts do not."""
    return not (unit.hidden or other.hidden) and at_war(world, unit.land, other.land)


@compiled
def has_foes_in(world: World, unit: Unit, territory: Territory) -> bool:
    """Say whether an army would have to fight in a territory."""
    for other in units_here(world, territory.units):
        if are_foes(world, unit, other):
            return True
    return False


@compiled
def may_enter(world: World, unit: Unit, origin: Territory, territory: Territory) -> bool:
    """An army keeps out of the sea, and of a neutral land unless it is there already."""
    neutral = relation(world, unit.land, territory.land) == Stance.NEUTRALITY
    return not territory.sea and (not neutral or origin.land == territory.land)


@compiled
def report(world: World, kind: int, cause: int, actor: int, target: int) -> Event:
    """Add a social event that everyone sees, and return it."""
    return enter(world, log_of(world), kind, cause, actor, target)
