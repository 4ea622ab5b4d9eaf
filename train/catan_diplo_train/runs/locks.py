"""Keeping a second process out of a run's folder, also on a file system that has no locks."""

import os
import re
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import filelock

from catan_diplo_env.io.locking import NO_LOCKS
from catan_diplo_env.io.writing import writing_to

LOCK_FILE, HOLDER_FILE = ".lock", ".lock-holder"
_SLURM_JOB = re.compile(r"SLURM job (\d+), restart (\d+)")


def lock(folder: Path) -> AbstractContextManager[None]:
    """Return a context in which no other process can train in a folder."""
    return _system_lock(folder) if _has_locks(folder) else _holder_file(folder)


def _has_locks(folder: Path) -> bool:
    """Lustre and NFS may be mounted without. What filelock does then varies with its version."""
    if sys.platform == "win32":
        return True
    import fcntl

    with tempfile.TemporaryFile(dir=folder) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return error.errno not in NO_LOCKS
    return True


@contextmanager
def _system_lock(folder: Path) -> Iterator[None]:
    """It ends with the process, so it is never stale."""
    path = folder / LOCK_FILE
    try:
        held = filelock.FileLock(path, timeout=0).acquire()
    except filelock.Timeout:
        raise FileExistsError(
            f"Another process is training in {folder}: it holds the lock {path}"
        ) from None
    with held:
        yield


@contextmanager
def _holder_file(folder: Path) -> Iterator[None]:
    """The lock is a file that names its holder. A kill leaves it behind."""
    path = folder / HOLDER_FILE
    if _is_from_before_requeue(_holder_in(path)):
        path.unlink()
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise FileExistsError(
            f"Another process is training in {folder}, or was killed there: "
            f"{_holder_in(path) or 'it left no name'}. This file system has no flock to tell "
            f"which. If that process has ended, delete the stale lock {path}"
        ) from None
    try:
        with writing_to(path):
            path.write_text(_this_process(), encoding="utf-8")
        yield
    finally:
        path.unlink(missing_ok=True)


def _holder_in(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except FileNotFoundError:
        return ""


def _this_process() -> str:
    job, restart = os.environ.get("SLURM_JOB_ID"), os.environ.get("SLURM_RESTART_COUNT", "0")
    process = f"process {os.getpid()} on {socket.gethostname()}"
    return f"{process}, SLURM job {job}, restart {restart}" if job else process


def _is_from_before_requeue(holder: str) -> bool:
    """SLURM starts a job again only when all its earlier processes have ended."""
    then, now = _SLURM_JOB.search(holder), _SLURM_JOB.search(_this_process())
    return bool(then and now and then[1] == now[1] and int(then[2]) < int(now[2]))
