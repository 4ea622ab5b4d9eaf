"""A 64-bit hash of each finished game, which it shares only with its copies.

Copies have the same agents in the same seats, the same actions and the same end. The random stream
is left out: a game that never draws from it is the same game on any deal.
"""

import hashlib

import numpy as np
from numba import types
from numpy.typing import NDArray

from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import (
    Array,
    Bytes,
    Kernel,
    Record,
    UInt64,
    array,
    compiled,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine import Engine
from catan_diplo_env.core.layout import Slot, Table, seats_of
from catan_diplo_env.core.loops import ROWS, Out
from catan_diplo_env.core.state import State

Fingerprints = NDArray[np.uint64]

HASHES = types.uint64[::1]
AFTER_STREAM = State.offset_of("rng") + rng.Stream.dtype.itemsize


class Word(Record):
    """Eight bytes of a state."""

    bits: UInt64


def fingerprints_of(engine: Engine, rows: Bytes) -> Fingerprints:
    """Return the fingerprint of each row's game."""
    specs = (agent.spec if agent else "" for agent in engine.lineup.agents)
    digests = (hashlib.blake2b(ascii(spec).encode(), digest_size=8).digest() for spec in specs)
    names = np.frombuffer(bytearray().join(digests), np.uint64)
    fingerprints = np.empty(len(rows), np.uint64)
    fingerprint_games.run(engine.table, rows, names, fingerprints)
    return fingerprints


@compiled
def _hash(words: Array[Word]) -> np.uint64:
    """Each word is hashed with its place and the hashes are added, so none waits for the last."""
    total = np.uint64(0)
    for place, word in enumerate(words):
        if word.bits:
            total += rng.branch(word.bits, place)
    return total


@Kernel.taking(BYTES, ROWS, HASHES, HASHES)
def fingerprint_games(memory: Bytes, rows: Bytes, names: Fingerprints, fingerprints: Out) -> int:
    """Write each game's fingerprint, given a hash of each agent's name."""
    table = view(Table, memory)
    for game in range(len(rows)):
        slot = view(Slot, rows[game])
        state = rows[game, table.state.offset : table.seats.offset]  # padded to whole words
        key = slot.history ^ _hash(array(Word, state[AFTER_STREAM:]))
        for holder in seats_of(table, slot):
            key = rng.stir(key, names[holder.agent])
        fingerprints[game] = key
    return 0
