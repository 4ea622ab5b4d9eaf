"""A value network's weights, as one record in a .npy file."""

import os

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Record

Weights = NDArray[np.void]  # one record, of shape ()


def read_network(path: str | os.PathLike[str], network: type[Record], game: str) -> Weights:
    """Return the weights in a file that `catan-diplo train-search` wrote for a game."""
    with open(path, "rb") as file:  # noqa: PTH123
        try:
            weights: Weights = np.lib.format.read_array(file)
        except ValueError as error:
            raise ValueError(f"{path} is cut off, or is not a .npy file ({error})") from None
    if (weights.dtype, weights.shape) != (network.dtype, ()):
        raise ValueError(f"{path} was not written by `catan-diplo train-search --game {game}`")
    if not np.isfinite(as_floats(weights)).all():
        raise ValueError(f"{path} has weights that are not finite")
    return weights


def as_floats(weights: Weights) -> NDArray[np.float32]:
    """Return a copy of all the weights, one after another."""
    return weights.reshape(1).view(np.float32).copy()
