"""Keeping events for longer than a game's own ring does.

A seat's *history* is the latest events that it saw, which can end its observation. Each seat has a
ring of its own, since in a shared one the secrets of others would push its events out. The
*archive* is a longer copy of the game's ring, for Python to read.
"""

import functools

from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    Bytes,
    Int32,
    Record,
    array,
    clear,
    compiled,
    compiled_view,
    copy,
    field,
)
from catan_diplo_env.core.compiler.records import RecordType
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, block, seats_of
from catan_diplo_env.core.events import Event, Kind, witnessed
from catan_diplo_env.core.state import NOBODY

MAX_HISTORY = 1024
TOP = 255  # of a byte
NUMBERS = TOP + 1  # after so many events, their numbers repeat


class SeenEvent(Record):
    """An event in an observation."""

    kind: Byte = field(high=len(Kind), doc="1 + its `Kind`, or 0 if there is no event here yet")
    cause: Byte = field(high=TOP, doc="Its number among the game's `RULES.causes`")
    actor: Byte = field(high=TOP, doc="0 for nobody, 1 for the observer, 2 for the next seat, ...")
    target: Byte = field(high=TOP, doc="Likewise")
    amount: Byte = field(high=TOP, doc="Its size, without the sign")
    negative: Byte = field(doc="Whether the amount is below 0")
    private: Byte = field(doc="Whether only the actor and the target saw it")
    major: Byte = field(doc="Whether it is a gain or a loss of what wins the game")
    age: Byte = field(high=TOP, doc="How many turns ago it happened")
    number: Byte = field(high=TOP, doc="Its count among those that the seat has seen, modulo 256")


class DatedEvent(Record):
    """An event in a seat's history."""

    event: Event
    turn: Int32


@functools.cache
def with_history(observation: type[Record], events: int) -> type[Record]:
    """Return the record of an observation that ends with so many events, the latest last."""
    if not events:
        return observation
    added = {"__annotations__": {"history": Array[SeenEvent]}, "history": field(events)}
    return RecordType(observation.__name__, (observation,), added)  # type: ignore[return-value]


@compiled_view
def _ring_of(config: BatchConfig, header: GameHeader, seat: int) -> Array[DatedEvent]:
    histories = block(header, config.histories)
    size = len(histories) // config.seat_count
    return array(DatedEvent, histories[seat * size : (seat + 1) * size])


@compiled
def _remember(config: BatchConfig, header: GameHeader, seat: int, event: Event, turn: int) -> None:
    ring, seat_state = _ring_of(config, header, seat), seats_of(config, header)[seat]
    entry = ring[seat_state.events_seen % len(ring)]
    copy(entry.event, event)
    entry.turn = turn
    seat_state.events_seen += 1


@compiled
def _sees(config: BatchConfig, event: Event, seat: int) -> bool:
    """Where a seat sees only what is near it, its history has only its own affairs."""
    return seat in (event.actor, event.target) if config.local else witnessed(event, seat)


@compiled
def extend_histories(config: BatchConfig, header: GameHeader, log: Array[Event]) -> None:
    """Add the events since the last call to the history of each seat that saw them."""
    while header.events_noted < header.state.events_written:
        event = log[header.events_noted % len(log)]
        header.events_noted += 1
        for seat in range(config.seat_count):
            if _sees(config, event, seat):
                _remember(config, header, seat, event, header.state.turn)


@compiled
def keep_what_is_known(config: BatchConfig, header: GameHeader, observer: int) -> None:
    """Leave in each other seat's history only what the observer's has too."""
    known, seen = _ring_of(config, header, observer), seats_of(config, header)[observer].events_seen
    for seat, seat_state in enumerate(seats_of(config, header)):
        if seat != observer:
            clear(_ring_of(config, header, seat))
            seat_state.events_seen = 0
            for number in range(max(0, seen - len(known)), seen):
                entry = known[number % len(known)]
                if _sees(config, entry.event, seat):
                    _remember(config, header, seat, entry.event, entry.turn)


@compiled
def observe_history(config: BatchConfig, header: GameHeader, seat: int, memory: Bytes) -> None:
    """Fill the end of an observation with a seat's latest events."""
    shown, ring = array(SeenEvent, memory), _ring_of(config, header, seat)
    first = seats_of(config, header)[seat].events_seen - len(shown)
    clear(memory)
    for place in range(max(0, -first), len(shown)):
        entry, seen = ring[(first + place) % len(ring)], shown[place]
        event = entry.event
        seen.kind, seen.cause = 1 + event.kind, event.cause
        seen.actor = _counted_from(seat, event.actor, config.seat_count)
        seen.target = _counted_from(seat, event.target, config.seat_count)
        seen.amount, seen.negative = min(TOP, abs(event.amount)), event.amount < 0
        seen.private, seen.major = event.private, event.major
        seen.age = min(TOP, header.state.turn - entry.turn)
        seen.number = (first + place + 1) % NUMBERS


@compiled
def _counted_from(observer: int, seat: int, seats: int) -> int:
    return 0 if seat == NOBODY else min(TOP, 1 + (seat - observer) % seats)


@compiled
def copy_events(log: Array[Event], first: int, stop: int, ring: Array[Event]) -> None:
    """Copy the events with these numbers from one ring to another."""
    for number in range(first, stop):
        copy(ring[number % len(ring)], log[number % len(log)])
