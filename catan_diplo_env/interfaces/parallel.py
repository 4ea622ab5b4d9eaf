"""PettingZoo's parallel interface, for games whose seats move at once."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from catan_diplo_env.core import loops
from catan_diplo_env.core.engine import NOT_STARTED
from catan_diplo_env.core.loops import Integers
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import Status
from catan_diplo_env.core.validation import action_number, are_actions, brief, whole_number
from catan_diplo_env.interfaces import assembly
from catan_diplo_env.interfaces.table_env import TableEnv

Seen = dict[str, dict[str, Any]]


class SimultaneousEnv(TableEnv, ParallelEnv):  # type: ignore[misc]
    """A game as a `ParallelEnv`. Its agents are the seats that no opponent holds.

    Every agent acts in every step. One with nothing to decide, or out of the game, has only
    action 0, which then does nothing. All end together.
    """

    def __init__(
        self,
        rules: Rules[Any],
        render_mode: str | None = None,
        max_cycles: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(assembly.assemble(rules, **options).changed(all_at_once=True), render_mode)
        self.max_cycles = (
            None if max_cycles is None else whole_number(max_cycles, "max_cycles", 1, 2**63)
        )
        self._numbers, self._cycles = np.array(list(self._seats.values())), 0

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, Seen]:
        """Start a seed's first episode or, without one, the next episode."""
        self._episodes.reset(seed)
        self.agents, self._cycles = list(self.possible_agents), 0
        self._render_for_a_person()
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Seen, dict[str, float], dict[str, bool], dict[str, bool], Seen]:
        """Play one action for each agent. An idle one may be left out. If any is bad, play none."""
        if not self.agents:
            raise RuntimeError(NOT_STARTED)
        self._episodes.play_together(self._numbers, self._in_order(actions))
        self._cycles += 1
        rewards, status = self._episodes.pay()
        terminated, agents = status == Status.TERMINATED, self.agents
        out_of_time = status == Status.TRUNCATED or self._cycles >= (self.max_cycles or np.inf)
        if terminated or out_of_time:
            self.agents = []
        self._render_for_a_person()
        return (
            self._observations(),
            dict(zip(agents, map(rewards.__getitem__, self._seats.values()), strict=True)),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, bool(out_of_time) and not terminated),
            {agent: {} for agent in agents},
        )

    def _in_order(self, actions: Mapping[str, Any]) -> Integers:
        if not isinstance(actions, Mapping):
            example = {self.agents[0]: 0}
            raise TypeError(f"Actions come by agent, as in {example}, not {brief(actions)}")
        count = self._episodes.engine.action_count
        if list(actions) == self.possible_agents and are_actions(actions.values(), count):
            return np.fromiter(actions.values(), np.int64, len(actions))
        if unknown := [agent for agent in actions if agent not in self._seats]:
            known = textwrap.shorten(", ".join(self._seats), 100)
            raise ValueError(f"Unknown agent {brief(unknown[0])} (choose from: {known})")
        return np.array(
            [
                action_number(actions[a], count) if a in actions else loops.LEFT_OUT
                for a in self._seats
            ]
        )

    def _observations(self) -> Seen:
        engine, count = self._episodes.engine, len(self._numbers)
        observations = np.empty((count, engine.observation_size), np.uint8)
        masks = np.empty((count, engine.action_count), np.int8)
        loops.look_together.run(
            engine.table, self._episodes.row, self._numbers, observations, masks
        )
        return {
            agent: {"observation": observation, "action_mask": mask}
            for agent, observation, mask in zip(self._seats, observations, masks, strict=True)
        }
