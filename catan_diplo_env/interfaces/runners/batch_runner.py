"""Many running games, and the moves of which the batch and the vector interfaces are made."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.concurrency.threads import MAX_THREADS, in_parts
from catan_diplo_env.core.engine import kernels
from catan_diplo_env.core.engine.engine import NOT_STARTED, Engine, RowOwner
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import seed_or_entropy, whole_number
from catan_diplo_env.interfaces.runners.atomic import transact
from catan_diplo_env.interfaces.step import Endings, Step

MAX_GAMES = 2**22
NO_ACTIONS = np.zeros(0, np.int64)
NO_ENDED = (NO_ACTIONS, np.zeros((0, 0), np.uint8))  # the last step's games, and their last rows


class BatchRunner(RowOwner):
    """The rows of a batch. Its methods trust the game numbers and the steps that they are given.

    Attributes:
        everyone: The numbers of all its games.
    """

    def __init__(self, engine: Engine, games: int, seed: int | None, threads: int) -> None:
        self.engine = engine
        self.everyone = np.arange(whole_number(games, "The number of games", 1, MAX_GAMES))
        self.threads = whole_number(threads, "threads", 1, MAX_THREADS)
        self._first_seed = None if seed is None else seed_or_entropy(seed)
        self._seeded = seed is not None
        self._rows: Bytes | None = None
        self._spare: Bytes | None = None
        self._ended = NO_ENDED
        # The rows' legal sets again. Side by side they are quick to check, which one thread does.
        self._legal = np.zeros((len(self.everyone), ActionSet.dtype.itemsize), np.uint8)
        self._no_endings = Endings.none(engine.seats, engine.observation_size)

    @property
    def begun(self) -> bool:
        """Whether it has had its first reset."""
        return self._rows is not None

    @property
    def rows(self) -> Bytes:
        """The games' memory."""
        if self._rows is None:
            raise RuntimeError(NOT_STARTED)
        return self._rows

    def row(self, game: int) -> Bytes:
        """Return the memory of the game with a number that a user gave."""
        row: Bytes = self.rows[whole_number(game, "game", 0, len(self.everyone) - 1)]
        return row

    def stepped_row(self, game: int) -> Bytes:
        """As `row` but, if the game ended in the last step, as it was before it restarted."""
        row, (games, rows) = self.row(game), self._ended
        return next(iter(rows[games == game]), row)

    def new_step(self) -> Step:
        """Return a step of the right size, yet to be written."""
        return Step.empty(self.engine, len(self.everyone))

    def finished(self) -> Integers:
        """Return the games that are over, and not yet restarted."""
        return np.flatnonzero(self.engine.headers(self.rows)["seat"] == NOBODY)

    def rows_for(self, seed: int | None) -> Bytes:
        """Return new rows that stand before a seed's first episodes, or before its next ones.

        If there never was a seed, each call draws one, so that copies do not repeat each other.
        """
        if seed is None and self._seeded and self._rows is not None:
            return self._rows.copy()
        seed = seed_or_entropy(self._first_seed if seed is None else seed)
        return self.engine.new_rows(len(self.everyone), seed)

    def begin(self, rows: Bytes, games: Integers, seeded: bool) -> None:
        """Start some games' next episodes in `rows` and, if that works, take the rows over."""

        def start() -> None:
            self.engine.start(rows, games)
            self._rows, self._seeded, self._ended = rows, self._seeded or seeded, NO_ENDED

        transact(self, self.engine.listener, start)

    def peek(self, step: Step) -> Step:
        """Fill `step` with the pending decisions, and with no rewards or endings."""
        self.present(self.everyone, step)
        step.rewards[:] = step.terminated[:] = step.truncated[:] = 0
        step.record_endings(self._no_endings)
        return step

    def step(self, actions: ArrayLike, step: Step) -> Step:
        """Play one action in each game, and restart those that end."""
        actions = self.checked(self.everyone, actions)
        if self.engine.fallible:
            self.all_or_nothing(partial(self._step, actions, step))
        else:
            self._step(actions, step)
        return step

    def _step(self, actions: Integers, step: Step) -> None:
        if self.advance(self.everyone, actions, step):
            self.restart(step.ended, step)

    def catch_up(self, finished: Integers) -> None:
        """After an interrupted step, restart some finished games and read every game's mask."""
        if len(finished):
            self._start_next(finished)
        self._legal[:] = self.engine.legal_sets(self.rows, self.everyone)

    def checked(self, games: Integers, actions: ArrayLike, strict: bool = False) -> Integers:
        """Return some games' actions, or raise for the first bad one."""
        legal = self._legal if games is self.everyone else self._legal[games]
        return self.engine.checked(self.rows, games, legal, actions, strict)

    def all_or_nothing(self, moves: Callable[[], None]) -> None:
        """Make some moves. If they run Python, which can fail, make them on a copy."""

        def on_a_copy() -> None:
            # The spare is kept, since fresh memory costs several times as much to write.
            copy = np.empty_like(self.rows) if self._spare is None else self._spare
            copy[:] = self.rows
            self._rows, self._spare = copy, self.rows
            moves()

        if self.engine.fallible:
            transact(self, self.engine.listener, on_a_copy)
        else:
            moves()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_spare": None}

    def advance(self, games: Integers, actions: Integers, step: Step) -> int:
        """Play checked actions in some games. Return how many ended, which stay as they are."""
        engine, rows, arrays = self.engine, self.rows, (self._legal, *step.arrays())
        run, config = kernels.step_games.run, engine.config
        if engine.python_agents:
            kernels.step_without_report.run(config, rows, games, actions)
            engine.serve(rows, games)
            actions = NO_ACTIONS
        if self.threads == 1:
            over = run(config, rows, games, actions, *arrays)
        else:
            over = in_parts(
                lambda part: run(config, rows, games[part], actions[part], *arrays),
                len(games),
                self.threads,
                engine.grain_size,
            )
        if over:
            ended = games[(step.seat if games is self.everyone else step.seat[games]) == NOBODY]
            step.record_endings(self._endings(ended))
        else:
            self._ended = NO_ENDED
            step.record_endings(self._no_endings)
        return over

    def _endings(self, games: Integers) -> Endings:
        engine, rows = self.engine, self.rows
        views, results = engine.observe_all_seats(rows, games), engine.results(rows, games)
        self._ended = games, (ended := rows[games])
        statistics = partial(engine.rules.statistics, engine.setup, ended[:, engine.state])
        seats, seating = engine.last_seating(rows, games)
        return Endings(games, seats, views, results, seating, statistics)

    def restart(self, games: Integers, step: Step) -> None:
        """Start some games' next episodes, and put their first decisions in `step`."""
        if len(games):
            self._start_next(games)
            self.present(games, step)

    def _start_next(self, games: Integers) -> None:
        if not self._seeded:  # or a copy, as in a forked worker, would deal the same episodes
            self.engine.headers(self.rows)["seed"][games] = seed_or_entropy(None)
        self.engine.start(self.rows, games)

    def present(self, games: Integers, step: Step) -> None:
        """Put some running games' decisions in `step`. Rewards wait for their next action."""
        outputs = self._legal, step.observation, step.action_mask, step.seat
        kernels.report_decisions.run(self.engine.config, self.rows, games, *outputs)

    def states(self) -> Bytes:
        """Return each game's privileged view: every seat's observation, one after another."""
        return self.engine.observe_all_seats(self.rows, self.everyone).reshape(
            len(self.everyone), -1
        )
