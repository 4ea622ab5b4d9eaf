"""A world is one block of memory: this head, and behind it the arrays that its spans name."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Bytes,
    Float64,
    Int16,
    Int64,
    Named,
    Record,
    array,
    behind,
    compiled,
    compiled_view,
    field,
    linked,
    view,
)
from catan_diplo_env.core.engine.layout import Span
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.state import State
from catan_diplo_env.realm.agents.records import (
    TOPICS,
    Message,
    Post,
    Precondition,
    Reflexes,
    Rule,
    Task,
)
from catan_diplo_env.realm.catalogue import WARES
from catan_diplo_env.realm.state.records import (
    KINDS,
    Agent,
    Contingent,
    Kind,
    Land,
    Note,
    Personality,
    Population,
    Territory,
    Tie,
    Unit,
)

R = TypeVar("R", bound=Record)


class Shelf(Span):
    """An array of records. Of agents, some may be dead."""

    stride: Int64
    room: Int64
    used: Int64  # from this number on, none has lived
    vacant: Int64  # below this number, none is dead


class Block(Named):
    """The numbers of the shelves. Those of the agents come first, by kind."""

    LANDS, TIES, NOTES, REFLEXES, RULES = range(KINDS, KINDS + 5)
    PRECONDITIONS, MESSAGES, TASKS, LOG, CONTESTED, TEXT = range(KINDS + 5, KINDS + 11)


class World(State):
    """The options, the market, running counts, and where all else lies."""

    turns: Int64
    turn_limit: Int64
    fog: Bool
    two_phase: Int64  # a set of topics
    listeners: Array[Int16] = field(TOPICS)  # sets of kinds
    lands: Int64
    dry_land: Int64  # how many territories can be owned
    whiteboard_side: Int64

    prices: Array[Float64] = field(WARES)
    first_undecided: Int64
    living: Int64  # lands that have a territory
    largest: Int64  # the most territories that one has
    leaders: Int64  # how many have that

    playing: Bool  # whether a turn is under way
    day: Int64
    births: Int64
    behaviours_run: Int64  # in the last turn
    behaviours_blocked: Int64  # by their preconditions
    post: Post
    shelves: Array[Shelf] = field(Block.TEXT + 1)


@compiled_view
def opened(memory: Bytes, shared: Bytes) -> World:
    """Lay a world over its memory."""
    return view(World, memory)


@compiled_view
def log_of(world: World) -> Array[Event]:
    """Return the ring of social events."""
    shelf = world.shelves[Block.LOG]
    return array(Event, behind(world, shelf.offset, shelf.length))


@compiled_view
def contested(world: World) -> Any:
    """Return the territories that are invaded, as a set in several words."""
    shelf = world.shelves[Block.CONTESTED]
    return behind(world, shelf.offset, shelf.length).view(np.int64)


def _finder(record: type[R], block: int) -> Callable[[World, int], R]:
    @compiled
    def find(world: World, number: int) -> R:
        shelf = world.shelves[block]
        return array(record, behind(world, shelf.offset, shelf.length))[number]

    return find


def _follower(record: type[R], kind: int, link: str) -> Callable[[World, int], Iterable[R]]:
    @compiled
    def follow(world: World, first: int) -> Iterable[R]:
        shelf = world.shelves[kind]
        return linked(array(record, behind(world, shelf.offset, shelf.length)), first, link)

    return follow


territory_at = _finder(Territory, Kind.TERRITORY)
population_at = _finder(Population, Kind.POPULATION)
unit_at = _finder(Unit, Kind.UNIT)
contingent_at = _finder(Contingent, Kind.CONTINGENT)
personality_at = _finder(Personality, Kind.PERSONALITY)
land_at = _finder(Land, Block.LANDS)
tie_at = _finder(Tie, Block.TIES)
note_at = _finder(Note, Block.NOTES)
reflexes_at = _finder(Reflexes, Block.REFLEXES)
rule_at = _finder(Rule, Block.RULES)
precondition_at = _finder(Precondition, Block.PRECONDITIONS)
message_at = _finder(Message, Block.MESSAGES)
task_at = _finder(Task, Block.TASKS)

# Each takes the first of its list, as in `units_here(world, territory.units)`.
populations_here = _follower(Population, Kind.POPULATION, "next_here")
units_here = _follower(Unit, Kind.UNIT, "next_here")
contingents_here = _follower(Contingent, Kind.CONTINGENT, "next_here")
territories_in_land = _follower(Territory, Kind.TERRITORY, "next_in_land")
units_in_land = _follower(Unit, Kind.UNIT, "next_in_land")


@compiled
def agent_at(world: World, kind: int, number: int) -> Agent:
    """Return what an agent of any kind has in common with the others."""
    shelf = world.shelves[kind]
    return view(Agent, behind(world, shelf.offset + number * shelf.stride, shelf.stride))


@compiled
def home_of(world: World, agent: Agent) -> Territory:
    """Return the territory in which an agent is."""
    return territory_at(world, agent.territory)


@compiled
def numbers_of(world: World, kind: int) -> range:
    """Return the numbers that agents of a kind may have. Some may be dead."""
    return range(world.shelves[kind].used)
