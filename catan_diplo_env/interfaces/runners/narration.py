"""A game's events by name, and its actions in words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.layout import GameHeader
from catan_diplo_env.core.engine.rule_kernels import kernels_of
from catan_diplo_env.core.events import Event, Kind, witnessed
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import action_number, whole_number


@dataclass(frozen=True)
class SocialEvent:
    """Something that one seat did for or to another, or that befell a seat.

    Attributes:
        kind: What it was in terms that all games share, such as "attack".
        cause: What it was in this game, such as "robber".
        actor: The seat that did it, if any.
        target: The seat to which it was done, if any.
        amount: Its size, such as a number of cards.
        private: Whether only those two seats saw it.
    """

    kind: str
    cause: str
    actor: int | None
    target: int | None
    amount: int
    private: bool


def unread(row: Bytes) -> range:
    """Return the numbers of the events since a learner's last action."""
    header = view(GameHeader, row)
    return range(header.events_read, header.state.events_written)


def numbered_events(engine: Engine, row: Bytes, numbers: range) -> dict[int, SocialEvent]:
    """Return those of some events that the row still holds."""
    ring = np.empty(engine.events_kept, Event.dtype)
    kernels_of(engine.rules).read_log.run(engine.config, row, ring.view(np.uint8))
    kept = range(max(numbers.start, unread(row).stop - len(ring)), numbers.stop)
    entries = ring.take(kept, mode="wrap").tolist() if kept else []
    return {n: _named(engine.rules, entry) for n, entry in zip(kept, entries, strict=True)}


def seen_by(seat: int | None, events: Iterable[SocialEvent], engine: Engine) -> list[SocialEvent]:
    """Return the events that a seat saw or, without a seat, all."""
    if seat is None:
        return list(events)
    seat = whole_number(seat, "seat", 0, engine.seats - 1)
    return [event for event in events if witnessed(event, seat)]  # type: ignore[arg-type]


def last_events(engine: Engine, row: Bytes, seat: int | None) -> list[SocialEvent]:
    """Return the events since a learner's last action, as a seat saw them."""
    return seen_by(seat, numbered_events(engine, row, unread(row)).values(), engine)


def described(engine: Engine, row: Bytes, action: int, seat: int | None) -> str:
    """Say what an action would do if a seat took it now, by default the one to act."""
    action = action_number(action, engine.action_count)
    if seat is not None:
        seat = whole_number(seat, "seat", 0, engine.seats - 1)
    elif (seat := int(view(GameHeader, row).seat)) == NOBODY:
        return engine.rules.actions[action]
    return engine.rules.describe(row[engine.state], seat, action)


def _named(rules: Rules[Any], entry: tuple[Any, ...]) -> SocialEvent:
    kind, cause, *seats, amount, private, _ = entry
    actor, target = (None if seat == NOBODY else seat for seat in seats)
    return SocialEvent(Kind(kind).label, rules.causes(cause).label, actor, target, amount, private)
