"""Gymnasium's vector environment, stepped by one compiled call."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.engine import whole_numbers
from catan_diplo_env.core.engine.inner_state import Labels, inner_state
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import seed_or_entropy
from catan_diplo_env.interfaces.runners import assembly
from catan_diplo_env.interfaces.runners.atomic import Guarded, atomic, reading
from catan_diplo_env.interfaces.runners.batch_runner import BatchRunner
from catan_diplo_env.interfaces.runners.narration import SocialEvent, described, last_events
from catan_diplo_env.interfaces.step import NO_GAMES, Step
from catan_diplo_env.rendering.render_modes import Screen

Observations = dict[str, Any]

UNWRITTEN = -2  # as a seat


class GymVectorEnv(Guarded, VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """Games as a `gymnasium.vector.VectorEnv`, each with one learner.

    By default a finished game restarts in the same step, so that no mask is ever empty.
    """

    def __init__(
        self,
        rules: Rules[Any],
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        threads: int = 1,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._engine = assembly.make_single_agent_engine(rules, **options)
        self._runner = BatchRunner(self._engine, num_envs, None, threads)
        self._mode = AutoresetMode(autoreset_mode)
        self._over = NO_GAMES  # finished, and not yet restarted
        self._under_way: Step | None = None
        self.num_envs = len(self._runner.everyone)
        self._seats = np.zeros(self.num_envs, np.int64)
        self._all_games = np.ones(self.num_envs, np.bool_)
        self.render_mode = render_mode
        self._screen = Screen(self._engine, render_mode)
        self.metadata = {**self._screen.metadata, "autoreset_mode": self._mode}
        self.single_observation_space = assembly.observation_space(self._engine)
        self.single_action_space = spaces.Discrete(len(rules.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @atomic
    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Start new episodes: everywhere, or where `options["reset_mask"]` is true.

        With a list of seeds, each game plays what a single environment would with that seed.
        """
        runner, rows = self._runner, self._rows_for(seed)
        chosen = np.asarray((options or {}).get("reset_mask", self._all_games))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans")
        if not chosen.all():
            rows[~chosen] = runner.rows[~chosen]
        seeded = any(each is not None for each in np.array(seed, object).flat)
        runner.begin(rows, runner.everyone[chosen], seeded)
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        step = self._pending(self._over[~chosen[self._over]])
        self._seats = step.seat
        if self.render_mode == "human":
            self.render()
        return _observations(step), self._mask_infos(step)

    @atomic
    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Play one action in each game, and the opponents' moves up to the next decisions.

        Returns:
            Observations, rewards, terminated, truncated and infos. For the games that ended,
            `infos["final_obs"]` has the last view, and `infos["final_info"]` the `seating` and
            the `result` without shaping. In the other autoreset modes those two are in `infos`.

        Raises:
            IllegalActionError: If any action is illegal. Then no game has moved.
        """
        step, infos = self._runner.new_step(), {}
        if self._mode is not AutoresetMode.SAME_STEP:
            self._step_and_wait(whole_numbers(actions, self.num_envs), step)
            infos = self._ending_infos(step) if len(step.ended) else {}
        elif len(self._runner.step(actions, step).ended):
            infos = self._final_infos(step)
        infos |= self._mask_infos(step)
        rewards, self._seats = step.rewards[self._runner.everyone, self._seats], step.seat
        if self.render_mode == "human":
            self.render()
        return _observations(step), rewards, step.terminated, step.truncated, infos

    @reading
    def peek(self) -> Observations:
        """Return the observations again, as after an interrupted step. Nothing moves."""
        return _observations(self._pending(self._over))

    @reading
    def action_masks(self) -> NDArray[np.bool_]:
        """Return each game's legal actions."""
        return self._engine.masks(self._runner.rows).view(np.bool_)

    @property
    def seating(self) -> NDArray[np.object_]:
        """By game and seat, the spec of the agent there in this episode; None is the learner."""
        return self._engine.specs(self._runner.rows)

    @reading
    def state(self) -> Bytes:
        """Return each game's privileged view: every seat's observation, one after another."""
        return self._runner.states()

    @reading
    def inner_state(self) -> Labels:
        """Return the bots' inner state by name: by game and seat, NaN where there is none."""
        return inner_state(self._engine, self._runner.rows)

    @reading
    def events(self, game: int) -> list[SocialEvent]:
        """Return the social events that one game's learner saw in the last step, in order."""
        row = self._runner.stepped_row(game)
        return last_events(self._engine, row, int(self._engine.holders(row[None]).argmin()))

    @reading
    def describe(self, game: int, action: int) -> str:
        """Say in words what an action means for one game's learner now."""
        return described(self._engine, self._runner.row(game), action, None)

    @reading
    def render(self) -> Any:
        """Draw each game as its learner sees it. A person is shown the first."""
        return self._screen.render(self._runner.rows, self._seats.tolist())

    def call(self, name: str) -> tuple[Any, ...]:
        """Return for each game what a single environment's attribute, or method, would.

        Args:
            name: `action_masks`, `events`, `inner_state`, `position`, `render`, `seat`, `seating`,
                `state`, or one that the games share: the two spaces, `metadata`, `render_mode` or
                `spec`.

        Raises:
            AttributeError: For any other name.
        """
        if name in _SHARED:
            return (getattr(self, _SHARED[name]),) * self.num_envs
        if name not in _BY_GAME:
            raise AttributeError(f"The games have no attribute {name!r}")
        return tuple(_BY_GAME[name](self))

    get_attr = call

    @reading
    def _positions(self) -> list[dict[str, Any]]:
        engine = self._engine
        return [engine.rules.position(engine.setup, row[engine.state]) for row in self._runner.rows]

    def _inner_states(self) -> list[Labels]:
        labels = self.inner_state().items()
        return [{name: each[game] for name, each in labels} for game in range(self.num_envs)]

    def close_extras(self, **_: Any) -> None:
        """Close any window, and record the games that are under way."""
        self._screen.close()
        self._engine.close()

    def _catch_up(self) -> None:
        runner, step = self._runner, self._under_way
        if not runner.begun:
            return
        due = runner.finished()
        if self._mode is not AutoresetMode.SAME_STEP:
            made = step and not self._engine.fallible and (step.seat != UNWRITTEN).any()
            due = np.intersect1d(due, self._over) if made else NO_GAMES
        runner.catch_up(due)
        self._over, self._under_way = runner.finished(), None
        seats = self._engine.headers(runner.rows)["seat"]
        self._seats = np.where(seats == NOBODY, self._seats, seats)

    def _pending(self, over: Integers) -> Step:
        step = self._runner.new_step()
        self._runner.present(np.delete(self._runner.everyone, over), step)
        self._show_last_views(step, over)
        return step

    def _mask_infos(self, step: Step) -> dict[str, Any]:
        return {"action_mask": step.action_mask, "_action_mask": self._all_games.copy()}

    def _final_infos(self, step: Step) -> dict[str, Any]:
        final, ended = np.full(self.num_envs, None, object), step.terminated | step.truncated
        for game, views in zip(step.ended, step.ended_observation, strict=True):
            mask = np.zeros_like(step.action_mask[game])
            final[game] = {"observation": views[self._seats[game]].copy(), "action_mask": mask}
        return {
            "final_obs": final,
            "_final_obs": ended,
            "final_info": self._ending_infos(step),
            "_final_info": ended.copy(),
        }

    def _ending_infos(self, step: Step) -> dict[str, Any]:
        seating = np.full(self.num_envs, None, object)
        for game, specs in zip(step.ended, step.ended_seating, strict=True):
            seating[game] = specs.tolist()
        results, ended = np.zeros(self.num_envs), step.terminated | step.truncated
        results[step.ended] = step.ended_result[np.arange(len(step.ended)), self._seats[step.ended]]
        return {"seating": seating, "_seating": ended, "result": results, "_result": ended.copy()}

    def _step_and_wait(self, actions: Integers, step: Step) -> None:
        """Step the running games and restart the finished ones, whose actions are ignored."""
        runner, over = self._runner, self._over
        if len(over) and self._mode is AutoresetMode.DISABLED:
            raise RuntimeError(f"Game {over[0]} is over: reset it with options['reset_mask']")
        running = np.delete(runner.everyone, over) if len(over) else runner.everyone
        actions = runner.checked(running, actions[running])

        def moves() -> None:
            runner.advance(running, actions, step)
            runner.restart(over, step)

        step.seat[:] = UNWRITTEN
        self._under_way = step
        runner.all_or_nothing(moves)
        self._under_way = None
        step.rewards[over] = step.terminated[over] = step.truncated[over] = 0
        self._show_last_views(step, step.ended)

    def _show_last_views(self, step: Step, over: Integers) -> None:
        """Show each finished game as its learner last saw it, with an empty mask."""
        self._over = over
        if len(over):
            views = self._engine.observe_all_seats(self._runner.rows, over)
            step.seat[over] = self._seats[over]
            step.observation[over] = views[np.arange(len(over)), step.seat[over]]
            step.action_mask[over] = 0

    def _rows_for(self, seed: Any) -> Bytes:
        if np.ndim(seed) == 0:
            return self._runner.rows_for(seed)
        if len(seed) != self.num_envs:
            raise ValueError(f"Expected one seed or {self.num_envs}, not {len(seed)}")
        rows = self._engine.new_rows(self.num_envs, 0)
        headers = self._engine.headers(rows)
        headers["seed"], headers["index"] = np.array(list(map(seed_or_entropy, seed)), np.uint64), 0
        return rows


_SHARED = {
    **{name: f"single_{name}" for name in ("observation_space", "action_space")},
    **{name: name for name in ("metadata", "render_mode", "spec")},
}
_BY_GAME: dict[str, Callable[[GymVectorEnv], Iterable[Any]]] = {
    "action_masks": GymVectorEnv.action_masks,
    "events": lambda envs: map(envs.events, range(envs.num_envs)),
    "inner_state": GymVectorEnv._inner_states,
    "position": GymVectorEnv._positions,
    "render": lambda envs: envs.render() or [None] * envs.num_envs,
    "seat": lambda envs: envs._seats.tolist(),
    "seating": lambda envs: envs.seating.tolist(),
    "state": GymVectorEnv.state,
}


def _observations(step: Step) -> Observations:
    return {"observation": step.observation, "action_mask": step.action_mask}
