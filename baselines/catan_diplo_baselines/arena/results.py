"""The results of a match, and `Report`, which gives out those of one match or several."""

import abc
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.console import Console, ConsoleOptions, RenderResult

from catan_diplo_baselines.arena.output import rows, tables
from catan_diplo_baselines.arena.output.json_data import plain
from catan_diplo_baselines.arena.records import Records
from catan_diplo_baselines.arena.running import conduct_only, temperature
from catan_diplo_baselines.arena.statistics import intervals
from catan_diplo_baselines.arena.statistics.intervals import Difference, Estimate, Values
from catan_diplo_baselines.arena.statistics.sample import Sample
from catan_diplo_baselines.arena.summaries import AgentResult, RoleResult
from catan_diplo_env.agents.pools import ResolvedPool
from catan_diplo_env.core.engine.agent import AnyAgent
from catan_diplo_env.core.validation import whole_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Entrant = AnyAgent | ResolvedPool


class Report(abc.ABC):
    """What the results of `play`, `compare`, `ladder` and `crossplay` have in common.

    `rich.print` shows a report as tables.

    Example:
        ```python
        import rich

        from catan_diplo_baselines import arena

        report = arena.play("catan", ["greedy", "random"], games=20)
        rich.print(report)
        report.write_csv("games.csv")
        report.figure().savefig("match.png")
        ```
    """

    @property
    @abc.abstractmethod
    def matches(self) -> Sequence["Results"]:
        """The matches that were played."""

    @abc.abstractmethod
    def figure(self) -> "Figure":
        """Return a plot, which needs no display. Its `savefig` writes it to a file."""

    @abc.abstractmethod
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult: ...

    @abc.abstractmethod
    def _findings(self) -> dict[str, Any]:
        """What `as_dict` holds besides the fields that all reports have."""

    @property
    def distinct_games(self) -> int:
        """The number of games that are no copy of an earlier one. All intervals rest on these."""
        return count_distinct(self.matches)

    @property
    def heading(self) -> str:
        """One line on what was played."""
        counts = "{games:,} games, {truncated:,} cut off, {distinct_games:,} distinct"
        about = self._about()
        drawn_at = about["options"].get(temperature.OPTION)
        note = f", temperature {drawn_at:g}" if drawn_at else ""
        if pilot := about["options"].get(conduct_only.OPTION):
            note += f", first agent on the autopilot {pilot}"
        return ("{game}, seed {seed}: " + counts).format(**about) + note

    def as_dict(self) -> dict[str, Any]:
        """Return the results as JSON data, with None for an infinite bound."""
        data: dict[str, Any] = plain(self._about() | self._findings())
        return data

    def write_csv(self, path: str | os.PathLike[str]) -> None:
        """Write a CSV file with a row for each game.

        The columns are `match`, `game`, `deal`, `rotation`, `truncated` and `steps`, then each
        seat's agent and figures, such as `player_0_win`, and last `distinct_game`. Rows with the
        same `distinct_game` are copies of one game, and count as one observation in an interval.

        Args:
            path: The file, which is replaced if it exists.

        Raises:
            OSError: If it cannot be written. An earlier file then stays as it was.
        """
        rows.write_csv([(match.records, match.seating) for match in self.matches], path)

    def _about(self) -> dict[str, Any]:
        matches = self.matches
        shared = {name: getattr(matches[0], name) for name in ("game", "options", "seed")}
        counts = ("games", "truncated", "steps")
        totals = {name: sum(getattr(match, name) for match in matches) for name in counts}
        return shared | totals | {"distinct_games": self.distinct_games}


@dataclass(frozen=True)
class Results(Report):
    """What `play` returns: how each agent did in a match.

    The methods take a column, which is "win", "score" or one of the game's statistics, and an
    agent's index in `agents`.

    Attributes:
        game: The game's name with its version, such as "catan_v0".
        options: All of the options, with which `seed` gives the same games again.
        seed: The seed of the deals.
        games: The number of games played.
        truncated: How many of them a limit cut off. Nobody won those.
        steps: The number of actions in all games.
        agents: Each one's figures, in the order given. Copies of an agent have one entry.
        places: Each agent's positions at the table, which index the arrays in `records`.
        records: The figures of every game.

    Example:
        ```python
        from catan_diplo_baselines import arena

        results = arena.play("catan", ["greedy", "random"], games=40)
        print(results.columns)
        print(results.mean("score", 0).ci)
        print(results.difference("win", 0, 1).p_value)
        print(results.estimate(results.values("score", 0) >= 8).ci)
        ```
    """

    game: str
    options: dict[str, Any]
    seed: int
    games: int
    truncated: int
    steps: int
    agents: list[AgentResult]
    places: list[list[int]] = field(repr=False)
    records: Records = field(repr=False)

    @property
    def matches(self) -> Sequence["Results"]:
        """This match alone."""
        return [self]

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self.records.columns)

    @property
    def seating(self) -> NDArray[np.object_]:
        """By game and seat, the spec of the agent there. For a pool, the one that was drawn."""
        records, specs = self.records, np.array(self._specs_by_place(), object)
        drawn = np.tile(specs, (self.games, 1)) if records.drawn is None else records.drawn
        return np.take_along_axis(drawn, records.holders, axis=1)

    def values(self, column: str, agent: int) -> Values:
        """Return an agent's value in a column for each game.

        Args:
            column: "win", "score" or one of the game's statistics.
            agent: An index into `agents`.

        Returns:
            An array of shape `(games,)`. With several seats, the agent's mean over them.

        Raises:
            ValueError: If there is no such column or agent.
        """
        places = self._places_of(agent)
        return self.records.total(column, places) / len(places)

    def mean(self, column: str, agent: int) -> Estimate:
        """Return an agent's mean in a column, per seat.

        Args:
            column: "win", "score" or one of the game's statistics.
            agent: An index into `agents`.

        Returns:
            The `mean`, and its 95% interval `ci`.

        Raises:
            ValueError: If there is no such column or agent.
        """
        return _mean(self.records, column, self._places_of(agent))

    def estimate(self, numbers: ArrayLike) -> Estimate:
        """Estimate the mean of a figure of your own, allowing for shared deals and copied games.

        Args:
            numbers: One for each game, in the order of `values`.

        Returns:
            The `mean`, and its 95% interval `ci`.

        Raises:
            ValueError: If there is not exactly one finite number for each game.
        """
        values = np.asarray(numbers, float)
        if values.shape != (self.games,) or not np.isfinite(values).all():
            raise ValueError(f"Expected one finite number for each of {self.games:,} games")
        sample = self.records.sample
        return intervals.mean_of(values, sample.deals, sample.size)

    def difference(self, column: str, first: int, second: int) -> Difference:
        """Return by how much one agent's mean exceeds another's, paired game by game.

        Args:
            column: "win", "score" or one of the game's statistics.
            first: An index into `agents`.
            second: The index of the agent whose mean is subtracted.

        Returns:
            The `mean` difference, its 95% interval `ci`, and a two-sided `p_value`.

        Raises:
            ValueError: If there is no such column or agent.
        """
        step = sum(1 / len(self._places_of(agent)) for agent in (first, second))
        values = self.values(column, first), self.values(column, second)
        sample = self.records.sample
        return intervals.difference_of(*values, sample.deals, step, sample.size)

    def figure(self) -> "Figure":
        """Return a plot of the win rates and the scores."""
        from catan_diplo_baselines.arena.output import plots

        return plots.of_match(self.heading, self.agents)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return tables.of_match(self.heading, self.agents, options.max_width)

    def _findings(self) -> dict[str, Any]:
        return {"agents": [asdict(agent) for agent in self.agents]}

    def _specs_by_place(self) -> list[str]:
        groups = zip(self.agents, self.places, strict=True)
        specs = {place: agent.spec for agent, places in groups for place in places}
        return [specs[place] for place in range(self.records.seats)]

    def _places_of(self, agent: int) -> list[int]:
        return self.places[whole_number(agent, "An agent's index", 0, len(self.agents) - 1)]


def count_distinct(matches: Iterable[Results]) -> int:
    """Return the number of distinct games in some matches."""
    return len(np.unique(np.concatenate([match.records.keys for match in matches])))


def summarise(
    game: str,
    options: dict[str, Any],
    seed: int,
    groups: Sequence[tuple[Entrant, list[int]]],
    records: Records,
    roles: Sequence[str] = (),
) -> Results:
    """Return the results of a match, given each agent with its places."""
    agents = [_agent_result(agent, places, records, roles) for agent, places in groups]
    counts = len(records), int(records.truncated.sum()), int(records.steps.sum())
    return Results(game, options, seed, *counts, agents, [places for _, places in groups], records)


def _agent_result(
    agent: Entrant, places: list[int], records: Records, roles: Sequence[str]
) -> AgentResult:
    stats = {column: _mean(records, column, places) for column in records.columns}
    win, score = stats.pop("win"), stats.pop("score")
    return AgentResult(
        agent.spec,
        agent.version,
        len(places),
        win.mean,
        win.ci,
        score.mean,
        score.ci,
        {name: estimate.mean for name, estimate in stats.items()},
        {name: estimate.ci for name, estimate in stats.items()},
        {
            role: _role_result(records, held)
            for seat, role in enumerate(roles)
            if len((held := records.at_seat(seat, places))[0])
        },
    )


def _role_result(records: Records, held: tuple[NDArray[np.int64], NDArray[np.int64]]) -> RoleResult:
    """A deal counts once: agents that play alike give a role the same game in every rotation."""
    games = held[0]
    sample = Sample.of(records.keys[games], records.deals[games])
    size = Sample.of(sample.deals, sample.deals).size
    wins, scores = (records.columns[name][held].astype(float) for name in ("win", "score"))
    win = intervals.exact_share_of(wins, sample.deals, size)
    score = intervals.mean_of(scores, sample.deals, size)
    return RoleResult(len(games), len(sample.distinct), win.mean, win.ci, score.mean, score.ci)


def _mean(records: Records, column: str, places: list[int]) -> Estimate:
    """The copies' total is estimated, because together they win at most one game in each."""
    estimate = intervals.share_of if column == "win" else intervals.mean_of
    sample, seats = records.sample, len(places)
    total = estimate(records.total(column, places), sample.deals, sample.size)
    low, high = total.ci
    return Estimate(total.mean / seats, (low / seats, high / seats))
