"""A row for each game, as CSV."""

import csv
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.records import deal_and_rotation, distinct_numbers
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.io.writing import replacing

if TYPE_CHECKING:
    from catan_diplo_baselines.arena.results import Results

FIRST_COLUMNS = ("match", "game", "deal", "rotation", "truncated", "steps")
ROWS_AT_ONCE = 4096
FORMULA_SIGNS = ("=", "+", "-", "@")


def write_csv(matches: Sequence["Results"], path: str | os.PathLike[str]) -> None:
    """Write the games of matches that have the same seats and columns.

    The last column, `distinct_game`, is a number that only copies of one game share.
    """
    names, seats = ["agent", *matches[0].columns], range(matches[0].records.seats)
    by_seat = [f"{seat_name(seat)}_{name}" for seat in seats for name in names]
    distinct = distinct_numbers([match.records for match in matches])
    with (
        replacing(Path(path)) as partial,
        partial.open("w", newline="", encoding="utf-8", errors="backslashreplace") as file,
    ):
        writer = csv.writer(file)
        writer.writerow([*FIRST_COLUMNS, *by_seat, "distinct_game"])
        for number, (match, own) in enumerate(zip(matches, distinct, strict=True)):
            for start in range(0, match.games, ROWS_AT_ONCE):
                writer.writerows((number, *row) for row in _rows(match, own, start))


def _rows(match: "Results", distinct: NDArray[np.int64], start: int) -> Iterator[tuple[Any, ...]]:
    records, games = match.records, np.arange(start, min(start + ROWS_AT_ONCE, match.games))
    specs = np.empty(records.seats, object)
    for agent, places in zip(match.agents, match.places, strict=True):
        specs[places] = _inert(agent.spec)
    deals, rotations = deal_and_rotation(games, records.rotations)
    columns = [games, deals, rotations, records.truncated[games].astype(int), records.steps[games]]
    for seat in range(records.seats):
        place = (seat - rotations) % records.seats
        columns += [specs[place], *(values[games, place] for values in records.columns.values())]
    return zip(*(column.tolist() for column in (*columns, distinct[games])), strict=True)


def _inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text
