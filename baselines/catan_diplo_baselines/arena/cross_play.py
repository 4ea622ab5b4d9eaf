"""Cross-play: each agent in one seat, against a table of each other."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from rich.console import Console, ConsoleOptions, RenderResult

from catan_diplo_baselines.arena.output import tables
from catan_diplo_baselines.arena.results import Report, Results
from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import (
    Game,
    MatchRunner,
    Participant,
    game_count,
    listed,
)
from catan_diplo_baselines.arena.summaries import CrossPlaySummary
from catan_diplo_env.interfaces.replay import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class CrossPlay(Report):
    """What `crossplay` returns: a match for each agent and each table.

    Attributes:
        agents: The specs of the rows.
        tables: The specs of the columns, each of which holds all the other seats.
        cells: By row and column, the match. The row's agent is its agent 0.
    """

    agents: list[str]
    tables: list[str]
    cells: list[list[Results]] = field(repr=False)

    @property
    def matches(self) -> Sequence[Results]:
        """The matches, row by row."""
        return [match for row in self.cells for match in row]

    def matrix(self, column: str = "win") -> NDArray[np.float64]:
        """Return each agent's mean against each table.

        Args:
            column: "win", "score" or one of the game's statistics.

        Returns:
            An array of shape `(agents, tables)`. The intervals are in `cells`.

        Raises:
            ValueError: If there is no such column.
        """
        return np.array([[match.values(column, 0).mean() for match in row] for row in self.cells])

    def figure(self) -> "Figure":
        """Return a heat map of the win rates, and one of the scores."""
        from catan_diplo_baselines.arena.output import plots

        return plots.of_cross_play(self._summary())

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return tables.of_cross_play(self._summary(), options.max_width)

    def _summary(self) -> CrossPlaySummary:
        cells = [[match.agents[0] for match in row] for row in self.cells]
        seats = self.cells[0][0].records.seats
        return CrossPlaySummary(self.heading, self.agents, self.tables, cells, seats)

    def _findings(self) -> dict[str, Any]:
        cells = [[_cell(match) for match in row] for row in self.cells]
        return {"agents": self.agents, "tables": self.tables, "cells": cells}


def _cell(match: Results) -> dict[str, Any]:
    counts = {name: getattr(match, name) for name in ("games", "distinct_games", "truncated")}
    return asdict(match.agents[0]) | counts


def crossplay(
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
    against: Sequence[Participant] | None = None,
    position: Any = None,
) -> CrossPlay:
    """Play each agent in one seat against a table of each agent, its own included.

    All cells have the same deals. Unlike a ladder's ratings, the matrix shows who exploits whom,
    and whether policies from different seeds get on with each other.

    Args:
        game: A name such as "catan", or a game's `Rules`.
        agents: Different agents or pools, in any form that `play` takes.
        games: For each cell.
        seed: Fixes the deals.
        options: The game's options, and those that `play` describes.
        threads: By default, one for each core. With an executor, the number of its workers.
        progress: Called on this thread with the number of games just finished.
        executor: A `concurrent.futures.Executor` that plays the games instead of threads. It is
            left open.
        record: A replay file, to which each distinct game is added.
        record_games: Record only the first so many distinct games of each match.
        count: Social events, as "KIND" or "KIND:CAUSE", to count by whom they were done to.
        against: The tables, if they are not the agents themselves.
        position: Where the games begin, as in `play`.

    Returns:
        The matrix, with a match in each cell.

    Raises:
        ValueError: If the game, an agent or an option is unknown, an agent is repeated, or there
            is none.
        TypeError: If something is not an agent.
        RecordingError: After the last game, if a write failed. Its `report` has the results.

    Example:
        ```python
        from catan_diplo_baselines import arena

        report = arena.crossplay("catan", ["greedy", "planner"], games=20)
        print(report.matrix("win"))
        print(report.cells[0][1].agents[0].win_rate_ci)  # of greedy among planners
        ```
    """
    runner = MatchRunner(
        game, seed, options, threads, executor, record, record_games, count, position
    )
    games, named = game_count(games), listed(agents)
    others = named if against is None else listed(against)
    if not (named and others) or runner.seats < 2:
        raise ValueError("Cross-play needs an agent and a table, and a game with seats for two")
    resolved = runner.resolve_agents([*named, *others])
    rows, columns = (
        runner.each_once(own) for own in (resolved[: len(named)], resolved[len(named) :])
    )
    seatings = [[row, *[column] * (runner.seats - 1)] for row in rows for column in columns]
    matches = iter(runner.play(seatings, games, progress, focal=1))
    cells = [[next(matches) for _ in columns] for _ in rows]
    specs = ([each.spec for each in own] for own in (rows, columns))
    return runner.deliver(CrossPlay(next(specs), next(specs), cells))
