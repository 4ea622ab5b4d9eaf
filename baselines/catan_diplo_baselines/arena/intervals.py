"""Confidence intervals for games that come in groups, one group for each deal."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

CONFIDENCE = 0.95
MIN_DEALS = 20  # with fewer, the spread between deals is too rough an estimate to use


def share_interval(shares: NDArray[np.floating], deals: NDArray[np.integer]) -> tuple[float, float]:
    """Return an interval for the mean of `shares`, which lie from 0 to 1.

    It is Wilson's interval, for as many independent games as would give the variance that is seen
    between the deals.
    """
    mean, games, tail = float(shares.mean(dtype=float)), float(len(shares)), (1 + CONFIDENCE) / 2
    residuals = np.bincount(deals, shares - mean)
    squares, count = float(residuals @ residuals), len(residuals)
    if count < MIN_DEALS or math.isclose(squares, 0, abs_tol=1e-9):
        return _wilson(mean, games, float(ndtri(tail)))
    variance = squares * count / (count - 1) / games**2
    return _wilson(mean, mean * (1 - mean) / variance, float(stdtrit(count - 1, tail)))


def _wilson(mean: float, games: float, quantile: float) -> tuple[float, float]:
    pull = quantile**2 / games
    centre = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach))
