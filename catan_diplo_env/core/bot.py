"""What a compiled agent is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import Int64, Record
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.rng import Stream
from catan_diplo_env.core.validation import Model


class Mind(Record):
    """A bot's memory for one seat and one episode. Subclass it to remember more."""

    rng: Stream
    events_read: Int64


class NoParameters(Model):
    """The parameters of a bot that has none."""


@dataclass(frozen=True)
class Bot:
    """A compiled agent. It gets the whole state, and must read only what its seat may know.

    Attributes:
        name: Its name in specs.
        version: Raised whenever its play changes, and recorded with every result.
        summary: One line for `catan-diplo agents`.
        choose: `(game, seat, legal, mind) -> action`. Forced moves are played without asking.
        mind: Its memory, which starts each episode zeroed but for the parameters.
        parameters: What a spec may set. Each is copied to the mind's field of the same name.
        notice: `(game, seat, event, mind)`, called after each action with every event it saw.
        game: The name of the game that it plays, or None if it never looks at the state.
    """

    name: str
    version: int
    summary: str
    choose: Callable[[Any, int, ActionSet, Any], int]
    mind: type[Mind] = Mind
    parameters: type[Model] = NoParameters
    notice: Callable[[Any, int, Event, Any], None] | None = None
    game: str | None = None
