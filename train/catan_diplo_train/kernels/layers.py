"""Compiled layers, on one decision's vectors."""

import math
from typing import NamedTuple

import numpy as np

from catan_diplo_env.core.compiler import Bytes, compiled, compiled_apart, compiled_view, copy
from catan_diplo_env.core.compiler.vectors import Floats, Starts, add_rows
from catan_diplo_train.kernels.shelf import Matrix

ZERO, ONE = np.float32(0), np.float32(1)
ROOTS = np.sqrt(np.arange(256, dtype=np.float32))  # by byte
NORM_EPSILON = 1e-5  # torch's


class Weights(NamedTuple):
    """A network's two arrays, and room for the inputs of a layer that are not zero."""

    floats: Floats
    integers: Starts
    starts: Starts
    factors: Floats


@compiled_view
def row_of(weights: Weights, matrix: Matrix, row: int) -> Floats:
    """Return a row of floats, with its padding."""
    start = matrix.start + row * matrix.width
    return weights.floats[start : start + matrix.width]


@compiled_view
def indexes_of(weights: Weights, matrix: Matrix, row: int) -> Starts:
    """Return a row of integers."""
    start = matrix.start + row * matrix.width
    return weights.integers[start : start + matrix.width]


@compiled
def gather(inputs: Floats, seen: Bytes, places: Starts, scales: Floats) -> None:
    """Write some bytes of an observation, scaled."""
    for number in range(len(places)):
        inputs[number] = np.float32(seen[np.uint32(places[number])]) * scales[number]


@compiled
def read_marks(marks: Floats, seen: Bytes, places: Starts) -> None:
    """Write 1 for each of some bytes that is set, and 0 for the others."""
    for number in range(len(places)):
        marks[number] = seen[np.uint32(places[number])] != 0


@compiled
def add_product(weights: Weights, totals: Floats, inputs: Floats, rows: Floats) -> None:
    """Add `inputs @ rows`, whose rows are as wide as the totals. Zeros cost almost nothing."""
    count = np.uint64(0)  # which is never taken for an index from the end
    for place in range(len(inputs)):  # a branch here would be mispredicted half the time
        weights.starts[count], weights.factors[count] = place * len(totals), inputs[place]
        count += np.uint64(inputs[place] != ZERO)
    add_rows(totals, rows, weights.starts[: np.int64(count)], weights.factors)


@compiled_apart
def linear(weights: Weights, layer: Matrix, inputs: Floats, outputs: Floats) -> None:
    """Write a layer's outputs, with their padding."""
    totals, rows = outputs[: layer.width], weights.floats[layer.start + layer.width :]
    copy(totals, row_of(weights, layer, 0))
    add_product(weights, totals, inputs[: layer.rows - 1], rows)


@compiled
def add(totals: Floats, terms: Floats) -> None:
    """Add all the terms to the first of the totals."""
    for place in range(len(terms)):
        totals[place] += terms[place]


@compiled
def rectify(units: Floats) -> None:
    """Apply a ReLU. NaN stays NaN, so that divergence shows."""
    for place in range(len(units)):
        units[place] = ZERO if units[place] < ZERO else units[place]


@compiled
def normalise(weights: Weights, norm: Matrix, units: Floats) -> None:
    """Apply layer normalisation to units without padding."""
    total = squares = 0.0
    for unit in units:
        total, squares = total + unit, squares + np.float64(unit) * unit
    mean = total / len(units)
    scale = np.float32(1 / math.sqrt(squares / len(units) - mean * mean + NORM_EPSILON))
    gains, biases = row_of(weights, norm, 0), row_of(weights, norm, 1)
    for place in range(len(units)):
        units[place] = (units[place] - np.float32(mean)) * scale * gains[place] + biases[place]


@compiled
def sigmoid(level: np.float32) -> np.float32:
    """Return the logistic function."""
    return np.float32(ONE / (ONE + np.exp(-level)))


@compiled
def tanh(level: np.float32) -> np.float32:
    """The C library's own is several times slower."""
    return np.float32(np.float32(2) * sigmoid(level + level) - ONE)
