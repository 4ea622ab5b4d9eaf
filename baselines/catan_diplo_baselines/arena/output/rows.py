"""A row for each game, as CSV."""

import csv
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.records import Records, deal_and_rotation, distinct_numbers
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.io.writing import replacing

FIRST_COLUMNS = ("match", "game", "deal", "rotation", "truncated", "steps")
ROWS_AT_ONCE = 4096
FORMULA_SIGNS = ("=", "+", "-", "@")


def write_csv(
    matches: Sequence[tuple[Records, NDArray[np.object_]]], path: str | os.PathLike[str]
) -> None:
    """Write the games of matches that have the same seats and columns, given their seating.

    The last column, `distinct_game`, is a number that only copies of one game share.
    """
    first = matches[0][0]
    names = ["agent", *first.columns]
    by_seat = [f"{seat_name(seat)}_{name}" for seat in range(first.seats) for name in names]
    distinct = distinct_numbers([records for records, _ in matches])
    with (
        replacing(Path(path)) as partial,
        partial.open("w", newline="", encoding="utf-8", errors="backslashreplace") as file,
    ):
        writer = csv.writer(file)
        writer.writerow([*FIRST_COLUMNS, *by_seat, "distinct_game"])
        for match, (records, specs) in enumerate(matches):
            for start in range(0, len(records), ROWS_AT_ONCE):
                rows = _rows(records, specs, distinct[match], start)
                writer.writerows((match, *row) for row in rows)


def _rows(
    records: Records, specs: NDArray[np.object_], distinct: NDArray[np.int64], start: int
) -> Iterator[tuple[Any, ...]]:
    games = np.arange(start, min(start + ROWS_AT_ONCE, len(records)))
    deals, rotations = deal_and_rotation(games, records.rotations)
    columns = [games, deals, rotations, records.truncated[games].astype(int), records.steps[games]]
    for place, names in zip(records.holders[games].T, specs[games].T, strict=True):
        columns.append(np.array([_inert(name) for name in names], object))
        columns += [values[games, place] for values in records.columns.values()]
    return zip(*(column.tolist() for column in (*columns, distinct[games])), strict=True)


def _inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text
