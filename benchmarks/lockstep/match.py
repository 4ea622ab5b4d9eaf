"""Many games on all cores: each deal once with our agent in each seat."""

import functools
import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from catan_diplo_env import catan_v0
from lockstep.numbering import PLAYERS
from lockstep.referee import Referee
from lockstep.table import ALPHABETA, OPTIONS, Outcome, Table
from peers import python_of


@dataclass(frozen=True)
class Match:
    """What is played. A game follows from this and its number, whichever process plays it."""

    agent: str
    games: int
    depth: int
    seed: int

    def play(self, processes: int) -> Iterator[Outcome]:
        """Yield the games' outcomes in order."""
        if self.agent != ALPHABETA:  # refuse a bad agent, and compile a good one, only once
            catan_v0.game(seed=self.seed, **OPTIONS).expert_action(self.agent)
        play_game = functools.partial(self._play_game, python_of("fastcatan"))
        os.environ["OMP_NUM_THREADS"] = "1"  # for the workers, which have a core each
        with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
            yield from pool.map(play_game, range(self.games))

    def _play_game(self, python: Path, number: int) -> Outcome:
        deal, seat = divmod(number, PLAYERS)
        seed = np.random.SeedSequence(self.seed, spawn_key=[deal]).generate_state(1, np.uint64)
        return Table(_referee(python), self.agent, seat, self.depth, seed.item()).play()


@functools.cache
def _referee(python: Path) -> Referee:
    """One for each worker."""
    return Referee(python)
