"""What PettingZoo's two interfaces share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from catan_diplo_env.core.engine.engine import Engine, seat_name
from catan_diplo_env.core.engine.layout import RANDOM_SEAT, seat_at
from catan_diplo_env.core.fields import upper_bounds
from catan_diplo_env.interfaces.runners import assembly
from catan_diplo_env.interfaces.runners.atomic import reading
from catan_diplo_env.interfaces.runners.narration import (
    SocialEvent,
    described,
    numbered_events,
    seen_by,
    unread,
)
from catan_diplo_env.interfaces.runners.single_runner import PrivilegedViews, SingleRunner
from catan_diplo_env.rendering.render_modes import Screen


class PettingZooEnv(PrivilegedViews):
    """One game at a time, whose agents are the seats that no opponent holds."""

    def __init__(self, engine: Engine, render_mode: str | None) -> None:
        rules, lineup = engine.rules, engine.lineup
        if lineup.first_seat == RANDOM_SEAT:
            raise ValueError("An agent is named after its seat, so the seat cannot be random")
        self._runner = SingleRunner(engine)
        self._resets = 0  # of the episodes, that `_begin` has dealt with
        self._names = [seat_name(seat) for seat in range(engine.seats)]
        sizes = engine.seats, engine.setup.team_size
        learners = sorted(
            seat_at(lineup.first_seat, each, *sizes) for each in lineup.learner_places
        )
        self._seats = {self._names[seat]: seat for seat in learners}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.render_mode = render_mode
        self._screen = Screen(engine, render_mode)
        self.metadata = {**self._screen.metadata, "name": rules.title, "is_parallelizable": False}
        self.observation_spaces: dict[str, Any] = {
            name: assembly.observation_space(engine) for name in self._seats
        }
        self.action_spaces = {name: spaces.Discrete(engine.action_count) for name in self._seats}
        high = np.tile(upper_bounds(engine.observation), engine.seats)
        self.state_space = spaces.Box(0, high, dtype=np.uint8)

    def observation_space(self, agent: str) -> Any:
        """Return the space of an agent's observation and mask."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """Return the space of an agent's actions."""
        return self.action_spaces[agent]

    @reading
    def events(self, seat: int | None = None) -> list[SocialEvent]:
        """Return the social events of the last step in order, the opponents' moves included.

        Args:
            seat: Return only those that this seat saw. By default private ones are included.
        """
        engine, row = self._runner.engine, self._runner.row
        return seen_by(seat, numbered_events(engine, row, self._last_step()).values(), engine)

    @reading
    def describe(self, action: int, seat: int | None = None) -> str:
        """Say in words what an action means for `seat`, by default the lowest that is to act."""
        return described(self._runner.engine, self._runner.row, action, seat)

    def _last_step(self) -> range:
        """Return the numbers of its events."""
        return unread(self._runner.row)

    def render(self) -> Any:
        """Draw the game with every secret, as the render mode asks."""
        return self._screen.render(self._runner.row[None], [None])[0]

    def close(self) -> None:
        """Close any window, and record a game that is under way."""
        self._screen.close()
        self._runner.engine.close()

    def _catch_up(self) -> None:
        self._runner.catch_up()
        if self._resets != self._runner.resets:
            self._begin()
            self._resets = self._runner.resets
        if self._resets:
            self._follow()

    def _begin(self) -> None:
        """Set the agents up for a new episode."""
        raise NotImplementedError

    def _follow(self) -> None:
        """Bring the agents up to the game's latest move. Doing so again changes nothing."""
        raise NotImplementedError

    def _render_for_a_person(self) -> None:
        if self.render_mode == "human":
            self.render()
