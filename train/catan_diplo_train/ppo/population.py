"""Drawing tables from a population, more often with the kinds against which the policy does worst.

The kinds are weighed as in prioritised fictitious self-play (Vinyals et al., 2019).
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.rules import Setup
from catan_diplo_train.ppo.league import Opponent
from catan_diplo_train.runs.settings import Settings

Numbers = NDArray[np.float64]

PRIOR_GAMES = 20  # with an even share, which every kind's win rate starts from
RECENT_GAMES = 400  # over which a kind's win rate is averaged
MOST_WINS = 0.95  # beyond this win rate, a kind grows no rarer


class Population:
    """The kinds of opponent at some games' tables: in the episodes under way, and in the next.

    Attributes:
        win_rates: The policy's, by kind. A game counts for each kind by its share of the opponents.
    """

    def __init__(
        self, kinds: Sequence[Opponent], games: int, setup: Setup, settings: Settings, seed: int
    ) -> None:
        self._kinds, self._settings, self._setup = kinds, settings, setup
        self._odds, self._chance = (
            np.stack([own.odds for own in kinds]),
            np.random.default_rng(seed),
        )
        self.win_rates = np.full(len(kinds), 1 / setup.teams)
        self._played = np.full(len(kinds), float(PRIOR_GAMES))
        self._playing, self._upcoming = np.zeros((2, games, setup.teams - 1), np.int64)

    def redraw(self, games: Integers) -> Numbers:
        """Draw some games' next tables, and return their odds by game, place and agent."""
        setup, settings = self._setup, self._settings
        weights = np.array([own.weight for own in self._kinds])
        weights *= (1 - self.win_rates.clip(0, MOST_WINS)) ** settings.priority / weights.max()
        self._upcoming[games] = tables = chinese_restaurant(
            weights / weights.sum(), (len(games), setup.teams - 1), settings.variety, self._chance
        )
        teams = np.c_[tables[:, :1], tables]  # every kind seats the policy's own team alike
        places = teams.repeat(setup.team_size, axis=1)
        return np.asarray(self._odds[places, np.arange(setup.seats)])

    def begin(self, games: Integers) -> None:
        """Note that some games have begun an episode at the tables that were last drawn."""
        self._playing[games] = self._upcoming[games]

    def record(self, games: Integers, results: Numbers) -> dict[str, list[float]]:
        """Learn from the policy's results in some games, and return them by the kinds' names."""
        by_name: dict[str, list[float]] = {}
        for table, result in zip(self._playing[games], results, strict=True):
            shares = np.bincount(table, minlength=len(self._kinds)) / len(table)
            self._played = (self._played + shares).clip(max=RECENT_GAMES)
            self.win_rates += shares / self._played * (result - self.win_rates)
            for kind in table:
                by_name.setdefault(self._kinds[kind].name, []).append(float(result))
        return by_name


def chinese_restaurant(
    chances: Numbers, shape: tuple[int, ...], concentration: float, chance: np.random.Generator
) -> Integers:
    """Return kinds by table and seat, by the Chinese restaurant process.

    Each seat repeats the kind of an earlier one, or is drawn afresh. So some tables have a single
    kind, and others many. Every order of a table's seats is equally likely.
    """
    kinds = chance.choice(len(chances), shape, p=chances)
    for seat in range(1, shape[1]):
        model = (chance.random(shape[0]) * (seat + concentration)).astype(int).clip(max=seat)
        kinds[:, seat] = kinds[np.arange(shape[0]), model]
    return kinds
