"""The forms in which a match, a comparison and a ladder are all given out."""

import abc
import math
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.console import Console, ConsoleOptions, RenderResult

from catan_diplo_baselines.arena.output import rows
from catan_diplo_baselines.arena.running import temperature

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from catan_diplo_baselines.arena.results import Results


class Report(abc.ABC):
    """The outcome of one or more matches. Rich prints it as tables."""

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
        return ("{game}, seed {seed}: " + counts).format(**about) + note

    def as_dict(self) -> dict[str, Any]:
        """Return the results as JSON data, with None for an infinite bound."""
        data: dict[str, Any] = plain(self._about() | self._findings())
        return data

    def write_csv(self, path: str | os.PathLike[str]) -> None:
        """Write a row for each game."""
        rows.write_csv(self.matches, path)

    def _about(self) -> dict[str, Any]:
        matches = self.matches
        shared = {name: getattr(matches[0], name) for name in ("game", "options", "seed")}
        counts = ("games", "truncated", "steps")
        totals = {name: sum(getattr(match, name) for match in matches) for name in counts}
        return shared | totals | {"distinct_games": self.distinct_games}


def count_distinct(matches: Iterable["Results"]) -> int:
    """Return the number of distinct games in some matches."""
    return len(np.unique(np.concatenate([match.records.keys for match in matches])))


def plain(data: Any) -> Any:
    """Return data as JSON can hold it, with None for an infinite bound."""
    if isinstance(data, dict):
        return {name: plain(value) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [plain(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data
