"""Creating, cloning, moving and deleting agents.

Each is on the lists of its territory, army and land, in the order of their numbers, and a new one
takes the lowest number that is free. So a world's properties alone decide how it goes on.
"""

from collections.abc import Callable
from typing import Any

from catan_diplo_env.core.compiler import behind, clear, compiled, copy
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.catalogue import NOTHING, Job, Order
from catan_diplo_env.realm.state.records import Agent, Contingent, Kind, Population, Territory, Unit
from catan_diplo_env.realm.state.world import (
    World,
    agent_at,
    contingent_at,
    contingents_here,
    home_of,
    land_at,
    personality_at,
    population_at,
    territory_at,
    unit_at,
)

Keeper = Callable[[World, int, int, int], int]


def _list_keepers(link: str) -> tuple[Keeper, Keeper]:
    """Return two functions of a list's first, a kind and a number, which return its new first."""

    @compiled
    def before(world: World, first: int, kind: int, number: int) -> Any:
        earlier: Any = agent_at(world, kind, first)
        while NOBODY < earlier[link] < number:
            earlier = agent_at(world, kind, earlier[link])
        return earlier

    @compiled
    def join(world: World, first: int, kind: int, number: int) -> int:
        agent: Any = agent_at(world, kind, number)
        if first == NOBODY or number < first:
            agent[link] = first
            return number
        earlier = before(world, first, kind, number)
        agent[link], earlier[link] = earlier[link], number
        return first

    @compiled
    def leave(world: World, first: int, kind: int, number: int) -> Any:
        agent: Any = agent_at(world, kind, number)
        if first == number:
            return agent[link]
        before(world, first, kind, number)[link] = agent[link]
        return first

    return join, leave


join_here, leave_here = _list_keepers("next_here")
join_land, leave_land = _list_keepers("next_in_land")


@compiled
def has_room(world: World, kind: int) -> bool:
    """Say whether an agent of a kind can be created. Ask before an effect changes anything."""
    shelf = world.shelves[kind]
    while shelf.vacant < shelf.used and agent_at(world, kind, shelf.vacant).alive:
        shelf.vacant += 1
    return shelf.vacant < shelf.room


@compiled
def _create(world: World, kind: int, parent: Agent) -> int:
    """Return the number of a blank agent with its parent's place, land and mind."""
    shelf = world.shelves[kind]
    number, shelf.used = shelf.vacant, max(shelf.used, shelf.vacant + 1)
    clear(behind(world, shelf.offset + number * shelf.stride, shelf.stride))
    agent = agent_at(world, kind, number)
    agent.land, agent.territory, agent.mind = parent.land, parent.territory, parent.mind
    _give_life(world, agent, kind, number)
    return number


@compiled
def _give_life(world: World, agent: Agent, kind: int, number: int) -> None:
    world.births += 1
    agent.kind, agent.number, agent.born, agent.alive = kind, number, world.births, True
    agent.commander = NOBODY


@compiled
def _delete(world: World, kind: int, number: int) -> None:
    agent_at(world, kind, number).alive = False
    world.shelves[kind].vacant = min(world.shelves[kind].vacant, number)


@compiled
def new_population(world: World, territory: Territory) -> Population:
    """Create an empty population, for which there must be room."""
    parent = agent_at(world, Kind.TERRITORY, territory.number)
    people = population_at(world, _create(world, Kind.POPULATION, parent))
    territory.populations = join_here(world, territory.populations, Kind.POPULATION, people.number)
    return people


@compiled
def clone_population(world: World, parent: Population, territory: Territory) -> Population:
    """Create a population in a territory, with all that another is and knows."""
    clone = new_population(world, territory)
    number, later = clone.number, clone.next_here
    copy(clone, parent)
    _give_life(world, clone, Kind.POPULATION, number)
    clone.land, clone.territory, clone.next_here = territory.land, territory.number, later
    return clone


@compiled
def delete_population(world: World, people: Population) -> None:
    """Take a population out of the world."""
    home = home_of(world, people)
    home.populations = leave_here(world, home.populations, Kind.POPULATION, people.number)
    _delete(world, Kind.POPULATION, people.number)


@compiled
def new_unit(world: World, territory: Territory, land: int) -> Unit:
    """Create an army without men, for which there must be room."""
    parent = agent_at(world, Kind.TERRITORY, territory.number)
    unit = unit_at(world, _create(world, Kind.UNIT, parent))
    unit.land = unit.contingents = unit.destination = NOBODY
    unit.order, unit.next_order, unit.decree = Order.DEFEND, NOTHING, NOTHING
    unit.loyalty = 1.0
    territory.units = join_here(world, territory.units, Kind.UNIT, unit.number)
    change_sides(world, unit, land)
    return unit


@compiled
def change_sides(world: World, unit: Unit, land: int) -> None:
    """Make an army another land's, or rebels."""
    if unit.land != NOBODY:
        old = land_at(world, unit.land)
        old.units = leave_land(world, old.units, Kind.UNIT, unit.number)
    if land != NOBODY:
        new = land_at(world, land)
        new.units = join_land(world, new.units, Kind.UNIT, unit.number)
    dismiss(world, unit.commander)
    unit.land, unit.ai = land, land != NOBODY
    for contingent in contingents_here(world, unit.contingents):
        contingent.land = land


@compiled
def move_unit(world: World, unit: Unit, number: int) -> None:
    """Put an army, with its men and its general, in another territory."""
    old, new = home_of(world, unit), territory_at(world, number)
    old.units = leave_here(world, old.units, Kind.UNIT, unit.number)
    new.units = join_here(world, new.units, Kind.UNIT, unit.number)
    unit.territory = number
    for contingent in contingents_here(world, unit.contingents):
        contingent.territory = number
    if unit.commander != NOBODY:
        personality_at(world, unit.commander).territory = number


@compiled
def delete_unit(world: World, unit: Unit) -> None:
    """Take an army out of the world, with any men that it has."""
    for contingent in contingents_here(world, unit.contingents):
        _delete(world, Kind.CONTINGENT, contingent.number)
    change_sides(world, unit, NOBODY)
    home = home_of(world, unit)
    home.units = leave_here(world, home.units, Kind.UNIT, unit.number)
    _delete(world, Kind.UNIT, unit.number)


@compiled
def new_contingent(world: World, unit: Unit, troop: int, race: int) -> Contingent:
    """Create a contingent without men, for which there must be room."""
    parent = agent_at(world, Kind.UNIT, unit.number)
    contingent = contingent_at(world, _create(world, Kind.CONTINGENT, parent))
    contingent.troop, contingent.race = troop, race
    contingent.status = contingent.loyalty = 1.0
    attach(world, contingent, unit)
    return contingent


@compiled
def attach(world: World, contingent: Contingent, unit: Unit) -> None:
    """Put a contingent on an army's list."""
    contingent.unit, contingent.land, contingent.territory = unit.number, unit.land, unit.territory
    unit.contingents = join_here(world, unit.contingents, Kind.CONTINGENT, contingent.number)


@compiled
def delete_contingent(world: World, contingent: Contingent) -> None:
    """Take a contingent out of the world, and its army if it was the last."""
    unit = unit_at(world, contingent.unit)
    unit.contingents = leave_here(world, unit.contingents, Kind.CONTINGENT, contingent.number)
    _delete(world, Kind.CONTINGENT, contingent.number)
    if unit.contingents == NOBODY:
        delete_unit(world, unit)


@compiled
def commanded(world: World, job: int, post: int) -> Agent:
    """Return the army or the territory of a post."""
    return agent_at(world, Kind.UNIT if job == Job.GENERAL else Kind.TERRITORY, post)


@compiled
def dismiss(world: World, number: int) -> None:
    """Put a personality, unless that is NOBODY, out of its job and on its employer's market."""
    if number != NOBODY:
        person = personality_at(world, number)
        commanded(world, person.job, person.post).commander = NOBODY
        person.market, person.land, person.job, person.post = person.land, NOBODY, NOTHING, 0
        person.salary, person.turns_unemployed = 0.0, 0


@compiled
def hand_command(world: World, unit: Unit, other: Unit) -> None:
    """Move an army's general to another army in its territory, which has none."""
    personality_at(world, unit.commander).post = other.number
    other.commander, unit.commander = unit.commander, NOBODY


@compiled
def annex(world: World, territory: Territory) -> None:
    """Put a territory on the list of its land, if it has one."""
    if territory.land != NOBODY:
        land = land_at(world, territory.land)
        land.territories = join_land(world, land.territories, Kind.TERRITORY, territory.number)
        land.extent += 1
