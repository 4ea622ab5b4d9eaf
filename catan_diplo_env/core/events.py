"""Social events: what seats did for and to each other, in terms that all games share.

A game keeps its latest events in a ring, with room for at least twice what one action can emit.
Each reader has a cursor, and the game loop lets it catch up before the ring can wrap past it.
"""

from typing import Any

from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Int8,
    Int16,
    Named,
    Record,
    compiled,
    compiled_or_plain,
)
from catan_diplo_env.core.state import State

MAX_TALLY = 127


class Kind(Named):
    """What happened. A gain or a loss befalls its target; the rest are the actor's deeds.

    The amount of an offer or a request, and of its answer, is what the proposer would get less what
    it would give.
    """

    GAIN = 0
    LOSS = 1
    ATTACK = 2
    HELP = 3
    PROMISE_KEPT = 4
    PROMISE_BROKEN = 5
    COOPERATE = 6
    DEFECT = 7
    DECLARE = 8
    OFFER = 9
    REQUEST = 10
    ACCEPT = 11
    REFUSE = 12
    PACT_BROKEN = 13


TALK = (Kind.OFFER, Kind.REQUEST, Kind.ACCEPT, Kind.REFUSE)


class Event(Record):
    """One entry of the log. `cause` is one of the game's own."""

    kind: Int8
    cause: Int8
    actor: Int16
    target: Int16
    amount: Int16
    private: Bool
    major: Bool  # of a gain or a loss: whether it is of what wins the game


@compiled
def append(state: State, log: Array[Event]) -> Event:
    """Return the next entry of the ring, for the caller to fill in whole."""
    state.events_written += 1
    return log[(state.events_written - 1) % len(log)]


@compiled
def enter(state: State, log: Array[Event], kind: int, cause: int, actor: int, target: int) -> Event:
    """Add a single, minor event that everyone sees, and return it for the caller to amend."""
    event = append(state, log)
    event.kind, event.cause, event.actor, event.target = kind, cause, actor, target
    event.amount, event.private, event.major = 1, False, False
    return event


@compiled
def report(game: Any, kind: int, cause: int, actor: int, target: int, amount: int) -> Event:
    """As `enter`, with an amount, for a state record that holds its own `log`."""
    event = enter(game, game.log, kind, cause, actor, target)
    event.amount = amount
    return event


@compiled
def tallied(count: int) -> int:
    """Return a running tally of events after one more."""
    return count + (count < MAX_TALLY)


@compiled_or_plain
def witnessed(event: Event, seat: int) -> bool:
    """Say whether `seat` saw the event: a private one is seen by its actor and target alone."""
    return not event.private or seat in (event.actor, event.target)
