"""One game after another, for the interfaces that show a single game."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine import kernels
from catan_diplo_env.core.engine.engine import (
    NO_DECISION,
    NOT_STARTED,
    ONLY_GAME,
    Engine,
    RowOwner,
    seat_name,
)
from catan_diplo_env.core.engine.game_loop import Stop
from catan_diplo_env.core.engine.inner_state import Labels, inner_state
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import IllegalActionError, action_number, seed_or_entropy
from catan_diplo_env.interfaces.runners.atomic import Guarded, reading, transact

UINT8, INT8 = np.dtype(np.uint8), np.dtype(np.int8)  # quicker to allocate with than their types


class SingleRunner(RowOwner):
    """Plays the episodes that game 0 of a batch with the same seed would.

    Attributes:
        seat: The learner whose decision it is, or NOBODY.
        resets: How many episodes it has begun.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.seat = NOBODY
        self.resets = 0
        self._row: Bytes | None = None
        self._seeded = False
        self._rewards, self._paid_at = np.zeros(engine.seats, np.float32), np.zeros(1, np.int64)

    @property
    def row(self) -> Bytes:
        """The game's memory."""
        if self._row is None:
            raise RuntimeError(NOT_STARTED)
        return self._row

    @property
    def progress(self) -> int:
        """A number that rises with each move of an episode."""
        return kernels.progress_in.run(self.row)

    def reset(self, seed: int | None) -> None:
        """Start a seed's first episode or its next one. If there never was a seed, draw one."""

        def start() -> None:
            if seed is None and self._seeded:
                rows = self.row[None].copy()
            else:
                rows = self.engine.new_rows(1, seed_or_entropy(seed))
            self.engine.start(rows, ONLY_GAME)
            self._row, self._seeded = rows[0], self._seeded or seed is not None
            self.seat, self.resets = kernels.seat_in.run(self._row), self.resets + 1
            self._rewards, self._paid_at = np.zeros_like(self._rewards), np.array([self.progress])

        transact(self, self.engine.listener, start)

    def step(self, action: Any) -> None:
        """Play the pending decision, and the opponents' moves after it."""
        engine = self.engine
        action = action_number(action, engine.action_count)
        if engine.fallible:
            self._on_a_copy(self._step, action)
        else:
            self._step(action)

    def step_together(self, seats: Integers, actions: Integers) -> None:
        """Play an action for each of some seats, and the opponents' moves after them."""
        if self.engine.fallible:
            self._on_a_copy(self._step_together, seats, actions)
        else:
            self._step_together(seats, actions)

    def require_idle(self, seats: Integers, actions: Integers) -> None:
        """Raise unless these actions would do for seats that have nothing to decide."""
        if self.engine.settings.on_illegal != "forfeit" and actions.max() > kernels.IDLE:
            place = actions.argmax()
            raise self.engine.refusal(seats[place], actions[place], NO_DECISION)

    def catch_up(self) -> None:
        """Read whose decision it is, if an episode has begun."""
        if self._row is not None:
            self.seat = kernels.seat_in.run(self._row)

    def _step(self, action: int) -> None:
        engine, row = self.engine, self.row
        seat = kernels.step_pending.run(engine.config, row, action)
        if seat < 0 and seat == Stop.REFUSED:
            engine.refuse(row, self.seat, action)
        self.seat = seat

    def _step_together(self, seats: Integers, actions: Integers) -> None:
        engine, row = self.engine, self.row
        place = kernels.step_together.run(engine.config, row, seats, actions)
        if place != kernels.ALL_PLAYABLE:
            if actions[place] == kernels.LEFT_OUT:
                raise IllegalActionError(f"{seat_name(seats[place])} has to act, and has no action")
            engine.refuse(row, seats[place], actions[place])
        self.seat = kernels.seat_in.run(row)

    def _on_a_copy(self, move: Callable[..., None], *arguments: Any) -> None:
        def work() -> None:
            row = self._row = self.row.copy()
            move(*arguments)
            self.engine.serve(row[None], ONLY_GAME)
            self.seat = kernels.seat_in.run(row)

        transact(self, self.engine.listener, work)

    def observe(self, seat: int, earlier: Bytes | None = None) -> dict[str, Any]:
        """Return a seat's observation and mask: now, or in an `earlier` copy of the row."""
        engine = self.engine
        observation = np.empty(engine.observation_size, UINT8)
        mask = np.empty(engine.action_count, INT8)
        kernels.observe_seat.run(
            engine.config, self.row if earlier is None else earlier, seat, observation, mask
        )
        return {"observation": observation, "action_mask": mask}

    def observe_together(
        self, seats: Integers
    ) -> tuple[Bytes, NDArray[np.int8], NDArray[np.bool_]]:
        """Return some seats' observations and masks, and which of them have a decision to make."""
        engine, count = self.engine, len(seats)
        observations = np.empty((count, engine.observation_size), UINT8)
        masks, deciding = np.empty((count, engine.action_count), INT8), np.empty(count, np.bool_)
        kernels.observe_together.run(engine.config, self.row, seats, observations, masks, deciding)
        return observations, masks, deciding

    def collect_rewards(self) -> tuple[list[float], int]:
        """Return each seat's reward since the last payment, and the game's status.

        Until the next move, it returns the same again.
        """
        status = kernels.write_rewards.run(
            self.engine.config, self.row, self._rewards, self._paid_at
        )
        return self._rewards.tolist(), status

    def state(self) -> Bytes:
        """Return the privileged view: every seat's observation, one after another."""
        return self.engine.observe_all_seats(self.row[None], ONLY_GAME).reshape(-1)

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


class PrivilegedViews(Guarded):
    """What every environment of a single game shows its owner, and no seat."""

    _runner: SingleRunner

    @property
    @reading
    def seating(self) -> list[str | None]:
        """The spec of the agent in each seat in this episode, or None for a learner."""
        return self._runner.specs()

    @reading
    def state(self) -> Bytes:
        """Return the privileged view: every seat's observation, one after another."""
        return self._runner.state()

    @reading
    def inner_state(self) -> Labels:
        """Return the bots' inner state by name: by seat, and NaN where a seat has no such part."""
        return self._runner.inner_state()

    @reading
    def position(self) -> dict[str, Any]:
        """Return the state, secrets included, as data for `game(position=...)`."""
        return self._runner.position()
