"""The fields of a record that are saved in a position, and that a mind can test by name."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from catan_diplo_env.core.compiler import Named, Record
from catan_diplo_env.core.compiler.records import Field
from catan_diplo_env.core.state import NOBODY

MOST, MOST_TIMES = 1e15, 2**30  # of any amount, and of any count
REQUIRED = ...  # as a default


@dataclasses.dataclass(frozen=True)
class Property(Field):
    """A field with its meaning, its default, and the values that it may take.

    Attributes:
        labels: The names of its values, if it is one of a few. That of NOBODY is None.
        refers: The list of a position in which it is an index.
        by: What it has one number for, if it is an array.
    """

    default: Any = 0
    least: float = 0
    most: float = MOST
    labels: Mapping[int, str | None] | None = None
    refers: str = ""
    by: type[Named] | None = None


def share(doc: str, default: float = 1.0, most: float = 1.0) -> Any:
    """Declare a number from 0 to 1."""
    return Property(doc=doc, default=default, most=most)


def amount(doc: str, default: Any = 0.0) -> Any:
    """Declare a quantity."""
    return Property(doc=doc, default=default)


def count(doc: str, default: Any = 0, least: int = 0, most: int = MOST_TIMES) -> Any:
    """Declare a whole number."""
    return Property(doc=doc, default=default, least=least, most=most)


def flag(doc: str, default: bool = False) -> Any:
    """Declare a truth."""
    return Property(doc=doc, default=default)


def one_of(names: type[Named] | Mapping[int, str], doc: str, optional: bool = False) -> Any:
    """Declare one of some named values. The default is none if that is allowed, or the first."""
    named = names if isinstance(names, Mapping) else {int(each): each.label for each in names}
    labels: dict[int, str | None] = {NOBODY: None, **named} if optional else {**named}
    return Property(doc=doc, default=next(iter(labels)), labels=labels)


def number_in(refers: str, doc: str, default: Any = NOBODY) -> Any:
    """Declare the number of a land or an agent, or NOBODY unless it is `REQUIRED`."""
    return Property(doc=doc, default=default, refers=refers)


def for_each(names: type[Named], doc: str, most: float = MOST) -> Any:
    """Declare a number for each member of an enumeration."""
    return Property((len(names),), doc=doc, most=most, by=names)


def properties_of(record: type[Record]) -> dict[str, Property]:
    """Return a record's properties by name."""
    return {name: own for name, (_, own) in record.fields.items() if isinstance(own, Property)}
