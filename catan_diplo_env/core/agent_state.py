"""The state of an agent with memory, as bytes that a game's row can hold.

A state is a tree: an array or a tensor with a row for each decision, or a tuple, list or dict of
trees. This package does not import torch, and uses it only if an agent already has.
"""

import math
import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.validation import brief

Tree = Any

MAX_STATE_BYTES = 2**22  # for one seat
PROBE_ROWS = 7  # which is unlikely to be the number of an LSTM's layers too


def map_leaves(function: Callable[[str, Any], Any], tree: Tree, path: str = "state") -> Tree:
    """Return a tree of the same form, with `function(path, leaf)` for each leaf."""
    if isinstance(tree, Mapping):
        return {key: map_leaves(function, own, f"{path}[{key!r}]") for key, own in tree.items()}
    if isinstance(tree, tuple | list):
        parts = [map_leaves(function, own, f"{path}[{n}]") for n, own in enumerate(tree)]
        return getattr(type(tree), "_make", type(tree))(parts)
    return None if tree is None else function(path, tree)


def leaves_of(tree: Tree) -> dict[str, Any]:
    """Return a tree's leaves by their paths, such as "state[0]"."""
    leaves: dict[str, Any] = {}
    map_leaves(leaves.__setitem__, tree)
    return leaves


def is_tensor(value: object) -> bool:
    """Say whether something is a torch tensor."""
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def on_host(values: Any) -> Any:
    """Return a tensor as an array, and anything else as it is."""
    return values.detach().cpu().numpy() if is_tensor(values) else values


class _Leaf(NamedTuple):
    """One array or tensor of a state.

    Attributes:
        shape: That of one row.
        device: A tensor's. An array has None.
        place: Its bytes in a row.
    """

    shape: tuple[int, ...]
    dtype: Any
    device: Any
    place: slice

    def read(self, rows: Bytes) -> Any:
        own = rows[:, self.place].copy().ravel()
        if self.device is None:
            return own.view(self.dtype).reshape(len(rows), *self.shape)
        torch = sys.modules["torch"]
        flat = torch.from_numpy(own).view(self.dtype) if own.size else torch.empty(0)
        return flat.reshape(len(rows), *self.shape).to(self.device, self.dtype)

    def write(self, path: str, value: Any, rows: Bytes) -> None:
        if (shape := tuple(np.shape(value))) != (len(rows), *self.shape):
            raise ValueError(
                f"{path} has the shape {shape}, not {(len(rows), *self.shape)}: a state keeps the "
                "shapes that initial_state gave it"
            )
        cast, exact = self._as_array(value) if self.device is None else self._as_tensor(value)
        if not exact:
            raise TypeError(f"{path} has values that do not fit its initial type, {self.dtype}")
        rows[:, self.place] = cast.reshape(rows[:, self.place].shape)

    def _as_array(self, value: Any) -> tuple[Bytes, bool]:
        given = np.asarray(on_host(value))
        cast = given.astype(self.dtype)
        exact = given.dtype == self.dtype or self.dtype.kind == "f" or (cast == given).all()
        return cast.ravel().view(np.uint8), exact

    def _as_tensor(self, value: Any) -> tuple[NDArray[Any], bool]:
        torch = sys.modules["torch"]
        given = torch.as_tensor(value).detach()
        cast = torch.empty(given.numel(), dtype=self.dtype).copy_(given.flatten())
        exact = self.dtype.is_floating_point or bool((cast == given.flatten().cpu()).all())
        return (cast.view(torch.uint8) if len(cast) else cast.byte()).numpy(), exact


class StateLayout:
    """Where each leaf of an agent's state lies in a row of bytes.

    Attributes:
        size: The bytes in a row.
    """

    def __init__(self, initial_state: Callable[[int], Tree]) -> None:
        example, self.size = initial_state(PROBE_ROWS), 0
        self._form = map_leaves(lambda path, leaf: path, example)
        self._leaves = {path: self._added(path, leaf) for path, leaf in leaves_of(example).items()}
        if self.size > MAX_STATE_BYTES:
            raise ValueError(
                f"A seat's state has at most {MAX_STATE_BYTES:,} bytes, not {self.size:,}"
            )

    def _added(self, path: str, leaf: Any) -> _Leaf:
        if not (is_tensor(leaf) or (isinstance(leaf, np.ndarray) and not leaf.dtype.hasobject)):
            raise TypeError(f"{path} must be an array or a tensor of numbers, not {brief(leaf)}")
        if leaf.shape[:1] != (PROBE_ROWS,):
            raise ValueError(
                f"{path} needs a row for each decision along its first axis, but "
                f"initial_state({PROBE_ROWS}) gave it the shape {tuple(leaf.shape)}"
            )
        shape, start = tuple(leaf.shape[1:]), self.size
        self.size += math.prod(shape) * leaf.dtype.itemsize
        device = leaf.device if is_tensor(leaf) else None
        return _Leaf(shape, leaf.dtype, device, slice(start, self.size))

    def read(self, rows: Bytes) -> Tree:
        """Return the state that some rows hold, in arrays and tensors of its own."""
        return map_leaves(lambda _, path: self._leaves[path].read(rows), self._form)

    def packed(self, state: Tree, count: int) -> Bytes:
        """Return the state of so many decisions as rows."""
        rows, leaves = np.empty((count, self.size), np.uint8), leaves_of(state)
        if leaves.keys() != self._leaves.keys():
            raise ValueError(
                f"The state has the parts {brief(list(leaves))}, and initial_state gave it "
                f"{brief(list(self._leaves))}"
            )
        for path, value in leaves.items():
            self._leaves[path].write(path, value, rows)
        return rows
