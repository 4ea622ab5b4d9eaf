"""What every study is made of: matches to play, and the tables and plots drawn from them."""

import json
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text

from catan_diplo_baselines.arena import Results
from catan_diplo_baselines.arena.dispatch import Progress
from catan_diplo_baselines.arena.report import plain
from catan_diplo_baselines.arena.venue import Venue, game_count

Cells = Mapping[str, Results]  # by the spec of the agent that is studied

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

    def __rich__(self) -> Table:
        columns = [
            Column(name, justify="left" if number < self.labels else "right", overflow="fold")
            for number, name in enumerate(self.header)
        ]
        table = Table(*columns, title=self.title, title_justify="left", box=None, pad_edge=False)
        for row in self.rows:
            table.add_row(*map(Text, row))
        return table


@dataclass(frozen=True)
class Study:
    """An experiment in which each of many agents plays a table of one baseline.

    Attributes:
        agents: The spec for each cell.
        games: For each cell, in a full run and in a quick one.
        tabulate, draw: Present the cells' results.
    """

    title: str
    game: str
    agents: Sequence[str]
    baseline: str
    games: int
    quick_games: int
    tabulate: Callable[[Cells], list[Sheet]]
    draw: Callable[[Cells], Figure]

    def run(
        self,
        games: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = lambda games: None,
        executor: Executor | None = None,
    ) -> "Outcome":
        """Play every cell on the same deals. The arguments are as in `arena.play`."""
        venue = Venue(self.game, seed, None, threads, executor)
        tables = [venue.admit([spec, *[self.baseline] * (venue.seats - 1)]) for spec in self.agents]
        count = game_count(self.games if games is None else games)
        matches = venue.play(tables, count, progress, first_apart=True)
        return Outcome(self, dict(zip(self.agents, matches, strict=True)))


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
        return (
            f"{first.game}, seed {first.seed}: {len(self.cells)} cells of {first.games:,} games, "
            f"{cut_off:,} games cut off"
        )

    def as_dict(self) -> dict[str, Any]:
        """Return each cell's match as JSON data, with the studied agent's paired leads."""
        cells = [match.as_dict() | {"leads": _leads(match)} for match in self.cells.values()]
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
