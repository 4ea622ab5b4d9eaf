"""A land's borders, and the way to what it could conquer."""

from catan_diplo_env.core.compiler import compiled, compiled_apart
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.state.hexes import steps_between
from catan_diplo_env.realm.state.records import Land, Territory
from catan_diplo_env.realm.state.relations import at_war
from catan_diplo_env.realm.state.world import World, territories_in_land, territory_at


@compiled
def border_with(world: World, land: Land, other: int) -> int:
    """Return how many of a land's territories touch another's."""
    border = 0
    for territory in territories_in_land(world, land.territories):
        touches = False
        for number in territory.neighbours:
            touches |= number != NOBODY and territory_at(world, number).land == other
        border += touches
    return border


@compiled
def distance(territory: Territory, other: Territory) -> int:
    """Return the hexes between two territories."""
    return steps_between(territory.x, territory.y, other.x, other.y)


@compiled_apart
def nearest_front(world: World, land: Land, origin: Territory) -> int:
    """Return the nearest territory on a land's borders that it could conquer, or NOBODY."""
    front = NOBODY
    for territory in territories_in_land(world, land.territories):
        for number in territory.neighbours:
            if number == NOBODY or territory_at(world, number).sea:
                continue
            beyond = territory_at(world, number)
            if at_war(world, land.number, beyond.land) and (
                front == NOBODY
                or distance(origin, beyond) < distance(origin, territory_at(world, front))
            ):
                front = number
    return front
