"""The functions that each game's public module offers."""

from __future__ import annotations  # so that help() shows the names of types, not their expansions

from typing import TYPE_CHECKING, Any

from catan_diplo_env.agents.lineup import Opponents, SeatChoice
from catan_diplo_env.core.bot import Bot
from catan_diplo_env.core.engine.history import MAX_HISTORY, with_history
from catan_diplo_env.core.fields import ObservationField, fields_of
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import brief, whole_number
from catan_diplo_env.interfaces.aec import AecEnv
from catan_diplo_env.interfaces.batch import Batch
from catan_diplo_env.interfaces.game import Game
from catan_diplo_env.interfaces.gym import GymEnv
from catan_diplo_env.interfaces.parallel import SimultaneousEnv
from catan_diplo_env.interfaces.runners.assembly import make_engine
from catan_diplo_env.interfaces.searcher import Search, bot_of
from catan_diplo_env.interfaces.vector import GymVectorEnv
from catan_diplo_env.rendering.render_modes import RENDERING

if TYPE_CHECKING:
    from catan_diplo_env.interfaces.sb3 import Sb3VecEnv


class Face:
    """Every interface to one game. A game's module, such as `catan_v0`, has these as its functions.

    Args:
        rules: The game.
        model: The class of its forward model, if it adds to `Game`.
    """

    def __init__(self, rules: Rules[Any], model: type[Game] = Game) -> None:
        self.rules, self._model = rules, model

    def game(self, seed: int | None = None, **options: Any) -> Game:
        """Return one game in which you play every seat: a forward model for search and analysis.

        Args:
            seed: From 0 to 2**64 - 1. It fixes the deal and the dice. By default it is random.
            **options: The game's own, which its `Options` lists, `position` to start from what
                `position()` returned, `skip_forced`, `on_illegal` and `history`.

        Returns:
            The game at its first decision.

        Raises:
            ValueError: If an option or an agent is unknown, or a value is out of range.

        Example:
            ```python
            from catan_diplo_env import catan_v0

            game = catan_v0.game(seed=0, players=3)
            while not game.over:
                game.apply(game.expert_action("greedy"))
            print(game.returns, game.scores)
            ```
        """
        return self._model(self.rules, seed, **options)

    def searcher(self, search: Search, name: str | None = None, version: int = 1) -> Bot:
        """Turn a search that is written on the forward model into a bot. It can be a decorator.

        Args:
            search: A function of `(game, rng)` that returns an action. Each `game` is a fresh
                determinization: a copy in which all that the seat cannot know is drawn anew. `rng`
                is a NumPy generator that follows from the episode's seed. Until its first move,
                `game.events()` has all the events that the seat has seen in the episode. If the
                function takes `memory` as a third argument, it gets a dict for each seat, which is
                empty as an episode begins. It may hold 64 KiB of whatever can be pickled.
            name: The bot's name in results. By default the function's.
            version: Raise it when the search plays differently.

        Returns:
            A bot for `opponents=` and the arena.

        Example:
            ```python
            from catan_diplo_env import catan_v0

            @catan_v0.searcher
            def builder(game, rng):
                def score_after(action):
                    trial = game.clone()
                    trial.apply(action)
                    return trial.scores[game.seat] + rng.random()

                return max(game.legal_actions(), key=score_after)

            env = catan_v0.gym_env(opponents=builder)
            ```
        """
        name = name or getattr(search, "__name__", type(search).__name__)
        if not isinstance(name, str):
            raise TypeError(f"A search's name is text, not {brief(name)}")
        version = whole_number(version, "version", 0, 2**63)
        return bot_of(search, name, version, self._model, self.rules)

    def fields(self, history: int = 0) -> dict[str, ObservationField]:
        """Return the fields of an observation by name, with those that `history=` adds.

        Args:
            history: The option's value. Without it, this is the module's `FIELDS`.

        Returns:
            The fields. Those of the events begin with "history.", and have the latest event last.

        Example:
            ```python
            from catan_diplo_env import catan_v0

            step = catan_v0.batch(4, seed=0, opponents="planner", seat=3, history=16).reset()
            kinds = step.observation[:, catan_v0.fields(16)["history.kind"].index]
            assert kinds.shape == (4, 16)
            ```
        """
        events = whole_number(history, "history", 0, MAX_HISTORY)
        return fields_of(with_history(self.rules.observation, events))

    def batch(
        self,
        games: int,
        seed: int | None = None,
        threads: int = 1,
        *,
        opponents: Opponents = None,
        seat: SeatChoice = None,
        **options: Any,
    ) -> Batch:
        """Return many games that one compiled call steps: the fastest way to train.

        Args:
            games: How many, up to 4,194,304.
            seed: Episode k of game i follows from the seed, i and k. By default each is random.
            threads: How many share a step. The games do not depend on it.
            opponents: Who plays inside the environment. By default nobody, and you play every
                seat. A spec such as "planner+tft", a callable or a weighted pool such as
                `{"planner": 3, "greedy": 1}` takes all seats but yours. A list has one for each
                other seat, and a mapping such as `{"player_1": "greedy"}` takes just those seats.
            seat: Your seat, by number or name, or "random" for each episode. By default 0.
            **options: The game's own, which its `Options` lists, and those of every environment:
                `position`, `skip_forced`, `on_illegal`, `shaping`, `shaping_gamma`, `keep_shaping`,
                `max_episode_steps`, `history`, `comrades`, `autopilot`, `adviser` and `record`.
                docs/reference/interfaces.md explains them, and `catan-diplo agents` lists the bots.

        Returns:
            A `Batch`. Call its `reset`, and then its `step` with one action for each game.
            Rewards come as a game ends: in Catan 1 for the winner and 0 for the others. To let a
            bot play your seat, step with `batch.expert_actions("planner")`. For win rates with
            intervals, use `catan_diplo_baselines.arena.play`.

        Raises:
            ValueError: If an option or an agent is unknown, or a value is out of range.

        Example:
            ```python
            from catan_diplo_env import catan_v0

            batch = catan_v0.batch(64, seed=0, opponents="greedy", seat="random")
            step = batch.reset()
            for _ in range(100):
                actions = step.action_mask.argmax(axis=1)  # your policy reads step.observation
                step = batch.step(actions)
                wins = step.ended_result[range(len(step.ended)), step.ended_seat]
            ```
        """
        return Batch(
            make_engine(self.rules, opponents=opponents, seat=seat, **options), games, seed, threads
        )

    def env(
        self,
        render_mode: str | None = None,
        *,
        opponents: Opponents = None,
        seat: SeatChoice = None,
        **options: Any,
    ) -> AecEnv:
        """Return a PettingZoo AEC environment, in which one agent acts at a time.

        Args:
            render_mode: "ansi" for text, "rgb_array" for pixels, or "human" to show each step.
            opponents: Who plays inside the environment. By default nobody, and you play every
                seat. A spec such as "planner+tft", a callable or a weighted pool such as
                `{"planner": 3, "greedy": 1}` takes all seats but yours. A list has one for each
                other seat, and a mapping such as `{"player_1": "greedy"}` takes just those seats.
            seat: Your seat, by number or name, if `opponents` takes all the others.
            **options: The game's own, which its `Options` lists, and those of every environment:
                `position`, `skip_forced`, `on_illegal`, `shaping`, `shaping_gamma`, `keep_shaping`,
                `max_episode_steps`, `history`, `comrades`, `autopilot`, `adviser` and `record`.
                docs/reference/interfaces.md explains them, and `catan-diplo agents` lists the bots.
                `max_cycles` truncates a game after that many decisions for each agent.

        Returns:
            An `AECEnv` whose agents are the seats that no opponent holds.

        Raises:
            ValueError: If an option or an agent is unknown, or a value is out of range.

        Example:
            ```python
            from catan_diplo_env import catan_v0

            env = catan_v0.env(opponents={"player_1": "greedy"}, max_cycles=20)
            env.reset(seed=0)
            for agent in env.agent_iter():
                observation, reward, terminated, truncated, info = env.last()
                mask = observation["action_mask"]
                env.step(None if terminated or truncated else env.action_space(agent).sample(mask))
            ```
        """
        return AecEnv(self.rules, render_mode, opponents=opponents, seat=seat, **options)

    def parallel_env(
        self,
        render_mode: str | None = None,
        *,
        opponents: Opponents = None,
        seat: SeatChoice = None,
        **options: Any,
    ) -> SimultaneousEnv:
        """Return a PettingZoo parallel environment, in which every agent acts in every step.

        Args:
            render_mode: "ansi" for text, "rgb_array" for pixels, or "human" to show each step.
            opponents: Who plays inside the environment. By default nobody, and you play every
                seat. A spec such as "planner+tft", a callable or a weighted pool such as
                `{"planner": 3, "greedy": 1}` takes all seats but yours. A list has one for each
                other seat, and a mapping such as `{"player_1": "greedy"}` takes just those seats.
            seat: Your seat, by number or name, if `opponents` takes all the others.
            **options: The game's own, which its `Options` lists, and those of every environment:
                `position`, `skip_forced`, `on_illegal`, `shaping`, `shaping_gamma`, `keep_shaping`,
                `max_episode_steps`, `history`, `comrades`, `autopilot`, `adviser` and `record`.
                docs/reference/interfaces.md explains them, and `catan-diplo agents` lists the bots.
                `max_cycles` truncates a game after that many steps, and
                `mask_in_observation=False` leaves the mask to the infos alone.

        Returns:
            A `ParallelEnv`. An agent with nothing to decide has only action 0.

        Raises:
            ValueError: If an option or an agent is unknown, or a value is out of range.

        Example:
            ```python
            from catan_diplo_env import diplomacy_v0

            env = diplomacy_v0.parallel_env(last_year=1901)
            observations, infos = env.reset(seed=0)
            while env.agents:
                actions = {agent: infos[agent]["action_mask"].argmax() for agent in env.agents}
                observations, rewards, terminated, truncated, infos = env.step(actions)
            ```
        """
        return SimultaneousEnv(self.rules, render_mode, opponents=opponents, seat=seat, **options)

    def gym_env(
        self,
        render_mode: str | None = None,
        *,
        opponents: Opponents = "random",
        seat: SeatChoice = None,
        **options: Any,
    ) -> GymEnv:
        """Return a Gymnasium environment, in which you play one seat.

        Args:
            render_mode: "ansi" for text, "rgb_array" for pixels, or "human" to show each step.
            opponents: Who plays the other seats: a spec such as "planner+tft", a callable, a
                weighted pool such as `{"planner": 3, "greedy": 1}`, or a list with one for each.
            seat: Your seat, by number or name, or "random" for each episode. By default 0.
            **options: The game's own, which its `Options` lists, and those of every environment:
                `position`, `skip_forced`, `on_illegal`, `shaping`, `shaping_gamma`, `keep_shaping`,
                `max_episode_steps`, `history`, `comrades`, `autopilot`, `adviser` and `record`.
                docs/reference/interfaces.md explains them, and `catan-diplo agents` lists the bots.

        Returns:
            A `gymnasium.Env`. A step lasts until your next decision.

        Raises:
            ValueError: If an option or an agent is unknown, or a value is out of range.

        Example:
            ```python
            from catan_diplo_env import catan_v0

            env = catan_v0.gym_env(opponents="greedy", seat="random")
            observation, info = env.reset(seed=0)
            action = env.action_space.sample(observation["action_mask"])
            observation, reward, terminated, truncated, info = env.step(action)
            ```
        """
        return GymEnv(self.rules, render_mode, opponents=opponents, seat=seat, **options)

    gym_env.metadata = RENDERING  # type: ignore[attr-defined]  # gymnasium.make looks for it here

    def vector_env(
        self,
        num_envs: int = 1,
        *,
        opponents: Opponents = "random",
        seat: SeatChoice = None,
        **options: Any,
    ) -> GymVectorEnv:
        """Return a Gymnasium vector environment, in which you play one seat of each game.

        Args:
            num_envs: How many games. One compiled call steps them all.
            opponents: Who plays the other seats: a spec such as "planner+tft", a callable, a
                weighted pool such as `{"planner": 3, "greedy": 1}`, or a list with one for each.
            seat: Your seat, by number or name, or "random" for each episode. By default 0.
            **options: The game's own, which its `Options` lists, and those of every environment:
                `position`, `skip_forced`, `on_illegal`, `shaping`, `shaping_gamma`, `keep_shaping`,
                `max_episode_steps`, `history`, `comrades`, `autopilot`, `adviser` and `record`.
                docs/reference/interfaces.md explains them, and `catan-diplo agents` lists the bots.
                It also takes `threads`, `render_mode` and `autoreset_mode`, which is `SAME_STEP`.

        Returns:
            A `gymnasium.vector.VectorEnv`.

        Raises:
            ValueError: If an option or an agent is unknown, or a value is out of range.

        Example:
            ```python
            from catan_diplo_env import catan_v0

            envs = catan_v0.vector_env(64, opponents="greedy")
            observations, infos = envs.reset(seed=0)
            actions = observations["action_mask"].argmax(axis=1)
            observations, rewards, terminated, truncated, infos = envs.step(actions)
            ```
        """
        return GymVectorEnv(self.rules, num_envs, opponents=opponents, seat=seat, **options)

    def sb3_vec_env(
        self,
        num_envs: int,
        seed: int | None = None,
        *,
        opponents: Opponents = "random",
        seat: SeatChoice = None,
        **options: Any,
    ) -> Sb3VecEnv:
        """Return a Stable-Baselines3 `VecEnv` with action masks. It needs the `train` extra.

        Args:
            num_envs: How many games. One compiled call steps them all.
            seed: Seeds the first reset.
            opponents: Who plays the other seats: a spec such as "planner+tft", a callable, a
                weighted pool such as `{"planner": 3, "greedy": 1}`, or a list with one for each.
            seat: Your seat, by number or name, or "random" for each episode. By default 0.
            **options: The game's own, which its `Options` lists, and those of every environment:
                `position`, `skip_forced`, `on_illegal`, `shaping`, `shaping_gamma`, `keep_shaping`,
                `max_episode_steps`, `history`, `comrades`, `autopilot`, `adviser` and `record`.
                docs/reference/interfaces.md explains them, and `catan-diplo agents` lists the bots.
                It also takes `threads` and `render_mode`.

        Returns:
            A `VecEnv` for sb3-contrib's `MaskablePPO`.

        Raises:
            ValueError: If an option or an agent is unknown, or a value is out of range.

        Example:
            ```python
            from sb3_contrib import MaskablePPO

            from catan_diplo_env import catan_v0

            envs = catan_v0.sb3_vec_env(8, seed=0, opponents="greedy")
            MaskablePPO("MultiInputPolicy", envs, n_steps=8, n_epochs=1).learn(64)
            ```
        """
        from catan_diplo_env.interfaces.sb3 import Sb3VecEnv  # imports torch

        return Sb3VecEnv(self.rules, num_envs, seed, opponents=opponents, seat=seat, **options)
