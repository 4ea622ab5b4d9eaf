"""Carlson and Hellevang: what do emotions and reciprocity do to a Diplomacy agent?"""

from catan_diplo_baselines.studies.statecraft import cells, moods, plots, tables
from catan_diplo_baselines.studies.study import Series, Study

STUDY = Study(
    title="Emotions and the prisoner's dilemma in StateCraft",
    series=(
        Series("diplomacy", cells.TABLES, cells.OPTIONS, rotate=False),
        Series("diplomacy", cells.WATCHED, cells.OPTIONS, rotate=False, watch=moods.watch),
        Series("diplomacy", cells.VARIANTS, cells.OPTIONS),
    ),
    games=cells.GAMES,
    quick_games=30,
    tabulate=tables.tabulate,
    draw=plots.draw,
)
