"""Intervals and tests for games that come in groups, one group for each deal.

Deals are independent and the games of one deal are not, so variance is taken between deals. Agents
that play almost alike differ in few deals or none, and then the variance that is seen says little.
Each estimate has a guard for that.

Where some games are copies of others, pass the `deals` and the `size` of their `Sample`.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtr, ndtri, stdtr, stdtrit

Values = NDArray[np.float64]
Deals = NDArray[np.int64]

CONFIDENCE = 0.95
_TAIL = (1 + CONFIDENCE) / 2
# Wilson's bound on how many games of a kind are to be expected, when none was seen: 3.84.
UNSEEN_GAMES = float(ndtri(_TAIL)) ** 2


@dataclass(frozen=True)
class Estimate:
    """A mean with its confidence interval.

    Attributes:
        mean: The mean over all games.
        ci: The 95% interval, as `(low, high)`. It is infinite if the games cannot bound it.
    """

    mean: float
    ci: tuple[float, float]


@dataclass(frozen=True)
class Difference(Estimate):
    """A mean difference, with its interval and a test.

    Attributes:
        p_value: Two-sided, for a true difference of 0. It is below 0.05 just when `ci` lacks 0.
    """

    p_value: float


def share_of(shares: Values, deals: Deals, size: float | None = None) -> Estimate:
    """Estimate the mean of values from 0 to 1.

    The interval is Wilson's, for as many independent games as would give the variance between the
    deals. That number is drawn towards the true number of games, as far as the evidence is thin.
    """
    return _wilson(*_as_binomial(shares, deals, size))


def exact_share_of(shares: Values, deals: Deals, size: float | None = None) -> Estimate:
    """As `share_of`, with Clopper and Pearson's interval as Korn and Graubard adapt it to groups.

    It is a little wider, and covers where the games are so few that Wilson's can fall short.
    """
    mean, games, quantile = _as_binomial(shares, deals, size)
    games *= UNSEEN_GAMES / quantile**2
    wins, losses = games * mean, games * (1 - mean)
    low = float(betaincinv(wins, losses + 1, 1 - _TAIL)) if wins > 0 else 0.0
    high = float(betaincinv(wins + 1, losses, _TAIL)) if losses > 0 else 1.0
    return Estimate(mean, (low, high))


def mean_of(counts: Values, deals: Deals, size: float | None = None) -> Estimate:
    """Estimate the mean of a count, which one game can change by 1 at the least."""
    estimate = _widest(counts, deals, size, 1.0, [counts])
    return Estimate(estimate.mean, estimate.ci)


def difference_of(
    first: Values, second: Values, deals: Deals, step: float, size: float | None = None
) -> Difference:
    """Estimate the mean of `first - second`, which one game can change by `step` at the least."""
    return _widest(first - second, deals, size, step, [first, second])


def across_runs(pooled: Estimate, means: Values) -> Estimate:
    """Widen the estimate of some runs' mean on shared deals by Student's t across their `means`."""
    if len(means) < 2:
        return pooled
    reach = float(stdtrit(len(means) - 1, _TAIL) * means.std(ddof=1)) / math.sqrt(len(means))
    below, above = (math.hypot(reach, bound - pooled.mean) for bound in pooled.ci)
    return Estimate(pooled.mean, (pooled.mean - below, pooled.mean + above))


def _as_binomial(shares: Values, deals: Deals, size: float | None) -> tuple[float, float, float]:
    """The mean, the independent games that would give its variance, and the quantile to use."""
    games, mean, residuals = _centred(shares, deals, size)
    independent = games * mean * (1 - mean)
    if len(residuals) < 2 or independent <= 0:
        return mean, games, math.sqrt(UNSEEN_GAMES)
    design_effect = (_scatter(residuals) + UNSEEN_GAMES) / (independent + UNSEEN_GAMES)
    freedom = (len(residuals) - 1) * (1 + UNSEEN_GAMES / independent) ** 2
    return mean, games / design_effect, float(stdtrit(freedom, _TAIL))


def _widest(
    values: Values, deals: Deals, size: float | None, step: float, sides: list[Values]
) -> Difference:
    """Keep every mean that one of the tests cannot rule out. The values come from `sides`."""
    games, mean, residuals = _centred(values, deals, size)
    # Two deals often agree by chance, and then say no more of the spread than one does.
    if len(residuals) < 2 or (len(residuals) == 2 and np.allclose(residuals, 0)):
        return Difference(mean, (-math.inf, math.inf), 1.0)
    # Games of a kind that was not seen, each of which adds or takes `swing`.
    swing = max(step, math.hypot(*(side.std() for side in sides)))
    tests = [_score_test(mean, 0, sign * swing / games) for sign in (1, -1)]
    if variance := _scatter(residuals) / games**2:
        skew = float((residuals**3).sum() / (residuals**2).sum()) / games
        tests += [_t_test(mean, variance, _freedom(residuals)), _score_test(mean, variance, skew)]
    interval = min(test.ci[0] for test in tests), max(test.ci[1] for test in tests)
    return Difference(mean, interval, max(test.p_value for test in tests))


def _t_test(mean: float, variance: float, freedom: float) -> Difference:
    error = math.sqrt(variance)
    reach = float(stdtrit(freedom, _TAIL)) * error
    p_value = 2 * float(stdtr(freedom, -abs(mean) / error))
    return Difference(mean, (mean - reach, mean + reach), p_value)


def _score_test(mean: float, variance: float, slope: float) -> Difference:
    """A normal test of a mean whose variance grows by `slope` with it, as a rare count's does."""
    shift = UNSEEN_GAMES * slope / 2
    reach = math.sqrt(UNSEEN_GAMES * variance + shift**2)
    at_zero = variance - slope * mean
    p_value = 2 * float(ndtr(-abs(mean) / math.sqrt(at_zero))) if at_zero > 0 else float(not mean)
    return Difference(mean, (mean + shift - reach, mean + shift + reach), p_value)


def _centred(values: Values, deals: Deals, size: float | None) -> tuple[float, float, Values]:
    """How many games these count as, the mean, and each deal's sum of their distances from it."""
    games, mean = size or len(values), float(values.sum()) / len(values)
    residuals = np.asarray(np.bincount(deals, values - mean), np.float64)
    return games, mean, residuals * (games / len(values))


def _scatter(residuals: Values) -> float:
    """The variance of the sum over all games."""
    return float(np.square(residuals).sum()) * len(residuals) / (len(residuals) - 1)


def _freedom(residuals: Values) -> float:
    """Satterthwaite's degrees of freedom, which are few when a few deals hold all the variance."""
    squares = np.square(residuals)
    unevenness = float((squares / squares.mean()).var())
    return min(len(squares) - 1, 2 * len(squares) / max(unevenness, 1))


def _wilson(mean: float, games: float, quantile: float) -> Estimate:
    pull = quantile**2 / games
    centre = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * max(0, mean * (1 - mean)) + pull**2 / 4) / (1 + pull)
    low, high = max(0.0, centre - reach), min(1.0, centre + reach)
    return Estimate(mean, (min(mean, low), max(mean, high)))
