"""Records: one annotated class gives a NumPy dtype, a Numba type and static checks."""

import enum
import inspect
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Protocol, TypeVar

import numba
import numpy as np
from numba import types
from numba.extending import typeof_impl
from numpy.typing import NDArray

T = TypeVar("T")

Bool = Annotated[bool, np.bool_]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Int64 = Annotated[int, np.int64]
Float32 = Annotated[float, np.float32]
Float64 = Annotated[float, np.float64]
# Numba turns a mix of signed and unsigned into floats. So bytes are for observations, which
# rules only write, and unsigned words are for random streams.
Byte = Annotated[int, np.uint8]
UInt64 = Annotated[np.uint64, np.uint64]

Bytes = NDArray[np.uint8]


class Array(Protocol[T]):
    """An array inside a record. `Array[Array[Int8]]` has two dimensions."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __iter__(self) -> Iterator[T]: ...
    def __len__(self) -> int: ...


@dataclass(frozen=True)
class Field:
    """What an annotation cannot say about a field."""

    shape: tuple[int, ...] = ()
    high: int = 1
    doc: str = ""


def field(*shape: int, high: int = 1, doc: str = "") -> Any:
    """Give a field its shape and, in an observation, its upper bound and meaning."""
    return Field(shape, high, doc)


class RecordType(type):
    """The class of record classes. It lays out their fields, those of a base class first."""

    dtype: np.dtype[np.void]
    fields: dict[str, tuple[Any, Field]]
    attribute_dtype: np.dtype[np.void]  # the same, with fields that read as attributes
    numba_type: Any

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        cls.fields = dict(getattr(cls, "fields", {}))
        for key, annotation in inspect.get_annotations(cls, eval_str=True).items():
            if hasattr(np.record, key):
                raise TypeError(f"{name}.{key}: NumPy's records already use that name")
            element, about = _element(annotation), namespace.get(key, Field())
            if element is None:
                raise TypeError(f"{name}.{key} needs a type with a size, such as Int64 or Float64")
            if not isinstance(about, Field):
                raise TypeError(f"{name}.{key} cannot have a default: records start zeroed")
            cls.fields[key] = (element, about)
        layout = [
            (key, np.dtype(element), about.shape) for key, (element, about) in cls.fields.items()
        ]
        cls.dtype = np.dtype(layout, align=True)
        cls.attribute_dtype = np.dtype((np.record, cls.dtype))
        cls.numba_type = numba.from_dtype(cls.dtype)

    def offset_of(cls, name: str) -> int:
        """Return how many bytes lie before a field."""
        return int(typing.cast(Any, cls.dtype.fields)[name][1])


def _element(annotation: Any) -> Any:
    """Return the scalar type or record class at the bottom of an annotation, if there is one."""
    while typing.get_origin(annotation) is Array:
        (annotation,) = typing.get_args(annotation)
    if isinstance(annotation, RecordType):
        return annotation
    return getattr(annotation, "__metadata__", [None])[0]


class Record(metaclass=RecordType):
    """A fixed layout of named fields. Get an instance with `view` or `local`."""


class NamedType(enum.EnumType):
    """The class of `Named` classes."""

    # Python 3.11's runs Python code. NumPy probes it in each comparison with a member, and drops
    # any exception, which may be Ctrl-C.
    __getattr__ = type.__getattribute__


class Named(enum.IntEnum, metaclass=NamedType):
    """An enumeration whose members are plain 64-bit integers in compiled code."""

    @property
    def label(self) -> str:
        """The name as it stands in positions and messages."""
        return self.name.lower()


typeof_impl.register(RecordType, lambda record, _: types.TypeRef(record.numba_type))
# Numba's own enumerations do not mix with integers. A module's attributes are constants that do.
typeof_impl.register(NamedType, lambda names, _: types.Module(names))
typeof_impl.register(Named, lambda *_: types.int64)
