"""Numba's disk cache, keyed by fingerprint so that it never returns stale or foreign code."""

import contextlib
import functools
import itertools
import secrets
import sys
from pathlib import Path
from types import FunctionType
from typing import Any

from numba.core.bytecode import FunctionIdentity
from numba.core.caching import FunctionCache, NullCache

KEPT_VERSIONS = 8


class KernelCache(FunctionCache):  # type: ignore[misc]
    """The files of one version of one kernel. No other code shares its index."""

    def __init__(self, function: FunctionType, name: str, digest: str) -> None:
        function.__qualname__ = f"{name}.{digest}"
        super().__init__(function)
        self.kernel_name = name
        self.digest = digest

    def _index_key(self, signature: Any, codegen: Any) -> str:
        return self.digest

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the cached kernel, or None when it has to be compiled."""
        result = super().load_overload(signature, context)
        if result is None:
            _announce()
        return result

    def save_overload(self, signature: Any, result: Any) -> None:
        """Store the kernel and drop its oldest versions. A full disk only costs a compile."""
        with contextlib.suppress(OSError):
            super().save_overload(signature, result)
            folder = Path(self.cache_path)
            indexes = folder.glob(f"*.{self.kernel_name}.{'?' * len(self.digest)}-*.nbi")
            for index in sorted(indexes, key=lambda path: -path.stat().st_mtime)[KEPT_VERSIONS:]:
                for path in folder.glob(f"{index.stem}.*"):
                    path.unlink()


def cache_for(function: FunctionType, name: str, digest: str) -> Any:
    """Return the cache for a kernel, or one that keeps nothing if there is nowhere to write."""
    try:
        return KernelCache(function, name, digest)
    except RuntimeError:
        return NullCache()


def separate_symbols() -> int:
    """Keep the next compilation's linker symbols apart from those of every other process.

    Numba numbers symbols from 1 in each process. Two cached kernels from different processes
    could therefore name different functions alike, and one would call the other's. Return the
    number that the next function gets.
    """
    first = secrets.randbits(60)
    FunctionIdentity._unique_ids = itertools.count(first)
    return first


@functools.cache
def _announce() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print("Compiling for this machine. Later runs load the result.", file=sys.stderr)
