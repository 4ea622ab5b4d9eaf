"""PettingZoo's agent-environment cycle."""

from collections.abc import Iterable, Iterator
from typing import Any

from pettingzoo import AECEnv

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.engine import NOT_STARTED
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.core.validation import whole_number
from catan_diplo_env.interfaces.runners import assembly
from catan_diplo_env.interfaces.runners.atomic import atomic, reading
from catan_diplo_env.interfaces.runners.pettingzoo_env import PettingZooEnv

LARGE_GAME = 2**15  # bytes


class AecEnv(PettingZooEnv, AECEnv):  # type: ignore[misc]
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
        engine = assembly.make_engine(rules, **options)
        if max_cycles is not None:  # PettingZoo's name for one decision of every agent
            steps = whole_number(max_cycles, "max_cycles", 1, 2**40) * len(
                engine.lineup.learner_places
            )
            settings = engine.settings.model_copy(update={"max_episode_steps": steps})
            engine = engine.changed(settings=settings)
        super().__init__(engine, render_mode)
        self._pauses_tell = engine.settings.skip_forced or rules.timetable is not None
        self._large = engine.row_size > LARGE_GAME
        self._last_seen: dict[int, Bytes] = {}
        self._shaped = engine.settings.shaping > 0
        self.agent_selection = self.possible_agents[0]
        self._paid_at = 0  # the game's progress when rewards were last given out

    @atomic
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a seed's first episode or, without one, the next episode."""
        self._runner.reset(seed)
        self._catch_up()
        self._render_for_a_person()

    @atomic
    def step(self, action: int | None) -> None:
        """Play the selected agent's action. Once the game is over, each agent steps with None."""
        runner = self._runner
        if runner.seat == NOBODY:
            self._retire(action)
            return
        runner.step(action)
        self._follow()
        if self.render_mode == "human":
            self.render()

    def _begin(self) -> None:
        if self._pauses_tell:
            self._last_seen = self._snapshots(self._seats.values())
        self.agents, self._paid_at = list(self.possible_agents), self._runner.progress
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def _follow(self) -> None:
        seat = self._runner.seat
        if (self._shaped or seat == NOBODY) and self._paid_at != self._runner.progress:
            self._pay()
        if seat != NOBODY:
            self.agent_selection = self._names[seat]
            if self._pauses_tell:
                self._last_seen |= self._snapshots([seat])
            return
        if len(self.infos) > len(self.agents):
            self._forget_retired()
        self.agent_selection = self.agents[0] if self.agents else self.agent_selection

    def _retire(self, action: int | None) -> None:
        """Take the selected agent out of a finished game."""
        if not self.agents:
            raise RuntimeError(NOT_STARTED)
        if action is not None:
            raise ValueError("The game is over, so the only valid action is None")
        self.agents = self.agents[1:]
        self._follow()

    def _forget_retired(self) -> None:
        retired = next(iter(self.infos))
        self.rewards = dict.fromkeys(self.agents, 0.0)
        for by_agent in (self._cumulative_rewards, self.terminations, self.truncations, self.infos):
            by_agent.pop(retired, None)

    def _snapshots(self, seats: Iterable[int]) -> dict[int, Bytes]:
        """Return by seat a copy of a small game, or else its view, which is then the quicker."""
        if self._large:
            return {seat: self._runner.observe(seat)["observation"] for seat in seats}
        return dict.fromkeys(seats, self._runner.row.copy())

    def _pay(self) -> None:
        rewards, status = self._runner.collect_rewards()
        self.rewards = {agent: rewards[seat] for agent, seat in self._seats.items()}
        if self._runner.seat == NOBODY:
            self.terminations = dict.fromkeys(self.agents, status == Status.TERMINATED)
            self.truncations = dict.fromkeys(self.agents, status == Status.TRUNCATED)
        earlier = self._cumulative_rewards | {self.agent_selection: 0.0}
        totals = {agent: earlier[agent] + reward for agent, reward in self.rewards.items()}
        self._cumulative_rewards, self._paid_at = totals, self._runner.progress

    def agent_iter(self, max_iter: int = 2**63 - 1) -> Iterator[str]:
        """Yield the selected agent until all are done. Step once for each."""
        for _ in range(max_iter):
            if not self.agents:
                self._runner.row  # noqa: B018 (raises before the first reset)
                return
            yield self.agent_selection

    @reading
    def observe(self, agent: str) -> dict[str, Any]:
        """Return an agent's observation and mask.

        One that is waiting has an empty mask, and sees what it saw at its last decision. A newer
        view would show where play has paused, and so whether another's move had been forced,
        or whether others had a private request to answer.
        """
        seat, runner = self._seats[agent], self._runner
        if runner.seat in (seat, NOBODY):
            return runner.observe(seat)
        earlier = self._last_seen.get(seat)
        observation = runner.observe(seat, None if self._large else earlier)
        if self._large and earlier is not None:
            observation["observation"][:] = earlier
        observation["action_mask"].fill(0)
        return observation
