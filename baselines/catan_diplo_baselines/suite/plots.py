"""A scorecard as a figure: a row for each scenario, and a colour for each agent."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle, product

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from catan_diplo_baselines.arena.output import plots
from catan_diplo_baselines.arena.output.tables import INTERVAL
from catan_diplo_baselines.suite.lines import Line
from catan_diplo_baselines.suite.scenarios import Suite
from catan_diplo_baselines.suite.tables import labels

COLOURS = (plots.BLUE, plots.VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^v"  # each for one round of the colours
LEGEND_CHARACTERS = 48
ROW_SHARE = 0.75  # of a row's height, over which its agents are spread


def of_suite(
    title: Sequence[str], suite: Suite, columns: Sequence[tuple[str, Mapping[str, Line]]]
) -> Figure:
    """Plot each agent's win rate and score. A cross of its colour marks its opponents'."""
    fullest = max((lines for _, lines in columns), key=len)  # some may have none held out
    names, count = labels(suite, fullest), len(columns)
    height = 1.6 + len(names) * (0.2 + 0.09 * count) + 0.12 * count
    figure = plots.titled(title, plots.WIDTH, height)
    wins, scores = figure.subplots(1, 2, sharey=True)
    key = []
    looks = cycle(product(MARKERS, COLOURS))
    for number, ((spec, lines), (marker, colour)) in enumerate(zip(columns, looks, strict=False)):
        places = np.flatnonzero([name in lines for name in fullest])
        rows = places + ROW_SHARE * ((number + 0.5) / count - 0.5)
        own = list(lines.values())
        plots.dots(wins, [line.win_rate for line in own], True, colour, rows, marker)
        plots.dots(scores, [line.score for line in own], False, colour, rows, marker)
        wins.plot([line.opponent_win_rate.mean for line in own], rows, "x", color=colour, ms=7)
        scores.plot([line.opponent_score.mean for line in own], rows, "x", color=colour, ms=7)
        key.append(
            Line2D(
                [], [], color=colour, marker=marker, label=textwrap.fill(spec, LEGEND_CHARACTERS)
            )
        )
    key.append(Line2D([], [], color=plots.GREY, marker="x", ls="", label="its opponents, per seat"))
    for axes, name in zip((wins, scores), plots.PANELS.values(), strict=True):
        axes.set_xlabel(f"{name}, with {INTERVAL}")
        for row in range(0, len(names), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="0.96", zorder=0)
    plots.name_rows(wins, names)
    legend = figure.legend(handles=key, loc="outside lower center", ncols=2, frameon=False)
    for text in legend.get_texts():
        text.set(**plots.LITERAL)
    return figure
