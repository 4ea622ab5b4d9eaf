"""The report's 15 pairings of teams at each impressionability, and what is counted in them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from catan_diplo_baselines.arena.running.worker import Columns, Moment
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.studies.study import Cells, Series, percent
from catan_diplo_env.core.outlook import Tendency
from catan_diplo_env.skirmish.state import EARSHOT, Fate, Team, soldiers_in

GAMES = 1000
SHARES, MIXED = (0, 25, 50, 75, 100), 50  # percent irritable
ALONE, SWAYED = IMPRESSIONABILITIES = (0.0, 0.7)
DISPOSITIONS = ("cowardly", "irritable")


def _cell(impressionability: float, one: int, other: int) -> str:
    return f"I={impressionability:g}, {min(one, other)}% against {max(one, other)}%"


def survival(cells: Cells, sway: float, own: int, enemy: int, kind: str = "soldiers") -> Estimate:
    """Return the percent of a team's soldiers, or of those of one disposition, that survive."""
    return percent(cells[_cell(sway, own, enemy)], f"surviving_{kind}", kind, int(own > enemy))


def likeness(cells: Cells, sway: float, own: int, enemy: int, pairs: str) -> Estimate:
    """Return the percent of a team's pairs of `neighbours`, or of `strangers`, that act alike."""
    return percent(cells[_cell(sway, own, enemy)], f"alike_{pairs}", pairs, int(own > enemy))


def count(moments: Iterator[Moment]) -> Columns:
    """Return the soldiers and survivors of each disposition, and the pairs of all ticks."""
    totals: Columns = defaultdict(lambda: np.zeros(()))
    for moment in moments:
        for name, counts in _pairs(moment).items():
            totals[name] = totals[name] + counts
    irritable = moment.labels["dett.disposition"] > 0
    kinds = {"soldiers": irritable | ~irritable, "cowardly": ~irritable, "irritable": irritable}
    alive = moment.statistics["score"] > 0
    return {**kinds, **{f"surviving_{name}": own & alive for name, own in kinds.items()}, **totals}


def _pairs(moment: Moment) -> Columns:
    """Pairs are comrades who are both past obeying. They act alike if both flee, hold or attack."""
    running, shape = moment.running, (int(moment.running.sum()), len(Team), -1)
    columns = {name: np.zeros(moment.labels["dett.tendency"].shape) for name in _PAIRS}
    if not running.any():
        return columns
    soldiers = soldiers_in(moment.memories[running]).reshape(shape)
    tendency = moment.labels["dett.tendency"][running].reshape(shape)
    stirred = (soldiers["fate"] == Fate.FIGHTING) & (tendency != Tendency.OBEY)
    paired = stirred[..., None] & stirred[..., None, :] & ~np.eye(stirred.shape[-1], dtype=bool)
    x, y, way = soldiers["x"], soldiers["y"], np.sign(tendency - Tendency.HOLD).astype(np.int8)
    near = sum((each[..., None] - each[..., None, :]) ** 2 for each in (x, y)) <= EARSHOT**2
    alike = paired & (way[..., None] == way[..., None, :])
    for name, pairs in zip(
        _PAIRS, (paired & near, alike & near, paired & ~near, alike & ~near), strict=True
    ):
        columns[name][running] = pairs.sum(axis=-1, dtype=np.uint8).reshape(shape[0], -1)
    return columns


_PAIRS = ("neighbours", "alike_neighbours", "strangers", "alike_strangers")

SERIES = Series(
    "skirmish",
    {
        _cell(sway, *pairing): [
            f"obedient+dett(irritable_share={share / 100}, impressionability={sway})"
            for share in pairing
        ]
        for sway in IMPRESSIONABILITIES
        for pairing in combinations_with_replacement(SHARES, 2)
    },
    watch=count,
)
