"""What every study is made of: matches to play, and the tables and plots drawn from them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from matplotlib.figure import Figure

from catan_diplo_baselines.arena.output.json_data import plain
from catan_diplo_baselines.arena.output.writeup import Sheet, Writeup
from catan_diplo_baselines.arena.results import Results, count_distinct
from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import MatchRunner, game_count
from catan_diplo_baselines.arena.running.worker import Watch
from catan_diplo_baselines.arena.statistics.intervals import Estimate, Values

Cells = Mapping[str, Results]  # by name


class Finding(NamedTuple):
    """A claim, whether our games bear it out, and the figures that say so."""

    claim: str
    holds: bool
    evidence: str


def verdict(agree: bool) -> str:
    """Return the word for whether we agree."""
    return "yes" if agree else "no"


def judged(cells: Cells, games: int, *sheets: Sheet) -> list[Sheet]:
    """Return tables that end in a verdict, but without that if the cells have too few games."""
    enough = all(match.games >= games for match in cells.values())
    return [sheet if enough else sheet.without_verdicts(games) for sheet in sheets]


def with_interval(estimate: Estimate, form: str = ".2f") -> str:
    """Return a mean as text, with its interval in brackets."""
    return f"{estimate.mean:{form}} ({estimate.ci[0]:{form}} to {estimate.ci[1]:{form}})"


def error_bars(means: Sequence[float], intervals: Sequence[tuple[float, float]]) -> Values:
    """Return intervals as Matplotlib wants them. An endless one gets no bar."""
    return np.asarray(np.nan_to_num(abs(np.array(intervals).T - means), posinf=0))


def percent(match: Results, part: str, whole: str, agent: int = 0) -> Estimate:
    """Return an agent's total in one column, per 100 in another."""
    parts, wholes = match.values(part, agent), match.values(whole, agent)
    if not wholes.any():
        return Estimate(0.0, (0.0, np.inf))
    mean, scale = parts.sum() / wholes.sum(), 100 / wholes.mean()
    low, high = match.estimate(parts - mean * wholes).ci
    return Estimate(100 * mean, (max(0.0, 100 * mean + scale * low), 100 * mean + scale * high))


def findings_sheet(findings: Iterable[Finding], evidence: str) -> Sheet:
    """Return findings as a table, with a heading for their evidence."""
    rows = [(each.claim, each.evidence, verdict(each.holds)) for each in findings]
    return Sheet("Findings", ("Published finding", evidence, "Agree"), rows, labels=3)


class Experiment(Protocol):
    """What `catan-diplo study` runs. Most are a `Study`."""

    @property
    def games(self) -> int:
        """For each cell, in a full run."""

    @property
    def quick_games(self) -> int:
        """The same in a quick one."""

    @property
    def cell_count(self) -> int:
        """The number of its cells. One with a multiple of the games counts so many times."""

    def run(
        self,
        games: int | None = ...,
        seed: int = ...,
        threads: int | None = ...,
        progress: Progress = ...,
        executor: Executor | None = ...,
    ) -> Writeup:
        """Play every cell of the study. A cell is one experimental condition, usually a match.

        Args:
            games: For each cell. By default, the study's own `games`.
            seed: The same seed gives the same games.
            threads: By default, one for each core. With an executor, the number of its workers.
            progress: Called on this thread with the number of games just finished.
            executor: A `concurrent.futures.Executor` that plays the games instead of threads. It is
                left open.

        Returns:
            The results, with `sheets()` for the tables, `figure()`, `as_dict()` and `save(folder)`.

        Raises:
            ValueError: If a number is out of range, or a study that times this machine is given an
                executor.
        """


@dataclass(frozen=True)
class Series:
    """Cells that are played on the same deals.

    Attributes:
        tables: By a cell's name, a spec for each seat, or two: the first against the second.
        rotate: Whether the seats rotate. If so, the first agent is never pooled with its copies.
        watch: Counts more columns as the games are played.
        copies: The first so many places hold that first agent.
        shuffle: Whether the places are put in a new order for each deal.
        multiple: Each cell has so many times the study's games.
    """

    game: str
    tables: Mapping[str, Sequence[str]]
    options: Mapping[str, Any] | None = None
    rotate: bool = True
    watch: Watch | None = None
    copies: int = 1
    shuffle: bool = False
    multiple: int = 1


@dataclass(frozen=True)
class Study:
    """An experiment that is made of matches.

    Attributes:
        title: The heading of its report.
        series: Its cells, each of which is a match.
        games: For each cell, in a full run.
        quick_games: The same in a quick one.
        tabulate: Makes the tables from the cells' results.
        draw: Makes the plot from them.
    """

    title: str
    series: Sequence[Series]
    games: int
    quick_games: int
    tabulate: Callable[[Cells], list[Sheet]]
    draw: Callable[[Cells], Figure]

    @property
    def cell_count(self) -> int:
        """The number of its cells. One with a multiple of the games counts so many times."""
        return sum(len(each.tables) * each.multiple for each in self.series)

    def run(
        self,
        games: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = lambda games: None,
        executor: Executor | None = None,
    ) -> "Outcome":
        """Play every cell on the same deals. The arguments are those of `Experiment.run`."""
        count, cells = game_count(self.games if games is None else games), dict[str, Results]()
        for each in self.series:
            runner = MatchRunner(each.game, seed, each.options, threads, executor)
            tables = [runner.table_of(agents) for agents in each.tables.values()]
            own, focal = count * each.multiple, each.copies * each.rotate
            matches = runner.play(
                tables, own, progress, focal, each.rotate, each.watch, each.shuffle
            )
            cells |= zip(each.tables, matches, strict=True)
        return Outcome(self, cells)


@dataclass(frozen=True)
class Outcome(Writeup):
    """A study's results. `rich.print` shows them as tables, and `save` writes them to a folder.

    Attributes:
        study: What was played.
        cells: Each cell's match by name, as `arena.play` would return it.
    """

    study: Study
    cells: Cells

    @property
    def title(self) -> str:
        """The study's."""
        return self.study.title

    @property
    def heading(self) -> str:
        """One line on what was played."""
        first = next(iter(self.cells.values()))
        cut_off = sum(match.truncated for match in self.cells.values())
        games = " and ".join(dict.fromkeys(match.game for match in self.cells.values()))
        counts = sorted({match.games for match in self.cells.values()})
        sizes = " or ".join(f"{count:,}" for count in counts)
        return (
            f"{games}, seed {first.seed}: {len(self.cells)} cells of {sizes} games, "
            f"{cut_off:,} games cut off, {count_distinct(self.cells.values()):,} distinct"
        )

    def as_dict(self) -> dict[str, Any]:
        """Return each cell's match as JSON data, with a rotating first agent's paired leads."""
        cells = [
            {"cell": name}
            | match.as_dict()
            | ({"leads": _leads(match)} if match.records.rotated else {})
            for name, match in self.cells.items()
        ]
        distinct = count_distinct(self.cells.values())
        return {"study": self.study.title, "distinct_games": distinct, "cells": cells}

    def sheets(self) -> list[Sheet]:
        """Return the study's tables."""
        return self.study.tabulate(self.cells)

    def figure(self) -> Figure:
        """Return the study's plots."""
        return self.study.draw(self.cells)


def _leads(match: Results) -> Any:
    return plain({name: asdict(match.difference(name, 0, 1)) for name in match.columns})
