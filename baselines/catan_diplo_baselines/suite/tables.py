"""A scorecard's figures as a table."""

import math
from collections.abc import Mapping

from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.suite.lines import Line
from catan_diplo_baselines.suite.scenarios import Suite

HEADER = ("scenario", "wins, %", "score", "opp. wins", "opp. score")


def labels(suite: Suite, lines: Mapping[str, Line]) -> list[str]:
    """Return the lines' names, with a dagger on each scenario that is held out."""
    return [f"{name} †" if name in suite.held_out else name for name in lines]


def sheet(title: str, suite: Suite, lines: Mapping[str, Line]) -> Sheet:
    """Return one agent's table."""
    rows = [
        (
            label,
            with_interval(line.win_rate, 100, 1),
            with_interval(line.score, 1, 2),
            f"{100 * line.opponent_win_rate.mean:.1f}",
            f"{line.opponent_score.mean:.2f}",
        )
        for label, line in zip(labels(suite, lines), lines.values(), strict=True)
    ]
    return Sheet(title, HEADER, rows)


def with_interval(estimate: Estimate, scale: float, digits: int) -> str:
    """Write a mean with its interval, if it has one."""
    mean, low, high = (f"{scale * each:.{digits}f}" for each in (estimate.mean, *estimate.ci))
    return f"{mean} ({low} to {high})" if math.isfinite(estimate.ci[1]) else mean
