"""Calling plain Python from compiled code."""

import ctypes
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils

from catan_diplo_env.core.compiler.memory import view
from catan_diplo_env.core.compiler.primitive import primitive
from catan_diplo_env.core.compiler.records import Bytes, Record

Kinds = tuple[type[Record] | type[int], ...]

_CALLEES: list[tuple[Callable[..., Any], Kinds, Kinds]] = []


def enlist(function: Callable[..., Any], kinds: Kinds, kept: Kinds) -> int:
    """Return the number by which `call_python` finds a function of records and integers.

    Its changes to the records of the kinds that are `kept` are written back.
    """
    _CALLEES.append((function, kinds, kept))
    return len(_CALLEES) - 1


def bytes_at(address: int, size: int) -> Bytes:
    """Return the memory at the address that a record becomes if it is enlisted as an integer."""
    return np.frombuffer(memoryview((ctypes.c_uint8 * size).from_address(address)), np.uint8)


def _answer(number: int, *words: int) -> int:
    """Records may lie on the caller's stack, so the function gets copies that it can keep."""
    function, kinds, kept = _CALLEES[number]
    arguments: list[Any] = list(words)
    lent = []
    for place, (kind, word) in enumerate(zip(kinds, words, strict=True)):
        if issubclass(kind, Record):
            memory = np.empty(kind.dtype.itemsize, np.uint8)
            ctypes.memmove(memory.ctypes.data, word, len(memory))
            arguments[place] = view(kind, memory)
            lent += [(word, memory)] if kind in kept else []
    result = function(*arguments)
    for address, memory in lent:
        ctypes.memmove(address, memory.ctypes.data, len(memory))
    return -1 if result is None else np.int64(operator.index(result)).item()


def _lower_call_python(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    python, word = context.get_python_api(builder), cgutils.intp_t
    arguments = zip(cgutils.unpack_tuple(builder, values[1]), signature.args[1], strict=True)
    words = [
        builder.ptrtoint(value, word)
        if isinstance(kind, types.Record)
        else context.cast(builder, value, kind, types.int64)
        for value, kind in arguments
    ]
    lock = python.gil_ensure()
    objects = [python.unserialize(python.serialize_object(_answer))]
    objects += [python.long_from_longlong(each) for each in (values[0], *words)]
    answer = python.call_function_objargs(objects[0], objects[1:])
    for each in objects:
        python.decref(each)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, answer)):
        python.gil_release(lock)
        context.call_conv.return_exc(builder)
    result = python.long_as_longlong(answer)
    python.decref(answer)
    python.gil_release(lock)
    return result


@primitive(lambda number, arguments: types.int64(types.int64, arguments), _lower_call_python)
def call_python(number: int, arguments: tuple[object, ...]) -> int:
    """Run an enlisted function. Return its integer, or -1 for None, or pass its error on."""
    raise TypeError("call_python() is for compiled code")
