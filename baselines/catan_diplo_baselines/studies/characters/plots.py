"""Each game's table of conduct against character, as a heat map of regret."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from catan_diplo_baselines.studies.characters.cells import DESIGNS, Design
from catan_diplo_baselines.studies.characters.tables import short_names
from catan_diplo_baselines.studies.study import Cells

DARK = 0.6  # the share of the largest regret from which a cell needs white figures


def draw(cells: Cells) -> Figure:
    """Plot each conduct's result at each table. The darker, the further below the table's best."""
    figure = Figure((15, 8), dpi=100, layout="constrained")
    for axes, design in zip(figure.subplots(1, len(DESIGNS)), DESIGNS, strict=True):
        _heat_map(figure, axes, cells, design)
    return figure


def _heat_map(figure: Figure, axes: Axes, cells: Cells, design: Design) -> None:
    means = design.results(cells, design.scenarios).mean(axis=2)
    regrets = means.max(axis=1, keepdims=True) - means
    image = axes.imshow(regrets, cmap="Oranges", aspect="auto")
    for (row, column), mean in np.ndenumerate(means):
        colour = "white" if regrets[row, column] > DARK * regrets.max() else "black"
        axes.text(column, row, f"{mean:.1f}", ha="center", va="center", color=colour, size=9)
    axes.set_xticks(range(means.shape[1]), short_names(design), rotation=45)
    axes.set_yticks(range(len(means)), [each.name for each in design.scenarios])
    axes.set(title=f"{design.game.title()}: {design.unit}", xlabel="conduct; the letters are fixed")
    figure.colorbar(image, ax=axes, label="below the best conduct at that table")
