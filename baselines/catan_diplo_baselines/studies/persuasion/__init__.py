"""Guhe and Lascarides (2014): when does persuasion pay in Catan?"""

from catan_diplo_baselines.studies.persuasion import cells, plots, tables
from catan_diplo_baselines.studies.study import Study

STUDY = Study(
    title="The effectiveness of persuasion in Catan",
    game="catan",
    agents=cells.AGENTS,
    baseline=cells.BASELINE,
    games=cells.PUBLISHED_GAMES,
    quick_games=200,
    tabulate=tables.tabulate,
    draw=plots.draw,
)
