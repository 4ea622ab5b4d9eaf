"""One agent of each temperament, or of none, among plain ones, and what is counted as they play."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.intervals import Estimate, mean_of
from catan_diplo_baselines.arena.results import Results
from catan_diplo_baselines.arena.worker import Columns, Moment
from catan_diplo_baselines.social.temperaments import Temperament
from catan_diplo_baselines.studies.study import Series
from catan_diplo_env.core.outlook import Stance

GAMES = 2800  # whole rotations of four seats, and of seven
GAP = 1.5  # the ratio of points or centres from which a seat counts as stronger
PLAIN = "plain"
TEMPERAMENTS = (PLAIN, *(each.label for each in Temperament))
SIDES = ("weaker", "stronger")
DEEDS = ("war", "alliance", "attacks", "help")
# By game: the bot, the options, and the names of the seats' records and of their tally of help.
GAME_PLANS: dict[str, tuple[str, dict[str, Any], str, str]] = {
    "catan": ("planner", {}, "players", "trades"),
    "diplomacy": ("caeneus", {"last_year": 1910}, "powers", "help"),
}


def cell(game: str, temperament: str) -> str:
    """Return the name of a cell."""
    return f"{game} {temperament}"


def watch(seats: str, help_: str, moments: Iterator[Moment]) -> Columns:
    """Count each seat's turns beside weaker and stronger seats, and how it treated them then."""
    totals: Columns = defaultdict(lambda: np.zeros(()))
    for before, after in pairwise(moments):
        scores = before.statistics["score"] * before.running[:, None]
        weaker = (scores[:, :, None] >= GAP * scores[:, None]) & (scores[:, None] > 0)
        stances = before.labels.get("stance.stance", np.zeros(()))
        deeds = {
            "turns": np.ones(()),
            "war": stances == Stance.WAR,
            "alliance": stances == Stance.ALLIANCE,
            "attacks": _tally(after, seats, "attacks") - _tally(before, seats, "attacks"),
            "help": _tally(after, seats, help_) - _tally(before, seats, help_),
        }
        for side, pairs in zip(SIDES, (weaker, weaker.swapaxes(1, 2)), strict=True):
            for deed, counts in deeds.items():
                totals[f"{deed}_{side}"] = totals[f"{deed}_{side}"] + (pairs * counts).sum(axis=2)
    return dict(totals)


def _tally(moment: Moment, seats: str, name: str) -> NDArray[np.int64]:
    return np.asarray(moment.states[seats]["toward"][name], np.int64)


def rate(match: Results, deed: str, side: str) -> Estimate:
    """Return the first agent's deeds per 100 turns beside such a seat."""
    deeds, turns = match.values(f"{deed}_{side}", 0), match.values(f"turns_{side}", 0)
    if not turns.any():
        return Estimate(0.0, (0.0, np.inf))
    mean, scale = deeds.sum() / turns.sum(), 100 / turns.mean()
    low, high = mean_of(deeds - mean * turns, match.records.deals).ci
    return Estimate(100 * mean, (max(0.0, 100 * mean + scale * low), 100 * mean + scale * high))


SERIES = tuple(
    Series(
        game,
        {
            cell(game, each): [bot if each == PLAIN else f"{bot}+stance({each})", bot]
            for each in TEMPERAMENTS
        },
        options,
        watch=functools.partial(watch, seats, help_),
    )
    for game, (bot, options, seats, help_) in GAME_PLANS.items()
)
