"""What a compiled agent is made of: a bot, and the modifiers that ride on it."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Attitude, Candidates
from catan_diplo_env.core.compiler import Array, Int16, Int64, Record, field, is_plain
from catan_diplo_env.core.compiler.records import Field
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import CIRCLE, Outlook
from catan_diplo_env.core.rng import Stream
from catan_diplo_env.core.validation import Model, brief, whole_number

MAX_CHARACTER = 62  # so that several fit a set


class Mind(Record):
    """A bot's or a modifier's memory for one seat and one episode. Subclass it to remember more.

    Annotate each field with a type from `core.compiler`. Fields start each episode at zero, and are
    copied and pickled with the game. One that has a `doc` can be read by name while the game runs,
    and is one number, or `CIRCLE` of them, by seat.

    Attributes:
        rng: Its own seeded random stream.
        events_read: How many of the game's events have been passed on. The engine keeps it.

    Example:
        ```python
        from catan_diplo_env.agents import Mind
        from catan_diplo_env.core.compiler import Array, Int64, field
        from catan_diplo_env.core.outlook import CIRCLE

        class Grudges(Mind):
            turns_seen: Int64
            attacks: Array[Int64] = field(CIRCLE, doc="How often that seat has attacked it")
        ```
    """

    rng: Stream
    events_read: Int64


class CircleMind(Mind):
    """A mind whose numbers by seat can follow a circle, and so serve in a large `local` game."""

    circle: Array[Int16] = field(CIRCLE)  # one more than the seat in each place, or 0


class AttitudeMind(Mind):
    """The mind of a modifier that tells its bot how to regard the other seats.

    Attributes:
        attitude: The bot finds it in `candidates.attitude` before it lists a decision's moves.
    """

    attitude: Attitude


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
    """A scripted agent with a memory. Pass it wherever an agent is expected, or `register` it.

    Its functions are plain Python, or `@compiled` for speed. They get the game's whole state, and
    must read only what their seat may know.

    Attributes:
        name: Its name in specs.
        version: Raise it whenever its play changes. It is recorded with every result.
        summary: One line for `catan-diplo agents`.
        choose: `(game, seat, legal, mind) -> action`, where `legal` is an `ActionSet`. Forced moves
            are played without asking.
        mind: The class of its memory, which starts each episode zeroed but for the parameters.
        parameters: A `Model` of what a spec may set, as in "greedy(noise=0.1)". Each value is
            copied to the mind's field of the same name.
        notice: `(game, seat, event, mind)`, called after each action with every event it saw.
        game: The name of the game that it plays, or None if it never looks at the state.
        begin: `(game, seat, mind)`, called when it takes its seat.
        propose: `(game, seat, legal, candidates, mind)`, which adds at least one candidate action.
            A bot that has it takes modifiers, and its `choose` gets the same five arguments after
            they have reweighed the candidates.
        tick: `(game, seat, outlook, mind)`, called as each turn begins. The `Outlook` is the seat's
            situation in terms that all games share. It may set the outlook's `own` feelings.
        caption: `(mind, names of the seats) -> str`, in Python: its state in a few words, if any.
        crowds: Whether `tick` works in a game of over `CIRCLE` seats, where the outlook's `crowd`
            sums up the seats that it does not list.

    Raises:
        TypeError: If a function takes the wrong arguments, `mind` is not a subclass of `Mind`, or a
            parameter has no fitting field in it.

    Example:
        ```python
        from catan_diplo_env import catan_v0
        from catan_diplo_env.agents import Bot
        from catan_diplo_env.core.action_set import allows, pick

        def choose(game, seat, legal, mind):
            if allows(legal, catan_v0.Action.REJECT):
                return catan_v0.Action.REJECT
            return pick(legal, mind.rng)

        loner = Bot("loner", 1, "Rejects every offer.", choose, game="catan")
        env = catan_v0.gym_env(opponents=loner)
        env.reset(seed=0)
        ```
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
    """A trait that changes which of a bot's candidate actions is played.

    It works with any bot that has `propose`. Once it is registered, a spec names it after the bot,
    as in "planner+tft".

    Attributes:
        name: Its name in specs.
        version: Raise it whenever its effect changes. It is recorded with every result.
        summary: One line for `catan-diplo agents`.
        reweigh: `(game, seat, legal, candidates, mind)`, which changes, vetoes or adds candidates.
            Modifiers are called after the bot's `propose`, in the order of the spec.
        mind: The class of its memory, which is apart from the bot's.
        parameters: A `Model` of what a spec may set. Each value is copied to the mind's field of
            the same name.
        notice: `(game, seat, event, mind)`, called after each action with every event it saw.
        game: The name of the only game that it works in, or None for any.
        begin: `(game, seat, mind)`, called when its bot takes a seat.
        tick: `(game, seat, outlook, mind)`, called as each turn begins, as for a `Bot`.
        caption: `(mind, names of the seats) -> str`, in Python: its state in a few words, if any.
        crowds: Whether `tick` works in a game of over `CIRCLE` seats.
        after_choice: `(game, seat, action, candidates, mind)`, called when the bot has chosen, and
            before the action is played.
        character: A number from 1 to 62 by which an `informed` modifier knows it, or 0.
        informed: Whether its outlook tells it the others' characters, which no player may know.
            This is for reference agents.

    Raises:
        TypeError: If a function takes the wrong arguments, `mind` is not a subclass of `Mind`, or a
            parameter has no fitting field in it.

    Example:
        ```python
        from catan_diplo_env import catan_v0
        from catan_diplo_env.agents import Modifier, register
        from catan_diplo_env.core.candidates import listed

        def reweigh(game, seat, legal, candidates, mind):
            for candidate in listed(candidates):
                if candidate.harms:
                    candidate.weight /= 2

        register(Modifier("gentle", 1, "Is slow to harm anyone.", reweigh))
        env = catan_v0.gym_env(opponents="planner+gentle")
        env.reset(seed=0)
        ```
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
    after_choice: Callable[[Any, int, int, Candidates, Any], None] | None = None
    character: int = 0
    informed: bool = False

    def __post_init__(self) -> None:
        _check(self)
        whole_number(self.character, f"{self.name}'s character", 0, MAX_CHARACTER)


def hooks_of(code: Bot | Modifier) -> dict[str, tuple[Callable[..., Any], tuple[str, ...]]]:
    """Return the functions that the game loop calls, each with its arguments, by name."""
    weighing = ("legal", "candidates")
    between: dict[str, tuple[str, ...]] = {"begin": (), "notice": ("event",), "tick": ("outlook",)}
    if isinstance(code, Bot):
        between |= {"choose": weighing if code.propose else ("legal",), "propose": weighing}
    else:
        between |= {"reweigh": weighing, "after_choice": ("action", "candidates")}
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
