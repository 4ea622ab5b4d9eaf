"""Counting social events by who did them to whom."""

import re
from typing import Any

from catan_diplo_env.core.compiler import Array, Int32, Int64, Record, array, compiled, view
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, block
from catan_diplo_env.core.events import Event, Kind
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import brief

ANY_CAUSE = -1


class EventType(Record):
    """Which events to count."""

    kind: Int32
    cause: Int32  # or ANY_CAUSE


class Count(Record):
    """A row has one for each event type, actor's team and target's team, and then for no target."""

    events: Int64


def read_event_type(text: object, rules: Rules[Any]) -> tuple[str, tuple[int, int]]:
    """Return the usual spelling of "KIND" or "KIND:CAUSE", and the fields of its `EventType`."""
    kinds, causes = ({each.label: each for each in names} for names in (Kind, rules.causes))
    parts = str(text).lower().partition(":")
    kind, colon, cause = (re.sub(r"[\s-]+", "_", part.strip()) for part in parts)
    if kind not in kinds:
        raise ValueError(
            f"Cannot count {brief(text)}: write KIND or KIND:CAUSE (kinds: {', '.join(kinds)})"
        )
    if colon and cause not in causes:
        raise ValueError(f"Unknown cause {brief(cause)} (choose from: {', '.join(causes)})")
    return kind + colon + cause, (kinds[kind], causes.get(cause, ANY_CAUSE))


@compiled
def count_events(config: BatchConfig, header: GameHeader, log: Array[Event]) -> None:
    """Add the events since the last call to a row's counts."""
    counted, counts = (
        view(Count, block(header, config.counted)),
        array(Count, block(header, config.counts)),
    )
    teams = config.seat_count // config.team_size
    while counted.events < header.state.events_written:
        event = log[counted.events % len(log)]
        counted.events += 1
        if event.actor == NOBODY:
            continue
        actor = event.actor // config.team_size
        target = teams if event.target == NOBODY else event.target // config.team_size
        for number, event_type in enumerate(array(EventType, block(config, config.event_types))):
            if event_type.kind == event.kind and event_type.cause in (ANY_CAUSE, event.cause):
                counts[(number * teams + actor) * (teams + 1) + target].events += 1
