"""Up to eight small counts in one integer, a byte each, so that one `+` or `-` works on them all.

No count, and no sum of counts, may be negative or above 127.
"""

from catan_diplo_env.core.compiler.jit import compiled
from catan_diplo_env.core.compiler.memory import behind, copy, local
from catan_diplo_env.core.compiler.records import Array, Int64, Record

_ONES = 0x0101010101010101


class _Word(Record):
    packed: Int64


@compiled
def pack(counts: Array[int]) -> int:
    """Return an array of bytes as one integer."""
    word = local(_Word)
    copy(word, counts)
    return word.packed


@compiled
def unpack(packed: int, counts: Array[int]) -> None:
    """Write packed counts to an array of bytes."""
    word = local(_Word)
    word.packed = packed
    copy(counts, behind(word, 0, len(counts)))


@compiled
def packed_total(packed: int) -> int:
    """Return the sum of the counts."""
    return packed * _ONES >> 56


@compiled
def excess_over(packed: int, limit: int) -> int:
    """Return by how much each count is above `limit`, or 0 where it is not."""
    raised = (packed | _ONES << 7) - limit * _ONES  # a count of `limit` or more keeps its top bit
    return raised & (raised >> 7 & _ONES) * 0x7F
