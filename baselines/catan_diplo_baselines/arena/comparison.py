"""Two agents compared: each plays the same deals, from the same seats, against the same table."""

import functools
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from rich.console import Console, ConsoleOptions, RenderResult

from catan_diplo_baselines.arena.output import tables
from catan_diplo_baselines.arena.records import paired_sample
from catan_diplo_baselines.arena.results import Report, Results
from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import (
    Game,
    MatchRunner,
    Participant,
    game_count,
    listed,
)
from catan_diplo_baselines.arena.statistics import intervals
from catan_diplo_baselines.arena.statistics.intervals import Difference
from catan_diplo_baselines.arena.statistics.sample import Sample
from catan_diplo_baselines.arena.summaries import AgentResult, ComparisonSummary
from catan_diplo_env.interfaces.replay import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Comparison(Report):
    """What `compare` returns: the match of each of two agents.

    Attributes:
        first: The first agent's match. There it is agent 0, and never pooled with an opponent.
        second: The second agent's match, likewise.
    """

    first: Results
    second: Results

    @property
    def matches(self) -> Sequence[Results]:
        """The first agent's match and the second's."""
        return [self.first, self.second]

    @property
    def agents(self) -> list[AgentResult]:
        """How the two did."""
        return [match.agents[0] for match in self.matches]

    @property
    def opponents(self) -> list[AgentResult]:
        """The opponents, as they did against the first agent."""
        return self.first.agents[1:]

    def difference(self, column: str) -> Difference:
        """Return by how much the first agent's mean exceeds the second's, paired game by game.

        Args:
            column: "win", "score" or one of the game's statistics.

        Returns:
            The `mean` difference, its 95% interval `ci`, and a two-sided `p_value`.

        Raises:
            ValueError: If there is no such column.
        """
        values = self.first.values(column, 0), self.second.values(column, 0)
        return intervals.difference_of(*values, self._sample.deals, 1, self._sample.size)

    def figure(self) -> "Figure":
        """Return a plot of the win rates, the scores and their differences."""
        from catan_diplo_baselines.arena.output import plots

        return plots.of_comparison(self._summary())

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return tables.of_comparison(self._summary(), options.max_width)

    @functools.cached_property
    def _sample(self) -> Sample:
        return paired_sample([match.records for match in self.matches])

    def _summary(self) -> ComparisonSummary:
        matches, columns = self.matches, self.first.columns
        return ComparisonSummary(
            self.heading,
            self.first.games,
            self.agents,
            self.opponents,
            truncated=[match.truncated for match in matches],
            distinct_games=[match.distinct_games for match in matches],
            means={name: [match.values(name, 0).mean() for match in matches] for name in columns},
            differences={name: self.difference(name) for name in columns},
        )

    def _findings(self) -> dict[str, Any]:
        counts = ("games", "distinct_games", "truncated")
        return {
            "agents": [
                asdict(match.agents[0]) | {name: getattr(match, name) for name in counts}
                for match in self.matches
            ],
            "opponents": [
                {"spec": agent.spec, "version": agent.version, "seats": agent.seats}
                for agent in self.opponents
            ],
            "differences": {name: asdict(self.difference(name)) for name in self.first.columns},
        }


def compare(
    game: Game,
    first: Participant,
    second: Participant,
    opponents: Participant | Sequence[Participant],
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
) -> Comparison:
    """Let two agents each play the same deals, from the same seats, against the same opponents.

    Their differences are paired game by game (common random numbers), which takes much of the
    luck out of them.

    Args:
        game: A name such as "catan", or a game's `Rules`.
        first: An agent, in any form that `play` takes.
        second: The agent to compare it with.
        opponents: One agent for all the other seats, or one for each.
        games: The number that each of the two plays.
        seed: Fixes the deals, which are the same in every match.
        options: The game's options, and those that `play` describes.
        threads: By default, one for each core. With an executor, the number of its workers.
        progress: Called on this thread with the number of games just finished.
        executor: A `concurrent.futures.Executor` that plays the games instead of threads. It is
            left open.
        record: A replay file, to which each distinct game is added.
        record_games: Record only the first so many distinct games of each match.
        count: Social events, as "KIND" or "KIND:CAUSE", to count by whom they were done to.
        position: Where the games begin, as in `play`.

    Returns:
        Both matches, and their differences with intervals and p-values.

    Raises:
        ValueError: If the game, an agent or an option is unknown, or the opponents do not fit the
            seats.
        TypeError: If something is not an agent.
        RecordingError: After the last game, if a write failed. Its `report` has the results.

    Example:
        ```python
        from catan_diplo_baselines import arena

        comparison = arena.compare("catan", "greedy", "random", opponents="greedy", games=40)
        lead = comparison.difference("score")
        print(lead.mean, lead.ci, lead.p_value)
        ```
    """
    runner = MatchRunner(
        game, seed, options, threads, executor, record, record_games, count, position
    )
    games = game_count(games)
    others = listed(opponents)
    if len(others) not in (1, runner.seats - 1):
        raise ValueError(
            f"The game has {runner.places}: name one opponent, or one for each other seat, "
            f"not {len(others)}"
        )
    one, other, *rest = runner.resolve_agents(
        [first, second, *others * ((runner.seats - 1) // len(others))]
    )
    matches = runner.play([[one, *rest], [other, *rest]], games, progress, focal=1)
    return runner.deliver(Comparison(*matches))
