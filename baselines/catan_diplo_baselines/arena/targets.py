"""Columns that say whom an agent's deeds were done to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

ON = ">"  # in a column's name, between a deed and the index of the agent that it was done to


@dataclass(frozen=True)
class Targets:
    """The names of the deeds that are counted, and each agent's places."""

    deeds: Sequence[str]
    places: Sequence[Sequence[int]]

    def columns(self, counts: NDArray[Any], held: NDArray[np.int64]) -> dict[str, NDArray[Any]]:
        """Return columns by game and place, given `Engine.counts` and the team of each place."""
        games, columns = np.arange(len(held))[:, None], {}
        for number, deed in enumerate(self.deeds):
            by_actor = counts[games, number, held]
            by_pair = np.take_along_axis(by_actor, held[:, None], 2)
            columns[deed] = by_actor.sum(axis=2)
            for agent, places in enumerate(self.places):
                others = 1 - np.eye(held.shape[1])[:, places]  # by actor and target
                total = (by_pair[:, :, places] * others).sum(axis=2)
                columns[f"{deed}{ON}{agent}"] = total / others.sum(axis=1).clip(1)
        return columns


def in_words(column: str, labels: Sequence[str]) -> str:
    """Return a column's name, with any target called by its label."""
    deed, on, agent = column.partition(ON)
    return f"{deed} on {labels[int(agent)]}" if on else column
