"""The named fields of an observation, with their indices and bounds."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.compiler.records import RecordType


@dataclass(frozen=True, eq=False)
class ObservationField:
    """One field. `observation[..., field.index]` reads it in its own shape, from any array type."""

    index: NDArray[np.int64]
    high: int
    doc: str


def fields_of(record: RecordType) -> dict[str, ObservationField]:
    """Return the fields of an observation record by dotted name, such as "players.points"."""
    return dict(_walk(record, np.zeros((), np.int64), ""))


@functools.cache
def upper_bounds(record: RecordType) -> Bytes:
    """Return the highest value that each byte of an observation can take."""
    high = np.zeros(record.dtype.itemsize, np.uint8)
    for field in fields_of(record).values():
        high[field.index] = field.high
    high.flags.writeable = False
    return high


def _walk(
    record: RecordType, starts: NDArray[np.int64], prefix: str
) -> Iterator[tuple[str, ObservationField]]:
    offset = 0
    for name, (element, about) in record.fields.items():
        count, size = int(np.prod(about.shape)), np.dtype(element).itemsize
        index = np.add.outer(starts, offset + size * np.arange(count).reshape(about.shape))
        if isinstance(element, RecordType):
            yield from _walk(element, index, f"{prefix}{name}.")
        else:
            yield prefix + name, ObservationField(index, about.high, about.doc)
        offset += count * size
