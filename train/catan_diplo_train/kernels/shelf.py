"""Tensors laid out in two arrays, one of floats and one of integers, for compiled code.

Every row of floats is padded with zeros to whole blocks.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from catan_diplo_env.core.compiler import Bytes, Int64, Record
from catan_diplo_env.core.compiler.vectors import BLOCK, Floats, Starts


class Matrix(Record):
    """Rows among the floats or among the integers. A layer's first row is its bias."""

    start: Int64
    rows: Int64
    width: Int64


class Packed(NamedTuple):
    """A record of what lies where, as bytes, and the arrays that it points into."""

    plan: Bytes
    floats: Floats
    integers: Starts


class Shelf:
    """The arrays so far.

    Attributes:
        longest: The most rows or columns of any matrix.
    """

    def __init__(self) -> None:
        self._floats, self._integers = list[NDArray[Any]](), list[NDArray[Any]]()
        self.longest = 0

    def put(self, matrix: Matrix, values: Tensor) -> None:
        """Add a matrix or a single row, and note where it lies."""
        rows = np.atleast_2d(values.numpy())
        if values.is_floating_point():
            rows, kept = np.pad(rows, ((0, 0), (0, -rows.shape[1] % BLOCK))), self._floats
        else:
            rows, kept = rows.astype(np.int32), self._integers
        matrix.start, (matrix.rows, matrix.width) = sum(map(len, kept)), rows.shape
        kept.append(rows.ravel())
        self.longest = max(self.longest, *rows.shape)

    def put_layer(self, matrix: Matrix, bias: Tensor, *weights: Tensor) -> None:
        """Add a bias, and then weights with a row for each input."""
        self.put(matrix, torch.cat([bias[None], *weights]))

    def put_linear(self, matrix: Matrix, linear: nn.Linear) -> None:
        """Add a module's bias and weights."""
        self.put_layer(matrix, linear.bias, linear.weight.T)

    def packed(self, plan: Bytes) -> Packed:
        """Join the arrays."""
        return Packed(plan, np.concatenate(self._floats), np.concatenate(self._integers))


def whole_rows(weights: Tensor) -> Tensor:
    """Add rows for the padding of an input that another follows."""
    return nn.functional.pad(weights, (0, 0, 0, -len(weights) % BLOCK))
