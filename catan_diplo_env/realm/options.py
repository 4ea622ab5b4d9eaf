"""Realm's keyword arguments."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, field_validator
from pydantic_core import to_jsonable_python

from catan_diplo_env.core.validation import MAX_SEED, Model, brief

MAX_LANDS, MAX_TERRITORIES, MAX_TURNS = 2000, 200_000, 1_000_000


def _as_text(value: Any) -> Any:
    """A path begins with a folder, so that it is never taken for a scenario's name."""
    if isinstance(value, os.PathLike):
        path = Path(value)
        return str(path) if path.parent.parts else f"{os.curdir}/{path}"
    return value


def _as_plain(value: Any) -> Any:
    if not isinstance(value, np.generic | np.ndarray):
        raise ValueError(f"{brief(value)} is not a value that TOML could hold")
    return value.tolist()


def plain_data(value: Any) -> Any:
    """Return a mapping as JSON data. One that holds itself, or is nested absurdly, is refused."""
    return to_jsonable_python(value, fallback=_as_plain) if isinstance(value, Mapping) else value


class Terms(Model):
    """The options that a position carries."""

    turns: int = Field(
        30, ge=1, le=MAX_TURNS, description="After these, the land with the most territories wins"
    )
    turn_limit: int | None = Field(
        None, ge=1, le=MAX_TURNS, description="Turns that cut the game off, unscored"
    )
    fog: bool = Field(True, description="Whether a land sees only what is beside its own")


class Options(Terms):
    """The keyword arguments of every function in `realm_v0`."""

    scenario: str | tuple[str, str] | None = Field(
        None,
        description="`two_lands`, which is the default; one of the thesis's sizes, such as `QI`; "
        "a folder with `lands.csv` and `territories.csv`; or the paths of those two",
    )
    lands: int | None = Field(
        None, ge=2, le=MAX_LANDS, description=f"Generate a world with so many, up to {MAX_LANDS:,}"
    )
    territories: int | None = Field(
        None,
        ge=2,
        le=MAX_TERRITORIES,
        description=f"And so many hexes, up to {MAX_TERRITORIES:,}. By default 17 for each land",
    )
    map_seed: int = Field(0, ge=0, le=MAX_SEED, description="Seeds a generated world")
    minds: str | dict[str, Any] | None = Field(
        None, description="A TOML file of minds, or its data"
    )

    @field_validator("minds")
    @classmethod
    def _name_a_file(cls, value: Any) -> Any:
        if value == "":
            raise ValueError("the file's name is empty")
        return value

    @field_validator("scenario", "minds", mode="before")
    @classmethod
    def _in_plain_values(cls, value: Any) -> Any:
        if isinstance(value, Mapping):
            return plain_data(value)
        return tuple(map(_as_text, value)) if isinstance(value, tuple | list) else _as_text(value)
