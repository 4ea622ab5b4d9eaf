"""Many games stepped by one compiled call."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catan_diplo_env.agents import AgentLike, Experts
from catan_diplo_env.core import loops
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine import Engine
from catan_diplo_env.core.loops import Integers
from catan_diplo_env.core.threads import MAX_THREADS, in_parts
from catan_diplo_env.core.validation import seed_or_entropy, whole_number
from catan_diplo_env.interfaces.episode import NOT_STARTED
from catan_diplo_env.interfaces.step import NO_GAMES, Step

MAX_GAMES = 2**22
NO_ACTIONS = np.zeros(0, np.int64)
_NOTHING_TO_UNDO = nullcontext()


@contextmanager
def _undoing(rows: Bytes) -> Iterator[None]:
    before = rows.copy()
    try:
        yield
    except BaseException:
        rows[:] = before
        raise


class Batch:
    """Games that each wait for one learner's decision. A finished game restarts in the same step.

    Episode k of game i follows from the seed, i and k, whatever the size and the thread count.
    """

    def __init__(
        self, engine: Engine, games: int, seed: int | None = None, threads: int = 1
    ) -> None:
        self.engine = engine
        self.games = np.arange(whole_number(games, "The number of games", 1, MAX_GAMES))
        self.threads = whole_number(threads, "threads", 1, MAX_THREADS)
        self._seed = seed_or_entropy(seed)
        self._rows: Bytes | None = None
        self._experts = Experts(engine.rules)
        no_views = np.zeros((0, engine.seats, engine.observation_size), np.uint8)
        self._no_endings = (NO_GAMES, no_views, np.zeros((0, engine.seats)))

    def __len__(self) -> int:
        return len(self.games)

    @property
    def seats(self) -> int:
        """The number of seats in each game."""
        return self.engine.seats

    @property
    def rows(self) -> Bytes:
        """The games' memory."""
        if self._rows is None:
            raise RuntimeError(NOT_STARTED)
        return self._rows

    @property
    def seating(self) -> NDArray[np.object_]:
        """By game and seat, the spec of the agent there in this episode, or None for a learner."""
        return self.engine.specs(self.rows)

    def reset(self, seed: int | None = None, *, out: Step | None = None) -> Step:
        """Start every game's next episode or, given a seed, that seed's first."""
        step = self._output(out)
        if seed is None and self._rows is not None:
            rows = self._rows.copy()
        else:
            rows = self.engine.new_rows(
                len(self), self._seed if seed is None else seed_or_entropy(seed)
            )
        return self.begin(rows, step)

    def step(self, actions: ArrayLike, *, out: Step | None = None) -> Step:
        """Play one action in each game. If any is illegal, raise and play none.

        The result has fresh arrays, unless `out` is a `Step` whose arrays are to be overwritten.
        """
        step = self._output(out)
        actions = self.engine.checked(self.rows, self.games, actions)
        with self.all_or_nothing():
            self.advance(self.games, actions, step)
            self.restart(step.ended, step)
        return step

    def expert_actions(self, agent: AgentLike) -> Integers:
        """Return what an agent would do at each pending decision. The games do not change."""
        return self.engine.advise(self.rows, self._experts[agent])

    def state(self) -> Bytes:
        """Return each game's privileged view: every seat's observation, one after another."""
        return self.engine.survey(self.rows, self.games).reshape(len(self), -1)

    def position(self, game: int) -> dict[str, Any]:
        """Return one game's state, secrets included, as data for `game(position=...)`."""
        return self.engine.rules.position(self.engine.setup, self._state_of(game))

    def render(self, game: int = 0, seat: int | None = None) -> str:
        """Draw one game as text, as `seat` sees it or, by default, with every secret."""
        seat = None if seat is None else whole_number(seat, "seat", 0, self.seats - 1)
        return self.engine.rules.render(self._state_of(game), seat)

    # The parts of `reset` and `step`, which the vector interfaces put together in other ways.

    def all_or_nothing(self) -> AbstractContextManager[None]:
        """Return a context that undoes its moves if a Python opponent fails inside it."""
        return _undoing(self.rows) if self.engine.python_agents else _NOTHING_TO_UNDO

    def begin(self, rows: Bytes, step: Step) -> Step:
        """Take over `rows`, start their next episodes and report the first decisions."""
        self.engine.start(rows, self.games)
        self._rows = rows
        self.present(self.games, step)
        step.rewards[:] = step.terminated[:] = step.truncated[:] = 0
        step.record_endings(*self._no_endings)
        return step

    def advance(self, games: Integers, actions: Integers, step: Step) -> None:
        """Play checked actions in some games and report. Those that end stay as they ended."""
        if self.engine.python_agents:
            loops.play_games.run(self.engine.table, self.rows, games, actions)
            self.engine.serve(self.rows, games)
            actions = NO_ACTIONS
        run, table, rows, arrays = loops.step_games.run, self.engine.table, self.rows, step.arrays()
        if self.threads == 1:
            over = run(table, rows, games, actions, *arrays)
        else:
            over = in_parts(
                lambda part: run(table, rows, games[part], actions[part], *arrays),
                len(games),
                self.threads,
            )
        if over:
            ended = games[(step.seat if games is self.games else step.seat[games]) < 0]
            step.record_endings(
                ended, self.engine.survey(rows, ended), self.engine.results(rows, ended)
            )
        else:
            step.record_endings(*self._no_endings)

    def restart(self, games: Integers, step: Step) -> None:
        """Start some games' next episodes, and put their first decisions in `step`."""
        if len(games):
            self.engine.start(self.rows, games)
            self.present(games, step)

    def present(self, games: Integers, step: Step) -> None:
        """Put some running games' decisions in `step`. Rewards wait for their next action."""
        decisions = self.engine.show(self.rows, games)
        step.observation[games], step.action_mask[games], step.seat[games] = decisions

    def _state_of(self, game: int) -> Bytes:
        return self.rows[whole_number(game, "game", 0, len(self) - 1), self.engine.state]

    def _output(self, out: Step | None) -> Step:
        if out is None:
            return Step.empty(self.engine, len(self.games))
        if not isinstance(out, Step):
            raise TypeError(f"out must be a Step, not {type(out).__name__}")
        for given, model in zip(out.arrays(), Step.empty(self.engine, 0).arrays(), strict=True):
            shape = (len(self), *model.shape[1:])
            fits = isinstance(given, np.ndarray) and given.flags.carray
            if not fits or given.shape != shape or given.dtype != model.dtype:
                raise ValueError(f"out lacks a writable, contiguous {model.dtype} array of {shape}")
        return out
