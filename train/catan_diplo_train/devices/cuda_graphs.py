"""Replaying a function's GPU work as one CUDA graph, instead of launching each operation.

Our networks are small, so a GPU runs an operation sooner than Python can launch the next. A
function that is captured must not wait for the device, and must keep every value that changes
between calls in a tensor that it updates in place. On other devices it is simply called.
"""

import gc
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

Function = Callable[..., Sequence[Tensor]]  # of tensors

FEWEST_ROWS = 256  # to which a batch is padded: fewer would take a GPU as long


class _Capture(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: Sequence[Tensor]
    outputs: Sequence[Tensor]


class Graphed:
    """A function that is warmed up in its first call with some shapes, and replayed from then on.

    Each call has its effects exactly once, so the function may be an optimiser's step. Only one
    thread may call it. One that is not `capturable` is simply called.
    """

    def __init__(self, function: Function, capturable: bool = True) -> None:
        self._function, self._capturable = function, capturable
        self._captures: dict[tuple[torch.Size, ...], _Capture | None] = {}
        self._stream: torch.cuda.Stream | None = None

    def __call__(self, *inputs: Tensor) -> Sequence[Tensor]:
        """Return the function's results, which later calls leave alone."""
        if not (self._capturable and inputs[0].is_cuda):
            return self._function(*inputs)
        shapes = tuple(each.shape for each in inputs)
        if shapes not in self._captures:
            self._captures[shapes] = None
            return self._warm_up(inputs)
        capture = self._captures[shapes] = self._captures[shapes] or self._capture(inputs)
        for static, given in zip(capture.inputs, inputs, strict=True):
            static.copy_(given)
        capture.graph.replay()
        return [each.clone() for each in capture.outputs]

    def _warm_up(self, inputs: Sequence[Tensor]) -> Sequence[Tensor]:
        """Libraries set themselves up for a stream on first use, which a capture would forbid."""
        side = self._stream = self._stream or torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            outputs = self._function(*inputs)
        torch.cuda.current_stream().wait_stream(side)
        return outputs

    def _capture(self, inputs: Sequence[Tensor]) -> _Capture:
        graph, static = torch.cuda.CUDAGraph(), [each.clone() for each in inputs]
        gc.collect()  # freeing an old graph during a capture would spoil it
        with torch.cuda.graph(graph, stream=self._stream, capture_error_mode="thread_local"):
            outputs = self._function(*static)
        return _Capture(graph, static, outputs)


class GraphedByRow(Graphed):
    """The same for a function of each row alone. Padding to a power of two keeps the shapes few."""

    def __call__(self, *inputs: Tensor) -> Sequence[Tensor]:
        """Return a row of each result for each row of the two-dimensional inputs."""
        if not (self._capturable and inputs[0].is_cuda):
            return self._function(*inputs)
        rows = len(inputs[0])
        padding = max(FEWEST_ROWS, 1 << (rows - 1).bit_length()) - rows
        padded = [torch.nn.functional.pad(each, (0, 0, 0, padding)) for each in inputs]
        return [each[:rows] for each in super().__call__(*padded)]
