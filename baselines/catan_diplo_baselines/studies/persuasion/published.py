"""The figures that the paper's text gives."""

from typing import NamedTuple

from catan_diplo_baselines.studies.persuasion import cells
from catan_diplo_baselines.studies.persuasion.cells import blocker, combined, embargoer, forcer


class Pair(NamedTuple):
    """A figure for the persuader, and one for each baseline agent."""

    persuader: float | None
    baselines: float | None = None


# Table I, by heuristic and column.
TABLE_I = {
    1: {
        "win": Pair(0.269, 0.244),
        "offers": Pair(27.77, 23.59),
        "blocks": Pair(13.72),
        "followed": Pair(None, 4.57),
        "trades": Pair(14.43, 13.00),
        "received": Pair(19.45, 17.52),
    },
    2: {
        "win": Pair(0.275, 0.242),
        "offers": Pair(27.66, 26.74),
        "blocks": Pair(14.94),
        "followed": Pair(None, 4.97),
        "trades": Pair(14.62, 11.92),
        "received": Pair(19.77, 16.15),
    },
    3: {
        "win": Pair(0.299, 0.234),
        "offers": Pair(28.60, 22.88),
        "blocks": Pair(30.44),
        "followed": Pair(None, 10.14),
        "trades": Pair(15.08, 10.55),
        "received": Pair(20.39, 14.28),
    },
}


def _trading(trades: tuple[float, float], received: tuple[float, float]) -> dict[str, Pair]:
    return {"trades": Pair(*trades), "received": Pair(*received)}


# The rest: a name for the cell, its spec, and its figures by column.
FIGURES: list[tuple[str, str, dict[str, Pair]]] = [
    ("none", cells.BASELINE, {"offers": Pair(26), "trades": Pair(14), "received": Pair(19)}),
    ("never trades", cells.NEVER_TRADES, {"win": Pair(0.127)}),
    ("never offers", cells.NEVER_OFFERS, {"win": Pair(0.162)}),
    ("permanent embargo, 1 VP", cells.permanent(1), _trading((11.11, 7.44), (15.05, 10.12))),
    ("permanent embargo, 8 VP", cells.permanent(8), _trading((14.13, 13.93), (19.04, 18.72))),
    ("2 embargoes, 7 VP", embargoer(7, 2), {"win": Pair(0.261)}),
    ("8 embargoes, 4 VP", embargoer(4, 8), _trading((13.46, 12.44), (18.19, 16.78))),
    ("8 embargoes, 7 VP", embargoer(7, 8), _trading((13.79, 13.27), (18.65, 17.84))),
    ("8 embargoes, 8 VP", embargoer(8, 8), {"embargoes": Pair(1.33)}),
    (
        "8-turn embargoes, 8 VP",
        embargoer(8, "unlimited", 8),
        _trading((14.11, 13.91), (19.03, 18.7)),
    ),
    ("unlimited blocks, 8 VP", blocker(8), _trading((14.20, 13.81), (19.16, 18.60))),
    ("8 one-turn blocks, 1 VP", blocker(1, 8, 1), _trading((14.39, 13.19), (19.41, 17.78))),
    ("8 one-turn blocks, 8 VP", blocker(8, 8, 1), _trading((14.21, 13.84), (19.15, 18.62))),
    ("8 force-accepts, 4 VP", forcer(4, 8), _trading((18.04, 15.76), (22.80, 21.48))),
    ("8 force-accepts, 7 VP", forcer(7, 8), _trading((17.54, 15.45), (22.43, 21.00))),
    ("combined, 1 VP", combined(1), _trading((35.23, 16.22), (38.63, 22.44))),
    ("combined, 9 VP", combined(9), _trading((12.57, 9.10), (16.70, 12.36))),
]
COMBINED_WINS = 0.38  # at least
