"""Games for the value network to learn from: every player's prospects, as each turn begins."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from catan_diplo_baselines.catan.search.decision import Parameters, SearchMind, decide
from catan_diplo_baselines.catan.search.features import Prospects, describe
from catan_diplo_baselines.catan.search.network import INPUTS, Network, Weights, as_floats
from catan_diplo_env.agents import Bot, resolve
from catan_diplo_env.catan.definition import RULES
from catan_diplo_env.catan.state import Catan
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import Array, Bytes, Float32, Kernel, compiled, field, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.agent import CompiledAgent, Configured, Lineup
from catan_diplo_env.core.engine.batch_config import Settings
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import INTS, ROWS, Integers
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, block

PUPIL = "pupil"


class Games(NamedTuple):
    """Finished games of one kind.

    Attributes:
        prospects: By position and seat. The positions of each turn come before those of the next.
        running: For each turn, the games that have a position in it.
        wins: By game and seat.
    """

    prospects: Bytes
    running: list[Integers]
    wins: NDArray[np.float64]


class _PupilMind(SearchMind):
    """It carries its network, so that new weights need no compilation."""

    weights: Array[Float32] = field(Network.dtype.itemsize // np.float32().itemsize)


class _PupilParameters(Parameters):
    weights: list[float]


@compiled
def _choose(game: Catan, seat: int, legal: ActionSet, mind: _PupilMind) -> int:
    return decide(mind.weights, game, seat, legal, mind)


_PUPIL = Bot(PUPIL, 1, "`search` in training.", _choose, _PupilMind, _PupilParameters, game="catan")


def pupil(weights: Weights, worlds: int, budget: int) -> CompiledAgent:
    """Return `search` with a network that is still changing."""
    parameters = _PupilParameters(worlds=worlds, budget=budget, weights=as_floats(weights).tolist())
    return CompiledAgent((Configured(PUPIL, _PUPIL, parameters),))


def table_of(
    pool: Mapping[str, float], options: Mapping[str, Any], learner: CompiledAgent | None = None
) -> Engine:
    """Return the engine for games whose seats are drawn from specs and `PUPIL`, by weight."""
    setup = RULES.setup(dict(options), None)
    agents = [learner if spec == PUPIL else resolve(spec, RULES) for spec in pool]
    odds = np.tile([0.0, *pool.values()], (setup.seats, 1))
    return Engine(RULES, setup, Lineup((None, *agents), odds), Settings())


def play_games(engine: Engine, count: int, seed: int) -> Games:
    """Play some games to their ends."""
    rows, prospects, running = engine.new_rows(count, seed), [], []
    for moment, alive in enumerate(engine.play_by_turns(rows)):
        if moment and len(games := np.flatnonzero(alive)):  # the first is before the opening
            seen = np.empty((len(games), engine.seats, INPUTS), np.uint8)
            _describe_games.run(engine.config, rows, games, seen)
            prospects.append(seen)
            running.append(games)
    return Games(np.concatenate(prospects), running, engine.results(rows, np.arange(count)))


@Kernel.taking(BYTES, ROWS, INTS, types.uint8[:, :, ::1])
def _describe_games(memory: Bytes, rows: Bytes, games: Integers, seen: Bytes) -> int:
    for place, number in enumerate(games):
        game = view(Catan, block(view(GameHeader, rows[number]), view(BatchConfig, memory).state))
        for seat in range(game.seats):
            describe(game, seat, view(Prospects, seen[place, seat]))
    return 0
