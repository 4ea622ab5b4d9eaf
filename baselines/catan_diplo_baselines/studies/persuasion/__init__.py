"""Guhe and Lascarides (2014): when does persuasion pay in Catan?"""

from catan_diplo_baselines.studies.persuasion import cells, plots, tables
from catan_diplo_baselines.studies.study import Series, Study

STUDY = Study(
    title="The effectiveness of persuasion in Catan",
    series=[Series("catan", {spec: [spec, cells.BASELINE] for spec in cells.AGENTS})],
    games=cells.PUBLISHED_GAMES,
    quick_games=200,
    tabulate=tables.tabulate,
    draw=plots.draw,
)
