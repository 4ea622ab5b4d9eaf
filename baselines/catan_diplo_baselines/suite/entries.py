"""The figures of one agent on one track, or those of the mean of several training seeds."""

import functools
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from catan_diplo_baselines.arena.output.json_data import plain
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.suite.lines import Line, Matches, line_of
from catan_diplo_baselines.suite.references import References
from catan_diplo_baselines.suite.scenarios import ALL, HELD_OUT, Suite
from catan_diplo_baselines.suite.social_score import SocialScore, social_score_of


@dataclass(frozen=True, eq=False)
class Entry:
    """What one table of a scorecard shows.

    Attributes:
        suite: With just those scenarios held out that are for these agents.
        seeds: The matches of each of the agents.
    """

    title: str
    suite: Suite
    seeds: Sequence[Matches]
    references: References | None

    @property
    def groups(self) -> dict[str, list[str]]:
        """By the name of each line, the scenarios whose mean it gives."""
        names = [each.name for each in self.suite.scenarios]
        groups = {name: [name] for name in names} | {HELD_OUT: self.suite.held_out, ALL: names}
        return {name: group for name, group in groups.items() if group}

    @functools.cached_property
    def lines(self) -> dict[str, Line]:
        """Its figures in each scenario, and their means."""
        return {
            name: line_of([[own[each] for each in group] for own in self.seeds])
            for name, group in self.groups.items()
        }

    @functools.cached_property
    def reference_lines(self) -> dict[str, list[float]]:
        """For each line, the mean of the best fixed and that of the informed conduct, if any."""
        ends = self.references.ends if self.references else lambda group: ()
        return {name: [end.mean() for end in ends(group)] for name, group in self.groups.items()}

    @functools.cached_property
    def social_score(self) -> SocialScore | None:
        """None if the suite has no references."""
        if self.references is None:
            return None
        return social_score_of(self.seeds, self.references, self.suite.held_out)

    def as_dict(self) -> Any:
        """Return its figures as JSON data."""
        results = {"results": {name: asdict(line) for name, line in self.lines.items()}}
        if (score := self.social_score) is None:
            return plain(results)
        return plain(
            _with_interval("social_score", score.overall)
            | _with_interval("held_out_social_score", score.held_out)
            | {"worst_scenario": score.worst_scenario, "worst_shortfall": score.worst_shortfall}
            | results
        )


def _with_interval(key: str, estimate: Estimate | None) -> dict[str, Any]:
    return {key: estimate and estimate.mean, f"{key}_ci": estimate and estimate.ci}
