"""Gymnasium's vector environment, stepped by one compiled call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from catan_diplo_env.core.engine import whole_numbers
from catan_diplo_env.core.loops import Integers
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import seed_or_entropy
from catan_diplo_env.interfaces import assembly
from catan_diplo_env.interfaces.batch import Batch
from catan_diplo_env.interfaces.step import NO_GAMES, Step

Observations = dict[str, Any]


class GymVectorEnv(VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """Games as a `gymnasium.vector.VectorEnv`, each with one learner.

    By default a finished game restarts in the same step, so that no mask is ever empty.

    Attributes:
        seats: The learner's seat in each game.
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
        self._batch = Batch(assembly.assemble_for_one(rules, **options), num_envs, threads=threads)
        self._mode = AutoresetMode(autoreset_mode)
        self._over = NO_GAMES  # finished, and not yet restarted
        self.num_envs = len(self._batch)
        self.seats = np.zeros(self.num_envs, np.int64)
        self.render_mode = assembly.checked_render_mode(render_mode)
        self.metadata = {
            "autoreset_mode": self._mode,
            "render_modes": assembly.RENDER_MODES,
            "render_fps": assembly.RENDER_FPS,
        }
        self.single_observation_space = assembly.observation_space(rules)
        self.single_action_space = spaces.Discrete(len(rules.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Start new episodes: everywhere, or where `options["reset_mask"]` is true.

        With a list of seeds, each game plays what a single environment would with that seed.
        """
        batch = self._batch
        if options and "reset_mask" in options:
            step = self._reset_some(np.asarray(options["reset_mask"]), seed)
        elif seed is None:
            step, self._over = batch.reset(), NO_GAMES
        else:
            step = batch.begin(self._seeded_rows(seed), Step.empty(batch.engine, self.num_envs))
            self._over = NO_GAMES
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        self.seats = step.seat
        return _observations(step), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Play one action in each game, and the opponents' replies."""
        seats, infos = self.seats, {}
        if self._mode is AutoresetMode.SAME_STEP:
            step = self._batch.step(actions)
            if len(step.ended):
                infos = self._final_infos(step)
        else:
            step = self._step_and_wait(whole_numbers(actions, self.num_envs))
        self.seats = step.seat
        rewards = step.rewards[self._batch.games, seats]
        return _observations(step), rewards, step.terminated, step.truncated, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Return each game's legal actions."""
        return self._batch.engine.masks(self._batch.rows).view(np.bool_)

    @property
    def seating(self) -> NDArray[np.object_]:
        """By game and seat, the spec of the agent there in this episode; None is the learner."""
        return self._batch.seating

    def render(self) -> Any:
        """Draw each game as text, as its learner sees it."""
        texts = [self._batch.render(game, seat) for game, seat in enumerate(self.seats.tolist())]
        return tuple(assembly.present(text, self.render_mode) for text in texts)

    def _final_infos(self, step: Step) -> dict[str, Any]:
        final = np.full(self.num_envs, None, object)
        for game, observation in zip(step.ended, last_observations(step, self.seats), strict=True):
            final[game] = observation
        ended = step.terminated | step.truncated
        return {
            "final_obs": final,
            "_final_obs": ended,
            "final_info": {},
            "_final_info": ended.copy(),
        }

    def _step_and_wait(self, actions: Integers) -> Step:
        """Step the running games and restart the finished ones, whose actions are ignored."""
        batch, over = self._batch, self._over
        if len(over) and self._mode is AutoresetMode.DISABLED:
            raise RuntimeError(f"Game {over[0]} is over: reset it with options['reset_mask']")
        running = np.delete(batch.games, over) if len(over) else batch.games
        actions = batch.engine.checked(batch.rows, running, actions[running])
        step = Step.empty(batch.engine, self.num_envs)
        with batch.all_or_nothing():
            batch.advance(running, actions, step)
            batch.restart(over, step)
        step.rewards[over] = step.terminated[over] = step.truncated[over] = 0
        return self._with_last_views(step, step.ended)

    def _reset_some(self, mask: NDArray[Any], seed: int | Sequence[int] | None) -> Step:
        batch = self._batch
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans")
        rows = batch.rows.copy()
        if seed is not None:
            rows[mask] = self._seeded_rows(seed)[mask]
        batch.engine.start(rows, batch.games[mask])
        batch.rows[:] = rows
        step, over = Step.empty(batch.engine, self.num_envs), self._over[~mask[self._over]]
        batch.present(np.delete(batch.games, over), step)
        return self._with_last_views(step, over)

    def _with_last_views(self, step: Step, over: Integers) -> Step:
        """Show each finished game as its learner last saw it, with an empty mask."""
        self._over = over
        if len(over):
            views = self._batch.engine.survey(self._batch.rows, over)
            step.seat[over] = self.seats[over]
            step.observation[over] = views[np.arange(len(over)), step.seat[over]]
            step.action_mask[over] = 0
        return step

    def _seeded_rows(self, seed: int | Sequence[int]) -> NDArray[np.uint8]:
        engine = self._batch.engine
        if not isinstance(seed, Sequence | np.ndarray):
            return engine.new_rows(self.num_envs, seed_or_entropy(seed))
        if len(seed) != self.num_envs:
            raise ValueError(f"Expected one seed or {self.num_envs}, not {len(seed)}")
        return np.concatenate([engine.new_rows(1, seed_or_entropy(each)) for each in seed])


def _observations(step: Step) -> Observations:
    return {"observation": step.observation, "action_mask": step.action_mask}


def last_observations(step: Step, seats: Integers) -> list[Observations]:
    """Return how the learner, in `seats`, last saw each game that ended."""
    return [
        {"observation": views[seats[game]], "action_mask": np.zeros_like(step.action_mask[game])}
        for game, views in zip(step.ended, step.ended_observation, strict=True)
    ]
