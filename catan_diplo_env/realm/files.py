"""A user's paths, text files and names."""

import os
import unicodedata
from pathlib import Path


def path_of(name: str | os.PathLike[str]) -> Path:
    """Return a path with `~` for a home folder spelt out. If it is nobody's, it is a plain name."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own would raise)


def folded(name: str) -> str:
    """Return a name without its letter case, however its accents were typed."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def text_of(path: Path, most_bytes: int) -> str:
    """Return a file's text, which has to be UTF-8, with or without a byte-order mark."""
    with path_of(path).open("rb") as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise ValueError(f"{path} has over {most_bytes:,} bytes")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"{path} is not UTF-8 text, from line {line} on: save it again as UTF-8"
        ) from None
