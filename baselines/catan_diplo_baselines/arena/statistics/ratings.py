"""Ratings from the results of a round robin, by openskill's Bradley-Terry model.

Fed one game at a time, openskill ends with ratings that depend on the order. These are the ratings
at which its updates for all the games, and the pull of its prior, cancel out. No order enters.
"""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from openskill.models import BradleyTerryFull

MAX_ROUNDS = 100
TOLERANCE = 1e-6
SETTLED = 0.1  # a sigma so small beside the luck of a game that an update is the model's slope

# Agents do not change (tau), and a game counts in full towards certainty (gamma).
_MODEL = BradleyTerryFull(tau=0.0, gamma=lambda *_: 1.0)


class Rating(NamedTuple):
    """A strength, and its standard deviation given the others' strengths."""

    mu: float
    sigma: float


def rate(results: NDArray[np.float64], games: ArrayLike) -> list[Rating]:
    """Rate agents, of which `i` took the share `results[i, j]` of the games against `j`.

    `games` is their number: one for all pairs, or likewise one for each.
    """
    counts = np.broadcast_to(np.asarray(games, float), results.shape)
    mus, prior = np.full(len(results), _MODEL.mu), _MODEL.sigma**-2
    for _ in range(MAX_ROUNDS):  # Newton's method
        pull, precision = prior * (_MODEL.mu - mus), prior * np.eye(len(mus))
        for one, other in itertools.combinations(range(len(mus)), 2):
            pair, count = [one, other], counts[one, other]
            slope, certainty = _lesson(mus[one], mus[other], results[one, other])
            pull[pair] += count * slope * np.array([1, -1])
            precision[np.ix_(pair, pair)] += count * certainty * np.array([[1, -1], [-1, 1]])
        step = np.linalg.solve(precision, pull)
        mus += step
        if np.abs(step).max() < TOLERANCE:
            break
    return list(map(Rating, mus.tolist(), (precision.diagonal() ** -0.5).tolist()))


def _lesson(own: float, other: float, share: float) -> tuple[float, float]:
    """What an average game teaches, in terms that add up: the pull on mu, and the precision."""
    teams = [[_MODEL.rating(float(mu), SETTLED)] for mu in (own, other)]
    won, lost = _MODEL.rate(teams)[0][0], _MODEL.rate(teams[::-1])[1][0]
    shift = share * (won.mu - own) + (1 - share) * (lost.mu - own)
    return shift / SETTLED**2, won.sigma**-2 - SETTLED**-2
