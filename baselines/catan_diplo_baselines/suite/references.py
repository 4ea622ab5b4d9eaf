"""How the reference conducts did on one track: frozen, or played beside the agents."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from catan_diplo_baselines.arena.results import Results
from catan_diplo_baselines.arena.statistics.intervals import Values
from catan_diplo_baselines.suite.frozen import FrozenReferences
from catan_diplo_baselines.suite.lines import by_agent, measured
from catan_diplo_baselines.suite.scenarios import Suite, Track


@dataclass(frozen=True, eq=False)
class References:
    """The two ends of the social score's scale.

    Attributes:
        results: By spec and scenario, the result of each game, or just their mean if frozen.
        games: The number in each scenario.
        frozen: Whether they count as constants.
    """

    suite: Suite
    results: Mapping[str, Mapping[str, Values]]
    games: int
    frozen: bool

    @classmethod
    def played(cls, suite: Suite, played: Iterator[Results], games: int) -> Self:
        """Take the matches of `suite.references`, which come scenario by scenario."""
        matches = by_agent(played, suite, len(suite.references))
        results = {
            spec: {name: measured(match, suite.measure) for name, match in own.items()}
            for spec, own in zip(suite.references, matches, strict=True)
        }
        return cls(suite, results, games, frozen=False)

    @classmethod
    def stored(cls, suite: Suite, track: Track, frozen: FrozenReferences) -> Self:
        """Return a track's frozen results."""
        results = {
            spec: {name: np.array([mean]) for name, mean in own.items()}
            for spec, own in frozen.results[track.name].items()
        }
        return cls(suite, results, frozen.games[track.name], frozen=True)

    @functools.cached_property
    def best_fixed(self) -> str:
        """The one fixed conduct with the best mean over the whole suite."""
        names = [each.name for each in self.suite.scenarios]
        return max(self.suite.fixed, key=lambda spec: self._values(spec, names).mean())

    @property
    def informed(self) -> str:
        """The conduct that knows whom it faces."""
        return self.suite.references[-1]

    def ends(self, scenarios: Sequence[str]) -> tuple[Values, Values]:
        """Return the best fixed and the informed conduct's mean over some scenarios, by game."""
        return self._values(self.best_fixed, scenarios), self._values(self.informed, scenarios)

    def means(self) -> dict[str, dict[str, float]]:
        """Return each conduct's mean result in each scenario."""
        return {
            spec: {name: float(values.mean()) for name, values in own.items()}
            for spec, own in self.results.items()
        }

    def as_dict(self) -> dict[str, Any]:
        """Return them as JSON data."""
        about = ("best_fixed", "informed", "frozen", "games")
        return {key: getattr(self, key) for key in about} | {"results": self.means()}

    def _values(self, spec: str, scenarios: Iterable[str]) -> Values:
        return np.asarray(np.mean([self.results[spec][name] for name in scenarios], axis=0))
