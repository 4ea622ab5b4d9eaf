"""Results that are written up in a folder: as tables, as a plot and as data."""

import abc
import json
import re
from collections.abc import Container, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text

from catan_diplo_env.io.writing import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REPORT, DATA, PLOT = "report.md", "results.json", "plots.png"
FILES = (REPORT, DATA, PLOT)


@dataclass(frozen=True)
class Sheet:
    """A table of text. The first `labels` columns are words, and the rest figures.

    In a narrow terminal, the other columns give way to those whose numbers are `unbroken`.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    unbroken: Container[int] = ()

    def markdown(self) -> str:
        """Return the table with its title. No text in it is taken for markup."""
        rule = ["---" if column < self.labels else "---:" for column in range(len(self.header))]
        rows = (self.header, rule, *self.rows)
        lines = [f"| {' | '.join(map(_literal, row))} |" for row in rows]
        return "\n".join([f"## {_literal(self.title)}", "", *lines])

    def without_verdicts(self, games: int) -> "Sheet":
        """Return it without its last column, which needs this many games."""
        title = f"{self.title} (verdicts need {games:,} games a cell)"
        return Sheet(title, self.header[:-1], [row[:-1] for row in self.rows], self.labels)

    def __rich__(self) -> Table:
        columns = [
            Column(
                Text(name),
                justify="left" if number < self.labels else "right",
                overflow="fold",
                no_wrap=number in self.unbroken,
            )
            for number, name in enumerate(self.header)
        ]
        title = Text(self.title)
        table = Table(*columns, title=title, title_justify="left", box=None, pad_edge=False)
        for row in self.rows:
            table.add_row(*map(Text, row))
        return table


def _literal(text: str) -> str:
    """An underscore inside a word, and a "<" before a figure, mean nothing to Markdown."""
    return re.sub(r"([\\`*\[|&~$]|<(?![\d ])|\b_|_\b)", r"\\\1", " ".join(text.splitlines()))


class Writeup(abc.ABC):
    """The outcome of a study or a benchmark. Rich prints it as tables."""

    @property
    @abc.abstractmethod
    def title(self) -> str:
        """What it is."""

    @property
    @abc.abstractmethod
    def heading(self) -> str:
        """One line on what was played."""

    @abc.abstractmethod
    def sheets(self) -> list[Sheet]:
        """Return the tables."""

    @abc.abstractmethod
    def figure(self) -> "Figure":
        """Return a plot, which needs no display."""

    @abc.abstractmethod
    def as_dict(self) -> dict[str, Any]:
        """Return the results as JSON data."""

    def save(self, folder: Path | str) -> None:
        """Write `report.md`, `results.json` and `plots.png`: all three, or none.

        Args:
            folder: It is made if need be. Files of those names in it are replaced.

        Raises:
            OSError: If a file cannot be written.
        """
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        sheets = [sheet.markdown() for sheet in self.sheets()]
        parts = [
            f"# {_literal(self.title)}",
            _literal(self.heading),
            *sheets,
            f"![Plots]({PLOT})\n",
        ]
        with ExitStack() as stack:
            report, data, plot = (stack.enter_context(replacing(folder / name)) for name in FILES)
            data.write_text(f"{json.dumps(self.as_dict(), indent=1)}\n", encoding="utf-8")
            report.write_text("\n\n".join(parts), "utf-8", "backslashreplace")
            self.figure().savefig(plot, format="png")

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(f"{self.title}\n{self.heading}")
        for sheet in self.sheets():
            yield from (Text(), sheet)
