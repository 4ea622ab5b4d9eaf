"""Does character matter? Each reference conduct at each table, and each character as a player."""

from catan_diplo_baselines.studies.characters import cells, plots, tables
from catan_diplo_baselines.studies.study import Study

STUDY = Study(
    title="Conduct against character",
    series=cells.SERIES,
    games=cells.GAMES,
    quick_games=28,
    tabulate=tables.tabulate,
    draw=plots.draw,
)
