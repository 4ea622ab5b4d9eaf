"""What a compiled agent is made of: a bot, and the modifiers that ride on it."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidates
from catan_diplo_env.core.compiler import Array, Int16, Int64, Record, field, is_plain
from catan_diplo_env.core.compiler.records import Field
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import CIRCLE, Outlook
from catan_diplo_env.core.rng import Stream
from catan_diplo_env.core.validation import Model, brief


class Mind(Record):
    """A bot's or a modifier's memory for one seat and one episode. Subclass it to remember more.

    A field with a `doc` can be read by name while the game runs. It is one number, or `CIRCLE` of
    them, by seat.
    """

    rng: Stream
    events_read: Int64


class CircleMind(Mind):
    """A mind whose numbers by seat can follow a circle, and so serve in a large `local` game."""

    circle: Array[Int16] = field(CIRCLE)  # one more than the seat in each place, or 0


def labels_of(mind: type[Mind]) -> dict[str, Field]:
    """Return the fields of a mind that can be read by name."""
    return {name: about for name, (_, about) in mind.fields.items() if about.doc}


class Lent(NamedTuple):
    """The addresses of a game's table and row, for the time of one call."""

    table: int
    row: int


class OnWholeGame:
    """A base for a plain function of a bot, whose `game` is to be `Lent` and not the state."""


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
        tick: `(game, seat, outlook, mind)`, called as each turn begins. It may set the outlook's
            `own` feelings.
        crowds: Whether `tick` works in a game of over `CIRCLE` seats, by the outlook's `crowd`.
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
    crowds: bool = False

    def __post_init__(self) -> None:
        _check(self)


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
    crowds: bool = False

    def __post_init__(self) -> None:
        _check(self)


def hooks_of(code: Bot | Modifier) -> dict[str, tuple[Callable[..., Any], tuple[str, ...]]]:
    """Return the functions that the game loop calls, each with its arguments, by name."""
    weighing = ("legal", "candidates")
    between: dict[str, tuple[str, ...]] = {"begin": (), "notice": ("event",), "tick": ("outlook",)}
    if isinstance(code, Bot):
        between |= {"choose": weighing if code.propose else ("legal",), "propose": weighing}
    else:
        between["reweigh"] = weighing
    return {
        name: (function, ("game", "seat", *arguments, "mind"))
        for name, arguments in between.items()
        if (function := getattr(code, name)) is not None
    }


def runs_python(code: Bot | Modifier) -> bool:
    """Say whether any function that the game loop calls is plain Python."""
    return any(is_plain(function) for function, _ in hooks_of(code).values())


def _check(code: Bot | Modifier) -> None:
    """Refuse now what would fail obscurely in a game, or corrupt one."""
    mind = code.mind
    if not (isinstance(mind, type) and issubclass(mind, Mind)):
        raise TypeError(f"The mind of {code.name} must be a subclass of Mind, not {brief(mind)}")
    for name, (function, arguments) in hooks_of(code).items():
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            raise TypeError(f"{code.name}'s {name} must take ({', '.join(arguments)})") from None
    for name, parameter in code.parameters.model_fields.items():
        if name not in mind.fields:
            raise TypeError(f"{code.name}'s parameter {name} needs a field in {mind.__name__}")
        if parameter.annotation is float and mind.dtype[name].kind != "f":
            raise TypeError(f"{mind.__name__}.{name} must be a Float64, to hold its parameter")
    for name, about in labels_of(mind).items():
        if about.shape not in ((), (CIRCLE,)) or mind.dtype[name].base.fields:
            raise TypeError(f"{mind.__name__}.{name} has a doc, so it is one number or CIRCLE")
