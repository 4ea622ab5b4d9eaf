"""Diplomacy's games for training the value network: the board as each movement phase begins."""

from typing import Any

import numpy as np

from catan_diplo_baselines.diplomacy.search.board import Board, clear_units, put, read_board
from catan_diplo_baselines.diplomacy.search.bot import search_of
from catan_diplo_baselines.diplomacy.search.features import AllFeatures, write_features
from catan_diplo_baselines.diplomacy.search.mind import Parameters, SearchMind
from catan_diplo_baselines.diplomacy.search.network import Network
from catan_diplo_baselines.value_networks.self_play import TRAINEE, SelfPlay
from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    Bytes,
    Float32,
    Kernel,
    Record,
    compiled,
    compiled_view,
    field,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import INTS, ROWS, Integers
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, block
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.definition import RULES
from catan_diplo_env.diplomacy.map.tables import POWERS
from catan_diplo_env.diplomacy.state import Diplomacy, Season, Verb


class Position(Record):
    """A board, and who plays on it."""

    board: Board
    agents: Array[Byte] = field(POWERS)  # each power's number in the lineup, from 1


class _TraineeMind(SearchMind):
    weights: Array[Float32] = field(Network.dtype.itemsize // np.float32().itemsize)


class _TraineeParameters(Parameters):
    budget: int  # which may be below a player's least, since many quick games teach more
    weights: list[float]


@compiled_view
def _weights_of(mind: _TraineeMind) -> Array[float]:
    return mind.weights


def _describe(engine: Engine, rows: Bytes, games: Integers) -> Bytes:
    positions = np.zeros((len(games), Position.dtype.itemsize), np.uint8)
    _write_boards.run(engine.config, rows, games, positions)
    agents = engine.holders(rows)[games]
    positions.view(Position.dtype)["agents"][:, 0, : engine.seats] = agents
    return positions


@Kernel.taking(BYTES, ROWS, INTS, ROWS)
def _write_boards(memory: Bytes, rows: Bytes, games: Integers, positions: Bytes) -> int:
    """A fall's search meets boards before the winter, so two springs in three go back to those."""
    for place, number in enumerate(games):
        header, board = view(GameHeader, rows[number]), view(Position, positions[place]).board
        game = view(Diplomacy, block(header, view(BatchConfig, memory).state))
        if game.last_season == Season.WINTER and (number + game.year) % 3:
            _undo_adjustments(game, board)
        else:
            read_board(game, board)
        board.before_fall = game.season == Season.FALL
    return 0


@compiled
def _undo_adjustments(game: Diplomacy, board: Board) -> None:
    clear_units(game, board)
    for number, change in enumerate(game.last_changes):
        changed = change.unit.power != NOBODY
        unit = change.unit if changed else game.provinces[number].unit
        if unit.power != NOBODY and not (changed and change.order.verb == Verb.BUILD):
            put(board, unit.power, unit.arm, unit.place)


def features_of(positions: Bytes) -> Any:
    """Return the `Features` of some positions, by position and power."""
    features = np.empty((len(positions), AllFeatures.dtype.itemsize), np.uint8)
    _write_all_features.run(np.ascontiguousarray(positions), features)
    return features.view(AllFeatures.dtype)["of"][:, 0]


@Kernel.taking(ROWS, ROWS)
def _write_all_features(positions: Bytes, features: Bytes) -> int:
    for number in range(len(positions)):
        write_features(view(Position, positions[number]).board, view(AllFeatures, features[number]))
    return 0


SELF_PLAY = SelfPlay(
    RULES,
    search_of(_weights_of, name=TRAINEE, mind=_TraineeMind, parameters=_TraineeParameters),
    _describe,
)
