"""What a compiled agent is made of: a bot, and the modifiers that ride on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidates
from catan_diplo_env.core.compiler import Int64, Record, is_plain
from catan_diplo_env.core.compiler.records import Field
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import Outlook
from catan_diplo_env.core.rng import Stream
from catan_diplo_env.core.validation import Model


class Mind(Record):
    """A bot's or a modifier's memory for one seat and one episode. Subclass it to remember more.

    A field with a `doc` can be read by name while the game runs. It is one number, or one for each
    seat.
    """

    rng: Stream
    events_read: Int64


def labels_of(mind: type[Mind]) -> dict[str, Field]:
    """Return the fields of a mind that can be read by name."""
    return {name: about for name, (_, about) in mind.fields.items() if about.doc}


class NoParameters(Model):
    """The parameters of a bot that has none."""


@dataclass(frozen=True)
class Bot:
    """A scripted agent. It gets the whole state, and must read only what its seat may know.

    Each of its functions is `@compiled`, or plain Python.

    Attributes:
        name: Its name in specs.
        version: Raised whenever its play changes, and recorded with every result.
        summary: One line for `catan-diplo agents`.
        choose: `(game, seat, legal, mind) -> action`. Forced moves are played without asking.
        mind: Its memory, which starts each episode zeroed but for the parameters.
        parameters: What a spec may set. Each is dumped to the mind's field of the same name.
        notice: `(game, seat, event, mind)`, called after each action with every event it saw.
        game: The name of the game that it plays, or None if it never looks at the state.
        begin: `(game, seat, mind)`, called when it takes its seat.
        propose: `(game, seat, legal, candidates, mind)`, which adds at least one candidate. A bot
            that has it takes modifiers, and its `choose` gets the same five arguments after them.
        tick: `(game, seat, outlook, mind)`, called as each turn begins. It may set the emotion
            that its own seat has `shown`.
        caption: `(mind, names of the seats) -> str`, in Python: its state in a few words, if any.
    """

    name: str
    version: int
    summary: str
    choose: Callable[..., int]
    mind: type[Mind] = Mind
    parameters: type[Model] = NoParameters
    notice: Callable[[Any, int, Event, Any], None] | None = None
    game: str | None = None
    begin: Callable[[Any, int, Any], None] | None = None
    propose: Callable[[Any, int, ActionSet, Candidates, Any], None] | None = None
    tick: Callable[[Any, int, Outlook, Any], None] | None = None
    caption: Callable[[Any, Sequence[str]], str] | None = None


@dataclass(frozen=True)
class Modifier:
    """A trait that rides on any bot that proposes candidates. Its attributes are as a `Bot`'s.

    Attributes:
        reweigh: `(game, seat, legal, candidates, mind)`, which changes, vetoes or adds candidates.
    """

    name: str
    version: int
    summary: str
    reweigh: Callable[[Any, int, ActionSet, Candidates, Any], None]
    mind: type[Mind] = Mind
    parameters: type[Model] = NoParameters
    notice: Callable[[Any, int, Event, Any], None] | None = None
    game: str | None = None
    begin: Callable[[Any, int, Any], None] | None = None
    tick: Callable[[Any, int, Outlook, Any], None] | None = None
    caption: Callable[[Any, Sequence[str]], str] | None = None


def runs_python(code: Bot | Modifier) -> bool:
    """Say whether any function that the loops call is plain Python."""
    own = (code.choose, code.propose) if isinstance(code, Bot) else (code.reweigh,)
    return any(hook and is_plain(hook) for hook in (*own, code.begin, code.notice, code.tick))
