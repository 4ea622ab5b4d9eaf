"""What a batch returns."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy import empty
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import Integers

NO_GAMES = np.zeros(0, np.int64)
# Looking these up each time would add 2% to a small batch's step.
_UINT8, _INT8, _INT64, _FLOAT32, _BOOL = map(
    np.dtype, ("uint8", "int8", "int64", "float32", "bool")
)

Statistics = dict[str, NDArray[Any]]


class Endings(NamedTuple):
    """The games that ended in a step. `Step` describes the fields."""

    games: Integers
    seats: Integers
    observations: Bytes
    results: NDArray[np.float64]
    seating: NDArray[np.object_]
    statistics: Callable[[], Statistics] = dict

    @classmethod
    def none(cls, seats: int, size: int) -> Self:
        """Return those of a step in which no game ended, given the size of an observation."""
        views, results = np.zeros((0, seats, size), np.uint8), np.zeros((0, seats))
        return cls(NO_GAMES, NO_GAMES, views, results, results.astype(object))


_UNWRITTEN = Endings.none(0, 0)


class Step:
    """The next decision of each game, and what the last one led to.

    Attributes:
        observation: uint8 (games, size), as the seat to act sees its game.
        action_mask: int8 (games, actions).
        seat: int64 (games,), the seat to act.
        rewards: float32 (games, seats), summed since the last step.
        terminated: bool (games,). The rewards are the finished game's, the decision the next one's.
        truncated: bool (games,), likewise for a game cut off by a limit.
    """

    __slots__ = (
        "_endings",
        "_final",
        "_made_by_batch",
        "action_mask",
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
        self._endings, self._made_by_batch = _UNWRITTEN, False
        self._final: Bytes | None = None

    @classmethod
    def empty(cls, engine: Engine, games: int) -> Self:
        """Return a step whose arrays are yet to be written."""
        step = cls(
            empty((games, engine.observation_size), _UINT8),
            empty((games, engine.action_count), _INT8),
            empty(games, _INT64),
            empty((games, engine.seats), _FLOAT32),
            empty(games, _BOOL),
            empty(games, _BOOL),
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
    def ended(self) -> Integers:
        """The numbers of the games that were terminated or truncated."""
        return self._endings.games

    @property
    def ended_seat(self) -> Integers:
        """int64 (len(ended),): the learner that made the last decision in each of those."""
        return self._endings.seats

    @property
    def ended_observation(self) -> Bytes:
        """uint8 (len(ended), seats, size): each seat's last view of those games."""
        return self._endings.observations

    @property
    def ended_result(self) -> NDArray[np.float64]:
        """float64 (len(ended), seats): each seat's result in them, without shaping."""
        return self._endings.results

    @property
    def ended_seating(self) -> NDArray[np.object_]:
        """object (len(ended), seats): the spec in each seat, or None for a learner."""
        return self._endings.seating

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
        return self._endings.statistics()

    def arrays(self) -> tuple[NDArray[Any], ...]:
        """Return the six arrays that the kernels fill, in the constructor's order."""
        return (
            self.observation,
            self.action_mask,
            self.seat,
            self.rewards,
            self.terminated,
            self.truncated,
        )

    def record_endings(self, endings: Endings) -> None:
        """Say which games ended in this step."""
        self._endings, self._final = endings, None
