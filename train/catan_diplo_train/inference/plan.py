"""A network's weights and tables, laid out in two arrays, with a record of what lies where.

What is linear is folded into the next layer, such as the scales and the origin of the inputs.
"""

from typing import Any

import numpy as np
import torch
from torch import nn

from catan_diplo_env.core.compiler import Array, Bool, Int64, Record, field, view
from catan_diplo_env.core.compiler.vectors import BLOCK
from catan_diplo_train.kernels.neighbourhoods import SumsPlan, pack_sums
from catan_diplo_train.kernels.shelf import Matrix, Packed, Shelf, whole_rows
from catan_diplo_train.networks.base import Policy
from catan_diplo_train.networks.boards import Board, LocalBoard
from catan_diplo_train.networks.graph import GraphNetwork, Parties, Scorer
from catan_diplo_train.networks.layers import Features
from catan_diplo_train.networks.memory import HistoryEncoder, Memory
from catan_diplo_train.networks.opponents import DEALING_SCALE
from catan_diplo_train.networks.perceptron import Perceptron
from catan_diplo_train.runs.settings import Shape

MAX_DEPTH = 16


class BoardPlan(Record):
    """That of a `Board` or a `LocalBoard`. The first three have a row for each node."""

    bytes: Matrix
    scales: Matrix
    places: Matrix
    focus: Matrix  # a row for each mark
    sums: SumsPlan  # of a `LocalBoard`, in place of the bytes, the scales and the focus
    first: Matrix
    depth: Int64  # of the layers after that one
    heard: Array[Matrix] = field(MAX_DEPTH)  # by node, how many it hears, and where each begins
    loudness: Array[Matrix] = field(MAX_DEPTH)  # by node, of those
    rounds: Array[Matrix] = field(MAX_DEPTH)  # of a node, and then of anything that it hears


class ScorerPlan(Record):
    """That of a `Scorer`. Most have a row for each action."""

    aimed: Matrix
    aims: Matrix
    details: Matrix
    scales: Matrix
    biases: Matrix  # which its traits add to the hidden layer
    last: Matrix  # its weights for that layer, and then a bias
    context: Matrix
    first: Matrix
    presence: Matrix
    players: Int64  # that an opponent model describes
    opponent_width: Int64  # with its padding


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
    others: Matrix
    opponent_width: Int64


class MemoryPlan(Record):
    """That of a `Memory`."""

    units: Int64
    state_size: Int64
    lstm: Bool
    of_input: Matrix
    of_state: Matrix
    output: Matrix


class OpponentsPlan(Record):
    """That of an `OpponentModel`."""

    dealings: Matrix
    marks: Matrix
    first: Matrix
    last: Matrix
    history_start: Int64
    causes: Int64
    starts: Matrix
    embedding: Matrix  # without its bias
    memory: MemoryPlan


class HistoryPlan(Record):
    """That of a `HistoryEncoder`."""

    events: Int64
    history_start: Int64
    columns: Matrix  # of the categories, with their highest values and first inputs, by row
    numbers: Matrix
    places: Matrix
    embedding: Matrix
    from_history: Matrix


class Plan(Record):
    """That of a whole policy. A part that it lacks is all zeros."""

    width: Int64  # of the trunk, without padding
    depth: Int64
    summary: Int64  # the inputs that the trunk gets from the board, with their padding
    first_overall: Int64  # the place of the input that follows those, and the opponents'
    room: Int64  # the floats that any one buffer needs
    overall: Matrix
    kinds: Matrix
    trunk: Array[Matrix] = field(MAX_DEPTH)
    norms: Array[Matrix] = field(MAX_DEPTH)  # a row of gains, and one of biases
    heads: Matrix  # to the actions, and then the value
    board: BoardPlan
    scorer: ScorerPlan
    parties: PartiesPlan
    history: HistoryPlan
    memory: MemoryPlan
    opponents: OpponentsPlan


def has_twin(policy: Policy) -> bool:
    """Say whether `packed` takes a policy. A subclass may compute something else."""
    return type(policy) in (GraphNetwork, Perceptron) and policy.kinds.is_cpu


@torch.no_grad()
def packed(policy: Any) -> Packed:
    """Return a copy of a policy's weights for compiled code."""
    memory, shelf = np.zeros(Plan.dtype.itemsize, np.uint8), Shelf()
    plan, graph = view(Plan, memory), isinstance(policy, GraphNetwork)
    first, *others = (each for each in policy.trunk if isinstance(each, nn.Linear))
    plan.width, plan.depth = first.out_features, 1 + len(others)

    features: Features = policy.features
    count = len(features.weights)
    overall, summary = first.weight.T[:count], first.weight.T[count:]
    parts = [*map(whole_rows, summary.split(policy.summary_parts if graph else []))]
    plan.summary = sum(map(len, parts[: len(policy.board.summary_parts)])) if graph else 0
    plan.first_overall = sum(map(len, parts))
    bias, scaled = first.bias - features.origin @ overall, features.weights[:, None] * overall
    shelf.put(plan.overall, torch.arange(count) if features.chosen is None else features.chosen)
    shelf.put_layer(plan.trunk[0], bias, *parts, scaled)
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
        plan.room = _pack_board(plan.board, policy.board, shelf)
        _pack_scorer(plan.scorer, policy.scorer, policy.shape, shelf)
        _pack_parties(plan.parties, policy.parties, shelf)
    if graph and policy.opponents:
        _pack_opponents(plan, policy, shelf)
    if policy.recall.history:
        _pack_history(plan.history, policy.recall.history, shelf)
    if policy.recall.memory:
        _pack_memory(plan.memory, policy.recall.memory, shelf)
    parties = plan.parties
    likings = parties.bytes.rows * max(parties.first.width, parties.last.width)
    plan.room = max(plan.room, shelf.longest, likings) + BLOCK
    return shelf.packed(memory)


def _pack_board(plan: BoardPlan, board: Board | LocalBoard, shelf: Shelf) -> int:
    """Return the floats that any one buffer needs for it."""
    blank = torch.zeros(board.focus.shape[1], board.first.out_features)
    shelf.put(plan.places, blank if board.places is None else board.places[:, 0])
    shelf.put_linear(plan.first, board.first)
    room = plan.places.rows * plan.places.width
    if isinstance(board, Board):
        _pack_messages(plan, board, shelf)
        return room
    plan.depth = len(board.others)
    other: Any
    for number, other in enumerate(board.others):
        shelf.put_linear(plan.rounds[number], other)
    return max(room, pack_sums(plan.sums, board, shelf))


def _pack_messages(plan: BoardPlan, board: Board, shelf: Shelf) -> None:
    scales = board.scales[..., 0].T
    shelf.put(plan.bytes, board.bytes.view(-1, len(scales)).T)
    shelf.put(plan.scales, scales)
    shelf.put(plan.focus, board.focus)
    plan.depth = len(board.reach)
    own: Any
    for number, (reach, own, heard) in enumerate(
        zip(board.reach, board.own, board.heard, strict=True)
    ):
        loudness, nodes = reach.sort(dim=1, descending=True, stable=True)
        counts = reach.count_nonzero(dim=1)[:, None]
        shelf.put(plan.heard[number], torch.cat([counts, nodes * int(plan.places.width)], dim=1))
        shelf.put(plan.loudness[number], loudness)
        shelf.put_layer(plan.rounds[number], own.bias, whole_rows(own.weight.T), heard)


def _pack_scorer(plan: ScorerPlan, scorer: Scorer, shape: Shape, shelf: Shelf) -> None:
    sizes = [
        shape.node_width,
        scorer.details.shape[1],
        scorer.traits.shape[1],
        shape.opponent_width,
    ]
    nodes, details, traits, others = scorer.first.weight.T.split(sizes)
    for name in ("aimed", "aims", "details", "scales"):
        shelf.put(getattr(plan, name), getattr(scorer, name))
    shelf.put(plan.biases, scorer.traits @ traits)
    shelf.put(
        plan.last, scorer.traits @ torch.cat([scorer.last.weight, scorer.last.bias[:, None]], 1)
    )
    shelf.put_linear(plan.context, scorer.context)
    shelf.put_layer(plan.first, scorer.first.bias, whole_rows(nodes), whole_rows(others), details)


def _pack_parties(plan: PartiesPlan, parties: Parties, shelf: Shelf) -> None:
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


def _pack_opponents(whole: Plan, policy: Any, shelf: Shelf) -> None:
    plan, model = whole.opponents, policy.opponents
    shelf.put(plan.dealings, model.dealings)
    shelf.put(plan.marks, model.marks)
    bias = model.first.bias + (model.events.embedding.bias if model.events else 0)
    shelf.put_layer(plan.first, bias, DEALING_SCALE * model.first.weight.T)
    shelf.put_linear(plan.last, model.last)
    plan.history_start = model.events.start if model.events else policy.observation_size
    if model.events:
        plan.causes = model.events.causes
        shelf.put(plan.starts, model.events.starts)
        shelf.put(plan.embedding, model.events.embedding.weight.T)
    if model.memory:
        _pack_memory(plan.memory, model.memory, shelf)
    shelf.put(whole.scorer.presence, policy.scorer.presence)
    shelf.put_linear(whole.parties.others, policy.parties.others)
    whole.scorer.players, width = plan.dealings.rows, plan.last.width
    whole.scorer.opponent_width = whole.parties.opponent_width = width
    whole.room = max(whole.room, plan.dealings.rows * width)


def _pack_history(plan: HistoryPlan, history: HistoryEncoder, shelf: Shelf) -> None:
    plan.events, plan.history_start = len(history.places), history.start
    shelf.put(plan.columns, torch.stack([history.categories, history.highest, history.firsts], 1))
    shelf.put(plan.numbers, history.numbers)
    shelf.put(plan.places, history.places.T)
    shelf.put_linear(plan.embedding, history.embedding)
    weights = history.output.weight.T / len(history.places) ** 0.5
    shelf.put_layer(plan.from_history, history.output.bias, weights)


def _pack_memory(plan: MemoryPlan, memory: Memory, shelf: Shelf) -> None:
    cell: Any = memory.cell
    plan.units, plan.state_size = cell.hidden_size, memory.state_size
    plan.lstm = isinstance(cell, nn.LSTMCell)
    shelf.put_layer(plan.of_input, cell.bias_ih, cell.weight_ih.T)
    shelf.put_layer(plan.of_state, cell.bias_hh, cell.weight_hh.T)
    shelf.put_linear(plan.output, memory.output)
