"""Sets of up to 64 small numbers, held as the bits of one integer."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from catan_diplo_env.core.compiler.memory import extent
from catan_diplo_env.core.compiler.primitive import primitive
from catan_diplo_env.core.compiler.records import Array

WORD = 64
_int = types.int64
_ONE = ir.IntType(WORD)(1)


@primitive(lambda member: _int(_int), lambda _, builder, __, values: builder.shl(_ONE, values[0]))
def bit(member: int) -> int:
    """Return the set that holds only `member`."""
    return 1 << int(member)


def _lower_has(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.trunc(builder.lshr(*values), cgutils.bool_t)


@primitive(lambda bits, member: types.boolean(_int, _int), _lower_has)
def has(bits: int, member: int) -> bool:
    """Say whether `member` is in the set."""
    return bool(int(bits) & bit(member))


@primitive(lambda bits: _int(_int), lambda _, builder, __, values: builder.ctpop(values[0]))
def popcount(bits: int) -> int:
    """Return the size of the set."""
    return len(list(members(bits)))


def _lower_lowest(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], cgutils.false_bit)


@primitive(lambda bits: _int(_int), _lower_lowest)
def lowest(bits: int) -> int:
    """Return the smallest member, or 64 for the empty set."""
    return next(members(bits), WORD)


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    """The type of `members(...)`: a pointer to the bits still to come."""


_MEMBERS = _Members("members", _int)
register_model(_Members)(models.OpaqueModel)


def _lower_members(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, values[0]), cgutils.voidptr_t)


def _lower_next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    _yield_lowest(builder, builder.bitcast(values[0], _ONE.type.as_pointer()), _ONE.type(0), result)


def _yield_lowest(builder: Any, remaining: Any, base: Any, result: Any) -> None:
    bits = builder.load(remaining)
    result.set_valid(cgutils.is_not_null(builder, bits))
    result.yield_(builder.add(base, builder.cttz(bits, cgutils.false_bit)))
    builder.store(builder.and_(bits, builder.sub(bits, _ONE)), remaining)


lower_builtin("iternext", _Members)(iternext_impl(RefType.UNTRACKED)(_lower_next))


@primitive(lambda bits: _MEMBERS(_int), _lower_members)
def members(bits: int) -> Iterator[int]:
    """Iterate over the set, smallest first."""
    return (member for member in range(WORD) if has(bits, member))


class _AllMembers(types.SimpleIteratorType):  # type: ignore[misc]
    """The type of `all_members(...)`: a pointer to a `_CURSOR`."""


_ALL_MEMBERS = _AllMembers("all_members", _int)
register_model(_AllMembers)(models.OpaqueModel)
# The bits left in this word, its number, the number of words, and their address.
_CURSOR = ir.LiteralStructType([*[_ONE.type] * 3, _ONE.type.as_pointer()])


def _lower_all_members(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, values[0])
    start = [_ONE.type(0), _ONE.type(-1), words.nitems, words.data]
    cursor = cgutils.alloca_once_value(builder, cgutils.pack_struct(builder, start))
    return builder.bitcast(cursor, cgutils.voidptr_t)


def _lower_next_of_all(
    context: Any, builder: Any, signature: Any, values: Any, result: Any
) -> None:
    cursor = builder.bitcast(values[0], _CURSOR.as_pointer())
    bits, word, count, words = (cgutils.gep_inbounds(builder, cursor, 0, k) for k in range(4))
    test, advance, done = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    later = builder.add(builder.load(word), _ONE)
    more = builder.icmp_signed("<", later, builder.load(count))
    builder.cbranch(builder.and_(cgutils.is_null(builder, builder.load(bits)), more), advance, done)
    builder.position_at_end(advance)
    builder.store(later, word)
    builder.store(builder.load(builder.gep(builder.load(words), [later])), bits)
    builder.branch(test)
    builder.position_at_end(done)
    _yield_lowest(builder, bits, builder.mul(builder.load(word), _ONE.type(WORD)), result)


lower_builtin("iternext", _AllMembers)(iternext_impl(RefType.UNTRACKED)(_lower_next_of_all))


@primitive(lambda words: _ALL_MEMBERS(words), _lower_all_members)
def all_members(words: Array[int]) -> Iterator[int]:
    """Iterate over a set that is held in several words, smallest first."""
    return (number * WORD + member for number, word in enumerate(words) for member in members(word))


def _lower_spread(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    count = signature.args[3].literal_value
    address, size = extent(context, builder, signature.args[1], values[1])
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, builder.add(values[2], size.type(count - 1)), size)
    # Repeat each byte of the word eight times, then test a different bit of each repeat.
    lanes = ir.VectorType(cgutils.int8_t, count)
    octets = builder.bitcast(values[0], ir.VectorType(cgutils.int8_t, 8))
    order = ir.VectorType(cgutils.int32_t, count)([lane // 8 for lane in range(count)])
    repeated = builder.shuffle_vector(octets, octets, order)
    tested = builder.and_(repeated, lanes([1 << lane % 8 for lane in range(count)]))
    flags = builder.zext(builder.icmp_unsigned("!=", tested, lanes(None)), lanes)
    target = builder.bitcast(builder.gep(address, [values[2]]), lanes.as_pointer())
    builder.store(flags, target, align=1)
    return context.get_dummy_value()


def _type_spread(bits: Any, flags: Any, start: Any, count: Any) -> Any:
    return types.none(_int, flags, _int, count) if isinstance(count, types.Literal) else None


@primitive(_type_spread, _lower_spread)
def spread(bits: int, flags: Array[int], start: int, count: int) -> None:
    """Write the first `count` bits, a constant, as bytes of 0 or 1 from `flags[start]` on."""
    for member in range(count):
        flags[start + member] = has(bits, member)
