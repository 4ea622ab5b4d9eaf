"""Campisi and Caudell: who survives a battle when fear and anger are catching?"""

from catan_diplo_baselines.studies.dett import cells, plots, tables
from catan_diplo_baselines.studies.study import Study

STUDY = Study(
    title="Cowardly and irritable soldiers, alone and swayed by each other",
    series=[cells.SERIES],
    games=cells.GAMES,
    quick_games=50,
    tabulate=tables.tabulate,
    draw=plots.draw,
)
