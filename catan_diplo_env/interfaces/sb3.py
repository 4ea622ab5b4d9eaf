"""Stable-Baselines3's `VecEnv`, stepped by one compiled call. Needs the `train` extra."""

from functools import partial
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvObs, VecEnvStepReturn

from catan_diplo_env.core.engine.inner_state import Labels
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.interfaces.runners.narration import SocialEvent
from catan_diplo_env.interfaces.vector import GymVectorEnv

METHODS = ("action_masks", "events", "inner_state", "position", "render", "state")


class Sb3VecEnv(VecEnv):
    """Games as a `VecEnv`, each with one learner, with masks for sb3-contrib."""

    def __init__(
        self, rules: Rules[Any], num_envs: int, seed: int | None = None, **options: Any
    ) -> None:
        same_step = gymnasium.vector.AutoresetMode.SAME_STEP
        self._envs = envs = GymVectorEnv(rules, num_envs, same_step, **options)
        self._actions: NDArray[Any] = np.zeros(0, np.int64)
        self._attributes: dict[str, list[Any]] = {}
        self.render_mode = envs.render_mode
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata = envs.metadata
        if seed is not None:
            self.seed(seed)

    def seed(self, seed: int | None = None) -> Any:
        """Seed the next reset. Game i then plays slot i of that seed."""
        self._seeds = [seed] * self.num_envs
        return self._seeds

    def reset(self) -> VecEnvObs:
        """Start new episodes."""
        observations, _ = self._envs.reset(seed=self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        """Note the actions for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Play the actions. A finished game returns its successor's first observation."""
        observations, rewards, terminated, truncated, extra = self._envs.step(self._actions)
        dones = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for game in dones.nonzero()[0]:
            infos[game]["terminal_observation"] = extra["final_obs"][game]
            infos[game]["TimeLimit.truncated"] = bool(truncated[game])
            infos[game] |= {key: extra["final_info"][key][game] for key in ("seating", "result")}
        return observations, rewards, dones, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Return each game's legal actions."""
        return self._envs.action_masks()

    @property
    def seating(self) -> NDArray[np.object_]:
        """By game and seat, the spec of the agent there in this episode; None is the learner."""
        return self._envs.seating

    def inner_state(self) -> Labels:
        """Return the bots' inner state by name: by game and seat, NaN where there is none."""
        return self._envs.inner_state()

    def events(self, game: int) -> list[SocialEvent]:
        """Return the social events that one game's learner saw in the last step, in order."""
        return self._envs.events(game)

    def describe(self, game: int, action: int) -> str:
        """Say in words what an action means for one game's learner now."""
        return self._envs.describe(game, action)

    def render(self, mode: str | None = None) -> Any:
        """Draw each game as its learner sees it. Pixels come as one image, tiled."""
        return super().render(mode) if self.render_mode == "rgb_array" else self._envs.render()

    def get_images(self) -> Any:
        """Return each game's own pixels."""
        return self._envs.render()

    def close(self) -> None:
        """Close any window, and record the games that are under way."""
        self._envs.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return each chosen game's own value of an attribute, such as `seat` or `seating`."""
        games = self._get_indices(indices)
        if attr_name in self._attributes:
            return [self._attributes[attr_name][game] for game in games]
        if attr_name in METHODS:
            return [partial(self._call, attr_name, game) for game in games]
        values = self._envs.call(attr_name)
        return [values[game] for game in games]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Keep a value for `get_attr`. The games' own attributes cannot be set."""
        if attr_name not in self._attributes and self.has_attr(attr_name):
            raise AttributeError(f"The games' {attr_name} cannot be set")
        values = self._attributes.setdefault(attr_name, [None] * self.num_envs)
        for game in self._get_indices(indices):
            values[game] = value

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> Any:
        """Call a method of a single environment that only reads, and return the games' results."""
        if method_name not in METHODS:
            raise AttributeError(f"The games have no method {method_name!r}")
        if method_name == "action_masks" and indices is None:
            return self.action_masks(*args, **kwargs)
        results = self._envs.call(method_name, *args, **kwargs)
        return [results[game] for game in self._get_indices(indices)]

    def _call(self, method: str, game: int) -> Any:
        return self._envs.call(method)[game]

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """Return False for each game: there are no inner environments to wrap."""
        return [False for _ in self._get_indices(indices)]
