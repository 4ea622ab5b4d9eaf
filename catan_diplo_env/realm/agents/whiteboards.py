"""Fog of war, and each land's whiteboard: its notes on the territories that it has seen.

Agents and rulers reach only their own land's. It is a square of notes, laid over the map again and
again, so a note stays until one about a hex a whole side away takes its place.
"""

from typing import Any

from catan_diplo_env.core.compiler import clear, compiled, compiled_apart, compiled_or_plain, copy
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.state.measures import men_in, people_in, walls_of
from catan_diplo_env.realm.state.properties import MOST_TIMES
from catan_diplo_env.realm.state.records import Land, Note, Territory
from catan_diplo_env.realm.state.world import (
    World,
    home_of,
    note_at,
    territories_in_land,
    territory_at,
    units_here,
    units_in_land,
)


@compiled
def _is_present(world: World, land: int, territory: Territory) -> bool:
    for unit in units_here(world, territory.units):
        if unit.land == land:
            return True
    return territory.land == land


@compiled
def sees(world: World, land: int, territory: Territory) -> bool:
    """A land sees its territories and those of its armies, and all that touch them."""
    if not world.fog or _is_present(world, land, territory):
        return True
    for number in territory.neighbours:
        if number != NOBODY and _is_present(world, land, territory_at(world, number)):
            return True
    return False


@compiled_apart
def glance(world: World, land: int, territory: Territory, note: Note) -> None:
    """Fill in what a land makes out in a territory that it looks at. Scouts go unseen."""
    note.land, note.territory, note.turn = land, territory.number, world.turn + world.playing
    note.people, note.walls = int(min(people_in(world, territory), MOST_TIMES)), walls_of(territory)
    note.army, total, largest = NOBODY, 0.0, 0.0
    for unit in units_here(world, territory.units):
        men = 0.0 if unit.land == land or unit.hidden else men_in(world, unit)
        total += men
        if men > largest:
            note.army, largest = unit.land, men
    note.men = int(min(total, MOST_TIMES))


@compiled_or_plain
def note_number(side: int, land: Any, x: Any, y: Any) -> Any:
    """Return where among all notes a land has that on a hex. The side is a power of 2."""
    return (land * side + (x & side - 1)) * side + (y & side - 1)


@compiled
def place_of(world: World, land: int, territory: Territory) -> Note:
    """Return the place on a land's whiteboard for a territory. It may hold another's note."""
    return note_at(world, note_number(world.whiteboard_side, land, territory.x, territory.y))


@compiled
def wipe(world: World, land: int) -> None:
    """Take every note off a land's whiteboard."""
    side = world.whiteboard_side
    for number in range(note_number(side, land, 0, 0), note_number(side, land + 1, 0, 0)):
        clear(note_at(world, number))
        note_at(world, number).territory = NOBODY


@compiled
def write(world: World, land: int, territory: Territory) -> None:
    """Note on a land's whiteboard what is in a territory now."""
    if land != NOBODY and not territory.sea:
        glance(world, land, territory, place_of(world, land, territory))


@compiled_apart
def write_around(world: World, land: int, territory: Territory) -> None:
    """Note what a land sees from a territory, but for its own, which write for themselves."""
    write(world, land, territory)
    for number in territory.neighbours:
        if number != NOBODY and territory_at(world, number).land != land:
            write(world, land, territory_at(world, number))


@compiled
def read(world: World, land: int, territory: Territory, note: Note) -> bool:
    """Fill in a land's note on a territory, and say whether it has one."""
    if land == NOBODY or place_of(world, land, territory).territory != territory.number:
        return False
    copy(note, place_of(world, land, territory))
    return True


@compiled_apart
def know(world: World, land: int, territory: Territory, note: Note) -> bool:
    """Fill in what a land sees of a territory, or else its note. Say whether it knows anything."""
    if sees(world, land, territory):
        glance(world, land, territory, note)
        return True
    return read(world, land, territory, note)


@compiled
def look_round(world: World, land: Land) -> None:
    """Note all that a land sees."""
    for territory in territories_in_land(world, land.territories):
        write_around(world, land.number, territory)
    for unit in units_in_land(world, land.units):
        write_around(world, land.number, home_of(world, unit))
