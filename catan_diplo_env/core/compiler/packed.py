"""Up to eight small counts in one integer, a byte each, so that one `+` or `-` works on them all.

No count, and no sum of counts, may be negative or above 127. Arithmetic that overflows is done
unsigned, because the compiler takes it that signed arithmetic never does.
"""

from collections.abc import Iterable

import numpy as np

from catan_diplo_env.core.compiler.jit import compiled
from catan_diplo_env.core.compiler.memory import behind, copy, local
from catan_diplo_env.core.compiler.records import Array, Int64, Record

_ONES = 0x0101010101010101


class _Word(Record):
    packed: Int64


def packed_of(counts: Iterable[int]) -> int:
    """Return counts as one integer, in Python."""
    return sum(int(count) << 8 * place for place, count in enumerate(counts))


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
def count_at(packed: int, place: int) -> int:
    """Return one of the counts."""
    return packed >> 8 * place & 0x7F


@compiled
def packed_total(packed: int) -> int:
    """Return the sum of the counts."""
    return int(np.int64(np.uint64(packed) * np.uint64(_ONES) >> np.uint64(56)))


@compiled
def beyond(packed: int, limits: int) -> int:
    """Return by how much each count is above its own limit, or 0 where it is not."""
    # A count that reaches its limit keeps its top bit.
    raised = int(np.int64(np.uint64(packed | _ONES << 7) - np.uint64(limits)))
    return raised & (raised >> 7 & _ONES) * 0x7F


@compiled
def excess_over(packed: int, limit: int) -> int:
    """As `beyond`, with one limit for all."""
    return beyond(packed, limit * _ONES)
