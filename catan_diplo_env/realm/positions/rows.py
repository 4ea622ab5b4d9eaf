"""Records to and from the rows of a position, by what their properties declare."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, create_model

from catan_diplo_env.core.compiler import Record
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import TIDIED, Model
from catan_diplo_env.realm.state.properties import MOST_TIMES, REQUIRED, Property, properties_of

Row = dict[str, Any]


class Rows:
    """One list of a position. A row may leave out whatever has a default.

    Attributes:
        properties: Those that are saved. The `derived` ones follow from others.
    """

    def __init__(self, record: type[Record], derived: Sequence[str] = (), **more: Any) -> None:
        every = properties_of(record).items()
        self.properties = {name: about for name, about in every if name not in derived}
        fields = {
            name: (_type_of(about, record.dtype[name].base.kind), _default_of(about))
            for name, about in self.properties.items()
        }
        self.model = create_model(record.__name__, __base__=Model, **fields, **more)  # type: ignore[call-overload]

    def fill(self, records: Any, numbers: Any, rows: Sequence[Row]) -> None:
        """Write rows into the records with these numbers."""
        for name, about in self.properties.items():
            if about.by:
                records[name][numbers] = _spread(rows, name, about)
            else:
                named = {
                    label: number for number, label in (about.labels or {NOBODY: None}).items()
                }
                values = [row.get(name, about.default) for row in rows]
                coded = about.labels or about.refers
                records[name][numbers] = [named.get(v, v) for v in values] if coded else values

    def of(self, records: Any) -> list[Row]:
        """Return records as rows. A number that has outgrown its bound is given as the bound."""
        columns = [_column(records[name], about) for name, about in self.properties.items()]
        return [dict(zip(self.properties, row, strict=True)) for row in zip(*columns, strict=True)]


def _type_of(about: Property, kind: str) -> Any:
    if about.labels:
        return Annotated[Literal[tuple(about.labels.values())], TIDIED]
    if about.refers:
        number = Annotated[int, Field(ge=0, le=MOST_TIMES)]
        return number if about.default is REQUIRED else number | None
    if kind == "b":
        return bool
    plain: Any = float if kind == "f" else int
    value: Any = Annotated[plain, Field(ge=about.least, le=about.most)]
    if about.by:
        name: Any = Annotated[Literal[tuple(member.label for member in about.by)], TIDIED]
        return dict[name, value]
    return value


def _default_of(about: Property) -> Any:
    return REQUIRED if about.default is REQUIRED else None  # `fill` knows the others


def _spread(rows: Sequence[Row], name: str, about: Property) -> Any:
    places = {member.label: place for place, member in enumerate(about.by or ())}
    table = np.zeros((len(rows), len(places)))
    for number, row in enumerate(rows):
        for label, value in row.get(name, {}).items():
            table[number, places[label]] = value
    return table


def _column(values: Any, about: Property) -> list[Any]:
    if (values > about.most).any():
        values = values.clip(max=about.most)
    if about.by:
        labels, rows = [member.label for member in about.by], list[Row]({} for _ in values)
        where = values.nonzero()
        for row, place, value in zip(*(a.tolist() for a in (*where, values[where])), strict=True):
            rows[row][labels[place]] = value
        return rows
    names: Mapping[int, Any] = about.labels or ({NOBODY: None} if about.refers else {})
    return [names.get(value, value) for value in values.tolist()] if names else values.tolist()
