"""Random streams that live in a game's own memory (SplitMix64: Steele, Lea and Flood, 2014)."""

import numpy as np

from catan_diplo_env.core.compiler import (
    Array,
    Record,
    UInt64,
    bit,
    compiled,
    compiled_or_plain,
    lowest,
    popcount,
)

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)
_HALF_WORD = np.uint64(32)
_FRACTION_BITS = 53


class Stream(Record):
    """A sequence of random numbers, named by its key."""

    key: UInt64
    offset: UInt64


@compiled_or_plain
def _mix(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> np.uint64(30))) * _FIRST_MIX
    word = (word ^ (word >> np.uint64(27))) * _SECOND_MIX
    return word ^ (word >> np.uint64(31))


@compiled_or_plain
def _next(stream: Stream) -> np.uint64:
    stream.offset += _STEP
    return _mix(stream.key + stream.offset)


@compiled
def branch(key: np.uint64, label: int) -> np.uint64:
    """Return the key of an independent stream, one for each label."""
    return _mix(_mix(key + _STEP) + np.uint64(label) * _STEP)


@compiled
def stir(key: np.uint64, part: int) -> np.uint64:
    """Return the hash `key` with one more integer mixed in."""
    return _mix(key + _STEP + np.uint64(part))


@compiled
def fork(stream: Stream, other: Stream) -> None:
    """Start another stream, under a key drawn from this one."""
    begin(other, _next(stream))


@compiled
def begin(stream: Stream, key: np.uint64) -> None:
    """Put `stream` at the start of the sequence that `key` names."""
    stream.key = key
    stream.offset = np.uint64(0)


@compiled_or_plain
def below(stream: Stream, limit: int) -> int:
    """Draw a whole number from 0 to `limit - 1`, for a limit far below 2**32."""
    return int(np.int64((_next(stream) >> _HALF_WORD) * np.uint64(limit) >> _HALF_WORD))


@compiled_or_plain
def uniform(stream: Stream) -> float:
    """Draw a number from 0 up to, but not including, 1."""
    return float(_next(stream) >> np.uint64(64 - _FRACTION_BITS)) / (1 << _FRACTION_BITS)


@compiled_or_plain
def member(stream: Stream, bits: int) -> int:
    """Draw a member of a set that is not empty."""
    for _ in range(below(stream, popcount(bits))):
        bits ^= bit(lowest(bits))
    return lowest(bits)


@compiled
def weighted(stream: Stream, counts: Array[int]) -> int:
    """Draw an index with a chance in proportion to its count. Some count must be positive."""
    total = 0
    for count in counts:
        total += count
    index = 0
    ticket = below(stream, total) - counts[0]
    while ticket >= 0:
        index += 1
        ticket -= counts[index]
    return index


@compiled
def shuffle(stream: Stream, items: Array[int]) -> None:
    """Put `items` in a random order."""
    for last in range(1, len(items)):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]
