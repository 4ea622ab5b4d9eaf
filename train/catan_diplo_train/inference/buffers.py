"""Room for the activations of one decision."""

from typing import Any, NamedTuple

from catan_diplo_env.core.compiler import compiled_view
from catan_diplo_env.core.compiler.vectors import Floats


class Buffers(NamedTuple):
    """The first three are anybody's, between calls."""

    inputs: Floats
    outputs: Floats
    spare: Floats
    nodes: Floats
    opponents: Floats
    hidden: Floats
    logits: Floats


BUFFERS = len(Buffers._fields)


@compiled_view
def buffers_in(room: Any) -> Buffers:
    """Return the first rows of a matrix."""
    return Buffers(room[0], room[1], room[2], room[3], room[4], room[5], room[6])
