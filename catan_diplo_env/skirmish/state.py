"""The whole state of a skirmish: a head, and behind it the soldiers and the log.

Places are in metres. `x` runs along the objective line, and `y` across it, from 0 on the line.
Red has the first seats, and comes from below 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Bytes,
    Float64,
    Int8,
    Int16,
    Int64,
    Named,
    Record,
    array,
    compiled,
    compiled_or_plain,
    compiled_view,
    field,
    view,
)
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import Expression
from catan_diplo_env.core.state import State

MAX_TEAM, NEIGHBOURS = 500, 4
RANGE = 36  # of a shot, and of an enemy's threat
EARSHOT = 12  # within which comrades comfort, sway and grieve each other
NEAR_THE_LINE = 6  # within which a soldier holds it
FAR_FROM_THE_LINE = 48  # beyond which a soldier has disengaged
POINT_BLANK = 0.15  # the chance of a hit, which falls evenly to 0 at the end of the range
UNDECIDED = -1  # as an action
EVENTS_PER_SEAT = 4  # in the log


class Team(Named):
    """The two sides."""

    RED = 0
    BLUE = 1


class Fate(Named):
    """How a soldier stands."""

    FIGHTING = 0
    DISENGAGED = 1
    DEAD = 2


class Cause(Named):
    """The causes of Skirmish's social events."""

    SHOT = 0


class Nearby(Record):
    """Those of one team who are fighting around a soldier."""

    close: Int16  # how many: of enemies in range, and of comrades in earshot
    nearest: Array[Int16] = field(NEIGHBOURS)  # their seats at any distance, and then NOBODY


class Soldier(Record):
    """One seat. All but its pending action and its feelings can be seen by everyone."""

    x: Int16
    y: Int16
    last_x: Int16  # before the last tick
    last_y: Int16
    enemies: Nearby
    comrades: Nearby
    shot_at: Int16  # in the last tick, or NOBODY
    kills: Int16
    fallen: Int16  # the dead comrades that it has just seen
    signal: Int16  # the emotion that its last action showed
    feeling: Expression  # of its bot
    fate: Int8
    action: Int8
    just_fell: Bool
    felt: Bool  # whether a bot has expressed its feeling in this tick; if not, that passes


class Head(State):
    """The options, and running counts."""

    team_size: Int64
    width: Int64
    ticks: Int64
    turn_limit: Int64
    survival_reward: Float64

    first_undecided: Int64  # the lowest seat yet to choose, or the number of seats
    fighting: Array[Int64] = field(len(Team))
    holding: Array[Int64] = field(len(Team))
    shares: Array[Float64] = field(len(Team))  # of the field, as things stand


class Skirmish(NamedTuple):
    """One game."""

    head: Head
    soldiers: Array[Soldier]
    log: Array[Event]


HEAD_BYTES, SOLDIER_BYTES = Head.dtype.itemsize, Soldier.dtype.itemsize
SEAT_BYTES = SOLDIER_BYTES + EVENTS_PER_SEAT * Event.dtype.itemsize


@compiled_view
def opened(memory: Bytes, shared: Bytes) -> Skirmish:
    """Lay a game over its memory."""
    head = view(Head, memory)
    log = HEAD_BYTES + 2 * head.team_size * SOLDIER_BYTES
    return Skirmish(head, array(Soldier, memory[HEAD_BYTES:log]), array(Event, memory[log:]))


@compiled_or_plain
def team_of(game: Skirmish, seat: int) -> int:
    """Return a seat's team."""
    return int(seat >= game.head.team_size)


@compiled_or_plain
def facing(game: Skirmish, seat: int) -> int:
    """Return 1 if a soldier's right and ahead are the field's x and y, and otherwise -1."""
    return 1 - 2 * team_of(game, seat)


@compiled
def comrades_of(game: Skirmish, seat: int) -> range:
    """Return the seats of a soldier's team, its own among them."""
    first = team_of(game, seat) * game.head.team_size
    return range(first, first + game.head.team_size)


@compiled
def enemies_of(game: Skirmish, seat: int) -> range:
    """Return the seats of the other team."""
    return comrades_of(game, len(game.soldiers) - 1 - seat)


@compiled_or_plain
def squared_distance(soldier: Soldier, other: Soldier) -> int:
    """Return the square of the metres between two soldiers."""
    across, along = int(other.y) - int(soldier.y), int(other.x) - int(soldier.x)
    return across * across + along * along


@compiled_or_plain
def target_of(soldier: Soldier) -> int:
    """Return the nearest enemy who is fighting, or NOBODY."""
    return int(soldier.enemies.nearest[0])


@compiled_or_plain
def shown_by(soldier: Soldier) -> int:
    """Return the emotion that its comrades sense: below 0 fear, and above it anger."""
    return int(soldier.signal) + int(soldier.feeling.shown)


def in_memory(memory: Bytes) -> Any:
    """Return a game for Python to read."""
    return opened(memory, memory[:0])


def soldiers_in(memories: Bytes) -> NDArray[np.void]:
    """Return the soldiers of some games of one size, by game and seat."""
    seats = (memories.shape[1] - HEAD_BYTES) // SEAT_BYTES
    return memories[:, HEAD_BYTES : HEAD_BYTES + seats * SOLDIER_BYTES].view(Soldier.dtype)
