"""A scorecard as a figure: a row for each scenario, and a colour for each agent."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from catan_diplo_baselines.arena.output import plots
from catan_diplo_baselines.arena.output.tables import INTERVAL
from catan_diplo_baselines.suite.entries import Entry
from catan_diplo_baselines.suite.lines import COLUMNS
from catan_diplo_baselines.suite.output.tables import labels
from catan_diplo_baselines.suite.scenarios import Suite

COLOURS = (plots.BLUE, plots.VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^v"  # each for one round of the colours
LEGEND_CHARACTERS = 48
ROW_SHARE = 0.75  # of a row's height, over which its agents are spread
REFERENCES: dict[str, dict[str, Any]] = {
    "best fixed conduct": {"color": "0.6", "lw": 3},
    "informed conduct": {"color": "black", "lw": 1.5},
}

Look = tuple[str, str]  # a marker and a colour


def of_suite(title: Sequence[str], suite: Suite, tracks: Mapping[str, Sequence[Entry]]) -> Figure:
    """Plot each agent's results, with a cross of its colour for its opponents'.

    `tracks` has the entries by the words that follow a panel's label. A suite with references shows
    only its own measure, and a bar for each of the two.
    """
    first = next(iter(tracks.values()))
    rows = max(([*entry.lines] for entry in first), key=len)  # some may have none held out
    cycled = zip(first, cycle(product(MARKERS, COLOURS)), strict=False)
    looks = {entry.title: look for entry, look in cycled}
    height = 1.6 + len(rows) * (0.2 + 0.09 * len(looks)) + 0.12 * len(looks)
    figure = plots.titled(title, plots.WIDTH, height)
    panels = list(product(tracks, [suite.measure] if suite.references else COLUMNS))
    [all_axes] = figure.subplots(1, len(panels), sharey=True, squeeze=False)
    for axes, (where, measure) in zip(all_axes, panels, strict=True):
        _draw_entries(axes, tracks[where], measure, rows, looks)
        _draw_references(axes, tracks[where], rows)
        axes.set_xlabel(f"{plots.PANELS[COLUMNS[measure]]}, with {INTERVAL}")
        axes.set_title(where.removeprefix(", "), fontsize="medium", **plots.LITERAL)
        for row in range(0, len(rows), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="0.96", zorder=0)
    plots.name_rows(all_axes[0], labels(suite, rows))
    _add_legend(figure, looks, bool(suite.references))
    return figure


def _draw_entries(
    axes: Axes, entries: Sequence[Entry], measure: str, rows: list[str], looks: Mapping[str, Look]
) -> None:
    for number, entry in enumerate(entries):
        offset = ROW_SHARE * ((number + 0.5) / len(entries) - 0.5)
        places, (marker, colour) = _places(entry, rows) + offset, looks[entry.title]
        own, others = zip(*(line.sides(measure) for line in entry.lines.values()), strict=True)
        plots.dots(axes, own, measure == "win_rate", colour, places, marker)
        axes.plot([each.mean for each in others], places, "x", color=colour, ms=7)


def _draw_references(axes: Axes, entries: Sequence[Entry], rows: list[str]) -> None:
    """Each agent's stretch of a row has its own, since agents may hold out other scenarios."""
    for number, entry in enumerate(entries):
        if entry.references:
            tops = _places(entry, rows) + ROW_SHARE * (number / len(entries) - 0.5)
            ends = zip(*entry.reference_lines.values(), strict=True)
            for (label, style), means in zip(REFERENCES.items(), ends, strict=True):
                bottoms = tops + ROW_SHARE / len(entries)
                axes.vlines(means, tops, bottoms, label=label, zorder=1.8, **style)


def _places(entry: Entry, rows: list[str]) -> np.ndarray[Any, Any]:
    return np.array([rows.index(name) for name in entry.lines])


def _add_legend(figure: Figure, looks: Mapping[str, Look], with_references: bool) -> None:
    key = [
        Line2D([], [], color=colour, marker=marker, label=textwrap.fill(spec, LEGEND_CHARACTERS))
        for spec, (marker, colour) in looks.items()
    ]
    key.append(Line2D([], [], color=plots.GREY, marker="x", ls="", label="its opponents, per seat"))
    for label, style in REFERENCES.items() if with_references else ():
        bar = {"marker": "|", "ms": 12, "mew": style["lw"], "color": style["color"]}
        key.append(Line2D([], [], ls="", label=label, **bar))
    legend = figure.legend(handles=key, loc="outside lower center", ncols=2, frameon=False)
    for text in legend.get_texts():
        text.set(**plots.LITERAL)
