"""Laying records over bytes, and moving them about without allocating."""

from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from catan_diplo_env.core.compiler.primitive import primitive
from catan_diplo_env.core.compiler.records import Array, Bytes, Record

R = TypeVar("R", bound=Record)

BYTES = types.uint8[::1]
CACHE_LINE = 64


def extent(context: Any, builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """Emit the address and the size in bytes of a record or a contiguous array."""
    if isinstance(kind, types.Record):
        return builder.bitcast(value, cgutils.voidptr_t), cgutils.intp_t(kind.size)
    if kind.layout != "C":
        raise TypeError(f"{kind} is not contiguous")
    items = context.make_array(kind)(context, builder, value)
    return builder.bitcast(items.data, cgutils.voidptr_t), builder.mul(items.nitems, items.itemsize)


def check_room(context: Any, builder: Any, size: Any, room: Any) -> None:
    """Under bounds checks, emit one that `size` bytes fit in `room`."""
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, size, builder.add(room, room.type(1)))


def _array_at(context: Any, builder: Any, kind: Any, address: Any, size: Any) -> Any:
    items = context.make_array(kind)(context, builder)
    step = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    data = builder.bitcast(address, items.data.type)
    shape = [builder.udiv(size, step)]
    context.populate_array(
        items, data=data, shape=shape, strides=[step], itemsize=step, meminfo=None
    )
    return items._getvalue()


def _lower_view(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address, size = extent(context, builder, signature.args[1], values[1])
    check_room(context, builder, size.type(signature.return_type.size), size)
    return builder.bitcast(address, context.get_value_type(signature.return_type))


@primitive(lambda record, memory: record.instance_type(record, memory), _lower_view)
def view(record: type[R], memory: Bytes) -> R:
    """Return the start of `memory` as a record. Writing to it writes to the memory."""
    return cast(R, np.frombuffer(memory, record.attribute_dtype, 1)[0])


def _lower_array(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address, size = extent(context, builder, signature.args[1], values[1])
    return _array_at(context, builder, signature.return_type, address, size)


@primitive(
    lambda record, memory: types.Array(record.instance_type, 1, "C")(record, memory), _lower_array
)
def array(record: type[R], memory: Bytes) -> Array[R]:
    """Return all of `memory` as an array of records."""
    return cast(Array[R], np.frombuffer(memory, record.attribute_dtype))


def _lower_behind(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address, _ = extent(context, builder, signature.args[0], values[0])
    return _array_at(context, builder, BYTES, builder.gep(address, [values[1]]), values[2])


@primitive(lambda record, offset, size: BYTES(record, types.int64, types.int64), _lower_behind)
def behind(record: Record, offset: int, size: int) -> Bytes:
    """Return `size` bytes, `offset` bytes from the start of a record that heads a longer block."""
    raise TypeError("behind() is for compiled code; in Python, slice the block")


def _type_head(game: Any) -> Any:
    return (game[0] if isinstance(game, types.BaseTuple) else game)(game)


def _lower_head(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    in_parts = isinstance(signature.args[0], types.BaseTuple)
    return builder.extract_value(values[0], 0) if in_parts else values[0]


@primitive(_type_head, _lower_head)
def head_of(game: Any) -> Any:
    """Return any game's state record: the game itself, or the first part of a tuple."""
    return game[0] if isinstance(game, tuple) else game


def _lower_scratch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    record = signature.return_type
    with builder.goto_entry_block():
        words = builder.alloca(cgutils.intp_t, size=record.size // 8 + 1)
    return builder.bitcast(words, context.get_value_type(record))


@primitive(lambda record: record.instance_type(record), _lower_scratch)
def scratch(record: type[R]) -> R:
    """As `local`, for a large record whose bytes are each written before they are read."""
    raise TypeError("scratch() is for compiled code")


def _lower_local(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    record = _lower_scratch(context, builder, signature, values)
    cgutils.memset(builder, *extent(context, builder, signature.return_type, record), 0)
    return record


@primitive(lambda record: record.instance_type(record), _lower_local)
def local(record: type[R]) -> R:
    """Return a zeroed record. In compiled code it lives on the stack, so never return it."""
    return view(record, np.zeros(record.dtype.itemsize, np.uint8))


def _lower_clear(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cgutils.memset(builder, *extent(context, builder, signature.args[0], values[0]), 0)
    return context.get_dummy_value()


@primitive(lambda target: types.none(target), _lower_clear)
def clear(target: object) -> None:
    """Zero a record or an array."""
    raise TypeError("clear() is for compiled code")


def _lower_copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    target, room = extent(context, builder, signature.args[0], values[0])
    source, size = extent(context, builder, signature.args[1], values[1])
    check_room(context, builder, size, room)
    cgutils.raw_memcpy(builder, target, source, size, 1)
    return context.get_dummy_value()


@primitive(lambda target, source: types.none(target, source), _lower_copy)
def copy(target: object, source: object) -> None:
    """Copy the bytes of a record or an array over the start of another."""
    raise TypeError("copy() is for compiled code")


def _lower_prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address, size = extent(context, builder, signature.args[0], values[0])
    kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for_reading_data_soon = [cgutils.int32_t(flag) for flag in (0, 3, 1)]
    with cgutils.for_range_slice(builder, size.type(0), size, size.type(CACHE_LINE)) as (at, _):
        builder.call(fetch, [builder.gep(address, [at]), *for_reading_data_soon])
    return context.get_dummy_value()


@primitive(lambda memory: types.none(memory), _lower_prefetch)
def prefetch(memory: object) -> None:
    """Have the processor start to load a record or an array that is needed shortly."""
