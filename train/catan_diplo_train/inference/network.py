"""A compiled copy of a policy, for Python to call on many decisions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes, Kernel, copy, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.compiler.vectors import FLOATS, STARTS, Floats, Starts
from catan_diplo_env.core.concurrency.threads import in_parts
from catan_diplo_env.core.engine.kernels import INTS, MASKS, ROWS, Integers
from catan_diplo_env.core.engine.seeds import Seeds
from catan_diplo_train.inference.buffers import BUFFERS, buffers_in
from catan_diplo_train.inference.forward import forward
from catan_diplo_train.inference.plan import Plan, packed
from catan_diplo_train.inference.sampling import best_action, draw_actions
from catan_diplo_train.kernels.layers import Weights, indexes_of
from catan_diplo_train.networks.base import Policy

Masks = NDArray[np.int8]

FEWEST_PER_THREAD = 32  # decisions
MATRIX = types.float32[:, ::1]
_NETWORK = (BYTES, FLOATS, STARTS, MATRIX, STARTS)  # what is packed, and a thread's room


class CompiledNetwork:
    """A policy's weights as they were when this was made. Many threads may call it at once."""

    def __init__(self, policy: Policy) -> None:
        self._packed = packed(policy)
        self._room = int(view(Plan, self._packed.plan).room)
        self._sizes = policy.observation_size, len(policy.kinds), policy.state_size
        self._require_size = policy.require_size
        self._visible = None if policy.visible is None else policy.visible.numpy()

    def best_actions(
        self, observations: Bytes, masks: Masks, states: Floats, threads: int
    ) -> tuple[Integers, Floats]:
        """As the policy's own."""
        inputs = self._checked(observations, masks, states, len(masks))
        actions = np.empty(len(masks), np.int64)
        self._run(_choose, threads, *inputs, actions)
        return actions, inputs[2]

    def outputs(
        self, observations: Bytes, masks: Masks, states: Floats, threads: int
    ) -> tuple[Floats, Floats, Floats]:
        """Return the log-probabilities, the values and the new states."""
        inputs = self._checked(observations, masks, states, len(masks))
        log_probs, values = np.empty(inputs[1].shape, np.float32), np.empty(len(masks), np.float32)
        self._run(_evaluate, threads, *inputs, log_probs, values)
        return log_probs, values, inputs[2]

    def sample(
        self,
        observations: Bytes,
        masks: Masks,
        rows: Integers,
        states: Floats,
        seeds: Seeds,
        count: int,
        threads: int,
    ) -> tuple[Integers, Floats, Floats, Floats]:
        """Return so many different actions for each of some rows, with their log-probabilities.

        The values and the new states follow. The states and the seeds are those of the rows.
        """
        *inputs, own = self._checked(observations, masks, states, len(rows))
        drawn, log_probs = (np.empty((len(rows), count), kind) for kind in (np.int64, np.float32))
        values, listed = np.empty(len(rows), np.float32), np.arange(len(masks))[rows]
        self._run(_sample, threads, listed, own, seeds, drawn, log_probs, values, whole=inputs)
        return drawn, log_probs, values, own

    def _checked(
        self, observations: Any, masks: Any, states: Any, deciding: int
    ) -> tuple[Bytes, Masks, Floats]:
        """Return them as the kernels take them. The states are a copy, to be updated in place."""
        seen = np.ascontiguousarray(observations, np.uint8)
        legal, own = np.ascontiguousarray(masks, np.int8), np.array(states, np.float32, order="C")
        count, (size, actions, state) = len(legal), self._sizes
        expected = (count, size), (count, actions), (deciding, state)
        if (seen.shape, legal.shape, own.shape) != expected:
            self._require_size(seen.shape[-1])
            raise ValueError(
                f"Expected a row for each decision, of {size} bytes, {actions} actions and a state "
                f"of {state}, and not the shapes {seen.shape}, {legal.shape} and {own.shape}"
            )
        return seen if self._visible is None else seen * self._visible, legal, own

    def _run(
        self,
        kernel: Kernel,
        threads: int,
        *arrays: NDArray[Any],
        whole: Sequence[NDArray[Any]] = (),
    ) -> None:
        """Share the arrays' rows among the threads. Each gets all of the `whole` ones."""

        def work(*own: NDArray[Any]) -> int:
            room = np.empty((BUFFERS + 1, self._room), np.float32), np.empty(self._room, np.int32)
            return kernel.run(*self._packed, *room, *whole, *own)

        if threads == 1 or len(arrays[0]) < 2 * FEWEST_PER_THREAD:
            work(*arrays)
        else:
            count = len(arrays[0])
            in_parts(
                lambda part: work(*(a[part] for a in arrays)), count, threads, FEWEST_PER_THREAD
            )


@Kernel.taking(*_NETWORK, ROWS, MASKS, MATRIX, INTS)
def _choose(
    memory: Bytes, floats: Floats, integers: Starts, room: Any, starts: Starts,
    observations: Bytes, masks: Masks, states: Floats, actions: Integers,
) -> int:  # fmt: skip
    plan, weights, own = (
        view(Plan, memory),
        Weights(floats, integers, starts, room[-1]),
        buffers_in(room),
    )
    for row in range(len(masks)):
        forward(plan, weights, own, observations[row], masks[row], states[row])
        actions[row] = best_action(
            own.logits, masks[row], indexes_of(weights, plan.kinds, 0), own.spare
        )
    return 0


@Kernel.taking(*_NETWORK, ROWS, MASKS, MATRIX, MATRIX, FLOATS)
def _evaluate(
    memory: Bytes, floats: Floats, integers: Starts, room: Any, starts: Starts,
    observations: Bytes, masks: Masks, states: Floats, log_probs: Floats, values: Floats,
) -> int:  # fmt: skip
    plan, weights, own = (
        view(Plan, memory),
        Weights(floats, integers, starts, room[-1]),
        buffers_in(room),
    )
    for row in range(len(masks)):
        values[row] = forward(plan, weights, own, observations[row], masks[row], states[row])
        copy(log_probs[row], own.logits[: masks.shape[1]])
    return 0


@Kernel.taking(
    *_NETWORK, ROWS, MASKS, INTS, MATRIX, types.uint64[::1], types.int64[:, ::1], MATRIX, FLOATS
)
def _sample(
    memory: Bytes, floats: Floats, integers: Starts, room: Any, starts: Starts,
    observations: Bytes, masks: Masks, rows: Integers, states: Floats,
    seeds: Seeds, drawn: Integers, log_probs: Floats, values: Floats,
) -> int:  # fmt: skip
    plan, weights, own = (
        view(Plan, memory),
        Weights(floats, integers, starts, room[-1]),
        buffers_in(room),
    )
    for at, row in enumerate(rows):
        values[at] = forward(plan, weights, own, observations[row], masks[row], states[at])
        draw_actions(own.logits, masks[row], seeds[at], drawn[at], log_probs[at], own.spare)
    return 0
