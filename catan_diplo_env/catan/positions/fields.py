"""Copying between a position's keys and the state's fields of the same name.

The models in `model.py` list the keys. A key is copied as it is, unless its annotation holds a
`Stored` that converts it, or `DERIVED`.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from catan_diplo_env.core.validation import Model


@dataclass(frozen=True)
class Stored:
    """How the state holds a key.

    Attributes:
        to_json: Converts the field's value, which arrives as a Python number or list.
        to_state: Converts the key's validated value.
        within: The nested record that has the field, if it is in one.
    """

    to_json: Callable[[Any], Any] = lambda value: value
    to_state: Callable[[Any], Any] = lambda value: value
    within: str = ""


DERIVED = Stored()  # marks a key that `saving.py` and `loading.py` work out themselves


def nullable(absent: int) -> Stored:
    """Return the conversion of a field whose value `absent` is written as null."""
    return Stored(
        lambda value: None if value == absent else value,
        lambda value: absent if value is None else value,
    )


def saved(model: type[Model], record: Any, **derived: Any) -> dict[str, Any]:
    """Return a record as JSON data, in the order of the model's keys."""
    return {
        key: derived[key] if how is DERIVED else how.to_json(_owner(record, how)[key].tolist())
        for key, how in _keys_of(model).items()
    }


def restore(record: Any, data: Model) -> None:
    """Write all but the derived keys into a record."""
    for key, how in _keys_of(type(data)).items():
        if how is not DERIVED:
            _owner(record, how)[key] = how.to_state(getattr(data, key))


def _owner(record: Any, how: Stored) -> Any:
    return record[how.within] if how.within else record


@functools.cache
def _keys_of(model: type[Model]) -> dict[str, Stored]:
    return {
        key: next((note for note in field.metadata if isinstance(note, Stored)), Stored())
        for key, field in model.model_fields.items()
    }
