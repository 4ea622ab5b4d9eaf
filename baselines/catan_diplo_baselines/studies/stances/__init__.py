"""Unknown Horizons: how does each temperament treat the strong and the weak?"""

from catan_diplo_baselines.studies.stances import cells, plots, tables
from catan_diplo_baselines.studies.study import Study

STUDY = Study(
    title="Three temperaments among the strong and the weak",
    series=cells.SERIES,
    games=cells.GAMES,
    quick_games=56,
    tabulate=tables.tabulate,
    draw=plots.draw,
)
