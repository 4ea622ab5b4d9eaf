"""Many games stepped by one compiled call."""

from __future__ import annotations  # so that help() shows the names of types, not their expansions

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catan_diplo_env.agents import AgentLike, Experts
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_env.core.engine.engine import Engine, Preview, whole_numbers
from catan_diplo_env.core.engine.inner_state import Labels, inner_state, text_of
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.engine.label_table import LabelTable
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import whole_number
from catan_diplo_env.interfaces.runners.advice import Advice
from catan_diplo_env.interfaces.runners.atomic import Guarded, atomic, reading
from catan_diplo_env.interfaces.runners.batch_runner import BatchRunner
from catan_diplo_env.interfaces.runners.narration import SocialEvent, described, last_events
from catan_diplo_env.interfaces.step import Step
from catan_diplo_env.rendering.render_modes import pixels


class Batch(Guarded):
    """Games that each wait for one learner's decision, as returned by `catan_v0.batch`.

    A finished game restarts in the same step. Episode k of game i follows from the seed, i and k,
    whatever the number of games and threads.
    """

    def __init__(
        self, engine: Engine, games: int, seed: int | None = None, threads: int = 1
    ) -> None:
        self._engine = engine
        self._runner = BatchRunner(engine, games, seed, threads)
        self._games = len(self._runner.everyone)
        self._experts, self._advice = Experts(engine.rules), Advice()
        self._labels = LabelTable(engine.lineup, engine.seats)
        adviser = engine.lineup.agents[-1] if engine.lineup.advising else None
        self._follower = adviser if isinstance(adviser, PythonAgent) and adviser.layout else None

    def __len__(self) -> int:
        return self._games

    @property
    def rules(self) -> Rules[Any]:
        """The game that is played."""
        return self._engine.rules

    @property
    def seats(self) -> int:
        """The number of seats in each game."""
        return self._engine.seats

    @property
    def team_size(self) -> int:
        """The number of seats in a row that win or lose together."""
        return self._engine.setup.team_size

    @property
    def seating(self) -> NDArray[np.object_]:
        """By game and seat, the spec of the agent there in this episode, or None for a learner."""
        return self._engine.specs(self._runner.rows)

    @property
    def turns(self) -> Integers:
        """By game, the turns finished so far: the game's own clock, which talk does not move."""
        return self._engine.headers(self._runner.rows)["state"]["turn"].astype(np.int64)

    @atomic
    def reset(self, seed: int | None = None, *, out: Step | None = None) -> Step:
        """Start a new episode in every game.

        Args:
            seed: Start that seed's first episodes. By default each game goes on to its next.
            out: A step whose arrays are to be overwritten, as in `step`.

        Returns:
            Each game's first decision.
        """
        runner, step = self._runner, self._output(out)
        runner.begin(runner.rows_for(seed), runner.everyone, seeded=seed is not None)
        self._advice = Advice()
        return runner.peek(step)

    @atomic
    def step(self, actions: ArrayLike, *, out: Step | None = None) -> Step:
        """Play one action in each game, and then the opponents' moves up to the next decision.

        Args:
            actions: Whole numbers of shape (games,), each for its game's `step.seat`.
            out: A step whose arrays are to be overwritten, instead of fresh ones being made. If a
                batch returned it, its `seat` is fresh even so.

        Returns:
            Each game's next decision, with the rewards and endings that came before it.

        Raises:
            IllegalActionError: If any action is illegal. Then no game has moved.
        """
        step = Step.empty(self._engine, self._games) if out is None else self._output(out)
        if self._follower:
            self._advice.follow(self._engine, self._runner.rows, self._follower)
        return self._runner.step(actions, step)

    @reading
    def peek(self) -> Step:
        """Return the pending decisions again, as after an interrupted step. Nothing moves."""
        return self._runner.peek(self._runner.new_step())

    @reading
    def expert_actions(self, agent: AgentLike) -> Integers:
        """Return what an agent would do at each pending decision, as for imitation learning.

        The games do not change.

        Args:
            agent: Any agent. A bot such as "planner+tft" remembers nothing of the games so far,
                unless it is the batch's `adviser` or `autopilot`. An agent with memory remembers
                each seat's decisions that it was asked about or, as the `adviser`, all of them.

        Returns:
            One legal action for each game.
        """
        runner = self._runner
        return self._advice.ask(self._engine, runner.rows, self._experts[agent], runner.threads)

    @reading
    def preview(self, games: ArrayLike, actions: ArrayLike) -> Preview:
        """Try actions in copies of the games, and let the bots finish each copy's turn.

        The batch's `adviser` or `autopilot` makes the learners' further moves. Copies of one game
        share the dice to come (common random numbers). The games do not change.

        Args:
            games: For each action, the number of its game. A game may be named many times.
            actions: The actions to try.

        Returns:
            For each action, how its seat would stand as the next turn begins.

        Example:
            ```python
            from catan_diplo_env import catan_v0

            batch = catan_v0.batch(4, seed=0, opponents="greedy", adviser="greedy")
            games, actions = batch.reset().action_mask.nonzero()
            rewards = batch.preview(games, actions).reward
            ```
        """
        numbers = whole_numbers(games, np.size(games))
        for game in (numbers.min(initial=0), numbers.max(initial=0)):
            self._runner.row(game)
        checked = self._runner.checked(numbers, actions, strict=True)
        engine, runner = self._engine, self._runner
        return engine.preview(runner.rows, numbers, checked, runner.threads, self._labels)[0]

    @reading
    def events(self, game: int = 0, seat: int | None = None) -> list[SocialEvent]:
        """Return one game's social events of the last step in order, the opponents' included.

        If the game ended in that step, they are those of the finished episode, like the rewards.

        Args:
            game: Its number.
            seat: Return only those that this seat saw. By default private ones are included.
        """
        return last_events(self._engine, self._runner.stepped_row(game), seat)

    @reading
    def describe(self, game: int, action: int) -> str:
        """Say in words what an action means for the seat that is to act in one game."""
        return described(self._engine, self._runner.row(game), action, None)

    @reading
    def state(self) -> Bytes:
        """Return each game's privileged view: every seat's observation, one after another."""
        return self._runner.states()

    @reading
    def inner_state(self) -> Labels:
        """Return the bots' inner state by name: by game and seat, NaN where there is none."""
        return inner_state(self._engine, self._runner.rows)

    @reading
    def position(self, game: int) -> dict[str, Any]:
        """Return one game's state, secrets included, as data for `game(position=...)`."""
        state = self._runner.row(game)[self._engine.state]
        return self.rules.position(self._engine.setup, state)

    @reading
    def render(self, game: int = 0, seat: int | None = None) -> str:
        """Draw one game as text.

        Args:
            game: Its number.
            seat: Show only what this seat knows. By default every secret is shown.
        """
        return text_of(self._engine, *self._seen(game, seat))

    @reading
    def pixels(self, game: int = 0, seat: int | None = None) -> Bytes:
        """Draw what `render` shows as a picture: a uint8 array of (height, width, RGB)."""
        return pixels(self._engine, *self._seen(game, seat))

    def close(self) -> None:
        """With `record=`, record the games that are under way."""
        self._engine.close()

    def _catch_up(self) -> None:
        if self._runner.begun:
            self._runner.catch_up(self._runner.finished())

    def _seen(self, game: int, seat: int | None) -> tuple[Bytes, int | None]:
        seat = None if seat is None else whole_number(seat, "seat", 0, self.seats - 1)
        return self._runner.row(game), seat

    def _output(self, out: Step | None) -> Step:
        if out is None:
            return self._runner.new_step()
        if not isinstance(out, Step):
            raise TypeError(f"out must be a Step, not {type(out).__name__}")
        for given, model in zip(out.arrays(), Step.empty(self._engine, 0).arrays(), strict=True):
            shape = (len(self), *model.shape[1:])
            fits = isinstance(given, np.ndarray) and given.flags.carray
            if not fits or given.shape != shape or given.dtype != model.dtype:
                raise ValueError(f"out lacks a writable, contiguous {model.dtype} array of {shape}")
        return out.reused()
