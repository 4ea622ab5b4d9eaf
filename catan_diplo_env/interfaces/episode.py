"""One game after another, for the interfaces that show a single game."""

from typing import Any

import numpy as np

from catan_diplo_env.core import loops
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.course import Stop
from catan_diplo_env.core.engine import NOT_STARTED, ONLY_GAME, Engine, RowOwner, seat_name
from catan_diplo_env.core.labels import Labels, inner_state
from catan_diplo_env.core.loops import Integers
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import IllegalActionError, action_number, seed_or_entropy


class Episodes(RowOwner):
    """Slot 0 of a seed's games.

    Attributes:
        seat: The learner whose decision it is, or NOBODY.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.seat = NOBODY
        self._row: Bytes | None = None

    @property
    def row(self) -> Bytes:
        """The game's memory."""
        if self._row is None:
            raise RuntimeError(NOT_STARTED)
        return self._row

    def reset(self, seed: int | None) -> None:
        """Start a seed's first episode or, without one, the next episode."""
        if seed is None and self._row is not None:
            rows = self._row[None].copy()
        else:
            rows = self.engine.new_rows(1, seed_or_entropy(seed))
        self.engine.start(rows, ONLY_GAME)
        self._row = rows[0]
        self.seat = loops.seat_in.run(self._row)

    def play(self, action: Any) -> None:
        """Play the pending decision, and the opponents' moves after it."""
        engine, row = self.engine, self.row
        action = action_number(action, engine.action_count)
        if engine.fallible:
            row = row.copy()
        seat = loops.play.run(engine.table, row, max(self.seat, 0), action)
        if seat < 0 and seat == Stop.REFUSED:
            engine.refuse(row, self.seat, action)
        if engine.fallible:
            engine.serve(row[None], ONLY_GAME)
            self._row, seat = row, loops.seat_in.run(row)
        self.seat = seat

    def play_together(self, seats: Integers, actions: Integers) -> None:
        """Play an action for each of some seats, and the opponents' moves after them."""
        engine, row = self.engine, self.row
        if engine.fallible:
            row = row.copy()
        place = loops.play_together.run(engine.table, row, seats, actions)
        if place != loops.ALL_PLAYABLE:
            if actions[place] == loops.LEFT_OUT:
                raise IllegalActionError(f"{seat_name(seats[place])} has to act, and has no action")
            engine.refuse(row, seats[place], actions[place])
        if engine.fallible:
            engine.serve(row[None], ONLY_GAME)
        self._row, self.seat = row, loops.seat_in.run(row)

    def observe(self, seat: int, earlier: Bytes | None = None) -> dict[str, Any]:
        """Return a seat's observation and mask: now, or in an `earlier` copy of the row."""
        engine = self.engine
        observation = np.empty(engine.observation_size, np.uint8)
        mask = np.empty(engine.action_count, np.int8)
        loops.look.run(
            engine.table, self.row if earlier is None else earlier, seat, observation, mask
        )
        return {"observation": observation, "action_mask": mask}

    def pay(self) -> tuple[list[float], int]:
        """Return each seat's reward since the last payment, and the game's status."""
        rewards = np.empty(self.engine.seats, np.float32)
        status = loops.pay.run(self.engine.table, self.row, rewards)
        return rewards.tolist(), status

    def state(self) -> Bytes:
        """Return the privileged view: every seat's observation, one after another."""
        return self.engine.survey(self.row[None], ONLY_GAME).reshape(-1)

    def position(self) -> dict[str, Any]:
        """Return the state as data for `game(position=...)`."""
        return self.engine.rules.position(self.engine.setup, self.row[self.engine.state])

    def specs(self) -> list[str | None]:
        """Return the spec of the agent in each seat, or None for a learner."""
        return list(self.engine.specs(self.row[None])[0])

    def inner_state(self) -> Labels:
        """Return the bots' labels by name, each by seat."""
        labels = inner_state(self.engine, self.row[None])
        return {name: values[0] for name, values in labels.items()}


class PrivilegedViews:
    """What every environment of a single game shows its owner, and no seat."""

    _episodes: Episodes

    @property
    def seating(self) -> list[str | None]:
        """The spec of the agent in each seat in this episode, or None for a learner."""
        return self._episodes.specs()

    def state(self) -> Bytes:
        """Return the privileged view: every seat's observation, one after another."""
        return self._episodes.state()

    def inner_state(self) -> Labels:
        """Return the bots' inner state by name: by seat, and NaN where a seat has no such part."""
        return self._episodes.inner_state()

    def position(self) -> dict[str, Any]:
        """Return the state, secrets included, as data for `game(position=...)`."""
        return self._episodes.position()
