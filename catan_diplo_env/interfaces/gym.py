"""Gymnasium's single-agent environment: one learner, with the opponents played inside."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.engine.engine import ONLY_GAME
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.interfaces.runners import assembly
from catan_diplo_env.interfaces.runners.atomic import atomic, reading
from catan_diplo_env.interfaces.runners.narration import SocialEvent, described, last_events
from catan_diplo_env.interfaces.runners.single_runner import PrivilegedViews, SingleRunner
from catan_diplo_env.rendering.render_modes import Screen

Observation = dict[str, Any]


class GymEnv(PrivilegedViews, gymnasium.Env[Observation, np.int64]):
    """A game as a `gymnasium.Env`. A step lasts until the learner's next decision."""

    def __init__(self, rules: Rules[Any], render_mode: str | None = None, **options: Any) -> None:
        engine = assembly.make_single_agent_engine(rules, **options)
        self._runner = SingleRunner(engine)
        self._shaped = engine.settings.shaping > 0
        self._seat = NOBODY
        self._screen = Screen(engine, render_mode)
        self.render_mode, self.metadata = render_mode, self._screen.metadata
        self.observation_space = assembly.observation_space(engine)
        self.action_space = gymnasium.spaces.Discrete(engine.action_count)

    @atomic
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode, and play the opponents' moves up to the learner's first decision.

        Args:
            seed: Start that seed's first episode. By default the next episode starts.
            options: Ignored.

        Returns:
            The observation, with its "observation" and "action_mask", and an info with the mask.
        """
        self._runner.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        self._seat = self._runner.seat
        if self.render_mode == "human":
            self.render()
        observation = self._runner.observe(self._seat)
        return observation, {"action_mask": observation["action_mask"]}

    @atomic
    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play the learner's action, and the opponents' moves up to its next decision.

        Returns:
            The observation, the reward, terminated, truncated and an info. The last info of an
            episode has the `seating`, and the `result` without shaping.

        Raises:
            IllegalActionError: With the reason, if the action is illegal. Then nothing changes.
        """
        runner = self._runner
        runner.step(action)
        if self.render_mode == "human":
            self.render()
        observation = runner.observe(self._seat)
        info = {"action_mask": observation["action_mask"]}
        if runner.seat != NOBODY and not self._shaped:
            return observation, 0.0, False, False, info
        rewards, status = runner.collect_rewards()
        terminated, truncated = status == Status.TERMINATED, status == Status.TRUNCATED
        if terminated or truncated:
            info |= self._ending_info()
        return observation, rewards[self._seat], terminated, truncated, info

    def _catch_up(self) -> None:
        self._runner.catch_up()
        if self._runner.seat != NOBODY:
            self._seat = self._runner.seat

    def _ending_info(self) -> dict[str, Any]:
        results = self._runner.engine.results(self._runner.row[None], ONLY_GAME)
        return {"seating": self.seating, "result": float(results[0, self._seat])}

    @reading
    def peek(self) -> Observation:
        """Return the learner's observation again, as after an interrupted step. Nothing moves."""
        return self._runner.observe(self._seat)

    @reading
    def action_masks(self) -> NDArray[np.bool_]:
        """Return the legal actions, as sb3-contrib asks for them."""
        return self._runner.engine.mask(self._runner.row, self._seat).view(np.bool_)

    @reading
    def events(self) -> list[SocialEvent]:
        """Return the social events that the learner saw in the last step, in order."""
        return last_events(self._runner.engine, self._runner.row, self._seat)

    @reading
    def describe(self, action: int) -> str:
        """Say in words what an action means for the learner now."""
        return described(self._runner.engine, self._runner.row, action, None)

    @property
    def seat(self) -> int:
        """The learner's seat in this episode."""
        return self._seat

    def render(self) -> Any:
        """Draw the game as the learner sees it, as the render mode asks."""
        return self._screen.render(self._runner.row[None], [self._seat])[0]

    def close(self) -> None:
        """Close any window, and record a game that is under way."""
        self._screen.close()
        self._runner.engine.close()
