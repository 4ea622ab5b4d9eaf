"""The contract that a game fulfils. Every interface, bot and tool works from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.action_set import NO_ACTION, ActionSet
from catan_diplo_env.core.compiler import Array, Bytes, Named, Record
from catan_diplo_env.core.display.presenter import Presenter
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.graph import Graph
from catan_diplo_env.core.outlook import Expression, Outlook
from catan_diplo_env.core.state import State
from catan_diplo_env.core.validation import Model

G = TypeVar("G")

OPENINGS_KEPT = 8  # setups of each game, so that a new game for each episode costs little


@dataclass(frozen=True, eq=False)
class Setup:
    """One game's options, turned into memory.

    Attributes:
        options: The validated options.
        seats: The number of seats.
        start: The state from which every episode begins. A game of varying size keeps its arrays
            behind its record, so no size enters a dtype. It is made read-only.
        log_size: The number of events in the game's ring.
        dealt: Whether `start` is a position under way, which `Rules.reset` must leave alone.
        shared: Read-only tables that all games of a batch use.
        talk: The actions that an autopilot leaves to the learner: negotiation, and any other
            social decisions. It is empty if there are none.
        team_size: So many seats in a row win or lose together.
        handover: One of them, never legal beside a board move, that gives the autopilot a move.
        other_starts: Given a list of positions, the states of all but the first.
        roles: Those of `Rules.roles` that the teams play, if the options choose among them.
    """

    options: Model
    seats: int
    start: Bytes
    log_size: int
    dealt: bool = False
    shared: Bytes = field(default_factory=lambda: np.zeros(0, np.uint8))
    talk: Sequence[int] = ()
    handover: int = NO_ACTION
    team_size: int = 1
    other_starts: Sequence[Bytes] = ()
    roles: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.start.flags.writeable = False  # games with the same options share a setup

    @property
    def teams(self) -> int:
        """The number of teams. In most games each seat is one."""
        return self.seats // self.team_size

    @property
    def has_negotiation(self) -> bool:
        """Whether the seats can negotiate, as they cannot with trading or press turned off."""
        return self.handover in self.talk


class Timetable(NamedTuple):
    """When a parallel environment asks for the pending decisions, by what every seat knows.

    Attributes:
        turn: The state's `turn`.
        due: The step of that turn at which their stage opens.
        secret_steps: The most steps that the turn's secret stages, which come first, can take.
    """

    turn: int = 0
    due: int = 0
    secret_steps: int = 0


@dataclass(frozen=True)
class Rules(Generic[G]):
    """A game. `G` is whatever its compiled functions like to receive, usually its state record.

    Attributes:
        name: The name in commands, such as "catan".
        version: The number in `catan_v0`.
        options: Its own keyword arguments.
        state: The record at the start of a game's memory.
        observation: A record of bytes whose fields have bounds and meanings.
        actions: The name of each action.
        action_kinds: For each action, a number that it shares with those of the same kind.
        causes: The game's own causes of events.
        roles: The teams' names, if they differ by more than the order of play. A `Setup` may
            have only some of them.
        graph: If given, return the board as a graph, for networks.
        summary: If given, a record like `observation`: a position in brief, secrets included.
        local: Whether a seat sees only what is near it. A policy then plays at a table of any size,
            and of over `CIRCLE` seats `size_up` takes in a circle of the observer's own.
        chance: Whether its deals differ, by dice or otherwise, in more than when they end. If not,
            the arena lets a table of trained policies draw their actions.
        presenter: If given, how it is shown as pixels and on a page.

    Compiled:
        open: Make a `G` of a game's memory and the shared tables.
        reset: Deal a new game on a copy of `Setup.start`, with its stream already seeded.
        acting: Return the lowest seat, from the given one up, that has a decision to make in a
            running game, or `NOBODY`. Several seats act at once in a simultaneous phase.
        legal: Add an acting seat's legal actions, at least one, to an empty set.
        apply: Play a legal action, and set the status if that ends the game.
        observe: Write every byte of a seat's observation.
        resample_hidden: Draw anew, from the game's stream, all that a seat cannot know.
        result: Return a seat's share of the result of a terminated game.
        potential: Return a seat's progress, about 0 to 1, from what that seat knows.
        events: Return the ring of social events.
        welcome: If given, prepare a seat that a learner has just taken.
        size_up: If given, fill in a seat's blank outlook from what it knows, for bots that tick.
        express: If given, take into the game what a seat's bot has just expressed as it ticked.
        summarise: With a `summary`, write every byte of it for a seat.

    Python, on a game's memory:
        setup: Validate options, and a position if one is given.
        position: Return the state as JSON data that `setup` accepts.
        describe: Say what an action would do if this seat took it now.
        refusal: Say why an acting seat may not take an action.
        render: Draw the game as text, as one seat sees it or, given None, with all secrets.
        statistics: From (games, bytes), return (games, seats) arrays by name, one being "score".
            A "win" among them counts in the arena instead of `result`.
        timetable: Needed if secret choices decide how many steps a turn takes.
    """

    name: str
    version: int
    options: type[Model]
    state: type[State]
    observation: type[Record]
    actions: tuple[str, ...]
    action_kinds: tuple[int, ...]
    causes: type[Named]

    open: Callable[[Bytes, Bytes], G]
    reset: Callable[[G], None]
    acting: Callable[[G, int], int]
    legal: Callable[[G, int, ActionSet], None]
    apply: Callable[[G, int, int], None]
    observe: Callable[[G, int, Bytes], None]
    resample_hidden: Callable[[G, int], None]
    result: Callable[[G, int], float]
    potential: Callable[[G, int], float]
    events: Callable[[G], Array[Event]]

    setup: Callable[[Mapping[str, Any], Any], Setup]
    position: Callable[[Setup, Bytes], dict[str, Any]]
    describe: Callable[[Bytes, int, int], str]
    refusal: Callable[[Bytes, int, int], str]
    render: Callable[[Bytes, int | None], str]
    statistics: Callable[[Setup, Bytes], dict[str, NDArray[Any]]]

    roles: tuple[str, ...] = ()
    welcome: Callable[[G, int], None] | None = None
    size_up: Callable[[G, int, Outlook], None] | None = None
    express: Callable[[G, int, Expression], None] | None = None
    graph: Callable[[], Graph] | None = None
    summary: type[Record] | None = None
    summarise: Callable[[G, int, Bytes], None] | None = None
    presenter: Presenter | None = None
    local: bool = False
    timetable: Callable[[Bytes], Timetable] | None = None
    chance: bool = True

    @property
    def title(self) -> str:
        """The name with its version, such as "catan_v0"."""
        return f"{self.name}_v{self.version}"

    def roles_in(self, setup: Setup) -> tuple[str, ...]:
        """Return the name of each of a setup's teams, or none if the game has no roles."""
        return setup.roles or self.roles

    def summary_record(self) -> type[Record]:
        """Return `summary`, or raise if there is none."""
        if self.summary is None:
            raise ValueError(f"{self.title} has no summary of a position, which a lookahead needs")
        return self.summary

    def presenting(self) -> Presenter:
        """Return `presenter`, or raise if there is none."""
        if self.presenter is None:
            raise ValueError(f"{self.title} has no picture")
        return self.presenter

    def __repr__(self) -> str:
        return f"<rules of {self.title}>"
