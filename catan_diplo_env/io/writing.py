"""Writing files so that a kill or a full disk loses nothing that was there."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from catan_diplo_env.io.locking import appending_to

PARTIAL = ".partial"  # ends the name of a file until it is whole


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Add the file's name to an error that has none, as that of a full disk."""
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = str(path)
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a new path to write. Once all of it is on the disk, it replaces `path` in one step."""
    if path.exists() and not path.is_file():  # such as a pipe, which keeps nothing
        yield path
        return
    path = path.resolve() if path.is_symlink() else path
    partial = path.with_name(path.name + PARTIAL)
    with writing_to(path):
        partial.unlink(missing_ok=True)
        try:
            yield partial
            with partial.open("ab") as file:
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file's content in one step."""
    with replacing(path) as partial:
        partial.write_bytes(content)


def append_whole(path: Path, content: bytes) -> None:
    """Add to a file's end all of the content or none. No other process's can come between."""
    with writing_to(path), appending_to(path) as file:
        start, rest = file.tell(), memoryview(content)
        try:
            while rest:  # the system may take a part, and on Linux takes at most 2 GiB
                rest = rest[file.write(rest) :]
        except BaseException:
            if file.tell() > start:
                file.truncate(start)
            raise


def write_json(path: Path, data: object) -> None:
    """Replace a file with some data as JSON, in one step."""
    write_whole(path, f"{json.dumps(data, indent=2)}\n".encode())
