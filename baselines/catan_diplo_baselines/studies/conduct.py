"""Counting how seats treat each other from turn to turn, in either board game."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.results import Results
from catan_diplo_baselines.arena.running.worker import Columns, Moment
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.studies.study import percent
from catan_diplo_env.core.outlook import Stance

Pairs = NDArray[np.bool_]  # by game, seat and other seat
Classify = Callable[[Moment], Mapping[str, Pairs]]

# By game: the names of the seats' records, and of their tally of help.
TALLIES = {"catan": ("players", "trades"), "diplomacy": ("powers", "help")}


def count_deeds(game: str, classify: Classify, moments: Iterator[Moment]) -> Columns:
    """Return columns such as "attacks_weaker", for each class of pairs as each turn begins."""
    seats, help_ = TALLIES[game]
    totals: Columns = defaultdict(lambda: np.zeros(()))
    for before, after in pairwise(moments):
        earlier, later = before.states[seats]["toward"], after.states[seats]["toward"]
        stances = before.labels.get("stance.stance", np.zeros(()))
        deeds: dict[str, Any] = {
            "turns": 1,
            "war": stances == Stance.WAR,
            "alliance": stances == Stance.ALLIANCE,
            "attacks": later["attacks"] - earlier["attacks"],
            "help": later[help_] - earlier[help_],
        }
        for name, pairs in classify(before).items():
            for deed, counts in deeds.items():
                count = (pairs * counts).sum(axis=2) * before.running[:, None]
                totals[f"{deed}_{name}"] = totals[f"{deed}_{name}"] + count
    return dict(totals)


def rate(match: Results, deed: str, pairs: str) -> Estimate:
    """Return the first agent's deeds per 100 turns in a class of pairs."""
    return percent(match, f"{deed}_{pairs}", f"turns_{pairs}")
