"""Files of games as JSON: one game, a list of them, or one on each line, gzipped or not."""

import gzip
import io
import itertools
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MAX_CHARACTERS = 2**27  # of one game, or of a file that is not by lines
GZIP_MAGIC = b"\x1f\x8b"
FOREIGN = "is neither a replay file nor a saved game of Diplomacy"


class BrokenOffError(ValueError):
    """A file that is cut off or damaged. So many of its games are `whole`."""

    def __init__(self, path: Path, cause: str, whole: int) -> None:
        super().__init__(f"{path} is {cause}" + f" after {whole} of its games" * bool(whole))
        self.whole = whole


def is_gzip(path: Path) -> bool:
    """Say whether a file begins as a gzipped one does, however short it is."""
    with path.open("rb") as file:
        return GZIP_MAGIC.startswith(file.read(len(GZIP_MAGIC)))


def texts_in(path: Path) -> Iterator[str]:
    """Yield each game's text. Lines are not parsed, so a large file is quick to pass over."""
    whole = 0
    try:
        with (
            io.BufferedReader(gzip.open(path) if is_gzip(path) else io.FileIO(path)) as content,
            io.TextIOWrapper(content, json.detect_encoding(content.peek(4)[:4]), "replace") as file,
        ):
            for text in _texts(file, path):
                if not text.endswith("}"):
                    raise EOFError
                yield text
                whole += 1
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        cut = isinstance(error, EOFError) or repr(GZIP_MAGIC[:1]) in str(error)
        raise BrokenOffError(path, "cut off" if cut else f"damaged ({error})", whole) from None


def _texts(file: io.TextIOBase, path: Path) -> Iterator[str]:
    lines = (_within_limit(line, path) for line in iter(lambda: file.readline(MAX_CHARACTERS), ""))
    lines = (line for line in lines if line)
    if (first := next(lines, None)) is None:
        return
    if not first.startswith(("{", "[")):
        raise ValueError(f"{path} {FOREIGN}")
    if first.startswith("{") and first.endswith("}"):
        yield from itertools.chain([first], lines)
    else:
        data = _loaded(_within_limit(first + file.read(MAX_CHARACTERS), path), path, 0)
        games = data if isinstance(data, list) else [data]
        if not all(isinstance(game, dict) for game in games):
            raise ValueError(f"{path} {FOREIGN}")
        yield from map(json.dumps, games)


def _within_limit(text: str, path: Path) -> str:
    if len(text) >= MAX_CHARACTERS:
        raise ValueError(f"{path} has over {MAX_CHARACTERS:,} characters in one piece")
    return text.strip()


def _loaded(text: str, path: Path, number: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BrokenOffError(path, f"cut off, or is not JSON ({error})", number) from None


def document_of(text: str, path: Path, number: int) -> dict[str, Any]:
    """Return one of a file's games as data."""
    if not isinstance(data := _loaded(text, path, number), dict):
        raise ValueError(f"{path} {FOREIGN}")
    return data
