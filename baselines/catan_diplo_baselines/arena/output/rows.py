"""A row for each game, as CSV."""

import csv
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from catan_diplo_baselines.arena.records import deal_and_rotation
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.io.writing import replacing

if TYPE_CHECKING:
    from catan_diplo_baselines.arena.results import Results

ROWS_AT_ONCE = 4096
FORMULA_SIGNS = ("=", "+", "-", "@")


def write_csv(matches: Sequence["Results"], path: str | os.PathLike[str]) -> None:
    """Write the games of matches that have the same seats and columns."""
    names, seats = ["agent", *matches[0].columns], range(matches[0].records.seats)
    by_seat = [f"{seat_name(seat)}_{name}" for seat in seats for name in names]
    with (
        replacing(Path(path)) as partial,
        partial.open("w", newline="", encoding="utf-8", errors="backslashreplace") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(["match", "game", "deal", "rotation", "truncated", "steps", *by_seat])
        for number, match in enumerate(matches):
            for start in range(0, match.games, ROWS_AT_ONCE):
                writer.writerows((number, *row) for row in _rows(match, start))


def _rows(match: "Results", start: int) -> Iterator[tuple[Any, ...]]:
    records, games = match.records, np.arange(start, min(start + ROWS_AT_ONCE, match.games))
    specs = np.empty(records.seats, object)
    for agent, places in zip(match.agents, match.places, strict=True):
        specs[places] = _inert(agent.spec)
    deals, rotations = deal_and_rotation(games, records.rotations)
    columns = [games, deals, rotations, records.truncated[games].astype(int), records.steps[games]]
    for seat in range(records.seats):
        place = (seat - rotations) % records.seats
        columns += [specs[place], *(values[games, place] for values in records.columns.values())]
    return zip(*(column.tolist() for column in columns), strict=True)


def _inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text
