"""Many running games, and the moves of which the batch and the vector interfaces are made."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from catan_diplo_env.core import loops
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine import NOT_STARTED, Engine, RowOwner
from catan_diplo_env.core.loops import Integers
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.threads import MAX_THREADS, in_parts
from catan_diplo_env.core.validation import seed_or_entropy, whole_number
from catan_diplo_env.interfaces.step import NO_GAMES, Step

MAX_GAMES = 2**22
NO_ACTIONS = np.zeros(0, np.int64)
_NOTHING_TO_UNDO = nullcontext()


class Fleet(RowOwner):
    """The rows of a batch. Its methods trust the game numbers and the steps that they are given.

    Attributes:
        everyone: The numbers of all its games.
    """

    def __init__(self, engine: Engine, games: int, seed: int | None, threads: int) -> None:
        self.engine = engine
        self.everyone = np.arange(whole_number(games, "The number of games", 1, MAX_GAMES))
        self.threads = whole_number(threads, "threads", 1, MAX_THREADS)
        self._seed = seed_or_entropy(seed)
        self._rows: Bytes | None = None
        self._spare: Bytes | None = None
        # The rows' legal sets again. Side by side they are quick to check, which one thread does.
        self._legal = np.zeros((len(self.everyone), ActionSet.dtype.itemsize), np.uint8)
        no_views = np.zeros((0, engine.seats, engine.observation_size), np.uint8)
        no_results = np.zeros((0, engine.seats))
        self._no_endings = (NO_GAMES, no_views, no_results, no_results.astype(object))

    @property
    def rows(self) -> Bytes:
        """The games' memory."""
        if self._rows is None:
            raise RuntimeError(NOT_STARTED)
        return self._rows

    def new_step(self) -> Step:
        """Return a step of the right size, yet to be written."""
        return Step.empty(self.engine, len(self.everyone))

    def rows_for(self, seed: int | None) -> Bytes:
        """Return new rows that stand before a seed's first episodes, or before the next ones."""
        if seed is None and self._rows is not None:
            return self._rows.copy()
        seed = self._seed if seed is None else seed_or_entropy(seed)
        return self.engine.new_rows(len(self.everyone), seed)

    def begin(self, rows: Bytes, games: Integers) -> None:
        """Start some games' next episodes in `rows` and, if that works, take the rows over."""
        self.engine.start(rows, games)
        self._rows = rows

    def peek(self, step: Step) -> Step:
        """Fill `step` with the pending decisions, and with no rewards or endings."""
        self.present(self.everyone, step)
        step.rewards[:] = step.terminated[:] = step.truncated[:] = 0
        step.record_endings(*self._no_endings)
        return step

    def step(self, actions: ArrayLike, step: Step) -> Step:
        """Play one action in each game, and restart those that end."""
        actions = self.checked(self.everyone, actions)
        try:
            with self.all_or_nothing():
                self.advance(self.everyone, actions, step)
                self.restart(step.ended, step)
        except KeyboardInterrupt:
            finished = np.flatnonzero(self.engine.slots(self.rows)["seat"] == NOBODY)
            self.restart(finished, step)
            raise
        return step

    def checked(self, games: Integers, actions: ArrayLike, strict: bool = False) -> Integers:
        """Return some games' actions, or raise for the first bad one."""
        legal = self._legal if games is self.everyone else self._legal[games]
        return self.engine.checked(self.rows, games, legal, actions, strict)

    def all_or_nothing(self) -> AbstractContextManager[None]:
        """Return a context that undoes its moves if a Python opponent fails inside it."""
        return self._undoing() if self.engine.fallible else _NOTHING_TO_UNDO

    @contextmanager
    def _undoing(self) -> Iterator[None]:
        # The spare is kept, since fresh memory costs several times as much to write.
        spare = self._spare = np.empty_like(self.rows) if self._spare is None else self._spare
        spare[:], legal = self.rows, self._legal.copy()
        try:
            yield
        except BaseException:
            self.rows[:], self._legal[:] = spare, legal
            raise

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_spare": None}

    def advance(self, games: Integers, actions: Integers, step: Step) -> None:
        """Play checked actions in some games and report. Those that end stay as they ended."""
        engine, rows, arrays = self.engine, self.rows, (self._legal, *step.arrays())
        run, table = loops.step_games.run, engine.table
        if engine.python_agents:
            loops.play_games.run(table, rows, games, actions)
            engine.serve(rows, games)
            actions = NO_ACTIONS
        if self.threads == 1:
            over = run(table, rows, games, actions, *arrays)
        else:
            over = in_parts(
                lambda part: run(table, rows, games[part], actions[part], *arrays),
                len(games),
                self.threads,
                engine.grain_size,
            )
        if over:
            ended = games[(step.seat if games is self.everyone else step.seat[games]) == NOBODY]
            views, results = engine.survey(rows, ended), engine.results(rows, ended)
            statistics = partial(engine.rules.statistics, engine.setup, rows[ended, engine.state])
            step.record_endings(ended, views, results, engine.specs(rows, ended), statistics)
        else:
            step.record_endings(*self._no_endings)

    def restart(self, games: Integers, step: Step) -> None:
        """Start some games' next episodes, and put their first decisions in `step`."""
        if len(games):
            self.engine.start(self.rows, games)
            self.present(games, step)

    def present(self, games: Integers, step: Step) -> None:
        """Put some running games' decisions in `step`. Rewards wait for their next action."""
        self._legal[games] = self.engine.legal_sets(self.rows, games)
        decisions = self.engine.show(self.rows, games)
        step.observation[games], step.action_mask[games], step.seat[games] = decisions

    def states(self) -> Bytes:
        """Return each game's privileged view: every seat's observation, one after another."""
        return self.engine.survey(self.rows, self.everyone).reshape(len(self.everyone), -1)
