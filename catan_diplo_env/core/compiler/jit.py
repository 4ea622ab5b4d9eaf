"""Compiled functions, and the kernels through which Python and other kernels reach them."""

import functools
import operator
import re
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import overload

from catan_diplo_env.core.compiler.cache import cache_for, separate_symbols
from catan_diplo_env.core.compiler.fingerprint import fingerprint
from catan_diplo_env.core.compiler.linking import PieceCompiler, supply
from catan_diplo_env.core.compiler.primitive import primitive
from catan_diplo_env.core.compiler.records import RecordType

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime nothing is reference-counted, and nothing can allocate on the heap.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Inlining by LLVM costs no compile time to speak of, unlike Numba's own.
_INNER_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}


def _widen(kind: Any) -> Any:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


class _Compiled(CPUDispatcher):  # type: ignore[misc]
    """A function for compiled callers. Integers arrive as int64, so it is compiled only once."""

    def __init__(self, function: Callable[..., Any], targetoptions: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=targetoptions, pipeline_class=PieceCompiler)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        keywords = {name: _widen(kind) for name, kind in keywords.items()}
        template, *call = super().get_call_template(tuple(map(_widen, arguments)), keywords)
        # Numba would also try the versions for other records, and warn if one is a base of ours.
        template.cases = [self.overloads[tuple(call[1])].signature]
        return template, *call

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        raise TypeError(f"{self.__name__}() is compiled: only compiled code can call it")

    def __reduce__(self) -> Any:
        if getattr(sys.modules.get(self.__module__), self.__qualname__, None) is self:
            return self.__qualname__
        return _rebuilt, (type(self), self.py_func, self.targetoptions)


def _rebuilt(kind: type[_Compiled], function: FunctionType, options: dict[str, Any]) -> _Compiled:
    return kind(function, targetoptions=options)


class _CompiledOrPlain(_Compiled):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        with np.errstate(over="ignore"):  # random streams wrap round on purpose
            return self.py_func(*arguments, **keywords)


def compiled(function: F) -> F:
    """Mark a function as compiled code. It is compiled when a kernel first reaches it."""
    return cast(F, _Compiled(function, targetoptions=_INNER_OPTIONS))


def compiled_apart(function: F) -> F:
    """As `compiled`, for a long function with many callers, which is then not copied into each."""
    return cast(F, _Compiled(function, targetoptions={**_INNER_OPTIONS, "forceinline": False}))


def compiled_view(function: F) -> F:
    """As `compiled`, for a short function that returns arrays, or a tuple with a record in it.

    Numba cannot return those without its runtime, so the body is pasted into each caller.
    """
    options = {**_INNER_OPTIONS, "inline": "always"}
    return cast(F, _CompiledOrPlain(function, targetoptions=options))


def compiled_or_plain(function: F) -> F:
    """As `compiled`, for a function that Python may call too: no small integer overflows in it."""
    return cast(F, _CompiledOrPlain(function, targetoptions=_INNER_OPTIONS))


def is_plain(function: object) -> bool:
    """Say whether a function is one for Python's interpreter to run."""
    return not numba.extending.is_jitted(function)


def in_python(function: F) -> F:
    """Return a compiled function as plain Python. Beware that NumPy's small integers overflow."""
    return cast(F, cast(Any, function).py_func)


class Kernel:
    """An entry into compiled code, with one signature, compiled on first use and cached on disk.

    Arguments are not checked against the signature: that is the Python caller's job, and leaving
    it out makes a call several times quicker.
    """

    def __init__(self, function: Callable[..., Any], *arguments: Any, name: str = "") -> None:
        self._function = cast(FunctionType, function)
        self._name = re.sub(r"\W", "_", name or function.__name__)
        kinds = (kind.numba_type if isinstance(kind, RecordType) else kind for kind in arguments)
        self._signature = types.int64(*kinds)
        self._dispatcher: Any = None

    @classmethod
    def taking(cls, *arguments: Any) -> Callable[[Callable[..., int]], "Kernel"]:
        """Decorate a function that takes these types and returns an integer."""
        return lambda function: cls(function, *arguments)

    @functools.cached_property
    def run(self) -> Callable[..., int]:
        """The kernel as a Python function. It releases the GIL."""
        return cast(Callable[..., int], self._result.entry_point)

    @functools.cached_property
    def address(self) -> int:
        """Where `call` finds the kernel in this process."""
        result = self._result
        return cast(int, result.library.get_pointer_to_function(result.fndesc.llvm_func_name))

    @functools.cached_property
    def _result(self) -> Any:
        if numba.config.DISABLE_JIT:
            raise RuntimeError("The games only run compiled: unset NUMBA_DISABLE_JIT")
        with global_compiler_lock:  # from Python 3.12 on, two threads can get here at once
            if self._dispatcher is None:
                self._dispatcher = self._compiled()
            return self._dispatcher.overloads[self._signature.args]

    def _compiled(self) -> Any:
        digest = fingerprint(self._function, self._signature)
        dispatcher = CPUDispatcher(self._function, targetoptions={**_OPTIONS, "nogil": True})
        dispatcher._cache = cache_for(self._function, self._name, digest)
        separate_symbols()
        dispatcher.compile(self._signature)
        if not dispatcher.stats.cache_hits:
            supply(dispatcher.overloads[self._signature.args])
        return dispatcher


def _type_call(address: Any, arguments: Any) -> Any:
    return types.int64(types.int64, types.Tuple([_widen(kind) for kind in arguments]))


def _lower_call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    convention, kinds = context.call_conv, signature.args[1].types
    kernel = builder.inttoptr(
        values[0], convention.get_function_type(types.int64, kinds).as_pointer()
    )
    arguments = cgutils.unpack_tuple(builder, values[1])
    status, result = convention.call_function(builder, kernel, types.int64, kinds, arguments)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@primitive(_type_call, _lower_call)
def call(address: int, arguments: tuple[object, ...]) -> int:
    """Run the kernel at `address`, whose signature `arguments` must match exactly."""
    raise TypeError("call() is for compiled code; in Python, use Kernel.run")


def _lower_among(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    choices = zip(cgutils.unpack_tuple(builder, values[0]), signature.args[0], strict=True)
    wide = [context.cast(builder, value, kind, types.int64) for value, kind in choices]
    return functools.reduce(builder.or_, [builder.icmp_signed("==", w, values[1]) for w in wide])


@primitive(lambda choices, number: types.boolean(choices, types.int64), _lower_among)
def _among(choices: tuple[int, ...], number: int) -> bool:
    return number in choices


@overload(operator.contains)  # type: ignore[untyped-decorator]
def _contains(choices: Any, number: Any) -> Any:
    """Let `in` look through a tuple of integers of different widths, which Numba does not."""

    def contains(choices: Any, number: Any) -> Any:
        return _among(choices, number)

    mixed = isinstance(choices, types.Tuple)
    return contains if mixed and {*map(_widen, (*choices, number))} == {types.int64} else None
