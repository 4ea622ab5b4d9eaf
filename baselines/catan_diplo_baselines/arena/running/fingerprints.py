"""A 64-bit hash of each finished game, which it shares only with its copies.

Copies have the same agents in the same seats, the same actions and the same end. The random stream
is left out: a game that never draws from it is the same game on any deal.
"""

import functools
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
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import ROWS, Out
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, seats_of
from catan_diplo_env.core.state import State

Hashes = NDArray[np.uint64]

HASHES = types.uint64[::1]
AFTER_STREAM = State.offset_of("rng") + rng.Stream.dtype.itemsize
HALF_WORD, LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)


class Word(Record):
    """Eight bytes of a state."""

    bits: UInt64


def fingerprints_of(engine: Engine, rows: Bytes) -> Hashes:
    """Return the fingerprint of each row's game."""
    specs = (agent.spec if agent else "" for agent in engine.lineup.agents)
    digests = (hashlib.blake2b(ascii(spec).encode(), digest_size=8).digest() for spec in specs)
    names = np.frombuffer(bytearray().join(digests), np.uint64)
    salts = _salts(len(engine.setup.start) // Word.dtype.itemsize)
    fingerprints = np.empty(len(rows), np.uint64)
    fingerprint_games.run(engine.config, rows, names, salts, fingerprints)
    return fingerprints


@functools.cache
def _salts(count: int) -> Hashes:
    """Fixed random words, the same in every process."""
    return np.random.PCG64(0).random_raw(count)


@compiled
def _hash(words: Array[Word], salts: Hashes) -> np.uint64:
    """NH, the hash of UMAC. It takes one multiplication a word, and a state may have many."""
    total = np.uint64(0)
    for place in range(len(words)):
        salted = words[place].bits + salts[place]
        total += (salted & LOW_HALF) * (salted >> HALF_WORD)
    return total


@Kernel.taking(BYTES, ROWS, HASHES, HASHES, HASHES)
def fingerprint_games(
    memory: Bytes, rows: Bytes, names: Hashes, salts: Hashes, fingerprints: Out
) -> int:
    """Write each game's fingerprint, given a hash of each agent's name."""
    config = view(BatchConfig, memory)
    for game in range(len(rows)):
        header = view(GameHeader, rows[game])
        state = rows[game, config.state.offset : config.seats.offset]  # padded to whole words
        key = header.history ^ _hash(array(Word, state[AFTER_STREAM:]), salts)
        for holder in seats_of(config, header):
            key = rng.stir(key, names[holder.agent])
        fingerprints[game] = key
    return 0
