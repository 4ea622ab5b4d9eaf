"""Each seat's seeded stream, for the agents in Python that draw at random.

A seed follows from the episode, the seat and the number of decisions that Python has made for that
seat. So it is the same in any batch, and no other seat's hidden moves can change it.
"""

import numpy as np
from numba import types
from numpy.typing import NDArray

from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import Bytes, Kernel, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.kernels import INTS, ROWS, Integers, Out
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, seats_of

Seeds = NDArray[np.uint64]

SEATS_BRANCH = -1  # of `GameHeader.advice`, whose others are numbered from 0


def seeds_of(config: Bytes, rows: Bytes, games: Integers) -> Seeds:
    """Return a seed for each running game's pending decision. The games do not change."""
    seeds = np.empty(len(games), np.uint64)
    seed_games.run(config, rows, games, seeds)
    return seeds


@Kernel.taking(BYTES, ROWS, INTS, types.uint64[::1])
def seed_games(memory: Bytes, rows: Bytes, games: Integers, seeds: Out) -> int:
    """Write the seeds, one game after another."""
    config = view(BatchConfig, memory)
    for place, game in enumerate(games):
        header = view(GameHeader, rows[game])
        key = rng.branch(rng.branch(header.advice, SEATS_BRANCH), header.seat)
        seeds[place] = rng.branch(key, seats_of(config, header)[header.seat].answers)
    return 0
