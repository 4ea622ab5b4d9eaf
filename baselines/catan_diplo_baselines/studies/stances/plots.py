"""The nine sets of curves, and how often each temperament is at war or allied in play."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from catan_diplo_baselines.arena.output.plots import BLUE, GREY, VERMILION
from catan_diplo_baselines.social.temperaments import CURVES, WIDEST_BALANCE, Temperament, chances
from catan_diplo_baselines.studies.conduct import rate
from catan_diplo_baselines.studies.stances import cells as spec
from catan_diplo_baselines.studies.stances.tables import DRAWN
from catan_diplo_baselines.studies.study import Cells, error_bars
from catan_diplo_env.core.outlook import Stance

COLOURS = (VERMILION, BLUE, GREY)  # of what is drawn
SCORES = np.linspace(-WIDEST_BALANCE, WIDEST_BALANCE, 401)
BAR = 0.35


def draw(cells: Cells) -> Figure:
    """Plot a row for each temperament: its three sets of curves, then each game."""
    figure = Figure((15, 8), dpi=100, layout="constrained")
    grid = figure.subplots(len(Temperament), len(Stance) + len(spec.GAME_PLANS), sharey="col")
    for temperament, row in zip(Temperament, grid, strict=True):
        for now in Stance:
            _curves(row[now], temperament, now)
        for axes, game in zip(row[len(Stance) :], spec.GAME_PLANS, strict=True):
            _in_play(axes, cells, game, temperament)
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(handles=grid[0, 0].lines, loc="outside upper center", ncols=3, frameon=False)
    return figure


def _curves(axes: Axes, temperament: Temperament, now: Stance) -> None:
    odds = np.array([chances(CURVES[temperament, now], score) for score in SCORES])
    for drawn, colour, line in zip(DRAWN, COLOURS, odds.T, strict=True):
        axes.plot(SCORES, np.where(line > 0, line, np.nan), color=colour, label=drawn.label)
    title = f"{temperament.label.title()}, from {now.label}"
    axes.set(title=title, xlabel="relationship score", ylabel="chance in a round")
    axes.set(xlim=SCORES[[0, -1]], ylim=(0, 0.21))


def _in_play(axes: Axes, cells: Cells, game: str, temperament: Temperament) -> None:
    match, places = cells[spec.cell(game, temperament.label)], np.arange(len(spec.SIDES))
    for drawn, colour, shift in zip(DRAWN, COLOURS, (-BAR / 2, BAR / 2), strict=False):
        rates = [rate(match, drawn.label, side) for side in spec.SIDES]
        means = [each.mean for each in rates]
        errors = error_bars(means, [each.ci for each in rates])
        axes.bar(places + shift, means, BAR, yerr=errors, color=colour)
    axes.set_xticks(places, [f"to the {side}" for side in spec.SIDES])
    axes.set(title=f"{temperament.label.title()}, in {game.title()}", ylabel="percent of turns")
