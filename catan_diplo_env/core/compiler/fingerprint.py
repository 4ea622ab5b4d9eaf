"""A digest of everything that decides a kernel's machine code.

Numba's own cache key misses a change to a callee in another file, or to a constant. This one
follows the loaded functions and values themselves, a user's as well as ours.
"""

import enum
import functools
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.typing.templates import builtin_registry

from catan_diplo_env.core.compiler.records import RecordType

# Code that is covered by a version number, or by this package's source.
_COVERED = ("numpy.", "numba.", "llvmlite.", "math.", "builtins.", f"{__package__}.")


def fingerprint(function: Any, signature: Any) -> str:
    """Return a name for the machine code of `function`, as compiled here and now."""
    config = numba.config
    settings = (config.BOUNDSCHECK, config.OPT, config.CPU_NAME, config.CPU_FEATURES)
    digest = hashlib.sha256(_toolchain() + repr((signature, settings)).encode())
    for part in _describe(function, (), {}):
        digest.update(f"{part}\0".encode())
    return digest.hexdigest()[:24]


@functools.cache
def _toolchain() -> bytes:
    host = numba.core.registry.cpu_target.target_context.codegen().magic_tuple()
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__, host)
    return repr(versions).encode() + _SOURCE


# Read on import: a file edited later is not the code that runs.
_SOURCE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))


def _describe(value: Any, names: tuple[str, ...], seen: dict[Any, int]) -> Iterator[object]:
    """Yield text that pins down `value`. `names` are the attributes its user may read."""
    if isinstance(value, FunctionType | ModuleType):
        key = (value, names if isinstance(value, ModuleType) else ())
        if key in seen:
            yield seen[key]
            return
        seen[key] = len(seen)
    yield type(value).__name__
    parts: Any = ()
    if isinstance(value, FunctionType) and not f"{value.__module__}.".startswith(_COVERED):
        names = _names(value.__code__)
        parts = _parts_of_function(value, names)
    elif isinstance(value, ModuleType) and not f"{value.__name__}.".startswith(_COVERED):
        parts = [(name, vars(value)[name]) for name in names if name in vars(value)]
    elif isinstance(value, FunctionType | ModuleType):
        yield value.__name__
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_exceptiontable, value.co_argcount
        parts = value.co_consts
    elif isinstance(value, RecordType):
        yield value.dtype
    elif isinstance(value, enum.EnumType):
        yield value.__members__
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    elif isinstance(value, tuple | list):
        yield len(value), getattr(value, "_fields", ())
        parts = value
    elif numba.extending.is_jitted(value):
        yield sorted(value.targetoptions.items()), value.locals
        parts = [value.py_func]
    elif hasattr(value, "__wrapped__"):  # an intrinsic, a C callback or a ufunc
        parts = [value.__wrapped__]
    else:
        yield repr(value), getattr(value, "_fields", ())
    for part in parts:
        yield from _describe(part, names, seen)


def _parts_of_function(function: FunctionType, names: tuple[str, ...]) -> list[Any]:
    scope = function.__globals__
    overloads = [
        template._overload_func
        for target, kind in builtin_registry.globals
        if target is function
        for template in kind.templates
        if hasattr(template, "_overload_func")
    ]
    return [
        function.__code__,
        function.__defaults__,
        [cell.cell_contents for cell in function.__closure__ or ()],
        [(name, scope[name]) for name in names if name in scope],
        overloads,
    ]


def _names(code: CodeType) -> tuple[str, ...]:
    """Return the globals and attributes that `code` and the functions inside it name."""
    inner = (name for part in code.co_consts if isinstance(part, CodeType) for name in _names(part))
    return (*code.co_names, *inner)
