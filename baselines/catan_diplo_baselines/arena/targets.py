"""Columns that say whom an agent's social events were done to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

ON = ">"  # in a column's name, between an event type and the index of the agent that it was done to


@dataclass(frozen=True)
class Targets:
    """The names of the event types that are counted, and each agent's places."""

    event_types: Sequence[str]
    places: Sequence[Sequence[int]]

    def columns(self, counts: NDArray[Any], held: NDArray[np.int64]) -> dict[str, NDArray[Any]]:
        """Return columns by game and place, given `Engine.counts` and the team of each place."""
        games, columns = np.arange(len(held))[:, None], {}
        for number, event_type in enumerate(self.event_types):
            by_actor = counts[games, number, held]
            by_pair = np.take_along_axis(by_actor, held[:, None], 2)
            columns[event_type] = by_actor.sum(axis=2)
            for agent, places in enumerate(self.places):
                others = 1 - np.eye(held.shape[1])[:, places]  # by actor and target
                total = (by_pair[:, :, places] * others).sum(axis=2)
                columns[f"{event_type}{ON}{agent}"] = total / others.sum(axis=1).clip(1)
        return columns


def in_words(column: str, labels: Sequence[str]) -> str:
    """Return a column's name, with any target called by its label."""
    event_type, on, agent = column.partition(ON)
    return f"{event_type} on {labels[int(agent)]}" if on else column
