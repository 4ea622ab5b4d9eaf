"""Arithmetic on a whole array at once. LLVM unrolls a short loop, and then leaves it scalar."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from catan_diplo_env.core.compiler.memory import check_room, extent
from catan_diplo_env.core.compiler.primitive import primitive
from catan_diplo_env.core.compiler.records import Array

LANES = 8


def _type_add_scaled(totals: Any, factor: Any, terms: Any) -> Any:
    field = isinstance(totals, types.NestedArray) and isinstance(totals.dtype, types.Float)
    alike = field and isinstance(terms, types.Array) and terms.dtype == totals.dtype
    return types.none(totals, totals.dtype, terms) if alike and not totals.nitems % LANES else None


def _lower_add_scaled(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, factor = signature.args[0], values[1]
    target, size = extent(context, builder, kind, values[0])
    source, room = extent(context, builder, signature.args[2], values[2])
    check_room(context, builder, size, room)
    vector = ir.VectorType(factor.type, LANES)
    first = builder.insert_element(vector(ir.Undefined), factor, cgutils.int32_t(0))
    factors = builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(0))
    arrays = [builder.bitcast(each, vector.as_pointer()) for each in (target, source)]
    for number in range(kind.nitems // LANES):
        totals, terms = (builder.gep(each, [cgutils.intp_t(number)]) for each in arrays)
        scaled = builder.fmul(factors, builder.load(terms, align=1))
        builder.store(builder.fadd(builder.load(totals, align=1), scaled), totals, align=1)
    return context.get_dummy_value()


@primitive(_type_add_scaled, _lower_add_scaled)
def add_scaled(totals: Array[float], factor: float, terms: Array[float]) -> None:
    """Add `factor` times each of the terms to a record's array of floats, a multiple of 8."""
    raise TypeError("add_scaled() is for compiled code")
