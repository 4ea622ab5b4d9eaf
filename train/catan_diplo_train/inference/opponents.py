"""The twin of `networks/opponents.py`, and of the memory cell that it shares with the trunk."""

import numpy as np

from catan_diplo_env.core.compiler import Array, Bytes, array, clear, compiled
from catan_diplo_env.core.compiler.vectors import Floats
from catan_diplo_env.core.engine.history import NUMBERS, SeenEvent
from catan_diplo_env.core.events import Kind
from catan_diplo_train.inference.buffers import Buffers
from catan_diplo_train.inference.plan import MemoryPlan, OpponentsPlan
from catan_diplo_train.kernels.layers import (
    ONE,
    ROOTS,
    Weights,
    add,
    add_product,
    indexes_of,
    linear,
    read_marks,
    rectify,
    row_of,
    sigmoid,
    tanh,
)
from catan_diplo_train.networks.opponents import DEEDS, PEOPLE, SIGNS

LAST_KIND = len(Kind)


@compiled
def remember(
    plan: MemoryPlan, weights: Weights, room: Buffers, seen: Floats, state: Floats
) -> None:
    """Take one step of a GRU or an LSTM. The gates are in torch's order."""
    units, new, old = plan.units, room.inputs, room.spare
    linear(weights, plan.of_input, seen, new)
    linear(weights, plan.of_state, state, old)
    for unit in range(units):
        second, third, fourth = unit + units, unit + 2 * units, unit + 3 * units
        admitted, kept = sigmoid(new[unit] + old[unit]), sigmoid(new[second] + old[second])
        if plan.lstm:
            state[second] = kept * state[second] + admitted * tanh(new[third] + old[third])
            state[unit] = sigmoid(new[fourth] + old[fourth]) * tanh(state[second])
        else:
            state[unit] = kept * state[unit] + (ONE - kept) * tanh(
                new[third] + admitted * old[third]
            )


@compiled
def recall(plan: MemoryPlan, weights: Weights, room: Buffers, seen: Floats, state: Floats) -> None:
    """Add what a memory holds to what is seen."""
    linear(weights, plan.output, state, room.outputs)
    add(seen, room.outputs[: plan.output.width])


@compiled
def describe(
    plan: OpponentsPlan, weights: Weights, room: Buffers, seen: Bytes, state: Floats
) -> None:
    """Write each player's description into `room.opponents`, and update the state."""
    events: Array[SeenEvent] = array(SeenEvent, seen[plan.history_start :])
    unread, size, hidden = NUMBERS, plan.memory.state_size, room.hidden[: plan.first.width]
    if len(events) and size:
        latest = events[len(events) - 1].number
        unread, state[-1] = int(latest - np.int64(state[-1])) % NUMBERS, latest
    for player in range(plan.dealings.rows):
        for number, place in enumerate(indexes_of(weights, plan.dealings, player)):
            room.inputs[number] = ROOTS[seen[np.uint32(place)]]
        linear(weights, plan.first, room.inputs, hidden)
        for place in range(max(0, len(events) - unread), len(events)):
            _embed(plan, weights, events[place], player, hidden)
        rectify(hidden)
        if size:
            own = state[player * size : (player + 1) * size]
            if unread:
                remember(plan.memory, weights, room, hidden, own)
            recall(plan.memory, weights, room, hidden, own)
        linear(weights, plan.last, hidden, room.opponents[player * len(hidden) :])
    rectify(room.opponents[: plan.dealings.rows * len(hidden)])


@compiled
def _embed(
    plan: OpponentsPlan, weights: Weights, event: SeenEvent, player: int, hidden: Floats
) -> None:
    pair = PEOPLE * min(event.actor, PEOPLE - 1) + min(event.target, PEOPLE - 1)
    start = indexes_of(weights, plan.starts, pair)[player]
    if event.kind and start < plan.embedding.rows:
        deed = SIGNS * min(event.kind, LAST_KIND) + (event.amount > 0) + (event.negative > 0)
        add(hidden, row_of(weights, plan.embedding, start + deed))
        add(
            hidden,
            row_of(weights, plan.embedding, start + DEEDS + min(event.cause, plan.causes - 1)),
        )


@compiled
def summarise(
    plan: OpponentsPlan, weights: Weights, room: Buffers, seen: Bytes, means: Floats
) -> None:
    """Write the mean marked player, for each mark."""
    width, marked = plan.last.width, room.outputs[: plan.marks.width]
    clear(means[: plan.marks.rows * width])
    for mark in range(plan.marks.rows):
        read_marks(marked, seen, indexes_of(weights, plan.marks, mark))
        count = np.float32(0)
        for flag in marked:
            count += flag
        for player in range(len(marked)):
            marked[player] /= max(ONE, count)
        add_product(weights, means[mark * width :][:width], marked, room.opponents)
