"""PettingZoo's agent-environment cycle."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine import NOT_STARTED, Engine, seat_name
from catan_diplo_env.core.fields import upper_bounds
from catan_diplo_env.core.layout import RANDOM_SEAT
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.core.validation import whole_number
from catan_diplo_env.interfaces import assembly
from catan_diplo_env.interfaces.episode import Episodes


class AecEnv(AECEnv):  # type: ignore[misc]
    """A game as an `AECEnv`. Its agents are the seats that no opponent holds.

    It checks order and legality itself, so it needs none of PettingZoo's wrappers.
    """

    def __init__(
        self,
        rules: Rules[Any],
        render_mode: str | None = None,
        max_cycles: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        engine = assembly.assemble(rules, **options)
        if engine.lineup.first_seat == RANDOM_SEAT:
            raise ValueError("An AEC agent is named after its seat, so the seat cannot be random")
        if max_cycles is not None:  # PettingZoo's name for one decision of every agent
            steps = whole_number(max_cycles, "max_cycles", 1, 2**40) * len(
                engine.lineup.learner_places
            )
            settings = engine.settings.model_copy(update={"max_episode_steps": steps})
            engine = Engine(rules, engine.setup, engine.lineup, settings)
        self._episodes = Episodes(engine)
        self._skipping = engine.settings.skip_forced
        self._last_seen: dict[int, Bytes] = {}
        self._shaped = engine.settings.shaping > 0
        self._names = [seat_name(seat) for seat in range(engine.seats)]
        learners = [engine.lineup.first_seat + place for place in engine.lineup.learner_places]
        self._seats = {self._names[seat]: seat for seat in learners}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.render_mode = assembly.checked_render_mode(render_mode)
        self.metadata = {**assembly.RENDERING, "name": rules.title, "is_parallelizable": False}
        self.observation_spaces = {name: assembly.observation_space(rules) for name in self._seats}
        self.action_spaces = {name: spaces.Discrete(engine.action_count) for name in self._seats}
        high = np.tile(upper_bounds(rules.observation), engine.seats)
        self.state_space = spaces.Box(0, high, dtype=np.uint8)
        self.agent_selection = self.possible_agents[0]

    def observation_space(self, agent: str) -> spaces.Dict:
        """Return the space of an agent's observation and mask."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        """Return the space of an agent's actions."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a seed's first episode or, without one, the next episode."""
        self._episodes.reset(seed)
        if self._skipping:
            self._last_seen = dict.fromkeys(self._seats.values(), self._episodes.row.copy())
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self._names[self._episodes.seat]
        if self.render_mode == "human":
            self.render()

    def step(self, action: int | None) -> None:
        """Play the selected agent's action. Once the game is over, each agent steps with None."""
        episodes = self._episodes
        if episodes.seat == NOBODY:
            if not self.agents:
                raise RuntimeError(NOT_STARTED)
            self._was_dead_step(action)
            return
        seen = {episodes.seat: episodes.row.copy()} if self._skipping else {}
        episodes.play(action)
        self._last_seen |= seen
        if self._shaped or episodes.seat == NOBODY:
            self._pay()
        self.agent_selection = self.agents[0] if episodes.seat < 0 else self._names[episodes.seat]
        if self.render_mode == "human":
            self.render()

    def _pay(self) -> None:
        rewards, status = self._episodes.pay()
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = {agent: rewards[seat] for agent, seat in self._seats.items()}
        self._accumulate_rewards()
        if self._episodes.seat == NOBODY:
            self.terminations = dict.fromkeys(self.agents, status == Status.TERMINATED)
            self.truncations = dict.fromkeys(self.agents, status == Status.TRUNCATED)

    def agent_iter(self, max_iter: int = 2**63 - 1) -> Iterator[str]:
        """Yield the selected agent until all are done. Step once for each."""
        for _ in range(max_iter):
            if not self.agents:
                self._episodes.row  # noqa: B018 (raises before the first reset)
                return
            yield self.agent_selection

    def observe(self, agent: str) -> dict[str, Any]:
        """Return an agent's observation and mask.

        One that is waiting has an empty mask, and sees what it saw at its last decision. A newer
        view would show where play has paused, and so whether another's move had been forced.
        """
        seat, episodes = self._seats[agent], self._episodes
        if episodes.seat in (seat, NOBODY):
            return episodes.observe(seat)
        observation = episodes.observe(seat, self._last_seen.get(seat))
        observation["action_mask"].fill(0)
        return observation

    def state(self) -> Bytes:
        """Return the privileged view: every seat's observation, one after another."""
        return self._episodes.state()

    def position(self) -> dict[str, Any]:
        """Return the state, secrets included, as data for `game(position=...)`."""
        return self._episodes.position()

    def render(self) -> str | None:
        """Draw the game as text, with every secret."""
        return assembly.present(self._episodes.text(None), self.render_mode)

    def close(self) -> None:
        """Do nothing: the environment holds only memory."""
