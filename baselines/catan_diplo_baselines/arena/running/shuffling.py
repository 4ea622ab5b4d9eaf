"""Shuffled tables: for each deal, a new order of all places but the first."""

from dataclasses import replace

import numpy as np

from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import Integers


def shuffled(engine: Engine, seed: int, deals: Integers) -> tuple[Engine, Integers]:
    """Return an engine for just the games with these deals, and their `Records.positions`."""
    span = range(int(deals[0]), int(deals[-1]) + 1)
    positions = _positions(seed, span, engine.setup.teams)
    return _seated(engine, span, positions), positions[deals - span.start]


def _positions(seed: int, deals: range, places: int) -> Integers:
    """Return, by deal and place, how many seats after the first place it sits.

    Every order is equally likely, and follows from the seed and the deal's number alone. It sorts
    raw random words, because NumPy keeps those the same in every release, unlike its permutations.
    """
    stream = np.random.PCG64(seed).advance(deals.start * (places - 1))
    words = stream.random_raw((len(deals), places - 1))
    return np.pad(1 + words.argsort(axis=1, kind="stable"), ((0, 0), (1, 0)))


def _seated(engine: Engine, deals: range, positions: Integers) -> Engine:
    odds = engine.lineup.odds
    by_place = odds.reshape(engine.setup.teams, -1)
    by_deal = by_place[positions.argsort(axis=1)]
    in_turn = np.roll(by_deal, deals.start, axis=0)  # a deal takes the entry `deal % len(deals)`
    return engine.changed(replace(engine.lineup, odds=in_turn.reshape(-1, odds.shape[1])))
