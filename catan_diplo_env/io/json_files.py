"""JSON from users: one value, or a file of games, as a list or by lines, gzipped or not."""

import gzip
import io
import itertools
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from catan_diplo_env.core.thousands import read_float

MAX_CHARACTERS = 2**27  # of one game, or of a file that is not by lines
MAX_CONTAINERS = 2**23  # lists and objects in those, each of which takes far more memory than text
MAX_SAVED_VALUES = 2**20  # in a saved game, where each one that is wrong gets described
MAX_DEPTH = 100
GZIP_MAGIC = b"\x1f\x8b"
FOREIGN = "is neither a replay file nor a saved game of Diplomacy"
# What the `diplomacy` package and dipcc write beside `phases`. Each writes at least three of them.
_HEADER_KEYS = {"id", "map", "rules", "version", "is_full_press", "scoring_system", "metadata"}
_MIN_HEADER_KEYS = 3
_CONTAINERS = frozenset([dict, list])
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+"|-?[0-9][0-9.eE+-]*|true|false|null|NaN|-?Infinity')


class BrokenOffError(ValueError):
    """A file that is cut off or damaged. So many of its games are `whole`."""

    def __init__(self, place: str | Path, cause: str, whole: int) -> None:
        super().__init__(f"{place} is {cause}" + f" after {whole} of its games" * bool(whole))
        self.whole = whole


class Document(NamedTuple):
    """One game of a file, or some other JSON in its place, not yet parsed.

    Attributes:
        number: Among the file's games, from 0.
        line: From 1, if the file is by lines.
    """

    path: Path
    number: int
    line: int | None
    text: str

    @property
    def place(self) -> str:
        """Where it is, for a message."""
        if not self.number:
            return str(self.path)
        where = f"line {self.line}" if self.line else f"game {self.number}"
        return f"{self.path}, {where},"

    def is_saved_game(self) -> bool:
        """Say whether it is meant as one, however damaged.

        It is if it has a game's phases under any key, or a saved game's header and nothing else.
        Statistics and settings that only mention `phases` or a `map` are not.
        """
        if not isinstance(data := parsed(self.text, self.place), dict):
            return False
        header = data.keys() - {"phases"}
        if header <= _HEADER_KEYS and (len(header) >= _MIN_HEADER_KEYS or data.get("phases") == []):
            return True
        return any(_is_phase(key, entry) for key, value in data.items() for entry in _inside(value))

    def data(self) -> dict[str, Any]:
        """Return the game as data."""
        if not isinstance(data := parsed(self.text, self.place), dict):
            raise ValueError(f"{self.place} {FOREIGN}")
        if "phases" in data and self.text.count(",") > MAX_SAVED_VALUES:
            raise ValueError(f"{self.place} has a saved game of over {MAX_SAVED_VALUES:,} values")
        return data


def _inside(value: object) -> Iterable[object]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _is_phase(key: str, entry: object) -> bool:
    """Under `phases` a state or orders are enough. Under another key it takes a named board."""
    if not isinstance(entry, dict):
        return False
    if key == "phases":
        return isinstance(entry.get("state"), dict) or isinstance(entry.get("orders"), dict)
    return "name" in entry and isinstance(state := entry.get("state"), dict) and "units" in state


def parsed(text: str, what: str | Path, typed: bool = False) -> Any:
    """Return JSON as data, within limits. If a person `typed` it, doubtful numbers are marked."""
    _require_short(text, what)
    if text.count("[") + text.count("{") > MAX_CONTAINERS:
        raise ValueError(f"{what} has over {MAX_CONTAINERS:,} lists and objects in one piece")
    try:
        data = json.loads(text, parse_float=read_float if typed else None)
    except RecursionError:
        raise ValueError(f"{what} is not JSON of at most {MAX_DEPTH} levels") from None
    except ValueError as error:
        raise ValueError(f"{what} is cut off, or is not valid JSON ({error})") from None
    require_shallow(data, what)
    return data


def require_shallow(data: object, what: str | Path) -> None:
    """Refuse data so deeply nested that checking, copying or showing it might overflow."""
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        insides = (each.values() if isinstance(each, dict) else each for each in level)
        deeper = (inside for inside in insides if not _CONTAINERS.isdisjoint(map(type, inside)))
        level = [each for inside in deeper for each in inside if type(each) in _CONTAINERS]
        if not level:
            return
    raise ValueError(f"{what} has over {MAX_DEPTH} levels, one inside another")


def read_json(path: Path) -> Any:
    """Return the one value in a file, which may be a pipe."""
    with path.open("rb") as content, _as_text(content) as file:
        return parsed(file.read(MAX_CHARACTERS), path, typed=True)


def is_gzip(path: Path) -> bool:
    """Say whether a file begins as a gzipped one does, however short it is."""
    if path.is_fifo():
        raise ValueError(f"{path} is a pipe, and games have to be in a file")
    with path.open("rb") as file:
        return GZIP_MAGIC.startswith(file.read(len(GZIP_MAGIC)))


def documents_in(path: Path) -> Iterator[Document]:
    """Yield each game. Lines are not parsed, so a large file is quick to pass over."""
    whole = 0
    try:
        with (
            io.BufferedReader(gzip.open(path) if is_gzip(path) else io.FileIO(path)) as content,
            _as_text(content) as file,
        ):
            for line, text in _texts(file, path):
                document = Document(path, whole, line, text)
                if line and not (text.endswith("}") or _SCALAR.fullmatch(text)):
                    raise BrokenOffError(document.place, "cut off", whole)
                yield document
                whole += 1
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        cut = isinstance(error, EOFError) or repr(GZIP_MAGIC[:1]) in str(error)
        raise BrokenOffError(path, "cut off" if cut else f"damaged ({error})", whole) from None


def _as_text(content: "io.BufferedReader[Any]") -> io.TextIOWrapper:
    return io.TextIOWrapper(content, json.detect_encoding(content.peek(4)[:4]), "replace")


def _texts(file: io.TextIOBase, path: Path) -> Iterator[tuple[int | None, str]]:
    """Yield each value, or each entry of a list, with its line if it has one to itself."""
    lines = _lines(file, path)
    line, first = next(lines, (0, ""))
    if _is_closed(first) or _SCALAR.fullmatch(first):
        for number, text in itertools.chain([(line, first)], lines):
            if text.startswith("["):
                yield from _entries(text, f"{path}, line {number},")
            else:
                yield number, text
    elif first.startswith(("{", "[")):
        yield from _entries("\n" * (line - 1) + f"{first}\n{file.read(MAX_CHARACTERS)}", path)
    elif first:
        raise ValueError(f"{path} {FOREIGN}")


def _entries(text: str, what: str | Path) -> Iterator[tuple[None, str]]:
    """A list without any object in it has no games to tell apart, and counts as one value."""
    data = parsed(text, what)
    listed = isinstance(data, list) and (not data or dict in map(type, data))
    for entry in data if listed else [data]:
        yield None, json.dumps(entry, separators=(",", ":"))


def _is_closed(line: str) -> bool:
    """Say whether a line is a whole object or list. The first of a longer one may end like one."""
    if (brackets := line[:1] + line[-1:]) not in ("{}", "[]"):
        return False
    bare = _STRING.sub("", line)
    return bare.count(brackets[0]) <= bare.count(brackets[1])


def _lines(file: io.TextIOBase, path: Path) -> Iterator[tuple[int, str]]:
    """Yield those that are not blank, with their numbers."""
    most = 0
    for number, line in enumerate(iter(lambda: file.readline(MAX_CHARACTERS), ""), 1):
        _require_short(line, path)
        if number > most and number > (most := path.stat().st_size):  # it may have grown
            raise ValueError(f"{path} {FOREIGN}: it unpacks to more lines than it has bytes")
        if text := line.removeprefix("\ufeff").strip():  # each of some joined files had a mark
            yield number, text


def _require_short(text: str, what: str | Path) -> None:
    if len(text) >= MAX_CHARACTERS:
        raise ValueError(f"{what} has over {MAX_CHARACTERS:,} characters in one piece")
