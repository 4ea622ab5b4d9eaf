"""Checking the parts of Numba that we assign to or override, whose loss would raise no error."""

from collections.abc import Iterator
from typing import Any

import numba
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import FunctionCache, NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import overload

from catan_diplo_env.core.compiler.cache import separate_symbols
from catan_diplo_env.core.compiler.fingerprint import overloads_of

_OVERRIDDEN = {
    CPUDispatcher: ("get_call_template",),
    FunctionCache: ("_index_key", "load_overload", "save_overload"),
    JITCodeLibrary: (
        "_finalized",
        "_get_module_for_linking",
        "_optimize_functions",
        "codegen",
        "finalize",
        "get_pointer_to_function",
    ),
    Compiler: ("compile_extra",),
}


def require_compatible_numba() -> None:
    """Raise an ImportError if Numba would ignore something that keeps kernels apart and fresh."""
    if lost := ", ".join(_lost_names()):
        raise ImportError(
            f"catan_diplo_env cannot use Numba {numba.__version__}, which no longer has or uses "
            f"{lost}. Cached kernels could run the wrong code. Upgrade catan-diplo-env, or install "
            f"an earlier Numba: pip install 'numba<{numba.__version__}'"
        )


def _lost_names() -> Iterator[str]:
    for owner, names in _OVERRIDDEN.items():
        yield from (f"{owner.__name__}.{name}" for name in names if not hasattr(owner, name))
    if not _numbers_symbols_as_told():
        yield "FunctionIdentity._unique_ids"
    if not _asks_the_given_cache():
        yield "Dispatcher._cache"
    if not _shows_overloads():
        yield "an overload's _overload_func"


def _probe() -> None:
    """A function to try Numba on. It is never compiled."""


def _numbers_symbols_as_told() -> bool:
    if not hasattr(FunctionIdentity, "_unique_ids"):
        return False
    with global_compiler_lock:  # another thread may be compiling, and drawing numbers
        first = separate_symbols()
        return bool(FunctionIdentity.from_function(_probe).unique_id == first)


class _CacheAskedError(Exception):
    """Stops a compilation as soon as it has looked in the cache."""


class _ProbeCache(NullCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        raise _CacheAskedError


def _asks_the_given_cache() -> bool:
    dispatcher = CPUDispatcher(_probe, targetoptions={"nopython": True})
    if not hasattr(dispatcher, "_cache"):
        return False
    dispatcher._cache = _ProbeCache()
    try:
        dispatcher.compile(())
    except _CacheAskedError:
        return True
    return False


def _shows_overloads() -> bool:
    overload(_probe)(_probe)
    return _probe in overloads_of(_probe)
