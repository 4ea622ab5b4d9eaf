"""The value network: from a power's features, its strength. The same weights serve every power.

It is a Deep Sets network over the power's contests. A power's expected share is in proportion to
the square of its centres, times the exponential of its strength.
"""

import math

from catan_diplo_baselines.diplomacy.search.board import Board
from catan_diplo_baselines.diplomacy.search.features import (
    CONTEST_ROWS,
    POWER_ROWS,
    ROWS_OF_CONTEST,
    AllFeatures,
    Features,
    write_features,
)
from catan_diplo_env.core.compiler import (
    Array,
    Float32,
    Record,
    add_scaled,
    compiled,
    compiled_apart,
    field,
    local,
    popcount,
    scratch,
)
from catan_diplo_env.core.compiler.vectors import add_rectified
from catan_diplo_env.diplomacy.map.tables import POWERS, VICTORY

CONTEST_WIDTH, POWER_WIDTH = 16, 32
DISCOUNT = 0.9  # the chance that a value looks past a movement phase, and not at the standings


class Network(Record):
    """Two embedding tables, each followed by a ReLU, with a linear layer between and after."""

    contests: Array[Array[Float32]] = field(CONTEST_ROWS, CONTEST_WIDTH)
    mixing: Array[Array[Float32]] = field(CONTEST_WIDTH, POWER_WIDTH)
    powers: Array[Array[Float32]] = field(POWER_ROWS, POWER_WIDTH)
    last: Array[Float32] = field(POWER_WIDTH)


class Shares(Record):
    """Each power's share of the result."""

    of: Array[Float32] = field(POWERS)


class _ContestUnits(Record):
    levels: Array[Float32] = field(CONTEST_WIDTH)


class _PowerUnits(Record):
    levels: Array[Float32] = field(POWER_WIDTH)


@compiled
def strength_of(network: Network, features: Features) -> float:
    """Run the network."""
    pooled, units, strength = local(_ContestUnits).levels, local(_PowerUnits).levels, 0.0
    for number in range(features.contest_count):
        contest = local(_ContestUnits).levels
        for table in range(ROWS_OF_CONTEST):
            add_scaled(contest, 1.0, network.contests[features.contests[number][table]])
        add_rectified(pooled, contest)
    for number in range(CONTEST_WIDTH):
        add_scaled(units, pooled[number], network.mixing[number])
    for number in range(features.row_count):
        add_scaled(units, 1.0, network.powers[features.rows[number]])
    for number in range(POWER_WIDTH):
        strength += max(0.0, units[number]) * network.last[number]
    return strength


@compiled
def write_result(board: Board, shares: Shares) -> bool:
    """Share by the sum of squares, as if the game ended here. Return whether a power has won."""
    most = squares = 0
    for centres in board.centres:
        most, squares = max(most, popcount(centres)), squares + popcount(centres) ** 2
    for power, centres in enumerate(board.centres):
        own = popcount(centres)
        shares.of[power] = own == most if most >= VICTORY else own * own / max(1, squares)
    return most >= VICTORY


@compiled_apart
def write_shares(network: Network, board: Board, ending: float, shares: Shares) -> None:
    """Estimate the shares, given the chance that the game ends at this board."""
    if write_result(board, shares) or ending == 1:
        return
    features, odds, total = scratch(AllFeatures), local(Shares).of, 0.0
    write_features(board, features)
    for power, own in enumerate(features.of):
        if own.centres:
            odds[power] = shares.of[power] * math.exp(strength_of(network, own))
            total += odds[power]
    for power in range(POWERS if total else 0):
        shares.of[power] = ending * shares.of[power] + (1 - ending) * odds[power] / total
