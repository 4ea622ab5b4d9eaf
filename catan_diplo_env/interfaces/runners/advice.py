"""Asking an agent what it would do. One with memory remembers the decisions that it was asked."""

import dataclasses
from typing import Any, Self

import numpy as np

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.agent import AnyAgent, PythonAgent
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import Integers

MAX_AGENTS = 64  # whose memories are kept. A loop might make a new agent for each question
NEVER = -1
_COPIED = ("owners", "before", "after", "episodes", "answers")


@dataclasses.dataclass
class _Memories:
    """One agent's memories by game and seat, around the last decision that it was asked there.

    Attributes:
        owners: The agent's object. In a copy of the games that is a copy too, so the first agent
            of the same name to come is taken for the original.
        episodes, answers: When that decision was.
    """

    spec: str
    owners: list[object]
    before: Bytes
    after: Bytes
    episodes: Integers
    answers: Integers
    awaits_original: bool = False

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"awaits_original": True}


class Advice:
    """The memories of the agents that advise in some games. They are no part of the games."""

    def __init__(self) -> None:
        self._kept: list[_Memories] = []

    def ask(self, engine: Engine, rows: Bytes, agent: AnyAgent, threads: int = 1) -> Integers:
        """Return what an agent would do in each game. To ask again changes nothing."""
        if not isinstance(agent, PythonAgent) or not agent.memory_size:
            return engine.advise(rows, agent, threads)
        return self._ask(engine, rows, agent, np.arange(len(rows)))

    def follow(self, engine: Engine, rows: Bytes, agent: PythonAgent) -> None:
        """Show an agent the pending decisions that it has not been asked."""
        own, (at, episodes, answers) = self._of(agent, engine, rows), _moments(engine, rows)
        if len(
            unseen := np.flatnonzero((own.episodes[at] != episodes) | (own.answers[at] != answers))
        ):
            self._ask(engine, rows, agent, unseen)

    def branch(self) -> Self:
        """Return a copy for the same agents."""
        twin = type(self)()
        for own in self._kept:
            arrays = {name: getattr(own, name).copy() for name in _COPIED}
            twin._kept.append(dataclasses.replace(own, **arrays))
        return twin

    def known_to(self, seat: int, answers: int) -> Self:
        """Return a copy for a determinization, in which each seat's answers count from 0 again.

        The memories of the other seats are dropped, since they may hold secrets.
        """
        twin = self.branch()
        for own in twin._kept:
            others = np.arange(own.episodes.shape[1]) != seat
            own.episodes[:, others], own.answers[:] = NEVER, own.answers - answers
            own.before[:, others] = own.after[:, others] = 0
        return twin

    def _ask(self, engine: Engine, rows: Bytes, agent: PythonAgent, games: Integers) -> Integers:
        own, (at, episodes, answers) = self._of(agent, engine, rows), _moments(engine, rows)
        at, episodes, answers = (games, at[1][games]), episodes[games], answers[games]
        before = np.where((own.answers[at] == answers)[:, None], own.before[at], own.after[at])
        before[own.episodes[at] != episodes] = 0
        actions, after = engine.ask(agent, rows, games, agent.begun(before))
        own.before[at], own.episodes[at], own.answers[at] = before, episodes, answers
        own.after[at] = after
        return actions

    def _of(self, agent: PythonAgent, engine: Engine, rows: Bytes) -> _Memories:
        for own in self._kept:
            if any(owner is agent.policy for owner in own.owners):
                return own
        shape = (len(rows), engine.seats, agent.memory_size)
        for own in self._kept:
            if own.awaits_original and (own.spec, own.before.shape) == (agent.spec, shape):
                own.owners, own.awaits_original = [*own.owners, agent.policy], False
                return own
        blank, never = np.zeros(shape, np.uint8), np.full(shape[:2], NEVER)
        own = _Memories(agent.spec, [agent.policy], blank, blank.copy(), never, never.copy())
        self._kept = [*self._kept, own][-MAX_AGENTS:]
        return own


def _moments(engine: Engine, rows: Bytes) -> tuple[tuple[Integers, Integers], Integers, Integers]:
    """Return each game with its seat to act, its episode, and how often that seat has answered."""
    headers = engine.headers(rows)
    at = np.arange(len(rows)), headers["seat"].astype(np.int64)
    return at, headers["episode"], engine.seat_states(rows)["answers"][at]
