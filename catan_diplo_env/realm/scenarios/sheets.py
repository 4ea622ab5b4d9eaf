"""Reading a CSV file as a spreadsheet saves it. Every fault names its file, row and column."""

import csv
import difflib
import functools
import io
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NoReturn

from catan_diplo_env.core.validation import brief
from catan_diplo_env.io.text_files import read_text
from catan_diplo_env.realm.files import folded, path_of

MAX_BYTES, MAX_TITLE_ROWS = 2**27, 20
MAX_ROWS, MAX_COLUMNS = 2_000_000, 20_000  # empty ones included, and more than a spreadsheet has
REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks")  # columns that are not read
SEPARATORS = ",;\t"
_GAPS = re.compile(r"(?<=\d)[ \u00a0\u202f'\u2019_](?=\d{3}\b)")  # between thousands
_UNCLEAR = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # thousands, or three decimals
# By decimal mark, a number whose thousands may be parted by the other.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}(\{other}\d{{3}})+)(\{mark}\d*)?|\{mark}\d+)([eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


def key_of(words: str) -> str:
    """Return a header or a name without its letter case, and with one kind of gap."""
    return re.sub(r"[\s_-]+", "_", folded(words))


class Sheet:
    """A file's rows below its header.

    Attributes:
        columns: The keys of its headers.
        lines: Its rows, but for the empty ones.
    """

    def __init__(
        self,
        path: Path,
        required: Collection[str],
        known: Mapping[str, str],
        words: Collection[str],
        most_lines: int,
        shares: Collection[str] = (),
    ) -> None:
        """`known` maps each way of writing a header to its key. All but `words` hold numbers."""
        self.shares = shares  # the columns that may have percentages
        self.path, self._words = path, (*words, *REMARKS)
        text = read_text(path_of(path), MAX_BYTES)
        known = {**known, **{name: name for name in REMARKS}}
        separator, top = self._find_header(text, required)
        rows = islice(enumerate(self._records(text, separator, True), 1), top, None)
        self._header_row, self._headers = next(rows)
        self.columns = [self._column(header, known) for header in self._headers]
        if missing := [name for name in required if name not in self.columns]:
            self.refuse(self._header_row, missing[0], "this column is missing")
        filled = (Line(self, row, self._unnumbered(row, own)) for row, own in rows if any(own))
        self.lines = list(islice(filled, most_lines))
        if extra := next(filled, None):
            extra.refuse(next(iter(required)), f"this file may have at most {most_lines:,} rows")

    def refuse(self, row: int, column: str, fault: str) -> NoReturn:
        """Raise the error for a cell."""
        raise ValueError(f"{self.path}, row {row}, column {column}: {fault}")

    def _unnumbered(self, row: int, cells: list[str]) -> list[str]:
        """In a first column without a header, pandas numbers the rows from 0, and R from 1."""
        count = row - self._header_row
        numbered = not self._headers[0] and cells[0] in (str(count - 1), str(count))
        return ["", *cells[1:]] if numbered else cells

    def _records(self, text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
        lines, row = io.StringIO(text, None), 1
        try:
            for cells in csv.reader(
                lines, delimiter=separator, skipinitialspace=True, strict=strict
            ):
                if row > MAX_ROWS or len(cells) > MAX_COLUMNS:
                    raise ValueError(
                        f"{self.path}, row {row}: with the empty ones, it has over "
                        f"{MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns"
                    )
                yield [cell.strip() for cell in cells]
                row += 1
        except csv.Error as error:
            raise ValueError(
                f"{self.path}, row {row}: a quote is not closed where its cell ends, or a cell is "
                f"too long ({error})"
            ) from None

    def _find_header(self, text: str, required: Collection[str]) -> tuple[str, int]:
        """It is the row, among the first few, with the most of the required columns."""
        found, separator, top = min(
            (-len({*map(key_of, cells)} & {*required}), place, top)
            for place, separator in enumerate(SEPARATORS)
            for top, cells in enumerate(
                [*islice(self._records(text, separator), MAX_TITLE_ROWS), []]
            )
        )
        if not found:
            self.refuse(1, next(iter(required)), f"no header names any of {', '.join(required)}")
        return SEPARATORS[separator], top

    def _column(self, header: str, known: Mapping[str, str]) -> str:
        key = key_of(header)
        if key and key not in known:
            like = difflib.get_close_matches(key[:100], known, 1)
            hint = f" Is it {like[0]}?" if like else ""
            self.refuse(self._header_row, f"{header:.60}", f"there is no such column.{hint}")
        if key and [known.get(key_of(each)) for each in self._headers].count(known[key]) > 1:
            self.refuse(self._header_row, header, "this column is there twice")
        return known.get(key, "")

    @functools.cached_property
    def _clear_numbers(self) -> dict[str, str]:
        """Those that only one decimal mark fits, each with that mark."""
        numeric = [column for column in self.columns if column not in self._words]
        cells = {line.digits(column) for line in self.lines for column in numeric}
        return {cell: fits[0] for cell in cells if len(fits := _marks_that_fit(cell)) == 1}

    @functools.cached_property
    def decimal_mark(self) -> str:
        """The one that its clear numbers have, or "" if they do not tell."""
        marks = set(self._clear_numbers.values())
        return marks.pop() if len(marks) == 1 else ""

    @functools.cached_property
    def is_padded(self) -> bool:
        """Whether a clear number is filled up to three decimals, as 0.500 is."""
        numbers = self._clear_numbers.items()
        return any(cell[-4:-3] == mark and cell.endswith("0") for cell, mark in numbers)

    def mark_of(self, unclear: str, column: str) -> str:
        """Return the decimal mark of a number such as 1.250, or "" if it could be either.

        Beside 0.5, the zeros of 10.000 would be needless as decimals, unless it is a share.
        """
        needless = unclear.endswith(f"{self.decimal_mark}000") and column not in self.shares
        return "" if needless and not self.is_padded else self.decimal_mark


def _marks_that_fit(digits: str) -> list[str]:
    return [mark for mark, number in _NUMBERS.items() if number.fullmatch(digits)]


class Line:
    """One row of a sheet."""

    def __init__(self, sheet: Sheet, row: int, cells: list[str]) -> None:
        self._sheet, self.row = sheet, row
        self.cells = {key: cell for key, cell in zip(sheet.columns, cells, strict=False) if cell}
        for place, cell in enumerate(cells):
            if cell and not any(sheet.columns[place : place + 1]):
                self.refuse(
                    str(place + 1), f"{brief(cell)} has no header. Is a decimal comma unquoted?"
                )

    def refuse(self, column: str, fault: str) -> NoReturn:
        """Raise the error for one of its cells."""
        self._sheet.refuse(self.row, column, fault)

    def text(self, column: str) -> str:
        """Return a cell that must not be empty."""
        return self.cells.get(column) or self.refuse(column, "it is empty")

    def digits(self, column: str) -> str:
        """Return a cell without what spreadsheets add to a number."""
        return _GAPS.sub("", self.cells.get(column, "").replace("\u2212", "-").rstrip("% \u00a0"))

    def number(self, column: str, least: float, most: float) -> float:
        """Return a cell as a number within bounds."""
        cell = self.text(column)
        value = float(cell) if cell.isascii() and cell.isdigit() else self._parsed(column)
        if not least <= value <= most:
            self.refuse(column, f"must be from {least:,.0f} to {most:,.0f}, not {cell:.60}")
        return value

    def _parsed(self, column: str) -> float:
        cell, digits = self.cells[column], self.digits(column)
        if cell.endswith("%") and column not in self._sheet.shares:
            self.refuse(column, f"{brief(cell)} is a percentage, and this is a quantity")
        if not (marks := _marks_that_fit(digits)):
            self.refuse(column, f"{brief(cell)} is not a number")
        mark = self._sheet.mark_of(digits, column) if _UNCLEAR.fullmatch(digits) else marks[0]
        if not mark:
            self.refuse(
                column,
                f"{cell} may have thousands or decimals, and the other numbers do not tell. "
                "Write it without a mark for thousands, or with a fourth decimal",
            )
        value = float(digits.replace("." if mark == "," else ",", "").replace(",", "."))
        return value / 100 if cell.endswith("%") else value
