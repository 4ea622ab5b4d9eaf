"""Choosing among log-probabilities, in compiled code."""

from typing import Any

import numpy as np

from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import clear, compiled, local
from catan_diplo_env.core.compiler.vectors import Floats
from catan_diplo_train.inference.forward import Mask
from catan_diplo_train.networks.base import FORBIDDEN


@compiled
def best_action(log_probs: Floats, mask: Mask, kinds: Any, spare: Floats) -> int:
    """Return the likeliest action of the likeliest kind."""
    chances, likeliest, best = spare[: len(mask)], 0, -1
    clear(chances)
    for action in range(len(mask)):
        if mask[action]:
            chances[kinds[action]] += np.exp(log_probs[action])
    for kind in range(len(chances)):
        likeliest = kind if chances[kind] > chances[likeliest] else likeliest
    for action in range(len(mask)):
        if mask[action] and kinds[action] == likeliest:
            best = action if best < 0 or log_probs[action] > log_probs[best] else best
    return max(0, best)


@compiled
def draw_actions(
    log_probs: Floats, mask: Mask, seed: np.uint64, drawn: Any, of_drawn: Floats, keys: Floats
) -> None:
    """Sample without replacement by the Gumbel top-k trick, and note the log-probabilities.

    Places beyond the legal actions get `FORBIDDEN`.
    """
    stream, count = local(rng.Stream), 0
    rng.begin(stream, seed)
    for place in range(len(drawn)):
        drawn[place], of_drawn[place] = 0, FORBIDDEN
    for action in range(len(mask)):
        if not mask[action]:
            continue
        key = log_probs[action] - np.log(np.float32(-np.log(1 - rng.uniform(stream))))
        place, count = count, min(count + 1, len(drawn))
        while place and not key <= keys[place - 1]:  # an insertion sort, in which NaN comes first
            if place < len(drawn):
                keys[place], drawn[place], of_drawn[place] = (
                    keys[place - 1],
                    drawn[place - 1],
                    of_drawn[place - 1],
                )
            place -= 1
        if place < len(drawn):
            keys[place], drawn[place], of_drawn[place] = key, action, log_probs[action]
