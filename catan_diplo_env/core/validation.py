"""Checks of what users pass in, with messages that name the fault."""

import contextlib
import functools
import operator
import reprlib
import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar, get_args

import numpy as np
import pydantic

from catan_diplo_env.core.compiler import Named
from catan_diplo_env.core.refusals import raising_frame
from catan_diplo_env.core.thousands import require_no_mark

M = TypeVar("M", bound=pydantic.BaseModel)

MAX_SEED = 2**64 - 1
MAX_FAULTS_SHOWN = 5
_INTEGERS = (int, np.int64)
_OUT_OF_RANGE = ("greater_than", "greater_than_equal", "less_than", "less_than_equal")
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxstring, _BRIEF.maxother = 2, 80, 80


def brief(value: object) -> str:
    """Quote a user's value in a message, however long or deeply nested it is."""
    return _BRIEF.repr(value)


class Model(pydantic.BaseModel):
    """A base for options and files: unknown names are errors, and values never change."""

    model_config = pydantic.ConfigDict(
        extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False
    )

    @pydantic.field_validator("*", mode="before")
    @classmethod
    def _refuse_doubtful_numbers(cls, value: Any, info: pydantic.ValidationInfo) -> Any:
        kind = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, bool) and kind is not bool:
            raise ValueError(f"{value} is not a value for it")
        if type(value) not in (int, float) and info.field_name in _whole_fields(cls):
            for number in _entries_of(value):
                require_no_mark(number)
        return value


@functools.cache
def _whole_fields(model: type[pydantic.BaseModel]) -> frozenset[str]:
    """Return the names of the fields that hold a whole number, or a list or a table of them."""
    fields = model.model_fields.items()
    return frozenset(name for name, field in fields if _has_int(field.annotation))


def _has_int(kind: object) -> bool:
    return kind is int or any(map(_has_int, get_args(kind)))


def _entries_of(value: object) -> Collection[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list | tuple) else [value]


TIDIED = pydantic.BeforeValidator(
    lambda word: word.strip().lower() if isinstance(word, str) else word
)


def member_of(names: type[Named]) -> pydantic.BeforeValidator:
    """Return a validator that reads a member of an enumeration by its label."""

    def find(label: Any) -> Named:
        key = (label if isinstance(label, str) else brief(label)).strip().upper()
        if key not in names.__members__:
            raise ValueError(f"{brief(label)} is not one of {', '.join(n.label for n in names)}")
        return names[key]

    return pydantic.BeforeValidator(find)


class BrokenGameError(RuntimeError):
    """A game that its options, or an agent, have brought to a stop. It has to be reset."""


class IllegalActionError(ValueError):
    """An action that the rules do not allow now. The game is as it was."""


def validated(model: type[M], data: object, what: str) -> M:
    """Return `data` as a `model`, or raise a ValueError that lists its faults."""
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        raise ValueError(f"Bad {what}: {faults_of(model, error)}") from _bug_in(error)


def _bug_in(error: pydantic.ValidationError) -> Exception | None:
    """Pydantic blames the input for any ValueError in a validator, even if no check raised it."""
    causes = (fault.get("ctx", {}).get("error") for fault in error.errors()[:MAX_FAULTS_SHOWN])
    return next((c for c in causes if isinstance(c, ValueError) and not raising_frame(c)), None)


def require_known(options: Mapping[str, Any], known: Sequence[str]) -> None:
    """Raise a ValueError for an option that is not among those `known`."""
    if unknown := [name for name in options if name not in known]:
        raise ValueError(
            f"Bad options: {brief(unknown[0])} is unknown (choose from: {', '.join(known)})"
        )


def faults_of(model: type[pydantic.BaseModel], error: pydantic.ValidationError) -> str:
    """Return the first few faults of a failed validation, on one line."""
    return "; ".join(_fault(model, fault) for fault in error.errors()[:MAX_FAULTS_SHOWN])


def _fault(model: type[pydantic.BaseModel], fault: Mapping[str, Any]) -> str:
    place = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        choices = f" (choose from: {', '.join(model.model_fields) or 'none'})"
        return f"{brief(place)} is unknown{choices if len(fault['loc']) == 1 else ''}"
    if fault["type"] == "missing":
        return f"{place} is missing"
    if fault["type"] == "value_error":
        message = str(fault["ctx"]["error"])
    elif fault["type"] in ("bool_parsing", "bool_type"):
        message = f"must be true or false, not {brief(fault['input'])}"
    elif fault["type"] in _OUT_OF_RANGE and (bounds := _bounds(model, place)):
        message = f"must be {bounds}, not {brief(fault['input'])}"
    else:
        message = f"{fault['msg'][0].lower()}{fault['msg'][1:]}, not {brief(fault['input'])}"
    return f"{place}: {message}" if place else message


def _bounds(model: type[pydantic.BaseModel], name: str) -> str:
    """Return both of a field's bounds in words, where pydantic names only the one that failed."""
    rules = model.model_fields[name].metadata if name in model.model_fields else ()
    return " and ".join(
        f"{words} {getattr(rule, key)}"
        for key, words in _BOUNDS.items()
        for rule in rules
        if hasattr(rule, key)
    )


def _integer(value: Any, what: str) -> int:
    if not isinstance(value, bool) and not len(getattr(value, "shape", ())):
        with contextlib.suppress(TypeError):
            return operator.index(value)
    raise TypeError(f"{what} must be one whole number, not {brief(value)}")


def whole_number(value: Any, what: str, low: int, high: int) -> int:
    """Return `value` as an int from `low` to `high`. Floats and booleans are refused."""
    number = _integer(value, what)
    if not low <= number <= high:
        raise ValueError(f"{what} must be from {low} to {high}, not {number}")
    return number


def action_number(action: Any, count: int) -> int:
    """Return one of `count` actions as an int."""
    number = operator.index(action) if type(action) in _INTEGERS else _integer(action, "An action")
    if not 0 <= number < count:
        raise IllegalActionError(
            f"action {number} does not exist: actions run from 0 to {count - 1}"
        )
    return number


def are_actions(values: Collection[Any], count: int) -> bool:
    """Say quickly whether all of some values are plain integers that `action_number` takes."""
    return set(map(type, values)).issubset(_INTEGERS) and min(values) >= 0 and max(values) < count


def seed_or_entropy(seed: int | None) -> int:
    """Return `seed`, checked, or a fresh one from the operating system."""
    return secrets.randbits(64) if seed is None else whole_number(seed, "seed", 0, MAX_SEED)
