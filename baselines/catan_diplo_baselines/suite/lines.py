"""A line of a scorecard: win rates and scores, averaged over scenarios and training seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from catan_diplo_baselines.arena.records import paired_sample
from catan_diplo_baselines.arena.results import Results
from catan_diplo_baselines.arena.statistics import intervals
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.arena.statistics.sample import Sample

AGENT, OPPONENTS = 0, 1  # in each match


@dataclass(frozen=True)
class Line:
    """How an agent did in a scenario, or on average in several. Each figure has a 95% interval.

    Attributes:
        win_rate: The agent's share of the wins.
        score: Its final score.
        opponent_win_rate: The opponents' share of the wins, per seat.
        opponent_score: Their final score, per seat.
    """

    win_rate: Estimate
    score: Estimate
    opponent_win_rate: Estimate
    opponent_score: Estimate


def line_of(matches: Sequence[Sequence[Results]]) -> Line:
    """Return the means of some matches on the same deals, given by agent and then by scenario."""
    sides = ((column, side) for side in (AGENT, OPPONENTS) for column in ("win", "score"))
    sample = paired_sample([match.records for own in matches for match in own])
    return Line(*(_estimate(matches, sample, column, side) for column, side in sides))


def _estimate(
    matches: Sequence[Sequence[Results]], sample: Sample, column: str, side: int
) -> Estimate:
    """Average game by game, since all matches have the same deals. `matches` is by agent first."""
    seats = len(matches[0][0].places[side])
    totals = seats * np.mean([[each.values(column, side) for each in own] for own in matches], 1)
    estimate = intervals.share_of if column == "win" else intervals.mean_of
    pooled = estimate(totals.mean(axis=0), sample.deals, sample.size)
    total = intervals.across_runs(pooled, totals.mean(axis=1))
    low, high = np.clip(total.ci, 0, 1 if column == "win" else None)
    return Estimate(total.mean / seats, (float(low) / seats, float(high) / seats))
