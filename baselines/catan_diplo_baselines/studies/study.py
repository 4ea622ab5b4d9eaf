"""What every study is made of: matches to play, and the tables and plots drawn from them."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text

from catan_diplo_baselines.arena import Results
from catan_diplo_baselines.arena.dispatch import Progress
from catan_diplo_baselines.arena.intervals import Values
from catan_diplo_baselines.arena.report import plain
from catan_diplo_baselines.arena.venue import Venue, game_count
from catan_diplo_baselines.arena.worker import Watch

Cells = Mapping[str, Results]  # by name

REPORT, DATA, PLOT = "report.md", "results.json", "plots.png"
FILES = (REPORT, DATA, PLOT)


@dataclass(frozen=True)
class Sheet:
    """A table of text. The first `labels` columns are words, and the rest figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1

    def markdown(self) -> str:
        """Return the table with its title."""
        rule = ["---" if column < self.labels else "---:" for column in range(len(self.header))]
        lines = [f"| {' | '.join(row)} |" for row in (self.header, rule, *self.rows)]
        return "\n".join([f"## {self.title}", "", *lines])

    def without_verdicts(self, games: int) -> "Sheet":
        """Return it without its last column, which needs this many games."""
        title = f"{self.title} (verdicts need {games:,} games a cell)"
        return Sheet(title, self.header[:-1], [row[:-1] for row in self.rows], self.labels)

    def __rich__(self) -> Table:
        columns = [
            Column(name, justify="left" if number < self.labels else "right", overflow="fold")
            for number, name in enumerate(self.header)
        ]
        table = Table(*columns, title=self.title, title_justify="left", box=None, pad_edge=False)
        for row in self.rows:
            table.add_row(*map(Text, row))
        return table


class Finding(NamedTuple):
    """A claim, whether our games bear it out, and the figures that say so."""

    claim: str
    holds: bool
    evidence: str


def verdict(agree: bool) -> str:
    """Return the word for whether we agree."""
    return "yes" if agree else "no"


def error_bars(means: Sequence[float], intervals: Sequence[tuple[float, float]]) -> Values:
    """Return intervals as Matplotlib wants them. An endless one gets no bar."""
    return np.asarray(np.nan_to_num(abs(np.array(intervals).T - means), posinf=0))


def findings_sheet(findings: Iterable[Finding], evidence: str) -> Sheet:
    """Return findings as a table, with a heading for their evidence."""
    rows = [(each.claim, each.evidence, verdict(each.holds)) for each in findings]
    return Sheet("Findings", ("Published finding", evidence, "Agree"), rows, labels=3)


@dataclass(frozen=True)
class Series:
    """Cells that are played on the same deals.

    Attributes:
        tables: By a cell's name, a spec for each seat, or two: the first against the second.
        rotate: Whether the seats rotate. If so, the first agent is never pooled with its copies.
        watch: Counts more columns as the games are played.
    """

    game: str
    tables: Mapping[str, Sequence[str]]
    options: Mapping[str, Any] | None = None
    rotate: bool = True
    watch: Watch | None = None


@dataclass(frozen=True)
class Study:
    """An experiment.

    Attributes:
        games: For each cell, in a full run and in a quick one.
        tabulate, draw: Present the cells' results.
    """

    title: str
    series: Sequence[Series]
    games: int
    quick_games: int
    tabulate: Callable[[Cells], list[Sheet]]
    draw: Callable[[Cells], Figure]

    @property
    def cell_count(self) -> int:
        """The number of its cells."""
        return sum(len(each.tables) for each in self.series)

    def run(
        self,
        games: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = lambda games: None,
        executor: Executor | None = None,
    ) -> "Outcome":
        """Play every cell on the same deals. The arguments are as in `arena.play`."""
        count, cells = game_count(self.games if games is None else games), dict[str, Results]()
        for each in self.series:
            venue = Venue(each.game, seed, each.options, threads, executor)
            tables = [venue.table_of(agents) for agents in each.tables.values()]
            matches = venue.play(tables, count, progress, each.rotate, each.rotate, each.watch)
            cells |= zip(each.tables, matches, strict=True)
        return Outcome(self, cells)


@dataclass(frozen=True)
class Outcome:
    """A study's results. Rich prints them as tables."""

    study: Study
    cells: Cells

    @property
    def heading(self) -> str:
        """One line on what was played."""
        first = next(iter(self.cells.values()))
        cut_off = sum(match.truncated for match in self.cells.values())
        games = " and ".join(dict.fromkeys(match.game for match in self.cells.values()))
        return (
            f"{games}, seed {first.seed}: {len(self.cells)} cells of {first.games:,} games, "
            f"{cut_off:,} games cut off"
        )

    def as_dict(self) -> dict[str, Any]:
        """Return each cell's match as JSON data, with a rotating first agent's paired leads."""
        cells = [
            {"cell": name}
            | match.as_dict()
            | ({"leads": _leads(match)} if match.records.rotated else {})
            for name, match in self.cells.items()
        ]
        return {"study": self.study.title, "cells": cells}

    def save(self, folder: Path) -> None:
        """Write the data, the tables and the plots to `FILES` in a folder."""
        folder.mkdir(parents=True, exist_ok=True)
        data = json.dumps(self.as_dict(), indent=1)
        (folder / DATA).write_text(f"{data}\n", encoding="utf-8")
        sheets = [sheet.markdown() for sheet in self.study.tabulate(self.cells)]
        parts = [f"# {self.study.title}", self.heading, *sheets, f"![Plots]({PLOT})\n"]
        (folder / REPORT).write_text("\n\n".join(parts), encoding="utf-8")
        self.study.draw(self.cells).savefig(folder / PLOT)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(f"{self.study.title}\n{self.heading}")
        for sheet in self.study.tabulate(self.cells):
            yield from (Text(), sheet)


def _leads(match: Results) -> Any:
    return plain({name: asdict(match.difference(name, 0, 1)) for name in match.columns})
