"""One game as the arrays of a data set."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.datasets.transcript import Move, Page
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.engine import ONLY_GAME, Engine
from catan_diplo_env.core.engine.label_table import OF_ITSELF, Column
from catan_diplo_env.core.state import Status

Arrays = dict[str, Sequence[NDArray[Any]]]  # by name, in parts that follow each other


class Episode(NamedTuple):
    """A game that has been taken down.

    Attributes:
        specs: By seat.
        row: As the game ended.
    """

    pages: Sequence[Page]
    specs: Sequence[str]
    engine: Engine
    row: Bytes

    def arrays(
        self, number: int, first: int, names: Sequence[str], labels: Sequence[Column]
    ) -> Arrays:
        """Return what it adds to each file, as the episode `number` from the decision `first`."""
        moves = np.concatenate([page.moves for page in self.pages])
        seats, count = moves[:, Move.SEAT], len(self.specs)
        specs = np.array([names.index(spec) for spec in self.specs], np.int32)
        arrays: Arrays = {
            "observations": [page.observations for page in self.pages],
            "masks": [page.masks for page in self.pages],
            "actions": [moves[:, Move.ACTION].copy()],
            "seats": [seats.astype(np.int16)],
            "turns": [moves[:, Move.TURN].astype(np.int32)],
            "episodes": [np.full(len(moves), number, np.int64)],
            "specs": [specs[(seats[:, None] + np.arange(count)) % count]],
            "episode_starts": [np.array([first], np.int64)],
        }
        return arrays | self._ending(seats) | self._inner_state(labels)

    def _ending(self, seats: NDArray[np.int64]) -> Arrays:
        """All of a seat's reward follows its last decision."""
        engine, rows = self.engine, self.row[None]
        results = engine.results(rows, ONLY_GAME).astype(np.float32)
        last = np.zeros(len(seats), np.bool_)
        last[len(seats) - 1 - np.unique(seats[::-1], return_index=True)[1]] = True
        terminated = engine.headers(rows)["state"]["status"][0] == Status.TERMINATED
        scores = engine.rules.statistics(engine.setup, rows[:, engine.state])["score"]
        return {
            "rewards": [np.where(last, results[0, seats], np.float32(0))],
            "terminated": [last & terminated],
            "truncated": [last & ~terminated],
            "results": [results],
            "scores": [scores.astype(np.float32)],
            "final_observations": [engine.observe_all_seats(rows, ONLY_GAME)],
        }

    def _inner_state(self, columns: Sequence[Column]) -> Arrays:
        places: dict[str, list[int]] = {}
        for place, column in enumerate(columns):
            if not column.is_modifier:
                places.setdefault(column.name, []).append(place)
        labels = np.concatenate([page.labels for page in self.pages])
        return {
            f"inner_state/{name}": [
                labels[..., own[0] if columns[own[0]].toward == OF_ITSELF else own]
            ]
            for name, own in places.items()
        }
