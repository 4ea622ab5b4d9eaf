"""Arithmetic on a whole array at once. LLVM unrolls a short loop, and then leaves it scalar."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from catan_diplo_env.core.compiler.jit import compiled
from catan_diplo_env.core.compiler.memory import check_room, extent
from catan_diplo_env.core.compiler.primitive import primitive
from catan_diplo_env.core.compiler.records import Array

Floats = NDArray[np.float32]
Starts = NDArray[np.int32]

LANES, BLOCK = 8, 16
FLOATS, STARTS = types.float32[::1], types.int32[::1]


def _type_add_scaled(totals: Any, factor: Any, terms: Any) -> Any:
    field = isinstance(totals, types.NestedArray) and isinstance(totals.dtype, types.Float)
    alike = field and isinstance(terms, types.Array) and terms.dtype == totals.dtype
    return types.none(totals, totals.dtype, terms) if alike and not totals.nitems % LANES else None


def _add_by_lanes(context: Any, builder: Any, kinds: Any, values: Any, change: Any) -> Any:
    """Emit code that adds `change` of each vector of the last array to that of the first."""
    target, size = extent(context, builder, kinds[0], values[0])
    source, room = extent(context, builder, kinds[-1], values[-1])
    check_room(context, builder, size, room)
    vector = ir.VectorType(context.get_value_type(kinds[0].dtype), LANES)
    arrays = [builder.bitcast(each, vector.as_pointer()) for each in (target, source)]
    for number in range(kinds[0].nitems // LANES):
        totals, terms = (builder.gep(each, [cgutils.intp_t(number)]) for each in arrays)
        changed = change(builder.load(terms, align=1))
        builder.store(builder.fadd(builder.load(totals, align=1), changed), totals, align=1)
    return context.get_dummy_value()


def _lower_add_scaled(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector = ir.VectorType(values[1].type, LANES)
    first = builder.insert_element(vector(ir.Undefined), values[1], cgutils.int32_t(0))
    factors = builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(0))
    return _add_by_lanes(
        context, builder, signature.args, values, lambda terms: builder.fmul(factors, terms)
    )


@primitive(_type_add_scaled, _lower_add_scaled)
def add_scaled(totals: Array[float], factor: float, terms: Array[float]) -> None:
    """Add `factor` times each of the terms to a record's array of floats, a multiple of 8."""
    raise TypeError("add_scaled() is for compiled code")


def _type_add_rectified(totals: Any, terms: Any) -> Any:
    return _type_add_scaled(totals, None, terms) and types.none(totals, terms)


def _lower_add_rectified(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    def rectified(terms: Any) -> Any:
        zeros = terms.type(None)
        return builder.select(builder.fcmp_ordered(">", terms, zeros), terms, zeros)

    return _add_by_lanes(context, builder, signature.args, values, rectified)


@primitive(_type_add_rectified, _lower_add_rectified)
def add_rectified(totals: Array[float], terms: Array[float]) -> None:
    """As `add_scaled`, but add only the terms that are above zero: the sum of ReLUs."""
    raise TypeError("add_rectified() is for compiled code")


def _row_adder(columns: int) -> Callable[..., None]:
    """Return a primitive that keeps so many totals in registers while it adds rows to them."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args[:4], values, strict=False)
        totals, rows, starts, factors = (
            context.make_array(k)(context, builder, v) for k, v in pairs
        )
        vector, index = ir.VectorType(ir.FloatType(), columns), cgutils.int32_t
        kind = ir.FunctionType(vector, [vector] * 3)
        fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{columns}f32")
        target = builder.bitcast(totals.data, vector.as_pointer())
        sums = cgutils.alloca_once_value(builder, builder.load(target, align=1))
        with cgutils.for_range(builder, starts.nitems) as loop:
            start, factor = (
                builder.load(builder.gep(a.data, [loop.index])) for a in (starts, factors)
            )
            row = builder.bitcast(builder.gep(rows.data, [start]), vector.as_pointer())
            first = builder.insert_element(vector(ir.Undefined), factor, index(0))
            spread = builder.shuffle_vector(first, first, ir.VectorType(index, columns)(0))
            terms = [spread, builder.load(row, align=1), builder.load(sums)]
            builder.store(builder.call(fused, terms), sums)
        builder.store(builder.load(sums), target, align=1)
        return context.get_dummy_value()

    def add(totals: Floats, rows: Floats, starts: Starts, factors: Floats) -> None:
        raise TypeError("add_rows() is for compiled code")

    add.__qualname__ = add.__name__ = f"_add_{columns}"
    return primitive(lambda *_: types.none(FLOATS, FLOATS, STARTS, FLOATS), lower)(add)


_add_16, _add_32, _add_64 = map(_row_adder, (BLOCK, 2 * BLOCK, 4 * BLOCK))


@compiled
def add_rows(totals: Floats, rows: Floats, starts: Starts, factors: Floats) -> None:
    """Add to the totals, a multiple of `BLOCK`, each factor times the row that begins at its start.

    This is the product of a sparse vector and a matrix. No bounds are checked.
    """
    done = 0
    while len(totals) - done >= 4 * BLOCK:
        _add_64(totals[done:], rows[done:], starts, factors)
        done += 4 * BLOCK
    if len(totals) - done >= 2 * BLOCK:
        _add_32(totals[done:], rows[done:], starts, factors)
        done += 2 * BLOCK
    if done < len(totals):
        _add_16(totals[done:], rows[done:], starts, factors)
