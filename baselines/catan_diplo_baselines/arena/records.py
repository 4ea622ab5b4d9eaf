"""What is kept of each game of a match."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.statistics.sample import Sample


def deal_and_rotation(
    numbers: NDArray[np.int64], rotations: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return each game's deal, and the seat of its first place. The other places follow in turn."""
    return np.divmod(numbers, rotations)


def seats_held(
    rotations: NDArray[np.int64], seats: int, positions: NDArray[np.int64] | None
) -> NDArray[np.int64]:
    """Return each place's seat by game, given that of the first place and any shuffle."""
    return (rotations[:, None] + (np.arange(seats) if positions is None else positions)) % seats


@dataclass(frozen=True, eq=False)
class Records:
    """Games in the order of their numbers.

    Attributes:
        columns: "win", "score" and the game's own statistics, by game and place. A place keeps its
            agent, and moves on by one seat with each game.
        truncated: Whether a limit cut the game off.
        steps: The number of actions in it.
        rotated: If not, each game has a deal of its own, and each place stays in its seat.
        fingerprints: Equal for copies of a game. Without them, all games count as distinct.
        positions: At a shuffled table, by game and place, how many seats after the first it sits.
        drawn: If there are pools, by game and place, the spec of the agent that played.
    """

    columns: dict[str, NDArray[Any]]
    truncated: NDArray[np.bool_]
    steps: NDArray[np.int64]
    rotated: bool = True
    fingerprints: NDArray[np.uint64] | None = None
    positions: NDArray[np.int64] | None = None
    drawn: NDArray[np.object_] | None = None

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Return the parts' games, one part after another."""
        names = parts[0].columns
        positions = [part.positions for part in parts if part.positions is not None]
        drawn = [part.drawn for part in parts if part.drawn is not None]
        return cls(
            {name: np.concatenate([part.columns[name] for part in parts]) for name in names},
            np.concatenate([part.truncated for part in parts]),
            np.concatenate([part.steps for part in parts]),
            parts[0].rotated,
            np.concatenate([part.keys for part in parts]),
            np.concatenate(positions) if positions else None,
            np.concatenate(drawn) if drawn else None,
        )

    @property
    def seats(self) -> int:
        """The number of seats in a game."""
        return int(self.columns["win"].shape[1])

    @property
    def rotations(self) -> int:
        """The number of games with one deal."""
        return self.seats if self.rotated else 1

    @functools.cached_property
    def deals(self) -> NDArray[np.int64]:
        """Each game's deal."""
        return deal_and_rotation(np.arange(len(self)), self.rotations)[0]

    @functools.cached_property
    def holders(self) -> NDArray[np.int64]:
        """By game and seat, the place that sits there."""
        rotations = deal_and_rotation(np.arange(len(self)), self.rotations)[1]
        return seats_held(rotations, self.seats, self.positions).argsort(axis=1)

    @property
    def keys(self) -> NDArray[np.uint64]:
        """A number for each game, which only its copies share."""
        known = self.fingerprints
        return np.arange(len(self), dtype=np.uint64) if known is None else known

    @functools.cached_property
    def sample(self) -> Sample:
        """The games as evidence."""
        return Sample.of(self.keys, self.deals)

    def total(self, column: str, places: Sequence[int]) -> NDArray[np.float64]:
        """Return, for each game, a column's sum over some places."""
        if column not in self.columns:
            raise ValueError(f"Unknown column {column!r} (choose from: {', '.join(self.columns)})")
        return np.asarray(self.columns[column][:, places].sum(axis=1, dtype=np.float64))

    def at_seat(
        self, seat: int, places: Sequence[int]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the games in which one of some places holds a seat, and that place in each."""
        holders = self.holders[:, seat]
        games = np.flatnonzero(np.bincount(places, minlength=self.seats)[holders])
        return games, holders[games]

    def __len__(self) -> int:
        return len(self.steps)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Records) or list(self.columns) != list(other.columns):
            return False
        return all(map(np.array_equal, self._arrays(), other._arrays()))

    def _arrays(self) -> list[NDArray[Any]]:
        return [self.truncated, self.steps, *self.columns.values()]


def distinct_numbers(matches: Sequence[Records]) -> list[NDArray[np.int64]]:
    """Number the distinct games from 0 as they first appear, and return each match's numbers."""
    sample = pooled_sample(matches)
    numbers = sample.distinct.argsort().argsort()[sample.groups]
    return np.split(numbers, np.cumsum([len(match) for match in matches[:-1]], dtype=int))


def pooled_sample(matches: Sequence[Records]) -> Sample:
    """Return the sample of the games of some matches on the same deals, one match after another."""
    keys = np.concatenate([match.keys for match in matches])
    return Sample.of(keys, np.concatenate([match.deals for match in matches]))


def paired_sample(matches: Sequence[Records]) -> Sample:
    """Return the sample for a figure that combines matches on the same deals, game by game.

    It is no larger than that of a match which repeats its games on other deals. Copies within a
    deal are different pairs, unless they are copies in every match.
    """
    joint, games = matches[0].sample, len(matches[0])
    deals, rotations = deal_and_rotation(np.arange(games), matches[0].rotations)
    repeating = [match.sample.groups for match in matches if match.sample.size < games]
    for match in matches[1:]:
        joint = Sample.of(joint.groups * games + match.sample.groups, deals)
    by_rotation = (Sample.of(groups * games + rotations, deals) for groups in repeating)
    return min([joint, *by_rotation], key=lambda sample: sample.size)
