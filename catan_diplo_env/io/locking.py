"""One writer of a file at a time, among threads and processes. Readers are not held up."""

import contextlib
import errno
import io
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP)  # from `flock`

if sys.platform == "win32":
    import msvcrt

    LOCKED_BYTE = 2**40  # past the end of any file, since nobody else can read a locked byte
    RETRY_SECONDS = 0.005

    def _set_lock(file: io.FileIO, mode: int) -> None:
        file.seek(LOCKED_BYTE)
        msvcrt.locking(file.fileno(), mode, 1)

    def _lock(file: io.FileIO) -> None:
        while True:  # the mode that waits by itself gives up after ten seconds
            with contextlib.suppress(PermissionError):
                return _set_lock(file, msvcrt.LK_NBLCK)
            time.sleep(RETRY_SECONDS)

    def _unlock(file: io.FileIO) -> None:
        _set_lock(file, msvcrt.LK_UNLCK)

else:
    import fcntl

    def _flock(file: io.FileIO, operation: int) -> None:
        """Some clusters' file systems have no locks. Appending is then left to the system."""
        try:
            fcntl.flock(file, operation)
        except OSError as error:
            if error.errno not in NO_LOCKS:
                raise

    def _lock(file: io.FileIO) -> None:
        _flock(file, fcntl.LOCK_EX)

    def _unlock(file: io.FileIO) -> None:
        _flock(file, fcntl.LOCK_UN)


@contextlib.contextmanager
def appending_to(path: Path) -> Iterator[io.FileIO]:
    """Wait for a file's lock, and yield it at its end. Windows has no atomic append without one."""
    with path.open("ab", buffering=0) as file:
        _lock(file)
        try:
            file.seek(0, os.SEEK_END)
            yield file
        finally:
            _unlock(file)
