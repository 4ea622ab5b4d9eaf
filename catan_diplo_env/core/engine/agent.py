"""Who plays: agents ready to be seated, and the lineup of a table."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catan_diplo_env.core.bot import Bot, Modifier, runs_python
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.engine.layout import LEARNER
from catan_diplo_env.core.rules import Setup
from catan_diplo_env.core.validation import Model

Policy = Callable[..., ArrayLike]  # of observations, masks and, if it `takes_seeds`, seeds
Decision = tuple[Bytes, NDArray[np.int8], int]  # an observation, a mask and an action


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


def plays_any(setup: Setup, piloted: bool) -> None:
    """Refuse no game."""


@dataclass(frozen=True, eq=False)
class PythonAgent:
    """A callable from a batch of observations and masks to one action each.

    Attributes:
        require_fit: Raises for a game that it cannot play, given whether it has an autopilot.
    """

    spec: str
    policy: Policy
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
    """

    agents: tuple[AnyAgent | None, ...]
    odds: NDArray[np.float64]
    first_seat: int = 0
    learners: tuple[int, ...] = (LEARNER,)
    pilot: int | None = None
    advising: bool = False
    holders: tuple[int, ...] = ()
    shown_all: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        # Results are grouped by name. A pilot holds no seat, so its name is in none.
        seated = {n: agent for n, agent in enumerate(self.agents) if agent and n != self.pilot}
        named = dict(zip(seated, _named_apart([*seated.values()]), strict=True))
        agents = tuple(named.get(number, agent) for number, agent in enumerate(self.agents))
        object.__setattr__(self, "agents", agents)

    def pilot_of(self, agent: int) -> int:
        """Return an agent's autopilot or adviser, or the agent itself if it has neither."""
        return self.pilot if self.pilot is not None and agent in self.holders else agent

    def mind_offset(self, agent: int) -> int:
        """Return where a bot's mind begins in its seat's memory: behind that of any pilot."""
        pilot = self.agents[self.pilot_of(agent)]
        if agent in self.holders and isinstance(pilot, CompiledAgent):
            return len(pilot.fresh_mind)
        return 0

    @property
    def piloted(self) -> bool:
        """Whether the holders only talk."""
        return self.pilot is not None and not self.advising

    @property
    def learner_places(self) -> list[int]:
        """The places whose decisions go to the caller."""
        return [int(place) for place in np.flatnonzero(self.odds[:, LEARNER])]
