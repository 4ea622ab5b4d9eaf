"""PettingZoo's parallel interface, for games whose seats move at once."""

import textwrap
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.engine import kernels
from catan_diplo_env.core.engine.engine import NOT_STARTED
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.engine.layout import GameHeader
from catan_diplo_env.core.rules import Rules, Timetable
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.core.validation import action_number, are_actions, brief, whole_number
from catan_diplo_env.interfaces.runners import assembly
from catan_diplo_env.interfaces.runners.atomic import atomic, reading
from catan_diplo_env.interfaces.runners.pacing import Pace
from catan_diplo_env.interfaces.runners.pettingzoo_env import PettingZooEnv

Seen = dict[str, Any]  # by agent


class _Shown(NamedTuple):
    """What the agents were given in the last step. A step replaces it in one assignment.

    Attributes:
        progress: The game's, then.
        paid_at: The game's progress when rewards were last given out.
        observations, masks: By agent.
        rewards: By seat.
        events: The numbers of those that were given out. Like rewards, they wait for a public step.
    """

    pace: Pace
    progress: int
    paid_at: int
    observations: Bytes
    masks: NDArray[np.int8]
    rewards: list[float]
    events: range
    status: int = Status.RUNNING


class SimultaneousEnv(PettingZooEnv, ParallelEnv):  # type: ignore[misc]
    """A game as a `ParallelEnv`. Its agents are the seats that no opponent holds.

    Every agent acts in every step. One with nothing to decide, or out of the game, has only
    action 0, which then does nothing. All end together. A stage whose length would give away a
    secret is padded with idle steps, in which an agent is shown its last view again.

    Args:
        max_cycles: Truncate a game after this many steps, idle ones included.
        mask_in_observation: If False, an observation is the bare array, and the mask is only in
            the agent's info, as AgileRL requires.
    """

    def __init__(
        self,
        rules: Rules[Any],
        render_mode: str | None = None,
        max_cycles: int | None = None,
        mask_in_observation: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(
            assembly.make_engine(rules, **options).changed(all_at_once=True), render_mode
        )
        self.max_cycles = (
            None if max_cycles is None else whole_number(max_cycles, "max_cycles", 1, 2**63)
        )
        self._numbers = np.array(list(self._seats.values()))
        self._padded = rules.timetable is not None and len(self._seats) > 1
        self._shown: _Shown
        if not isinstance(mask_in_observation, bool):
            raise TypeError(
                f"mask_in_observation is True or False, not {brief(mask_in_observation)}"
            )
        self._bare = not mask_in_observation
        if self._bare:
            spaces = self.observation_spaces.items()
            self.observation_spaces = {agent: space["observation"] for agent, space in spaces}

    @atomic
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, Seen]:
        """Start a seed's first episode or, without one, the next episode."""
        self._runner.reset(seed)
        self._catch_up()
        self._render_for_a_person()
        return self._seen()

    @atomic
    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Seen, dict[str, float], dict[str, bool], dict[str, bool], Seen]:
        """Play one action for each agent. An idle one may be left out. If any is bad, play none."""
        if not self.agents:
            raise RuntimeError(NOT_STARTED)
        agents, numbers = self.agents, self._in_order(actions)
        if self._shown.pace.waiting:
            self._runner.require_idle(self._numbers, numbers)
        else:
            self._runner.step_together(self._numbers, numbers)
        shown = self._shown = self._one_step_on()
        if shown.status != Status.RUNNING:
            self.agents = []
        self._render_for_a_person()
        observations, infos = self._seen()
        return (
            observations,
            dict(zip(agents, map(shown.rewards.__getitem__, self._seats.values()), strict=True)),
            dict.fromkeys(agents, shown.status == Status.TERMINATED),
            dict.fromkeys(agents, shown.status == Status.TRUNCATED),
            infos,
        )

    @reading
    def peek(self) -> tuple[Seen, Seen]:
        """Return the observations and infos again, as after an interrupted step. Nothing moves."""
        if not self._resets:
            raise RuntimeError(NOT_STARTED)
        return self._seen()

    def _begin(self) -> None:
        pace, progress = Pace.at_start(self._timetable()), self._runner.progress
        observations, masks, _ = self._runner.observe_together(self._numbers)
        events = range(kernels.events_in.run(self._runner.row))
        self._shown = _Shown(pace, progress, progress, observations, masks, [], events)

    def _follow(self) -> None:
        if self._shown.progress != self._runner.progress:
            self._shown = self._one_step_on()
        self.agents = list(self.possible_agents) if self._shown.status == Status.RUNNING else []

    def _one_step_on(self) -> _Shown:
        runner, before = self._runner, self._shown
        progress, over = runner.progress, runner.seat == NOBODY
        pace = before.pace.after_step(self._timetable(), over)
        if over and view(GameHeader, runner.row).offender != NOBODY:  # a forfeit is public at once
            pace = Pace(pace.steps)
        events = range(before.events.stop, before.events.stop)
        if pace.public and before.paid_at != progress:
            (rewards, status), paid_at = runner.collect_rewards(), progress
            events = range(events.start, kernels.events_in.run(runner.row))
        else:
            rewards = (runner.engine.idle_rewards(runner.row) + 0.0).tolist()  # not -0.0
            status, paid_at = before.status, before.paid_at
        if status == Status.RUNNING and pace.steps >= (self.max_cycles or np.inf):
            status = Status.TRUNCATED
        return _Shown(pace, progress, paid_at, *self._views(pace), rewards, events, status)

    def _last_step(self) -> range:
        return self._shown.events

    def _timetable(self) -> Timetable:
        runner, engine = self._runner, self._runner.engine
        if not self._padded:
            return Timetable()
        assert engine.rules.timetable
        return engine.rules.timetable(runner.row[engine.state])

    def _views(self, pace: Pace) -> tuple[Bytes, NDArray[np.int8]]:
        """In a secret stage, only an agent that has a decision to make gets a new view."""
        observations, masks, deciding = self._runner.observe_together(self._numbers)
        if pace.waiting:
            masks[:], masks[:, kernels.IDLE], deciding[:] = 0, 1, False
        if not pace.public:
            observations[~deciding] = self._shown.observations[~deciding]
        return observations, masks

    def _seen(self) -> tuple[Seen, Seen]:
        """Return the observations and the infos, in fresh arrays."""
        observations, masks = self._shown.observations.copy(), self._shown.masks.copy()
        seen, infos = {}, {}
        for agent, own, mask in zip(self._seats, observations, masks, strict=True):
            seen[agent] = own if self._bare else {"observation": own, "action_mask": mask}
            infos[agent] = {"action_mask": mask}
        return seen, infos

    def _in_order(self, actions: Mapping[str, Any]) -> Integers:
        if not isinstance(actions, Mapping):
            example = {self.agents[0]: 0}
            raise TypeError(f"Actions come by agent, as in {example}, not {brief(actions)}")
        count = self._runner.engine.action_count
        if list(actions) == self.possible_agents and are_actions(actions.values(), count):
            return np.fromiter(actions.values(), np.int64, len(actions))
        if unknown := [agent for agent in actions if agent not in self._seats]:
            known = textwrap.shorten(", ".join(self._seats), 100)
            raise ValueError(f"Unknown agent {brief(unknown[0])} (choose from: {known})")
        return np.array(
            [
                action_number(actions[a], count) if a in actions else kernels.LEFT_OUT
                for a in self._seats
            ]
        )
