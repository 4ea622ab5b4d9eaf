"""A line of a scorecard: win rates and scores, averaged over scenarios and training seeds."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from catan_diplo_baselines.arena.records import paired_sample
from catan_diplo_baselines.arena.results import Results
from catan_diplo_baselines.arena.statistics import intervals
from catan_diplo_baselines.arena.statistics.intervals import Estimate, Values
from catan_diplo_baselines.arena.statistics.sample import Sample
from catan_diplo_baselines.suite.scenarios import Suite

Matches = Mapping[str, Results]  # one agent's, by scenario

AGENT = 0  # in each match. All other agents are its opponents
COLUMNS = {"win_rate": "win", "score": "score"}  # by measure


@dataclass(frozen=True)
class Line:
    """How an agent did in a scenario, or on average in several. Each figure has a 95% interval.

    Attributes:
        win_rate: The agent's share of the wins, per seat that it holds.
        score: Its final score.
        opponent_win_rate: The opponents' share of the wins, per seat.
        opponent_score: Their final score, per seat.
    """

    win_rate: Estimate
    score: Estimate
    opponent_win_rate: Estimate
    opponent_score: Estimate

    def sides(self, measure: str) -> tuple[Estimate, Estimate]:
        """Return the agent's and the opponents' figure in a measure: "win_rate" or "score"."""
        return getattr(self, measure), getattr(self, f"opponent_{measure}")


def by_agent(played: Iterator[Results], suite: Suite, agents: int) -> list[Matches]:
    """Take so many agents' results in each scenario in turn, and sort them by agent."""
    by_scenario = {each.name: list(itertools.islice(played, agents)) for each in suite.scenarios}
    return [{name: own[agent] for name, own in by_scenario.items()} for agent in range(agents)]


def measured(match: Results, measure: str) -> Values:
    """Return the agent's result in each game, per seat."""
    return match.values(COLUMNS[measure], AGENT)


def sample_of(matches: Sequence[Sequence[Results]]) -> Sample:
    """Return the sample for a mean of some matches on the same deals."""
    return paired_sample([match.records for own in matches for match in own])


def line_of(matches: Sequence[Sequence[Results]]) -> Line:
    """Return the means of some matches on the same deals, given by agent and then by scenario."""
    sides = ((column, side) for side in (_own_places, _other_places) for column in COLUMNS.values())
    sample = sample_of(matches)
    return Line(*(_estimate(matches, sample, column, side) for column, side in sides))


def _own_places(match: Results) -> list[int]:
    return match.places[AGENT]


def _other_places(match: Results) -> list[int]:
    return [place for places in match.places[AGENT + 1 :] for place in places]


def _estimate(
    matches: Sequence[Sequence[Results]],
    sample: Sample,
    column: str,
    side: Callable[[Results], list[int]],
) -> Estimate:
    """Average game by game, since all matches have the same deals. `matches` is by agent first.

    A side wins at most once a game, so its share per seat, times its fewest seats, is at most 1.
    """
    seats = min(len(side(match)) for match in matches[0])
    per_seat = [
        [match.records.total(column, side(match)) / len(side(match)) for match in own]
        for own in matches
    ]
    totals = seats * np.mean(per_seat, 1)
    estimate = intervals.share_of if column == "win" else intervals.mean_of
    pooled = estimate(totals.mean(axis=0), sample.deals, sample.size)
    total = intervals.across_runs(pooled, totals.mean(axis=1))
    low, high = np.clip(total.ci, 0, 1 if column == "win" else None)
    return Estimate(total.mean / seats, (float(low) / seats, float(high) / seats))
