"""The set of actions that a seat may take, as bits."""

from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import (
    Array,
    Int64,
    Record,
    bit,
    compiled,
    field,
    has,
    lowest,
    popcount,
    spread,
)

WORD = 64
WORDS = 8
MAX_ACTIONS = WORD * WORDS
NO_ACTION = -1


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


@compiled
def allows(actions: ActionSet, action: int) -> bool:
    """Say whether `action`, which may be any integer, is in the set."""
    return 0 <= action < MAX_ACTIONS and has(actions.words[action // WORD], action % WORD)


@compiled
def offsets_in(actions: ActionSet, first: int, count: int) -> int:
    """Return which of `count` actions from `first` on, at most 63, are in the set, by offset."""
    word, shift = first // WORD, first % WORD
    offsets = actions.words[word] >> shift
    if shift:
        offsets &= bit(WORD - shift) - 1
        if word + 1 < WORDS:
            offsets |= actions.words[word + 1] << (WORD - shift)
    return offsets & bit(count) - 1


@compiled
def nth(actions: ActionSet, rank: int) -> int:
    """Return the action with `rank` smaller ones in the set."""
    for word in range(WORDS):
        bits = actions.words[word]
        while bits:
            if rank == 0:
                return word * WORD + lowest(bits)
            bits &= bits - 1
            rank -= 1
    return NO_ACTION


@compiled
def pick(actions: ActionSet, stream: rng.Stream) -> int:
    """Return one of the actions, each as likely as any other."""
    return nth(actions, rng.below(stream, actions.count))


@compiled
def write_mask(actions: ActionSet, mask: Array[int]) -> None:
    """Write 1 for each action in the set and 0 for every other."""
    whole = len(mask) // WORD
    for word in range(whole):
        spread(actions.words[word], mask, word * WORD, WORD)
    for action in range(whole * WORD, len(mask)):
        mask[action] = has(actions.words[whole], action % WORD)
