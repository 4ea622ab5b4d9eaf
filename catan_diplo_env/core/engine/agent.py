"""Who plays: agents ready to be seated, and the lineup of a table."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catan_diplo_env.core.agent_state import StateLayout
from catan_diplo_env.core.bot import Bot, Modifier, OnWholeGame, runs_python
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.engine.history import MAX_HISTORY
from catan_diplo_env.core.engine.layout import LEARNER
from catan_diplo_env.core.rules import Setup
from catan_diplo_env.core.validation import Model, brief, whole_number

Policy = Callable[..., ArrayLike]  # of observations, masks and, if it `takes_seeds`, seeds
Decision = tuple[Bytes, NDArray[np.int8], int]  # an observation, a mask and an action

WORD = 8  # bytes. The first word of a Python agent's memory says whether it has begun the episode


@runtime_checkable
class AgentWithMemory(Protocol):
    """Any object with these two methods is an agent, and need not inherit from this class.

    Its state is an array or a tensor with a row for each decision, or a tuple or dict of them. The
    environment keeps one row for each seat of each game, starts it afresh with each episode, and
    copies and pickles it with the game. So the object itself should remember nothing.

    With the attribute `takes_seeds = True`, `act` gets a fourth argument: a `uint64` seed for each
    decision, from its seat's stream. With `takes_history = K`, its observations end with its last
    K events.

    Example:
        ```python
        import numpy as np

        from catan_diplo_env import catan_v0

        class TakesTurns:
            def initial_state(self, n):
                return np.zeros(n, np.int64)

            def act(self, observations, masks, state):
                nth = state % masks.sum(axis=1)
                return (masks.cumsum(axis=1) > nth[:, None]).argmax(axis=1), state + 1

        env = catan_v0.gym_env(opponents=TakesTurns())
        env.reset(seed=0)
        ```
    """

    def initial_state(self, n: int, /) -> Any:
        """Return the state with which `n` seats begin an episode."""

    def act(self, observations: Bytes, masks: NDArray[np.int8], state: Any, /) -> tuple[Any, Any]:
        """Return an action for each decision, and the new state, in the shapes of the old one."""


@dataclass(frozen=True)
class Configured:
    """A bot or a modifier, with its parameters and the name under which it was found."""

    name: str
    code: Bot | Modifier
    parameters: Model

    @property
    def spec(self) -> str:
        """Its name, with the parameters that are not at their defaults."""
        fields = type(self.parameters).model_fields
        changed = [
            f"{key}={value}" for key, value in self.parameters if value != fields[key].default
        ]
        return f"{self.name}({', '.join(changed)})" if changed else self.name

    @property
    def fresh_mind(self) -> Bytes:
        """The memory with which it starts an episode."""
        memory = np.zeros(self.code.mind.dtype.itemsize, np.uint8)
        mind = view(self.code.mind, memory)
        for name, value in self.parameters.model_dump().items():
            setattr(mind, name, value)
        return memory


@dataclass(frozen=True)
class CompiledAgent:
    """A bot, and then its modifiers. It has an `alias` where another agent has its spec."""

    parts: tuple[Configured, ...]
    alias: str = field(default="", compare=False)
    plays_whole_game = True

    def __hash__(self) -> int:
        return hash(self.parts[0].code.name)  # hashing every parameter would slow `expert_action`

    @functools.cached_property
    def spec(self) -> str:
        """The shortest spec that names it."""
        return self.alias or "+".join(part.spec for part in self.parts)

    @property
    def version(self) -> str:
        """The version of each part, such as "1+2"."""
        return "+".join(str(part.code.version) for part in self.parts)

    @functools.cached_property
    def in_python(self) -> bool:
        """Whether any of its functions is plain Python."""
        return any(runs_python(part.code) for part in self.parts)

    @functools.cached_property
    def fresh_mind(self) -> Bytes:
        """The parts' minds, one after another. Each is a whole number of words."""
        return np.concatenate([part.fresh_mind for part in self.parts])

    @property
    def memory_size(self) -> int:
        """The bytes that it needs in each of its seats."""
        return len(self.fresh_mind)

    @property
    def searches(self) -> bool:
        """Whether it is a search on the forward model."""
        bot = self.parts[0].code
        return isinstance(bot, Bot) and isinstance(bot.choose, OnWholeGame)


def plays_any(setup: Setup, piloted: bool) -> None:
    """Refuse no game."""


@dataclass(frozen=True, eq=False)
class PythonAgent:
    """A callable from a batch of observations and masks to actions, or an `AgentWithMemory`.

    Attributes:
        require_fit: Raises for a game that it cannot play, given whether it has an autopilot.
    """

    spec: str
    policy: Policy | AgentWithMemory
    version: str | None = None
    require_fit: Callable[[Setup, bool], None] = plays_any
    in_python = True

    @property
    def seeded(self) -> bool:
        """Whether the callable asks for a third argument: a seed for each decision."""
        return getattr(self.policy, "takes_seeds", False) is True

    @property
    def plays_whole_game(self) -> bool:
        """Whether the callable asks to be shown the board moves, though an autopilot makes them."""
        return getattr(self.policy, "plays_whole_game", False) is True

    @property
    def games_at_once(self) -> int | None:
        """How many games it serves quickest together. By default all."""
        return getattr(self.policy, "_games_at_once", None)

    @functools.cached_property
    def history(self) -> int | None:
        """The events with which it wants its observations to end, or None for the learners'."""
        if (events := getattr(self.policy, "takes_history", None)) is None:
            return None
        return whole_number(events, f"{self.spec}'s takes_history", 0, MAX_HISTORY)

    @functools.cached_property
    def layout(self) -> StateLayout | None:
        """That of its state. A callable has none."""
        if not isinstance(self.policy, AgentWithMemory):
            return None
        with self.blamed():
            return StateLayout(self.policy.initial_state)

    @functools.cached_property
    def memory_size(self) -> int:
        """The bytes that it needs in each of its seats: a whole number of words."""
        size = self.layout.size if self.layout else 0
        return size and WORD + -(-size // WORD) * WORD

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name it in any complaint about what it has returned."""
        try:
            yield
        except (TypeError, ValueError) as error:
            raise type(error)(f"The agent {self.spec} failed. {error}") from error

    def begun(self, memories: Bytes) -> Bytes:
        """Give the memories that are still blank the initial state, in place."""
        if self.memory_size and (count := int((blank := memories[:, 0] == 0).sum())):
            assert isinstance(self.policy, AgentWithMemory)
            memories[blank] = self._memories_of(self.policy.initial_state(count), count)
        return memories

    def states_in(self, memories: Bytes) -> list[Any]:
        """Return the arguments that follow the masks: its state, or nothing for a callable."""
        return [self.layout.read(memories[:, WORD:])] if self.layout else []

    def answer(self, observations: Bytes, masks: Any, memories: Bytes, *seeds: Any) -> Any:
        """Return its actions, unchecked, and its new memories."""
        policy: Any = self.policy
        if not self.layout:
            return policy(observations, masks, *seeds), memories
        answer = policy.act(observations, masks, *self.states_in(memories), *seeds)
        if not isinstance(answer, tuple) or len(answer) != 2:
            raise TypeError(f"{self.spec}'s act must return (actions, state), not {brief(answer)}")
        return answer[0], self._memories_of(answer[1], len(masks)) if self.memory_size else memories

    def _memories_of(self, state: Any, count: int) -> Bytes:
        assert self.layout
        memories = np.ones((count, self.memory_size), np.uint8)
        with self.blamed():
            memories[:, WORD : WORD + self.layout.size] = self.layout.packed(state, count)
        return memories


AnyAgent = CompiledAgent | PythonAgent


def _named_apart(agents: Sequence[AnyAgent]) -> list[AnyAgent]:
    """Return the agents with a name each: of those that share one, the second gets "#2", and so on.

    Bots come before policies and callables. Copies of an agent keep a common name.
    """
    named: dict[int, AnyAgent] = {}  # by the place of the first copy
    for agent in sorted(agents, key=lambda agent: isinstance(agent, PythonAgent)):
        if (place := agents.index(agent)) not in named:
            named[place] = _renamed(agent, {other.spec for other in named.values()})
    return [named[agents.index(agent)] for agent in agents]


def _renamed(agent: AnyAgent, taken: set[str]) -> AnyAgent:
    if agent.spec not in taken:
        return agent
    numbered = (f"{agent.spec}#{number}" for number in itertools.count(2))
    name = next(name for name in numbered if name not in taken)
    if isinstance(agent, PythonAgent):
        return replace(agent, spec=name)
    return replace(agent, alias=name)


@dataclass(frozen=True, eq=False)
class Lineup:
    """How the seats are filled each episode.

    Attributes:
        agents: Who may be seated. The first entry, None, stands for the caller.
        odds: For each place, each agent's chance of taking it. The places of several games may
            follow each other, and a batch's games then take them in turn.
        first_seat: The seat of the first place, or `RANDOM_SEAT`. The others follow in seat order.
        learners: The agents that options for learners apply to: the caller, or its stand-ins.
        pilot: The agent that shares the seats of the `holders`, and makes their board moves.
        advising: Whether that one only follows the game instead, so as to advise them.
        holders: The agents that share their seats with it.
        shown_all: Those of them that are shown every legal move. To choose a board move is then
            to hand over.
        by_caller: Python agents whose seats count as learners'. The caller asks them, and steps
            their games together with its own.
    """

    agents: tuple[AnyAgent | None, ...]
    odds: NDArray[np.float64]
    first_seat: int = 0
    learners: tuple[int, ...] = (LEARNER,)
    pilot: int | None = None
    advising: bool = False
    holders: tuple[int, ...] = ()
    shown_all: tuple[int, ...] = ()
    by_caller: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        # Results are grouped by name. A pilot holds no seat, so its name is in none.
        seated = {n: agent for n, agent in enumerate(self.agents) if agent and n != self.pilot}
        named = dict(zip(seated, _named_apart([*seated.values()]), strict=True))
        agents = tuple(named.get(number, agent) for number, agent in enumerate(self.agents))
        object.__setattr__(self, "agents", agents)

    def pilot_of(self, agent: int) -> int:
        """Return an agent's autopilot or adviser, or the agent itself if it has neither."""
        holder = LEARNER if agent in self.by_caller else agent
        return self.pilot if self.pilot is not None and holder in self.holders else agent

    def mind_offset(self, agent: int) -> int:
        """Return where an agent's memory begins in that of its seat: behind that of any pilot."""
        pilot = self.agents[number := self.pilot_of(agent)]
        return pilot.memory_size if pilot and number != agent else 0

    @property
    def memory_size(self) -> int:
        """The bytes of a seat's memory."""
        numbered = enumerate(self.agents)
        return max(self.mind_offset(n) + (own.memory_size if own else 0) for n, own in numbered)

    @property
    def history(self) -> int:
        """The most events that any agent asks for in its observations."""
        asked = (agent.history or 0 for agent in self.agents if isinstance(agent, PythonAgent))
        return max(asked, default=0)

    @property
    def has_pools(self) -> bool:
        """Whether any place is drawn from several agents."""
        return int(np.count_nonzero(self.odds)) > len(self.odds)

    @property
    def piloted(self) -> bool:
        """Whether the holders only talk."""
        return self.pilot is not None and not self.advising

    @property
    def learner_places(self) -> list[int]:
        """The places whose decisions go to the caller."""
        return [int(place) for place in np.flatnonzero(self.odds[:, LEARNER])]
