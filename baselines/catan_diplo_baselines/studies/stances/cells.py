"""One agent of each temperament, or of none, among plain ones."""

import functools

from catan_diplo_baselines.arena.running.worker import Moment
from catan_diplo_baselines.social.temperaments import Temperament
from catan_diplo_baselines.studies.conduct import Pairs, count_deeds
from catan_diplo_baselines.studies.study import Series

GAMES = 2800  # whole rotations of four seats, and of seven
GAP = 1.5  # the ratio of points or centres from which a seat counts as stronger
PLAIN = "plain"
TEMPERAMENTS = (PLAIN, *(each.label for each in Temperament))
SIDES = ("weaker", "stronger")
DEEDS = ("war", "alliance", "attacks", "help")
GAME_PLANS = {"catan": ("planner", {}), "diplomacy": ("caeneus", {"last_year": 1910})}


def cell(game: str, temperament: str) -> str:
    """Return the name of a cell."""
    return f"{game} {temperament}"


def by_strength(moment: Moment) -> dict[str, Pairs]:
    """Say for each seat which others are weaker and which stronger. One with nothing is neither."""
    scores = moment.statistics["score"]
    weaker = (scores[:, :, None] >= GAP * scores[:, None]) & (scores[:, None] > 0)
    return dict(zip(SIDES, (weaker, weaker.swapaxes(1, 2)), strict=True))


SERIES = tuple(
    Series(
        game,
        {
            cell(game, each): [bot if each == PLAIN else f"{bot}+stance({each})", bot]
            for each in TEMPERAMENTS
        },
        options,
        watch=functools.partial(count_deeds, game, by_strength),
    )
    for game, (bot, options) in GAME_PLANS.items()
)
