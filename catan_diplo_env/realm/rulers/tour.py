"""A ruler's turn. Its cursor tours the court, its rivals, its armies and its territories.

A decree is kept in secret with what it is about, and the money for it is set aside.
"""

from catan_diplo_env.core.compiler import clear, compiled, compiled_apart, copy, local
from catan_diplo_env.core.outlook import CIRCLE
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.behaviours.treasury import add_cost, bill
from catan_diplo_env.realm.catalogue import BLUEPRINTS, MUSTERS, NOTHING, Cost
from catan_diplo_env.realm.rulers.actions import KINDS, Action, Matter
from catan_diplo_env.realm.state.records import Land, Territory
from catan_diplo_env.realm.state.world import (
    World,
    home_of,
    land_at,
    territories_in_land,
    territory_at,
    unit_at,
    units_in_land,
)


@compiled
def begin(world: World) -> None:
    """Put every ruler's cursor on its court."""
    for number in range(world.lands):
        land = land_at(world, number)
        land.matter, land.cursor = Matter.COURT, 0
        clear(land.reserved)


@compiled
def acting(world: World, first: int) -> int:
    """Return the lowest seat from `first` up that has a territory, and has not ended its turn."""
    for seat in range(max(first, world.first_undecided), world.lands):
        if land_at(world, seat).extent and land_at(world, seat).matter != Matter.DONE:
            return seat
    return NOBODY


@compiled
def under_cursor(world: World, land: Land) -> Territory:
    """Return the cursor's territory, or that of its army. Otherwise it is on the capital."""
    if land.matter == Matter.ARMY:
        return home_of(world, unit_at(world, land.cursor))
    return territory_at(world, land.cursor if land.matter == Matter.TERRITORY else land.capital)


@compiled
def add_cost_of(total: Cost, territory: Territory, action: int) -> None:
    """Add what a decree on a territory costs."""
    if KINDS[action] == Action.BUILD:
        facility = action - Action.BUILD
        add_cost(total, BLUEPRINTS[facility].cost, territory.facilities[facility] + 1.0)
    elif KINDS[action] == Action.RECRUIT:
        add_cost(total, MUSTERS[action - Action.RECRUIT].cost, 1.0)


@compiled
def bill_with(world: World, land: Land, territory: Territory, action: int) -> float:
    """Return the gold that a land's pending decrees would take, with one more on a territory."""
    total = local(Cost)
    copy(total, land.reserved)
    add_cost_of(total, territory, action)
    return bill(world, land, total)


@compiled
def decide(world: World, land: Land, action: int) -> None:
    """Note a legal action, and move the cursor on."""
    if action == Action.END_TURN:
        land.matter, land.cursor = Matter.DONE, 0
        return
    if action != Action.NEXT:
        _note(world, land, action)
    _move_on(world, land)


@compiled
def _note(world: World, land: Land, action: int) -> None:
    if land.matter == Matter.COURT:
        land.decree = action
    elif land.matter == Matter.RIVAL:
        land.declaration, land.addressee = action, land.cursor
    elif land.matter == Matter.ARMY:
        unit_at(world, land.cursor).decree = action
    else:
        territory_at(world, land.cursor).decree = action
        add_cost_of(land.reserved, territory_at(world, land.cursor), action)


@compiled
def _move_on(world: World, land: Land) -> None:
    """A ruler makes one declaration in a turn, so after that it passes over its other rivals."""
    matter, cursor = land.matter, NOBODY
    if matter <= Matter.RIVAL and land.declaration == NOTHING:
        cursor = next_rival(world, land, land.cursor if matter == Matter.RIVAL else NOBODY)
        matter = Matter.RIVAL
    elif matter == Matter.ARMY:
        cursor = unit_at(world, land.cursor).next_in_land
    elif matter == Matter.TERRITORY:
        cursor = territory_at(world, land.cursor).next_in_land
    if cursor == NOBODY and matter <= Matter.RIVAL:
        matter, cursor = Matter.ARMY, land.units
    if cursor == NOBODY and matter == Matter.ARMY:
        matter, cursor = Matter.TERRITORY, land.territories
    land.matter, land.cursor = (Matter.DONE, 0) if cursor == NOBODY else (matter, cursor)


@compiled_apart
def next_rival(world: World, land: Land, after: int) -> int:
    """Return the lowest rival above a seat, or NOBODY.

    Of up to `CIRCLE` lands, all are rivals. Of more, those that touch its territories or armies.
    """
    if world.lands <= CIRCLE:
        for seat in range(after + 1, world.lands):
            if seat != land.number and land_at(world, seat).extent:
                return seat
        return NOBODY
    lowest = world.lands
    for territory in territories_in_land(world, land.territories):
        lowest = min(lowest, _lowest_around(world, territory, land.number, after))
    for unit in units_in_land(world, land.units):
        lowest = min(lowest, _lowest_around(world, home_of(world, unit), land.number, after))
    return NOBODY if lowest == world.lands else lowest


@compiled
def _lowest_around(world: World, territory: Territory, seat: int, after: int) -> int:
    lowest = territory.land if after < territory.land != seat else world.lands
    for number in territory.neighbours:
        owner = NOBODY if number == NOBODY else territory_at(world, number).land
        if after < owner != seat:
            lowest = min(lowest, owner)
    return lowest
