"""The report's two plots of survival, and beside them how far neighbours act alike."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from catan_diplo_baselines.arena.output.plots import BLUE, VERMILION
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.studies.dett import cells as spec
from catan_diplo_baselines.studies.study import Cells, error_bars


def draw(cells: Cells) -> Figure:
    """Plot a mixed team against each enemy, at both impressionabilities."""
    figure = Figure((13, 4), dpi=100, layout="constrained")
    *halves, pairs = figure.subplots(1, len(spec.DISPOSITIONS) + 1)
    for axes, kind in zip(halves, spec.DISPOSITIONS[::-1], strict=True):
        _panel(axes, partial(spec.survival, cells, kind=kind))
        axes.set(title=f"The {kind} half of a team", ylabel="percent that survive")
    _panel(pairs, partial(spec.likeness, cells, pairs="neighbours"))
    pairs.set(title="Neighbours who have stopped obeying", ylabel="percent that act alike")
    halves[0].legend(frameon=False)
    return figure


def _panel(axes: Axes, measure: Callable[[float, int, int], Estimate]) -> None:
    for sway, colour, style in zip(
        spec.IMPRESSIONABILITIES, (BLUE, VERMILION), ("o--", "s-"), strict=True
    ):
        estimates = [measure(sway, spec.MIXED, enemy) for enemy in spec.SHARES]
        means = [each.mean for each in estimates]
        errors = error_bars(means, [each.ci for each in estimates])
        axes.errorbar(spec.SHARES, means, errors, fmt=style, color=colour, label=f"I = {sway:g}")
    axes.set(xlabel="percent of the enemy that is irritable", xticks=spec.SHARES, ylim=(0, 102))
    axes.spines[["top", "right"]].set_visible(False)
