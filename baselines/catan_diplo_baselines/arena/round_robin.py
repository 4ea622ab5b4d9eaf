"""A round robin: every pair of agents shares the table, half the seats each, on the same deals."""

import itertools
import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.console import Console, ConsoleOptions, RenderResult

from catan_diplo_baselines.arena.output import tables
from catan_diplo_baselines.arena.records import pooled_sample
from catan_diplo_baselines.arena.results import Entrant, Report, Results, count_distinct
from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import (
    Game,
    MatchRunner,
    Participant,
    game_count,
    listed,
)
from catan_diplo_baselines.arena.statistics import intervals
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.arena.statistics.sample import Sample
from catan_diplo_baselines.arena.summaries import LadderSummary, Pair, Standing
from catan_diplo_env.interfaces.replay import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Ladder(Report):
    """What `ladder` returns: the ratings, and each pair's results.

    Attributes:
        agents: Each one's rating, in the order given.
        shares: For the indexes of two agents, the share of their games that the first won.
        meetings: For each pair, the lower index first, its matches.
    """

    agents: list[Standing]
    shares: dict[Pair, Estimate]
    meetings: dict[Pair, list[Results]] = field(repr=False)

    @property
    def matches(self) -> Sequence[Results]:
        """The matches of all pairs."""
        return [match for matches in self.meetings.values() for match in matches]

    @property
    def ranking(self) -> list[int]:
        """The agents' indexes, the best first."""
        return sorted(range(len(self.agents)), key=lambda agent: -self.agents[agent].mu)

    def figure(self) -> "Figure":
        """Return a plot of the ratings and of the pairs' results."""
        from catan_diplo_baselines.arena.output import plots

        return plots.of_ladder(self._summary())

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return tables.of_ladder(self._summary(), options.max_width)

    def _summary(self) -> LadderSummary:
        distinct = None
        if self.distinct_games < sum(match.games for match in self.matches):
            distinct = {pair: count_distinct(own) for pair, own in self.meetings.items()}
        return LadderSummary(self.heading, self.agents, self.ranking, self.shares, distinct)

    def _findings(self) -> dict[str, Any]:
        pairs = [
            {
                "agents": pair,
                "win_shares": [asdict(self.shares[side]) for side in (pair, pair[::-1])],
                "games": sum(match.games for match in matches),
                "distinct_games": count_distinct(matches),
                "truncated": sum(match.truncated for match in matches),
                "matches": [match.as_dict()["agents"] for match in matches],
            }
            for pair, matches in self.meetings.items()
        ]
        return {"agents": [asdict(agent) for agent in self.agents], "pairs": pairs}


def ladder(
    game: Game,
    agents: Sequence[Participant],
    games: int = 1000,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    threads: int | None = None,
    progress: Progress = lambda games: None,
    executor: Executor | None = None,
    record: PathLike | None = None,
    record_games: int | None = None,
    count: str | Sequence[str] = (),
    *,
    position: Any = None,
) -> Ladder:
    """Play a round robin, and rate the agents by the Bradley-Terry model.

    Each pair plays the same deals, with half the seats each.

    Args:
        game: A name such as "catan", or a game's `Rules`.
        agents: Two or more different agents, in any form that `play` takes.
        games: For each pair. It is rounded up until both have every seat equally often.
        seed: Fixes the deals, which are the same in every match.
        options: The game's options, and those that `play` describes but for `conduct_only`.
        threads: By default, one for each core. With an executor, the number of its workers.
        progress: Called on this thread with the number of games just finished.
        executor: A `concurrent.futures.Executor` that plays the games instead of threads. It is
            left open.
        record: A replay file, to which each distinct game is added.
        record_games: Record only the first so many distinct games of each match.
        count: Social events, as "KIND" or "KIND:CAUSE", to count by whom they were done to.
        position: Where the games begin, as in `play`.

    Returns:
        The ratings, and each pair's shares of the wins.

    Raises:
        ValueError: If the game, an agent or an option is unknown, an agent is repeated, or there
            are fewer than two.
        TypeError: If something is not an agent.
        RecordingError: After the last game, if a write failed. Its `report` has the results.

    Example:
        ```python
        from catan_diplo_baselines import arena

        ladder = arena.ladder("catan", ["random", "greedy", "greedy(noise=0.5)"], games=20)
        for index in ladder.ranking:
            print(ladder.agents[index].spec, ladder.agents[index].mu)
        print(ladder.shares[1, 0].ci)  # of greedy's wins against random
        ```
    """
    runner = MatchRunner(
        game, seed, options, threads, executor, record, record_games, count, position
    )
    if runner.conduct_pilot:
        raise ValueError("conduct_only serves a table's first agent, and a ladder has no first")
    games = game_count(games)
    entrants = _entrants(runner, listed(agents))
    pairs = list(itertools.combinations(range(len(entrants)), 2))
    # With an odd number of seats, a pair plays two matches, so that each has the extra seat once.
    legs, half = 1 + runner.seats % 2, runner.seats // 2
    seatings = [
        [entrants[one]] * (half + leg) + [entrants[other]] * (runner.seats - half - leg)
        for one, other in pairs
        for leg in range(legs)
    ]
    each = math.ceil(games / (legs * runner.seats)) * runner.seats
    matches = iter(runner.play(seatings, each, progress))
    meetings = {pair: list(itertools.islice(matches, legs)) for pair in pairs}
    samples = {pair: pooled_sample([leg.records for leg in meetings[pair]]) for pair in pairs}
    shares = {
        side: _share(played, agent, samples[pair])
        for pair, played in meetings.items()
        for agent, side in enumerate((pair, (pair[1], pair[0])))
    }
    return runner.deliver(Ladder(_standings(entrants, shares, samples), shares, meetings))


def _entrants(runner: MatchRunner, agents: Sequence[Participant]) -> list[Entrant]:
    if len(agents) < 2 or runner.seats < 2:
        raise ValueError("A ladder needs at least two agents, and a game with seats for two")
    return runner.resolve_entrants(agents)


def _share(matches: Sequence[Results], agent: int, sample: Sample) -> Estimate:
    wins = [match.records.total("win", match.places[agent]) for match in matches]
    return intervals.share_of(np.concatenate(wins), sample.deals, sample.size)


def _standings(
    entrants: Sequence[Entrant], shares: Mapping[Pair, Estimate], samples: Mapping[Pair, Sample]
) -> list[Standing]:
    from catan_diplo_baselines.arena.statistics.ratings import rate

    won, games = np.zeros((2, len(entrants), len(entrants)))
    for pair, share in shares.items():
        won[pair] = share.mean
    for pair, sample in samples.items():
        games[pair] = games[pair[::-1]] = sample.size
    ratings = rate((1 + won - won.T) / 2, games)  # a game that nobody won is a draw
    return [
        Standing(entrant.spec, entrant.version, *rating, math.fsum(row) / (len(entrants) - 1))
        for entrant, rating, row in zip(entrants, ratings, won, strict=True)
    ]
