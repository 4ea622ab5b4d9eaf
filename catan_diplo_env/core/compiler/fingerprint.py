"""A digest of everything that decides a kernel's machine code.

Numba's own cache key misses a change to a callee in another file, or to a constant. This one
follows the loaded functions and values themselves, a user's as well as ours.
"""

import dis
import enum
import functools
import hashlib
import sys
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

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
    return _digest([_toolchain(), signature, settings, _Walk().describe(function, ())])[:24]


def _digest(parts: list[Any]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@functools.cache
def _toolchain() -> str:
    host = numba.core.registry.cpu_target.target_context.codegen().magic_tuple()
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__, host)
    return _digest([versions, hashlib.sha256(_SOURCE).digest()])


# Read on import: a file edited later is not the code that runs.
_SOURCE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))


# Numba compiles a callee once. If a global that it reads changes afterwards, as in a notebook, the
# old code lives on in this process, and must not be stored under the name of the new.
_VERSIONS_SEEN: WeakKeyDictionary[FunctionType, dict[str, None]] = WeakKeyDictionary()


class _Walk:
    """Describes each value that a function can reach, as data with a stable `repr`."""

    def __init__(self) -> None:
        self._seen: dict[Any, Any] = {}

    def describe(self, value: Any, names: tuple[str, ...]) -> Any:
        """`names` are the attributes that the value's user may read."""
        if isinstance(value, FunctionType | ModuleType):
            return self._once(value, names)
        if isinstance(value, CodeType):
            code = (value.co_code, value.co_names, value.co_exceptiontable, value.co_argcount)
            return code, self.describe(value.co_consts, ())
        if isinstance(value, RecordType):
            return _layout(value)
        if isinstance(value, enum.EnumType):
            return value.__members__
        if isinstance(value, np.ndarray):
            return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
        if isinstance(value, tuple | list):
            return getattr(value, "_fields", ()), [self.describe(part, names) for part in value]
        if numba.extending.is_jitted(value):
            return sorted(value.targetoptions.items()), value.locals, self._once(value.py_func, ())
        if hasattr(value, "__wrapped__"):  # an intrinsic, a C callback or a ufunc
            return type(value), self.describe(value.__wrapped__, ())
        return type(value), repr(value), getattr(value, "_fields", ())

    def _once(self, value: FunctionType | ModuleType, names: tuple[str, ...]) -> Any:
        is_module = isinstance(value, ModuleType)
        home = value.__name__ if is_module else value.__module__
        if f"{home}.".startswith(_COVERED):
            return home, value.__name__
        key = (value, names if is_module else ())
        if key not in self._seen:
            self._seen[key] = "itself"
            if isinstance(value, ModuleType):
                self._seen[key] = self.describe(_lookups(names, vars(value)), names)
            else:
                self._seen[key] = self._function(value)
        return self._seen[key]

    def _function(self, function: FunctionType) -> list[str]:
        code = function.__code__
        parts = [
            code,
            function.__defaults__,
            [cell.cell_contents for cell in function.__closure__ or ()],
            _lookups(_names(code, "LOAD_GLOBAL"), function.__globals__),
            overloads_of(function),
        ]
        versions = _VERSIONS_SEEN.setdefault(function, {})
        versions[_digest([self.describe(parts, _names(code, "LOAD_"))])] = None
        return list(versions)


@functools.cache
def _layout(record: RecordType) -> str:
    return _digest([record.dtype.descr, record.dtype.itemsize])


def _lookups(names: tuple[str, ...], scope: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(name, scope[name]) for name in names if name in scope]


def overloads_of(function: object) -> list[FunctionType]:
    """Return the functions that give one its compiled forms."""
    return [
        template._overload_func
        for target, kind in builtin_registry.globals
        if target is function
        for template in kind.templates
        if hasattr(template, "_overload_func")
    ]


def _names(code: CodeType, operation: str) -> tuple[str, ...]:
    """Return the names that `code` and the functions inside it read with some instructions."""
    names = [step.argval for step in _named_steps(code) if step.opname.startswith(operation)]
    return tuple(dict.fromkeys(names))


@functools.cache
def _named_steps(code: CodeType) -> list[dis.Instruction]:
    inner = [part for part in code.co_consts if isinstance(part, CodeType)]
    steps = [step for step in dis.get_instructions(code) if step.opcode in dis.hasname]
    return steps + [step for part in inner for step in _named_steps(part)]
