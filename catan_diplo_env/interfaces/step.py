"""What a batch returns."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import Integers

NO_GAMES = np.zeros(0, np.int64)

Statistics = dict[str, NDArray[Any]]


class Step:
    """The next decision of each game, and what the last one led to.

    Attributes:
        observation: uint8 (games, size), as the seat to act sees its game.
        action_mask: int8 (games, actions).
        seat: int64 (games,), the seat to act.
        rewards: float32 (games, seats), summed since the last step.
        terminated: bool (games,). The rewards are the finished game's, the decision the next one's.
        truncated: bool (games,), likewise for a game cut off by a limit.
        ended: The numbers of the games that were terminated or truncated.
        ended_seat: int64 (len(ended),), the learner that made the last decision in each.
        ended_observation: uint8 (len(ended), seats, size), each seat's last view of those games.
        ended_result: float64 (len(ended), seats), each seat's result in them, without shaping.
        ended_seating: object (len(ended), seats), the spec in each seat, or None for a learner.
    """

    __slots__ = (
        "_final",
        "_made_by_batch",
        "_statistics",
        "action_mask",
        "ended",
        "ended_observation",
        "ended_result",
        "ended_seat",
        "ended_seating",
        "observation",
        "rewards",
        "seat",
        "terminated",
        "truncated",
    )

    def __init__(
        self,
        observation: Bytes,
        action_mask: NDArray[np.int8],
        seat: Integers,
        rewards: NDArray[np.float32],
        terminated: NDArray[np.bool_],
        truncated: NDArray[np.bool_],
    ) -> None:
        self.observation = observation
        self.action_mask = action_mask
        self.seat = seat
        self.rewards = rewards
        self.terminated = terminated
        self.truncated = truncated
        self.ended = self.ended_seat = NO_GAMES
        self.ended_observation: Bytes
        self.ended_result: NDArray[np.float64]
        self.ended_seating: NDArray[np.object_]
        self._made_by_batch = False
        self._final: Bytes | None = None
        self._statistics: Callable[[], Statistics] = dict

    @classmethod
    def empty(cls, engine: Engine, games: int) -> Self:
        """Return a step whose arrays are yet to be written."""
        step = cls(
            np.empty((games, engine.observation_size), np.uint8),
            np.empty((games, engine.action_count), np.int8),
            np.empty(games, np.int64),
            np.empty((games, engine.seats), np.float32),
            np.empty(games, np.bool_),
            np.empty(games, np.bool_),
        )
        step._made_by_batch = True
        return step

    def reused(self) -> Self:
        """Return this step, to be written again. Unless its arrays are the caller's, `seat` is new.

        The old seats are what the coming rewards have to be looked up by.
        """
        if self._made_by_batch:
            self.seat = np.empty_like(self.seat)
        return self

    @property
    def final_observation(self) -> Bytes:
        """uint8 (games, seats, size): each seat's last view where a game ended, else zeros.

        It is built when first read. `ended_observation` holds the same without the zeros.
        """
        if self._final is None:
            self._final = np.zeros((*self.rewards.shape, self.observation.shape[1]), np.uint8)
            self._final[self.ended] = self.ended_observation
        return self._final

    @property
    def ended_statistics(self) -> Statistics:
        """The game's statistics by name, each (len(ended), seats). Empty if no game ended."""
        return self._statistics()

    def arrays(self) -> tuple[NDArray[Any], ...]:
        """Return the six arrays that the loops fill, in the constructor's order."""
        return (
            self.observation,
            self.action_mask,
            self.seat,
            self.rewards,
            self.terminated,
            self.truncated,
        )

    def record_endings(
        self,
        ended: Integers,
        seats: Integers,
        views: Bytes,
        results: NDArray[np.float64],
        specs: NDArray[np.object_],
        statistics: Callable[[], Statistics] = dict,
    ) -> None:
        """Say which games ended in this step, how each seat last saw them, who won and who sat."""
        self.ended, self.ended_observation, self.ended_result = ended, views, results
        self.ended_seat, self.ended_seating = seats, specs
        self._statistics, self._final = statistics, None
