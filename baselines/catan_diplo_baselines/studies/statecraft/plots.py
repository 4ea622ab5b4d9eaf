"""Centres by power, and what each modifier does to the one power that has it."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from catan_diplo_baselines.arena.output.plots import BLUE, GREY
from catan_diplo_baselines.studies.statecraft import cells as spec
from catan_diplo_baselines.studies.statecraft import published
from catan_diplo_baselines.studies.statecraft.effects import (
    Effect,
    column_of,
    one_at_a_time,
)
from catan_diplo_baselines.studies.statecraft.tables import MEASURES, NAMES, ROWS
from catan_diplo_baselines.studies.study import Cells, error_bars


def draw(cells: Cells) -> Figure:
    """Plot our figures with 95% intervals, and any published ones."""
    figure = Figure((13, 7), dpi=100, layout="constrained")
    figure.suptitle(f"Seven caeneus to 1910, {cells[spec.PLAIN].games:,} games a cell")
    plain, emotional, *others = grid = figure.subplots(2, 3).T.flatten()
    centres = [cells[spec.PLAIN].estimate(each) for each in column_of(cells, spec.PLAIN, "score").T]
    means = [each.mean for each in centres]
    plain.barh(
        NAMES,
        means,
        xerr=error_bars(means, [each.ci for each in centres]),
        color=BLUE,
        label="ours",
    )
    plain.plot(published.PLAIN_CENTRES, NAMES, "kx", label="published")
    plain.set(title="No power modified", xlabel="centres")
    plain.legend(frameon=False)
    _changes(emotional, cells, spec.EMOTIONS, "score")
    emotional.plot(published.EMOTIONAL_GAINS, ROWS, "kx")
    for axes, (modifier, column) in zip(others, published.BETTER, strict=True):
        _changes(axes, cells, modifier, column)
    for axes in grid:
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _changes(axes: Axes, cells: Cells, modifier: str, column: str) -> None:
    effects: Sequence[Effect] = one_at_a_time(cells, modifier, column)
    changes = [found.change for found in effects]
    errors = error_bars(changes, [found.ci for found in effects])
    axes.axvline(0, color=GREY, lw=1)
    axes.errorbar(changes, ROWS, xerr=errors, fmt="o", color=BLUE)
    axes.set(title=f"One power with +{modifier}", xlabel=f"change in its {MEASURES[column]}")
