"""Games for TD(lambda) training of the value network: all features, as each turn begins."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from catan_diplo_baselines.catan.search.decision import Parameters, SearchMind, decide
from catan_diplo_baselines.catan.search.features import Features, write_features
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

TRAINEE = "trainee"


class Games(NamedTuple):
    """Finished games of one kind.

    Attributes:
        features: By position and seat. The positions of each turn come before those of the next.
        running: For each turn, the games that have a position in it.
        wins: By game and seat.
    """

    features: Bytes
    running: list[Integers]
    wins: NDArray[np.float64]


class _TraineeMind(SearchMind):
    """It carries its network, so that new weights need no compilation."""

    weights: Array[Float32] = field(Network.dtype.itemsize // np.float32().itemsize)


class _TraineeParameters(Parameters):
    weights: list[float]


@compiled
def _choose(game: Catan, seat: int, legal: ActionSet, mind: _TraineeMind) -> int:
    return decide(mind.weights, game, seat, legal, mind)


_TRAINEE = Bot(
    TRAINEE, 1, "`search` in training.", _choose, _TraineeMind, _TraineeParameters, game="catan"
)


def trainee(weights: Weights, worlds: int, budget: int) -> CompiledAgent:
    """Return `search` with a network that is still changing."""
    parameters = _TraineeParameters(
        worlds=worlds, budget=budget, weights=as_floats(weights).tolist()
    )
    return CompiledAgent((Configured(TRAINEE, _TRAINEE, parameters),))


def engine_for(
    pool: Mapping[str, float], options: Mapping[str, Any], in_training: CompiledAgent | None = None
) -> Engine:
    """Return the engine for games whose seats are drawn from specs and `TRAINEE`, by weight."""
    setup = RULES.setup(dict(options), None)
    agents = [in_training if spec == TRAINEE else resolve(spec, RULES) for spec in pool]
    odds = np.tile([0.0, *pool.values()], (setup.seats, 1))
    return Engine(RULES, setup, Lineup((None, *agents), odds), Settings())


def play_games(engine: Engine, count: int, seed: int) -> Games:
    """Play some games to their ends."""
    rows, features, running = engine.new_rows(count, seed), [], []
    for turn, alive in enumerate(engine.play_by_turns(rows)):
        if turn and len(games := np.flatnonzero(alive)):  # the first is before the opening
            seen = np.empty((len(games), engine.seats, INPUTS), np.uint8)
            _write_all_features.run(engine.config, rows, games, seen)
            features.append(seen)
            running.append(games)
    return Games(np.concatenate(features), running, engine.results(rows, np.arange(count)))


@Kernel.taking(BYTES, ROWS, INTS, types.uint8[:, :, ::1])
def _write_all_features(memory: Bytes, rows: Bytes, games: Integers, seen: Bytes) -> int:
    for place, number in enumerate(games):
        game = view(Catan, block(view(GameHeader, rows[number]), view(BatchConfig, memory).state))
        for seat in range(game.seats):
            write_features(game, seat, view(Features, seen[place, seat]))
    return 0
