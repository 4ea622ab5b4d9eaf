"""The inputs of a `LocalBoard`: sums of the nodes' features, with weights that are not learned.

They need no gradient, so on a CPU both torch and the compiled twin get them from here.
"""

from typing import Any

import numpy as np
import torch
from numba import types
from torch import Tensor

from catan_diplo_env.core.compiler import Bytes, Kernel, Record, clear, compiled, copy, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.compiler.vectors import BLOCK, FLOATS, STARTS, Floats, Starts
from catan_diplo_env.core.concurrency.threads import in_parts
from catan_diplo_env.core.engine.kernels import INTS, ROWS, Integers
from catan_diplo_train.kernels.layers import (
    ZERO,
    Weights,
    add_product,
    gather,
    indexes_of,
    read_marks,
    row_of,
)
from catan_diplo_train.kernels.shelf import Matrix, Shelf

SUMS_BY_NODE = 4  # itself, its neighbours, those that it shares with the focus, and the rest
SUMS_BY_HOLDING = 2  # the marked nodes, and their neighbours
SHARED_SCALE, HOLDING_SCALE = 2.0, 0.3  # so that each sum is of about unit size
FEWEST_PER_THREAD = 64  # games
MATRIX = types.float32[:, ::1]


class SumsPlan(Record):
    """A `LocalBoard`'s tables. The last two have a row for each mark, and the others for a node."""

    bytes: Matrix
    scales: Matrix
    near: Matrix
    far: Matrix
    focus: Matrix
    holdings: Matrix


def pack_sums(plan: SumsPlan, board: Any, shelf: Shelf) -> int:
    """Put away a board's tables, and return the floats that any one buffer needs."""
    for name in SumsPlan.fields:
        shelf.put(getattr(plan, name), getattr(board, name))
    sums = max(SUMS_BY_NODE, SUMS_BY_HOLDING * plan.holdings.rows)
    return int(max(plan.scales.rows, sums) * plan.scales.width + 2 * plan.near.width)


@compiled
def read_board(plan: SumsPlan, weights: Weights, seen: Bytes, board: Floats) -> None:
    """Write each node's features, and then whether each node is next to the focus."""
    nodes, width, padded = plan.scales.rows, plan.scales.width, plan.near.width
    beside, marks = board[nodes * width :][:padded], board[nodes * width + padded :][:nodes]
    clear(board[: nodes * width + padded])
    for node in range(nodes):
        places, scales = indexes_of(weights, plan.bytes, node), row_of(weights, plan.scales, node)
        gather(board[node * width :], seen, places, scales)
    for mark in range(plan.focus.rows):
        read_marks(marks, seen, indexes_of(weights, plan.focus, mark))
        add_product(weights, beside, marks, weights.floats[plan.near.start :])


@compiled
def _sum(plan: SumsPlan, weights: Weights, board: Floats, factors: Floats, sums: Floats) -> None:
    """Its padding runs on into the place of the next sum."""
    totals = sums[: plan.scales.width]
    clear(totals)
    add_product(weights, totals, factors[: plan.scales.rows], board)


@compiled
def sum_around(plan: SumsPlan, weights: Weights, board: Floats, node: int, sums: Floats) -> None:
    """Write a node's sums, one after another."""
    count, width, padded = plan.bytes.width, plan.scales.width, plan.near.width
    near, beside = row_of(weights, plan.near, node), board[plan.scales.rows * width :]
    shared = beside[padded:]
    for other in range(padded):
        shared[other] = np.float32(SHARED_SCALE) * near[other] if beside[other] > ZERO else ZERO
    copy(sums, board[node * width :][:count])
    _sum(plan, weights, board, near, sums[count:])
    _sum(plan, weights, board, shared, sums[2 * count :])
    _sum(plan, weights, board, row_of(weights, plan.far, node), sums[3 * count :])


@compiled
def sum_holdings(
    plan: SumsPlan, weights: Weights, board: Floats, seen: Bytes, sums: Floats
) -> None:
    """Write the sums of each kind of holding. No `sum_around` may follow."""
    nodes, count, padded = plan.scales.rows, plan.bytes.width, plan.near.width
    beside = board[nodes * plan.scales.width :][:padded]
    marks = board[nodes * plan.scales.width + padded :][:nodes]
    for mark in range(plan.holdings.rows):
        read_marks(marks, seen, indexes_of(weights, plan.holdings, mark))
        for node in range(nodes):
            marks[node] *= np.float32(HOLDING_SCALE)
        clear(beside)
        add_product(weights, beside, marks, weights.floats[plan.near.start :])
        _sum(plan, weights, board, marks, sums[SUMS_BY_HOLDING * mark * count :])
        _sum(plan, weights, board, beside, sums[(SUMS_BY_HOLDING * mark + 1) * count :])


class CompiledSums:
    """The sums of many decisions, for torch."""

    def __init__(self, board: Any) -> None:
        memory, shelf = np.zeros(SumsPlan.dtype.itemsize, np.uint8), Shelf()
        self._room = pack_sums(view(SumsPlan, memory), board, shelf) + BLOCK
        self._packed = shelf.packed(memory)
        self._count, self._holdings = board.bytes.shape[1], len(board.holdings)

    def __call__(self, observations: Tensor, games: Tensor, nodes: Tensor) -> tuple[Tensor, Tensor]:
        """Return those around some games' nodes, sorted by game, and those of all the holdings."""
        seen = np.ascontiguousarray(observations.numpy(), np.uint8)
        bounds = np.searchsorted(games.numpy(), np.arange(len(seen) + 1))
        around = np.empty((len(nodes), SUMS_BY_NODE * self._count), np.float32)
        held = np.empty((len(seen), SUMS_BY_HOLDING * self._holdings * self._count), np.float32)
        listed = np.ascontiguousarray(nodes.numpy())

        def work(part: slice) -> int:
            room = np.empty((3, self._room), np.float32), np.empty(self._room, np.int32)
            own = seen[part], bounds[part.start :], held[part]
            return _sums.run(*self._packed, *room, listed, around, *own)

        in_parts(work, len(seen), torch.get_num_threads(), FEWEST_PER_THREAD)
        return torch.from_numpy(around), torch.from_numpy(held)


@Kernel.taking(BYTES, FLOATS, STARTS, MATRIX, STARTS, INTS, MATRIX, ROWS, INTS, MATRIX)
def _sums(
    memory: Bytes, floats: Floats, integers: Starts, room: Any, starts: Starts,
    nodes: Integers, around: Floats, observations: Bytes, bounds: Integers, held: Floats,
) -> int:  # fmt: skip
    plan, weights = view(SumsPlan, memory), Weights(floats, integers, starts, room[0])
    board, sums = room[1], room[2]
    for game in range(len(observations)):
        read_board(plan, weights, observations[game], board)
        for row in range(bounds[game], bounds[game + 1]):
            sum_around(plan, weights, board, nodes[row], sums)
            copy(around[row], sums[: around.shape[1]])
        sum_holdings(plan, weights, board, observations[game], sums)
        copy(held[game], sums[: held.shape[1]])
    return 0
