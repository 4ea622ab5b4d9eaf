"""The forward pass for one decision. Each function is the twin of a module in `networks/`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes, clear, compiled, compiled_apart, copy
from catan_diplo_env.core.compiler.vectors import Floats, add_rows
from catan_diplo_env.core.engine.history import SeenEvent
from catan_diplo_env.core.graph import ABSENT
from catan_diplo_train.inference import opponents
from catan_diplo_train.inference.buffers import Buffers
from catan_diplo_train.inference.plan import BoardPlan, HistoryPlan, PartiesPlan, Plan, ScorerPlan
from catan_diplo_train.kernels.layers import (
    ONE,
    ROOTS,
    ZERO,
    Weights,
    add,
    add_product,
    gather,
    indexes_of,
    linear,
    normalise,
    read_marks,
    rectify,
    row_of,
)
from catan_diplo_train.kernels.neighbourhoods import read_board, sum_around, sum_holdings
from catan_diplo_train.kernels.shelf import Matrix
from catan_diplo_train.networks.base import FORBIDDEN

Mask = NDArray[np.int8]

EVENT_BYTES = SeenEvent.dtype.itemsize
CATEGORY, HIGHEST, FIRST = range(3)  # in a row of `HistoryPlan.columns`


@compiled_apart
def forward(
    plan: Plan, weights: Weights, room: Buffers, seen: Bytes, mask: Mask, state: Floats
) -> float:
    """Write the log-probabilities into `room.logits`, update the state, and return the value."""
    aiming = plan.scorer.aimed.rows > 0 and _aims_at_board(plan.scorer, weights, mask)
    if plan.opponents.dealings.rows:
        opponents.describe(plan.opponents, weights, room, seen, state)
    if plan.board.sums.bytes.rows:
        _mark_wanted(plan, weights, room.logits, seen, mask)
        _local_board(plan, weights, room, seen)
    elif plan.summary or aiming:
        _board(plan.board, weights, room, seen)
        if plan.summary:
            _summarise(plan.board, weights, room, seen)
    opponents.summarise(plan.opponents, weights, room, seen, room.inputs[plan.summary :])
    _trunk(plan, weights, room, seen)
    if plan.history.events:
        _history(plan.history, weights, room, seen)
    if plan.memory.state_size:
        opponents.remember(plan.memory, weights, room, room.hidden, state)
        opponents.recall(plan.memory, weights, room, room.hidden, state)
    linear(weights, plan.heads, room.hidden, room.logits)
    if aiming:
        _scorer(plan.scorer, plan.board.places.width, weights, room, seen, mask)
    if plan.parties.bytes.rows and _addresses_anyone(plan.parties, weights, mask):
        _parties(plan.parties, weights, room, seen, mask)
    _log_softmax_among_kinds(indexes_of(weights, plan.kinds, 0), room, mask)
    return float(room.logits[len(mask)])


@compiled
def _aims_at_board(plan: ScorerPlan, weights: Weights, mask: Mask) -> bool:
    aimed, count = indexes_of(weights, plan.aimed, 0), 0
    for action in range(len(mask)):
        count += aimed[action] * mask[action]
    return count > 0


@compiled
def _addresses_anyone(plan: PartiesPlan, weights: Weights, mask: Mask) -> bool:
    for action in indexes_of(weights, plan.actions, 0):
        if mask[action]:
            return True
    return False


@compiled
def _board(plan: BoardPlan, weights: Weights, room: Buffers, seen: Bytes) -> None:
    count, width, inputs = plan.places.rows, plan.places.width, room.inputs
    for node in range(count):
        own = room.nodes[node * width : (node + 1) * width]
        gather(
            inputs, seen, indexes_of(weights, plan.bytes, node), row_of(weights, plan.scales, node)
        )
        linear(weights, plan.first, inputs, own)
        add(own, row_of(weights, plan.places, node))
    rectify(room.nodes[: count * width])
    for number in range(plan.depth):
        before, heard = room.spare[: count * width], inputs[width : 2 * width]
        copy(before, room.nodes[: count * width])
        for node in range(count):
            copy(inputs, before[node * width : (node + 1) * width])
            clear(heard)
            others = indexes_of(weights, plan.heard[number], node)
            loudness = row_of(weights, plan.loudness[number], node)
            add_rows(heard, before, others[1 : 1 + others[0]], loudness)
            linear(weights, plan.rounds[number], inputs, room.nodes[node * width :])
        rectify(room.nodes[: count * width])


@compiled
def _summarise(plan: BoardPlan, weights: Weights, room: Buffers, seen: Bytes) -> None:
    """Begin the inputs with the mean node and the marked ones."""
    count, width = plan.places.rows, plan.places.width
    clear(room.inputs[: (1 + plan.focus.rows) * width])
    for node in range(count):
        room.outputs[node] = ONE / np.float32(count)
    add_product(weights, room.inputs[:width], room.outputs[:count], room.nodes)
    _sum_marked(plan.focus, width, weights, room, seen, room.inputs[width:])


@compiled
def _sum_marked(
    focus: Matrix, width: int, weights: Weights, room: Buffers, seen: Bytes, sums: Floats
) -> None:
    for mark in range(focus.rows):
        read_marks(room.outputs, seen, indexes_of(weights, focus, mark))
        add_product(weights, sums[mark * width :][:width], room.outputs[: focus.width], room.nodes)


@compiled
def _mark_wanted(plan: Plan, weights: Weights, wanted: Floats, seen: Bytes, mask: Mask) -> None:
    """Mark the nodes that are in focus, or at which a legal action aims."""
    focus = plan.board.sums.focus
    clear(wanted[: focus.width])
    for mark in range(focus.rows):
        for node, place in enumerate(indexes_of(weights, focus, mark)):
            wanted[node] += np.float32(seen[np.uint32(place)])
    for action in range(len(mask)):
        if mask[action]:
            for node in indexes_of(weights, plan.scorer.aims, action):
                if node != ABSENT:
                    wanted[node] = ONE


@compiled
def _local_board(plan: Plan, weights: Weights, room: Buffers, seen: Bytes) -> None:
    """Describe the nodes that are marked among the logits, and begin the inputs with a summary."""
    board, sums, width = plan.board, plan.board.sums, plan.board.places.width
    read_board(sums, weights, seen, room.spare)
    for node in range(board.places.rows):
        if not room.logits[node]:
            continue
        own = room.nodes[node * width :][:width]
        sum_around(sums, weights, room.spare, node, room.inputs)
        linear(weights, board.first, room.inputs, own)
        add(own, row_of(weights, board.places, node))
        rectify(own)
        for number in range(board.depth):
            copy(room.inputs, own)
            linear(weights, board.rounds[number], room.inputs, own)
            rectify(own)
    clear(room.inputs[: plan.summary])
    _sum_marked(sums.focus, width, weights, room, seen, room.inputs)
    sum_holdings(sums, weights, room.spare, seen, room.inputs[sums.focus.rows * width :])


@compiled
def _trunk(plan: Plan, weights: Weights, room: Buffers, seen: Bytes) -> None:
    overall = room.inputs[plan.first_overall :]
    for number, place in enumerate(indexes_of(weights, plan.overall, 0)):
        overall[number] = ROOTS[seen[np.uint32(place)]]
    for number in range(plan.depth):
        linear(weights, plan.trunk[number], room.inputs, room.hidden)
        if plan.norms[number].rows:
            normalise(weights, plan.norms[number], room.hidden[: plan.width])
        rectify(room.hidden[: plan.width])
        copy(room.inputs, room.hidden[: plan.width])


@compiled
def _history(plan: HistoryPlan, weights: Weights, room: Buffers, seen: Bytes) -> None:
    inputs, embedded = room.inputs[: plan.embedding.rows - 1], room.outputs[: plan.embedding.width]
    total, first_number = room.spare[: len(embedded)], len(inputs) - plan.numbers.width - 1
    clear(total)
    for place in range(plan.events):
        event = seen[plan.history_start + place * EVENT_BYTES :]
        if event[0]:
            clear(inputs)
            for row in range(plan.columns.rows):
                column = indexes_of(weights, plan.columns, row)
                inputs[column[FIRST] + min(event[column[CATEGORY]], column[HIGHEST])] = ONE
            for number, byte in enumerate(indexes_of(weights, plan.numbers, 0)):
                inputs[first_number + number] = np.log(ONE + np.float32(event[byte]))
            inputs[-1] = row_of(weights, plan.places, 0)[place]
            linear(weights, plan.embedding, inputs, embedded)
            rectify(embedded)
            add(total, embedded)
    linear(weights, plan.from_history, total, room.outputs)
    add(room.hidden, room.outputs[: plan.from_history.width])


@compiled
def _scorer(
    plan: ScorerPlan, width: int, weights: Weights, room: Buffers, seen: Bytes, mask: Mask
) -> None:
    context, hidden = room.spare[: plan.context.width], room.outputs[: plan.context.width]
    linear(weights, plan.context, room.hidden, context)
    for action, aimed in enumerate(indexes_of(weights, plan.aimed, 0)):
        if not aimed * mask[action]:
            continue
        clear(room.inputs[:width])
        for node in indexes_of(weights, plan.aims, action):
            if node != ABSENT:
                add(room.inputs, room.nodes[node * width : (node + 1) * width])
        details, scales = (
            indexes_of(weights, plan.details, action),
            row_of(weights, plan.scales, action),
        )
        gather(room.inputs[width + plan.opponent_width :], seen, details, scales)
        if plan.players:
            _sum_concerned(plan, weights, room, seen, action, room.inputs[width:])
        linear(weights, plan.first, room.inputs, hidden)
        add(hidden, context)
        add(hidden, row_of(weights, plan.biases, action))
        rectify(hidden)
        last = row_of(weights, plan.last, action)
        score = last[len(hidden)]
        for unit in range(len(hidden)):
            score += hidden[unit] * last[unit]
        room.logits[action] += score


@compiled
def _sum_concerned(
    plan: ScorerPlan, weights: Weights, room: Buffers, seen: Bytes, action: int, total: Floats
) -> None:
    places, width = indexes_of(weights, plan.presence, action), plan.opponent_width
    each = len(places) // plan.players
    clear(total[:width])
    for player in range(plan.players):
        for place in places[player * each : (player + 1) * each]:
            if seen[np.uint32(place)]:
                add(total, room.opponents[player * width : (player + 1) * width])
                break


@compiled
def _parties(plan: PartiesPlan, weights: Weights, room: Buffers, seen: Bytes, mask: Mask) -> None:
    """The nodes have been used by now, so their buffer holds how much each party likes what."""
    count, width, likings = plan.bytes.width, plan.first.width, room.nodes
    if plan.context.rows:
        linear(weights, plan.context, room.hidden, room.spare)
    for party in range(plan.bytes.rows):
        scales, hidden = row_of(weights, plan.scales, party), room.outputs[:width]
        for number, place in enumerate(indexes_of(weights, plan.bytes, party)):
            byte = seen[np.uint32(place)]
            room.inputs[number] = ROOTS[byte] * scales[number]
            room.inputs[count + number], room.inputs[2 * count + number] = byte > 0, byte > 1
        linear(weights, plan.first, room.inputs, hidden)
        add(hidden, row_of(weights, plan.origins, party))
        if plan.context.rows:
            add(hidden, room.spare[party * width : (party + 1) * width])
        if plan.others.rows:
            linear(weights, plan.others, room.opponents[party * plan.opponent_width :], room.inputs)
            add(hidden, room.inputs[:width])
        rectify(hidden)
        linear(weights, plan.second, hidden, room.inputs)
        rectify(room.inputs[:width])
        linear(weights, plan.last, room.inputs, likings[party * plan.last.width :])
        add(likings[party * plan.last.width :], row_of(weights, plan.left_out, party))
    for number, action in enumerate(indexes_of(weights, plan.actions, 0)):
        if mask[action]:
            own = likings[number : plan.bytes.rows * plan.last.width : plan.last.width]
            room.logits[action] += _log_sum_exp(own)


@compiled
def _log_sum_exp(levels: Floats) -> np.float32:
    most, total = levels[0], ZERO
    for level in levels:
        most = max(most, level)
    for level in levels:
        total += np.exp(level - most)
    return np.float32(most + np.log(total))


@compiled
def _log_softmax_among_kinds(kinds: Any, room: Buffers, mask: Mask) -> None:
    logits, counts, legal, count = room.logits, room.spare[: len(mask)], room.inputs, 0
    clear(counts)
    for action in range(len(mask)):
        if mask[action]:
            counts[kinds[action]] += ONE
    for kind in range(len(counts)):
        if counts[kind]:
            counts[kind] = np.log(counts[kind])
    for action in range(len(mask)):
        if mask[action]:
            legal[count] = logits[action] = logits[action] - counts[kinds[action]]
            count += 1
    total = _log_sum_exp(legal[:count]) if count else ZERO
    for action in range(len(mask)):
        logits[action] = logits[action] - total if mask[action] else np.float32(FORBIDDEN)
