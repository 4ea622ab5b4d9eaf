"""Catan's games for training the value network: all features, as each turn begins."""

import numpy as np
from numba import types

from catan_diplo_baselines.catan.search.decision import Parameters, SearchMind, decide
from catan_diplo_baselines.catan.search.features import Features, write_features
from catan_diplo_baselines.catan.search.network import INPUTS, Network
from catan_diplo_baselines.value_networks.self_play import TRAINEE, SelfPlay
from catan_diplo_env.agents import Bot
from catan_diplo_env.catan.definition import RULES
from catan_diplo_env.catan.state import Catan
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import Array, Bytes, Float32, Kernel, compiled, field, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import INTS, ROWS, Integers
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, block


class _TraineeMind(SearchMind):
    weights: Array[Float32] = field(Network.dtype.itemsize // np.float32().itemsize)


class _TraineeParameters(Parameters):
    weights: list[float]


@compiled
def _choose(game: Catan, seat: int, legal: ActionSet, mind: _TraineeMind) -> int:
    return decide(mind.weights, game, seat, legal, mind)


_TRAINEE = Bot(
    TRAINEE, 1, "`search` in training.", _choose, _TraineeMind, _TraineeParameters, game="catan"
)


def _describe(engine: Engine, rows: Bytes, games: Integers) -> Bytes:
    seen = np.empty((len(games), engine.seats, INPUTS), np.uint8)
    _write_all_features.run(engine.config, rows, games, seen)
    return seen


@Kernel.taking(BYTES, ROWS, INTS, types.uint8[:, :, ::1])
def _write_all_features(memory: Bytes, rows: Bytes, games: Integers, seen: Bytes) -> int:
    for place, number in enumerate(games):
        game = view(Catan, block(view(GameHeader, rows[number]), view(BatchConfig, memory).state))
        for seat in range(game.seats):
            write_features(game, seat, view(Features, seen[place, seat]))
    return 0


SELF_PLAY = SelfPlay(RULES, _TRAINEE, _describe)
