"""Asking an agent what it would do. One with memory remembers the decisions that it was asked."""

import copy
import dataclasses
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.agent import AnyAgent, PythonAgent
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import Integers

MAX_AGENTS = 64  # whose memories are kept. A loop might make a new agent for each question
NEVER = -1


@dataclasses.dataclass
class _Memories:
    """One agent's memories by game and seat, around the last decision that it was asked there.

    Attributes:
        owners: The agent's object, and any copies of it that were made with the games.
        entries: The `episode`, how many `answers` the seat had given, and the memory `before` and
            `after` that decision.
        unpickled: If so, the agent's own object is not among the owners, and is known by its name.
    """

    spec: str
    owners: list[object]
    entries: NDArray[np.void]
    unpickled: bool = False

    @classmethod
    def blank(cls, agent: PythonAgent, shape: tuple[int, int]) -> Self:
        memories = [(name, np.uint8, (agent.memory_size,)) for name in ("before", "after")]
        entries = np.zeros(shape, [("episode", np.int64), ("answers", np.int64), *memories])
        entries["episode"] = NEVER
        return cls(agent.spec, [agent.policy], entries)

    def branch(self, *more_owners: object) -> Self:
        owners = [*self.owners, *more_owners]
        return dataclasses.replace(self, owners=owners, entries=self.entries.copy())

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.branch(copy.deepcopy(self.owners[-1], memo))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"unpickled": True}


class Advice:
    """The memories of the agents that advise in some games. They are no part of the games."""

    def __init__(self) -> None:
        self._kept: list[_Memories] = []

    def ask(self, engine: Engine, rows: Bytes, agent: AnyAgent, threads: int = 1) -> Integers:
        """Return what an agent would do in each game. To ask again changes nothing."""
        if not isinstance(agent, PythonAgent) or not agent.memory_size:
            return engine.advise(rows, agent, threads)
        return self._ask(engine, rows, agent, again=True)

    def follow(self, engine: Engine, rows: Bytes, agent: PythonAgent) -> None:
        """Show an agent the pending decisions that it has not been asked."""
        self._ask(engine, rows, agent, again=False)

    def branch(self) -> Self:
        """Return a copy for the same agents."""
        twin = type(self)()
        twin._kept = [own.branch() for own in self._kept]
        return twin

    def known_to(self, seat: int, answers: int) -> Self:
        """Return a copy for a determinization, in which each seat's answers count from 0 again.

        The memories of the other seats are dropped, since they may hold secrets.
        """
        twin = self.branch()
        for entries in (own.entries for own in twin._kept):
            entries["answers"] -= answers
            entries[:, np.arange(entries.shape[1]) != seat] = NEVER, 0, 0, 0
        return twin

    def _ask(self, engine: Engine, rows: Bytes, agent: PythonAgent, again: bool) -> Integers:
        entries, headers = self._of(agent, (len(rows), engine.seats)).entries, engine.headers(rows)
        at = np.arange(len(rows)), headers["seat"]
        now, answers = entries[at], engine.seat_states(rows)["answers"][at]
        in_episode = now["episode"] == headers["episode"]
        unseen = ~in_episode | (now["answers"] != answers)
        now["before"][unseen] = now["after"][unseen] * in_episode[unseen, None]
        now["episode"], now["answers"] = headers["episode"], answers
        actions = games = np.flatnonzero(unseen | again)
        if len(games):
            before = now["before"][games] = agent.begun(now["before"][games])
            actions, now["after"][games] = engine.ask(agent, rows, games, before)
        entries[at] = now
        return actions

    def _of(self, agent: PythonAgent, shape: tuple[int, int]) -> _Memories:
        for own in self._kept:
            if any(owner is agent.policy for owner in own.owners):
                return own
        namesakes = [own for own in self._kept if own.unpickled and own.spec == agent.spec]
        if len(namesakes) > 1:
            raise ValueError(
                f"These games were pickled with memories of several agents called {agent.spec}: "
                "pickle the agents with them, or give each a __name__ of its own"
            )
        for own in namesakes:
            own.owners, own.unpickled = [*own.owners, agent.policy], False
            return own
        self._kept = [*self._kept, _Memories.blank(agent, shape)][-MAX_AGENTS:]
        return self._kept[-1]
