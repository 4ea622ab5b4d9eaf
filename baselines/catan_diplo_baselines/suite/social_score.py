"""The social score: 0 for the best fixed conduct, and 1 for the informed one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from catan_diplo_baselines.arena.statistics import intervals
from catan_diplo_baselines.arena.statistics.intervals import Estimate, Values
from catan_diplo_baselines.arena.statistics.sample import Sample
from catan_diplo_baselines.suite.lines import Matches, measured, sample_of
from catan_diplo_baselines.suite.references import References


@dataclass(frozen=True)
class SocialScore:
    """Where an agent stands between the best fixed conduct, at 0, and the informed one, at 1.

    Attributes:
        overall: (Its mean - best fixed mean) / (informed mean - best fixed mean) over all
            scenarios, with a 95% interval. None if the informed conduct is not the better of the
            two, since there is then no scale.
        held_out: The same over the scenarios that are held out. None also if there are none.
        worst_scenario: The name of that in which it falls furthest below the informed conduct.
        worst_shortfall: How far, in the suite's measure. It is negative if it is ahead in all.
    """

    overall: Estimate | None
    held_out: Estimate | None
    worst_scenario: str
    worst_shortfall: float


def social_score_of(
    seeds: Sequence[Matches], references: References, held_out: Sequence[str]
) -> SocialScore:
    """Return the score of one agent's matches, or of the mean of several training seeds'."""
    shortfalls = {
        name: float(references.ends([name])[1].mean() - _results(seeds, references, [name]).mean())
        for name in seeds[0]
    }
    worst = max(shortfalls, key=shortfalls.__getitem__)
    return SocialScore(
        _score(seeds, references, list(shortfalls)),
        _score(seeds, references, held_out) if held_out else None,
        worst,
        shortfalls[worst],
    )


def _results(seeds: Sequence[Matches], references: References, names: Sequence[str]) -> Values:
    """By training seed and game, the mean over some scenarios."""
    measure = references.suite.measure
    return np.asarray(np.mean([[measured(own[n], measure) for n in names] for own in seeds], 1))


def _score(
    seeds: Sequence[Matches], references: References, names: Sequence[str]
) -> Estimate | None:
    """The interval is that of the agent's distance from its own point on the scale, game by game.

    References that were played on the same deals add their noise to that distance, and make the
    scale's length uncertain. That widens the interval as in Fieller's, without his covariance.
    """
    results, (fixed, informed) = _results(seeds, references, names), references.ends(names)
    if (gap := float(informed.mean() - fixed.mean())) <= 0:
        return None
    score = float(results.mean() - fixed.mean()) / gap
    sample = sample_of([[own[name] for name in names] for own in seeds])
    doubt = 0.0 if references.frozen else gap - _lead(informed, fixed, sample, len(names)).ci[0]
    if doubt >= gap:
        return Estimate(score, (-math.inf, math.inf))
    distance = _lead(results.mean(axis=0), fixed + score * (informed - fixed), sample, len(names))
    low, high = intervals.across_runs(distance, results.mean(axis=1)).ci
    length = math.sqrt(gap**2 - doubt**2)
    return Estimate(score, (score + low / length, score + high / length))


def _lead(first: Values, second: Values, sample: Sample, scenarios: int) -> Estimate:
    """One game of one scenario changes a mean over the scenarios by its share."""
    return intervals.difference_of(first, second, sample.deals, 1 / scenarios, sample.size)
