"""Erasing what a world's memory still says of the past, though no rule will read it again."""

from catan_diplo_env.core.compiler import behind, clear, compiled
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.state.records import Kind
from catan_diplo_env.realm.state.world import (
    Block,
    World,
    agent_at,
    land_at,
    numbers_of,
    personality_at,
)


@compiled
def erase_traces(world: World) -> None:
    """Between turns, erase the dead, the last turn's events, and its offers and purchases."""
    world.births = world.behaviours_run = world.behaviours_blocked = 0
    for kind in (Kind.POPULATION, Kind.UNIT, Kind.CONTINGENT):
        _erase_the_dead(world, kind)
    clear(world.post)
    for table in (Block.MESSAGES, Block.TASKS):
        clear(behind(world, world.shelves[table].offset, world.shelves[table].length))
    for number in range(world.lands):
        clear(land_at(world, number).bought)
        land_at(world, number).former_relation = 0
    for number in numbers_of(world, Kind.PERSONALITY):
        person = personality_at(world, number)
        person.offered_job = person.offered_post = 0


@compiled
def _erase_the_dead(world: World, kind: int) -> None:
    """The order of births goes too, since it counts those that nobody saw."""
    shelf, used = world.shelves[kind], 0
    for number in numbers_of(world, kind):
        agent = agent_at(world, kind, number)
        if agent.alive:
            agent.born, used = 0, number + 1
        else:
            clear(behind(world, shelf.offset + number * shelf.stride, shelf.stride))
            agent.kind, agent.number, agent.commander = kind, number, NOBODY
    shelf.vacant, shelf.used = 0, used
