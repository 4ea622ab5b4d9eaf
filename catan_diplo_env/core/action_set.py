"""The set of actions that a seat may take, as bits."""

from collections.abc import Iterator

from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import (
    Array,
    Int64,
    Record,
    all_members,
    bit,
    compiled,
    compiled_or_plain,
    compiled_view,
    field,
    has,
    members,
    popcount,
    spread,
)
from catan_diplo_env.core.compiler.bits import WORD

WORDS = 8
MAX_ACTIONS = WORD * WORDS
NO_ACTION = -1
_TAIL = 16  # flags written at once, after the last whole word


class ActionSet(Record):
    """Up to `MAX_ACTIONS` actions."""

    count: Int64
    words: Array[Int64] = field(WORDS)


@compiled
def allow(actions: ActionSet, action: int) -> None:
    """Add an action that is not yet in the set."""
    actions.words[action // WORD] |= bit(action % WORD)
    actions.count += 1


@compiled
def allow_each(actions: ActionSet, first: int, offsets: int) -> None:
    """Add `first + offset` for each member of `offsets`, which must be below 63."""
    word, shift = first // WORD, first % WORD
    actions.words[word] |= offsets << shift
    if shift and word + 1 < WORDS:
        actions.words[word + 1] |= offsets >> (WORD - shift)
    actions.count += popcount(offsets)


@compiled
def keep(actions: ActionSet, others: ActionSet) -> None:
    """Take out every action that is not among `others`."""
    for word in range(WORDS):
        actions.count -= popcount(actions.words[word] & ~others.words[word])
        actions.words[word] &= others.words[word]


@compiled
def drop(actions: ActionSet, others: ActionSet) -> None:
    """Take out every action that is among `others`."""
    for word in range(WORDS):
        actions.count -= popcount(actions.words[word] & others.words[word])
        actions.words[word] &= ~others.words[word]


@compiled_or_plain
def allows(actions: ActionSet, action: int) -> bool:
    """Say whether `action`, which may be any integer, is in the set."""
    return 0 <= action < MAX_ACTIONS and has(actions.words[action // WORD], action % WORD)


@compiled
def offsets_in(actions: ActionSet, first: int, count: int) -> int:
    """Return which of `count` actions from `first` on, at most 63, are in the set, by offset."""
    word, shift = first // WORD, first % WORD
    offsets = actions.words[word] >> shift
    if shift:
        offsets &= ~(-1 << (WORD - shift))
        if word + 1 < WORDS:
            offsets |= actions.words[word + 1] << (WORD - shift)
    return offsets & ~(-1 << count)


@compiled_view
def each(actions: ActionSet) -> Iterator[int]:
    """Iterate over the actions, smallest first."""
    return all_members(actions.words)


@compiled_or_plain
def nth(actions: ActionSet, rank: int) -> int:
    """Return the action with `rank` smaller ones in the set."""
    for word in range(WORDS):
        for offset in members(actions.words[word]):
            if rank == 0:
                return word * WORD + offset
            rank -= 1
    return NO_ACTION


@compiled_or_plain
def pick(actions: ActionSet, stream: rng.Stream) -> int:
    """Return one of the actions, each as likely as any other."""
    return nth(actions, rng.below(stream, actions.count))


@compiled
def write_mask(actions: ActionSet, mask: Array[int]) -> None:
    """Write 1 for each action in the set and 0 for every other."""
    for word in range(len(mask) // WORD):
        spread(actions.words[word], mask, word * WORD, WORD)
    if len(mask) < _TAIL:
        for action in range(len(mask)):
            mask[action] = allows(actions, action)
        return
    for first in range(len(mask) // WORD * WORD, len(mask), _TAIL):
        start = min(first, len(mask) - _TAIL)  # the last piece may overlap the one before it
        spread(offsets_in(actions, start, _TAIL), mask, start, _TAIL)
