"""A network's weights and tables, laid out in two arrays, with a record of what lies where.

Every width is padded with zeros to whole blocks. What is linear is folded into the next layer,
such as the scales and the origin of the inputs.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from catan_diplo_env.core.compiler import Array, Bool, Bytes, Int64, Record, field, view
from catan_diplo_env.core.compiler.vectors import BLOCK, Floats, Starts
from catan_diplo_train.networks.base import Policy
from catan_diplo_train.networks.graph import Board, GraphNetwork, Parties, Scorer
from catan_diplo_train.networks.layers import Features
from catan_diplo_train.networks.memory import HistoryEncoder, Memory
from catan_diplo_train.networks.perceptron import Perceptron

MAX_DEPTH = 16


class Matrix(Record):
    """Rows among the floats or among the integers. A layer's first row is its bias."""

    start: Int64
    rows: Int64
    width: Int64


class BoardPlan(Record):
    """That of a `Board`. `bytes`, `scales` and `places` have a row for each node."""

    bytes: Matrix
    scales: Matrix
    places: Matrix
    focus: Matrix  # a row for each mark
    first: Matrix
    depth: Int64
    heard: Array[Matrix] = field(MAX_DEPTH)  # by node, how many it hears, and where each begins
    loudness: Array[Matrix] = field(MAX_DEPTH)  # by node, of those
    rounds: Array[Matrix] = field(MAX_DEPTH)  # of a node, and then of what it hears


class ScorerPlan(Record):
    """That of a `Scorer`. All but `aimed`, `context` and `first` have a row for each action."""

    aimed: Matrix
    aims: Matrix
    details: Matrix
    scales: Matrix
    biases: Matrix  # which its traits add to the hidden layer
    last: Matrix  # its weights for that layer, and then a bias
    context: Matrix
    first: Matrix


class PartiesPlan(Record):
    """That of `Parties`."""

    bytes: Matrix
    actions: Matrix
    left_out: Matrix
    origins: Matrix  # by party, what centring adds to the first layer
    scales: Matrix
    context: Matrix
    first: Matrix
    second: Matrix
    last: Matrix  # to the actions


class RecallPlan(Record):
    """That of a `Recall`. A part that it lacks has no rows."""

    events: Int64
    history_start: Int64
    columns: Matrix  # of the categories, with their highest values and first inputs, by row
    numbers: Matrix
    places: Matrix
    embedding: Matrix
    from_history: Matrix
    units: Int64
    lstm: Bool
    of_input: Matrix
    of_state: Matrix
    from_memory: Matrix


class Plan(Record):
    """That of a whole policy. A perceptron has no board, scorer, parties or norms."""

    width: Int64  # of the trunk, without padding
    depth: Int64
    sees_board: Bool
    room: Int64  # the floats that any one buffer needs
    overall: Matrix
    kinds: Matrix
    trunk: Array[Matrix] = field(MAX_DEPTH)
    norms: Array[Matrix] = field(MAX_DEPTH)  # a row of gains, and one of biases
    heads: Matrix  # to the actions, and then the value
    board: BoardPlan
    scorer: ScorerPlan
    parties: PartiesPlan
    recall: RecallPlan


class Packed(NamedTuple):
    """A `Plan` as bytes, and what it points into."""

    plan: Bytes
    floats: Floats
    integers: Starts


def has_twin(policy: Policy) -> bool:
    """Say whether `packed` takes a policy. A subclass may compute something else."""
    return type(policy) in (GraphNetwork, Perceptron) and policy.kinds.is_cpu


@torch.no_grad()
def packed(policy: Any) -> Packed:
    """Return a copy of a policy's weights for compiled code."""
    memory, shelf = np.zeros(Plan.dtype.itemsize, np.uint8), _Shelf()
    plan, graph = view(Plan, memory), isinstance(policy, GraphNetwork)
    first, *others = (each for each in policy.trunk if isinstance(each, nn.Linear))
    plan.width, plan.depth = first.out_features, 1 + len(others)
    plan.sees_board = graph and policy.shape.board == "everywhere"

    features: Features = policy.features
    count = len(features.weights)
    overall, summary = first.weight.T[:count], first.weight.T[count:]
    parts = summary.split(policy.shape.node_width) if len(summary) else ()
    bias, scaled = first.bias - features.origin @ overall, features.weights[:, None] * overall
    shelf.put(plan.overall, torch.arange(count) if features.chosen is None else features.chosen)
    shelf.put_layer(plan.trunk[0], bias, *map(_whole_rows, parts), scaled)
    for number, layer in enumerate(others, 1):
        shelf.put_linear(plan.trunk[number], layer)
    for number, norm in enumerate(m for m in policy.trunk.modules() if isinstance(m, nn.LayerNorm)):
        shelf.put(plan.norms[number], torch.stack([norm.weight, norm.bias]))

    heads = torch.cat(
        [policy.actions.weights(), torch.cat([policy.value.bias[None], policy.value.weight], 1)]
    )
    shelf.put_layer(plan.heads, heads[:, 0], heads[:, 1:].T)
    shelf.put(plan.kinds, policy.kinds.argmax(dim=1))
    if graph:
        _pack_board(plan.board, policy.board, shelf)
        _pack_scorer(plan.scorer, policy.scorer, policy.shape.node_width, shelf)
        _pack_parties(plan.parties, policy.parties, shelf)
    if policy.recall.history:
        _pack_history(plan.recall, policy.recall.history, shelf)
    if policy.recall.memory:
        _pack_memory(plan.recall, policy.recall.memory, shelf)
    nodes, parties = plan.board.places, plan.parties
    spreads = (
        nodes.rows * nodes.width,
        parties.bytes.rows * max(parties.first.width, parties.last.width),
    )
    plan.room = max(shelf.longest, *spreads)
    return Packed(memory, np.concatenate(shelf.floats), np.concatenate(shelf.integers))


def _pack_board(plan: BoardPlan, board: Board, shelf: "_Shelf") -> None:
    scales, width = board.scales[..., 0].T, board.first.out_features
    shelf.put(plan.bytes, board.bytes.view(-1, len(scales)).T)
    shelf.put(plan.scales, scales)
    shelf.put(
        plan.places, torch.zeros(len(scales), width) if board.places is None else board.places[:, 0]
    )
    shelf.put(plan.focus, board.focus)
    shelf.put_linear(plan.first, board.first)
    plan.depth = len(board.reach)
    own: Any
    for number, (reach, own, heard) in enumerate(
        zip(board.reach, board.own, board.heard, strict=True)
    ):
        loudness, nodes = reach.sort(dim=1, descending=True, stable=True)
        counts = reach.count_nonzero(dim=1)[:, None]
        shelf.put(plan.heard[number], torch.cat([counts, nodes * int(plan.places.width)], dim=1))
        shelf.put(plan.loudness[number], loudness)
        shelf.put_layer(plan.rounds[number], own.bias, _whole_rows(own.weight.T), heard)


def _pack_scorer(plan: ScorerPlan, scorer: Scorer, node_width: int, shelf: "_Shelf") -> None:
    sizes = [node_width, scorer.details.shape[1], scorer.traits.shape[1]]
    nodes, details, traits = scorer.first.weight.T.split(sizes)
    for name in ("aimed", "aims", "details", "scales"):
        shelf.put(getattr(plan, name), getattr(scorer, name))
    shelf.put(plan.biases, scorer.traits @ traits)
    shelf.put(
        plan.last, scorer.traits @ torch.cat([scorer.last.weight, scorer.last.bias[:, None]], 1)
    )
    shelf.put_linear(plan.context, scorer.context)
    shelf.put_layer(plan.first, scorer.first.bias, _whole_rows(nodes), details)


def _pack_parties(plan: PartiesPlan, parties: Parties, shelf: "_Shelf") -> None:
    first, second, last = (each for each in parties.layers if isinstance(each, nn.Linear))
    count = parties.bytes.shape[1]
    shelf.put(plan.bytes, parties.bytes)
    shelf.put(plan.actions, parties.actions)
    shelf.put(plan.left_out, parties.left_out.float())
    shelf.put(plan.origins, -parties.features.origin.view(-1, count) @ first.weight.T[:count])
    shelf.put(plan.scales, parties.features.weights.view(-1, count))
    shelf.put_linear(plan.first, first)
    shelf.put_linear(plan.second, second)
    shelf.put_layer(plan.last, last.bias @ parties.traits, last.weight.T @ parties.traits)
    if parties.context:
        shelf.put_linear(plan.context, parties.context)


def _pack_history(plan: RecallPlan, history: HistoryEncoder, shelf: "_Shelf") -> None:
    plan.events, plan.history_start = len(history.places), history.start
    shelf.put(plan.columns, torch.stack([history.categories, history.highest, history.firsts], 1))
    shelf.put(plan.numbers, history.numbers)
    shelf.put(plan.places, history.places.T)
    shelf.put_linear(plan.embedding, history.embedding)
    weights = history.output.weight.T / len(history.places) ** 0.5
    shelf.put_layer(plan.from_history, history.output.bias, weights)


def _pack_memory(plan: RecallPlan, memory: Memory, shelf: "_Shelf") -> None:
    cell: Any = memory.cell
    plan.units, plan.lstm = cell.hidden_size, isinstance(cell, nn.LSTMCell)
    shelf.put_layer(plan.of_input, cell.bias_ih, cell.weight_ih.T)
    shelf.put_layer(plan.of_state, cell.bias_hh, cell.weight_hh.T)
    shelf.put_linear(plan.from_memory, memory.output)


def _whole_rows(weights: Tensor) -> Tensor:
    """Add rows for the padding of an input that another follows."""
    return nn.functional.pad(weights, (0, 0, 0, -len(weights) % BLOCK))


class _Shelf:
    """The arrays so far."""

    def __init__(self) -> None:
        self.floats, self.integers = list[NDArray[Any]](), list[NDArray[Any]]()
        self.longest = 0

    def put(self, matrix: Matrix, values: Tensor) -> None:
        rows = np.atleast_2d(values.numpy())
        if values.is_floating_point():
            rows, kept = np.pad(rows, ((0, 0), (0, -rows.shape[1] % BLOCK))), self.floats
        else:
            rows, kept = rows.astype(np.int32), self.integers
        matrix.start, (matrix.rows, matrix.width) = sum(map(len, kept)), rows.shape
        kept.append(rows.ravel())
        self.longest = max(self.longest, *rows.shape)

    def put_layer(self, matrix: Matrix, bias: Tensor, *weights: Tensor) -> None:
        self.put(matrix, torch.cat([bias[None], *weights]))

    def put_linear(self, matrix: Matrix, linear: nn.Linear) -> None:
        self.put_layer(matrix, linear.bias, linear.weight.T)
