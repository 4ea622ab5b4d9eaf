"""The value network: from one player's features, its strength.

The same weights serve every seat, and the win probabilities are the softmax of the strengths.
"""

import numpy as np

from catan_diplo_baselines.catan.search.features import Features
from catan_diplo_env.core.compiler import (
    Array,
    Float32,
    Record,
    add_scaled,
    behind,
    compiled_apart,
    copy,
    field,
    scratch,
)

INPUTS, FIRST_WIDTH, SECOND_WIDTH = Features.dtype.itemsize, 96, 32
ROOTS = np.sqrt(np.arange(256, dtype=np.float32))  # each byte goes in as its square root


class Network(Record):
    """An MLP with two ReLU layers. Each row of weights is for one input."""

    first: Array[Array[Float32]] = field(INPUTS, FIRST_WIDTH)
    first_bias: Array[Float32] = field(FIRST_WIDTH)
    second: Array[Array[Float32]] = field(FIRST_WIDTH, SECOND_WIDTH)
    second_bias: Array[Float32] = field(SECOND_WIDTH)
    last: Array[Float32] = field(SECOND_WIDTH)


class _Units(Record):
    first: Array[Float32] = field(FIRST_WIDTH)
    second: Array[Float32] = field(SECOND_WIDTH)


@compiled_apart
def strength_of(network: Network, features: Features) -> float:
    """Run the network."""
    units, strength = scratch(_Units), 0.0
    copy(units.first, network.first_bias)
    for number, byte in enumerate(behind(features, 0, INPUTS)):
        if byte:
            add_scaled(units.first, ROOTS[byte], network.first[number])
    copy(units.second, network.second_bias)
    for number, level in enumerate(units.first):
        if level > 0:
            add_scaled(units.second, level, network.second[number])
    for number, level in enumerate(units.second):
        strength += max(0.0, level) * network.last[number]
    return strength
