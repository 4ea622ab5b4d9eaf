"""The functions that each game's public module offers."""

import inspect
from typing import TYPE_CHECKING, Any

from catan_diplo_env.core.bot import Bot
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import brief, whole_number
from catan_diplo_env.interfaces.aec import AecEnv
from catan_diplo_env.interfaces.batch import Batch
from catan_diplo_env.interfaces.game import Game
from catan_diplo_env.interfaces.gym import GymEnv
from catan_diplo_env.interfaces.parallel import SimultaneousEnv
from catan_diplo_env.interfaces.runners.assembly import make_engine
from catan_diplo_env.interfaces.searcher import Search, Searching
from catan_diplo_env.interfaces.vector import GymVectorEnv
from catan_diplo_env.rendering.render_modes import RENDERING

if TYPE_CHECKING:
    from catan_diplo_env.interfaces.sb3 import Sb3VecEnv


class Face:
    """Every interface to one game.

    Each takes the game's options, `position=`, and the `Settings` that all games have. All
    but `game` take `opponents=`, `seat=`, `comrades=`, `autopilot=`, `adviser=` and `record=`.
    """

    def __init__(self, rules: Rules[Any], model: type[Game] = Game) -> None:
        self.rules, self._model = rules, model

    def game(self, seed: int | None = None, **options: Any) -> Game:
        """Return the forward model of a new game, or of `position=`."""
        return self._model(self.rules, seed, **options)

    def searcher(self, search: Search, name: str | None = None, version: int = 1) -> Bot:
        """Return the bot that plays `search(game, rng) -> action`.

        Each `game` is a fresh guess at the true one, in which the bot's seat is to act.
        """
        name = name or getattr(search, "__name__", type(search).__name__)
        if not isinstance(name, str):
            raise TypeError(f"A search's name is text, not {brief(name)}")
        version = whole_number(version, "version", 0, 2**63)
        try:
            inspect.signature(search).bind("game", "rng")
        except TypeError:
            raise TypeError(f"A search is a function of (game, rng), unlike {name}") from None
        summary = (inspect.getdoc(search) or "").partition("\n")[0]
        return Bot(
            name, version, summary, Searching(name, search, self._model), game=self.rules.name
        )

    def batch(self, games: int, seed: int | None = None, threads: int = 1, **options: Any) -> Batch:
        """Return many games that step together. You play every seat, unless `opponents=`."""
        return Batch(make_engine(self.rules, **options), games, seed, threads)

    def env(self, render_mode: str | None = None, **options: Any) -> AecEnv:
        """Return a PettingZoo AEC environment. Seats given to `opponents=` play inside it."""
        return AecEnv(self.rules, render_mode, **options)

    def parallel_env(self, render_mode: str | None = None, **options: Any) -> SimultaneousEnv:
        """Return a PettingZoo parallel environment, for a game of simultaneous moves."""
        return SimultaneousEnv(self.rules, render_mode, **options)

    def gym_env(self, render_mode: str | None = None, **options: Any) -> GymEnv:
        """Return a Gymnasium environment against `opponents=`, by default "random"."""
        return GymEnv(self.rules, render_mode, **options)

    gym_env.metadata = RENDERING  # type: ignore[attr-defined]  # gymnasium.make looks for it here

    def vector_env(self, num_envs: int = 1, **options: Any) -> GymVectorEnv:
        """Return a Gymnasium vector environment against `opponents=`, by default "random"."""
        return GymVectorEnv(self.rules, num_envs, **options)

    def sb3_vec_env(self, num_envs: int, seed: int | None = None, **options: Any) -> "Sb3VecEnv":
        """Return a Stable-Baselines3 `VecEnv` against `opponents=`, by default "random"."""
        from catan_diplo_env.interfaces.sb3 import Sb3VecEnv  # imports torch

        return Sb3VecEnv(self.rules, num_envs, seed, **options)
