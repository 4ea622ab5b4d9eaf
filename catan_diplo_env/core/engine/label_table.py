"""Who the other seats are and how they feel, as numbers counted from an observer.

This is what `inner_state` shows, laid out for a network to predict or to read: one row for each
seat from the observer's on, with the same columns in every game.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from catan_diplo_env.core.bot import Modifier, labels_of
from catan_diplo_env.core.compiler import (
    Array,
    Bytes,
    Float32,
    Float64,
    Int8,
    Int32,
    Kernel,
    Named,
    Record,
    array,
    behind,
    compiled,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.agent import CompiledAgent, Lineup
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, seats_of
from catan_diplo_env.core.outlook import CIRCLE

OF_ITSELF = -1  # as the seat toward which a label is held
BYTE_BITS, WORD_BITS = 8, 64


class Column(NamedTuple):
    """Whether a bot has the modifier `name`, or the value of its label "part.name".

    Attributes:
        toward: For a label with a number for each seat, which one: so many after the observer.
    """

    name: str
    toward: int = OF_ITSELF

    @property
    def is_modifier(self) -> bool:
        """Whether it says who a seat is, and not how it feels."""
        return "." not in self.name


class Reading(Named):
    """How a column is read for one agent."""

    UNKNOWN = 0
    NO = 1
    YES = 2
    SIGNED = 3
    UNSIGNED = 4
    FLOAT = 5


class Source(Record):
    """Where one agent has a column's value, in its seat's memory."""

    offset: Int32
    length: Int8  # in bytes
    toward: Int8
    reading: Int8


class Single(Record):
    """A float of four bytes."""

    value: Float32


class Double(Record):
    """A float of eight."""

    value: Float64


_READINGS = {"i": Reading.SIGNED, "u": Reading.UNSIGNED, "b": Reading.UNSIGNED, "f": Reading.FLOAT}


class LabelTable:
    """The columns that a lineup's bots give. A game of over `CIRCLE` seats has none.

    Args:
        lineup: Its autopilot or adviser is left out.
        seats: The number of seats.
        toward: The seats, counted from the observer, for which labels by seat get a column.
    """

    def __init__(self, lineup: Lineup, seats: int, toward: Sequence[int] = (0,)) -> None:
        bots = {
            number: agent
            for number, agent in enumerate(lineup.agents)
            if isinstance(agent, CompiledAgent) and number != lineup.pilot and seats <= CIRCLE
        }
        found = {n: dict(_sources(bot, lineup.mind_offset(n), toward)) for n, bot in bots.items()}
        self.columns = sorted({column for own in found.values() for column in own})
        sources = np.zeros((len(lineup.agents), len(self.columns)), Source.dtype)
        for number, own in found.items():
            for place, column in enumerate(self.columns):
                absent = (0, 0, 0, Reading.NO if column.is_modifier else Reading.UNKNOWN)
                sources[number, place] = own.get(column, absent)
        self.sources, self.shape = sources.ravel().view(np.uint8), (seats, len(self.columns))

    def blank(self, count: int) -> NDArray[np.float32]:
        """Return room for the labels of so many decisions."""
        return np.empty((count, *self.shape), np.float32)

    def read(self, config: Bytes, rows: Bytes) -> NDArray[np.float32]:
        """Return (games, seats, columns) for the pending decisions: NaN where there is none."""
        labels = self.blank(len(rows))
        label_games.run(config, rows, self.sources, labels)
        return labels


def _sources(
    bot: CompiledAgent, start: int, toward: Sequence[int]
) -> Iterator[tuple[Column, tuple[int, ...]]]:
    for part in bot.parts:
        mind = part.code.mind
        if isinstance(part.code, Modifier):
            yield Column(part.name), (0, 0, 0, Reading.YES)
        for name, about in labels_of(mind).items():
            kind, offset = mind.dtype[name].base, start + mind.offset_of(name)
            for seat in toward if about.shape else [OF_ITSELF]:
                source = offset, kind.itemsize, seat, _READINGS[kind.kind]
                yield Column(f"{part.name}.{name}", seat), source
        start += mind.dtype.itemsize


@compiled
def write_labels(
    config: BatchConfig, header: GameHeader, observer: int, table: Bytes, labels: Any
) -> None:
    """Fill (seats, columns) for one game."""
    sources: Array[Source] = array(Source, table)
    seats, columns, minds = config.seat_count, labels.shape[1], config.first_mind
    for step in range(seats if columns else 0):
        seat = (observer + step) % seats
        memory = behind(header, minds.offset + seat * minds.length, minds.length)
        first = seats_of(config, header)[seat].agent * columns
        for column in range(columns):
            source = sources[first + column]
            place = 0 if source.toward == OF_ITSELF else (observer + source.toward) % seats
            labels[step, column] = _value(source, memory[source.offset + place * source.length :])


@compiled
def _value(source: Source, memory: Bytes) -> float:
    if source.reading == Reading.UNKNOWN:
        return np.nan
    if source.reading in (Reading.NO, Reading.YES):
        return 1.0 if source.reading == Reading.YES else 0.0
    if source.reading == Reading.FLOAT:
        single = source.length * BYTE_BITS < WORD_BITS
        return view(Single, memory).value if single else view(Double, memory).value
    number, unused = 0, WORD_BITS - BYTE_BITS * source.length
    for place in range(source.length):
        number |= int(np.int64(memory[place])) << BYTE_BITS * place
    return float(number << unused >> unused if source.reading == Reading.SIGNED else number)


@Kernel.taking(BYTES, types.uint8[:, ::1], BYTES, types.float32[:, :, ::1])
def label_games(memory: Bytes, rows: Bytes, table: Bytes, labels: Any) -> int:
    """Write the labels of each game, counted from the seat that is to act."""
    for game in range(len(rows)):
        header = view(GameHeader, rows[game])
        write_labels(view(BatchConfig, memory), header, header.seat, table, labels[game])
    return 0
