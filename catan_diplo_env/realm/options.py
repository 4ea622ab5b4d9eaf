"""Realm's keyword arguments."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, field_validator
from pydantic_core import to_jsonable_python

from catan_diplo_env.core.thousands import DoubtfulFloat
from catan_diplo_env.core.validation import MAX_SEED, Model, brief
from catan_diplo_env.realm.state.properties import properties_of
from catan_diplo_env.realm.state.records import RECORDS

MAX_LANDS, MAX_TERRITORIES, MAX_TURNS = 2000, 200_000, 1_000_000
_SHARES = {"mean_loyalty", "rising", "status_plus_risk_taking"} | {  # sensors, and properties
    name
    for record in RECORDS.values()
    for name, about in properties_of(record).items()
    if about.most <= 1
}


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
    if not isinstance(value, Mapping):
        return value
    try:
        plain = to_jsonable_python(value, fallback=_as_plain)
    except ValueError as error:
        raise ValueError(str(error)) from None
    require_clear_quantities(value)
    return plain


def require_clear_quantities(minds: Any, prefix: str = "", keys: tuple[str, ...] = ()) -> None:
    """Refuse a number such as 10.000 men. It may bound a share, which has no thousands."""
    if isinstance(minds, DoubtfulFloat) and _SHARES.isdisjoint(keys[-2:-1]):
        raise ValueError(
            f"{prefix}{'.'.join(keys)}: the point in {minds!r} might mark thousands. "
            f"Write {minds * 1000:.0f} or {minds:g}"
        )
    if isinstance(minds, Mapping):
        for key, inner in minds.items():
            require_clear_quantities(inner, prefix, (*keys, str(key)))
    elif isinstance(minds, list):
        for inner in minds:
            require_clear_quantities(inner, prefix, keys)


class Terms(Model):
    """The options that a position carries."""

    turns: int = Field(
        30,
        ge=1,
        le=MAX_TURNS,
        description="The game's length. The land that then has the most territories wins",
    )
    turn_limit: int | None = Field(
        None,
        ge=1,
        le=MAX_TURNS,
        description="Truncate the game after this many turns, with no winner",
    )
    fog: bool = Field(
        True,
        description="Fog of war: a land sees only as far as one hex from its territory and armies",
    )


class Options(Terms):
    """The keyword arguments of every function in `realm_v0`."""

    scenario: str | tuple[str, str] | None = Field(
        None,
        description="`two_lands`, which is the default; one of the thesis's sizes, such as `QI`; "
        "a folder with `lands.csv` and `territories.csv`; or the paths of those two",
    )
    lands: int | None = Field(
        None,
        ge=2,
        le=MAX_LANDS,
        description=f"Generate a world with this many lands, up to {MAX_LANDS:,}",
    )
    territories: int | None = Field(
        None,
        ge=2,
        le=MAX_TERRITORIES,
        description=f"Hexes in a generated world, up to {MAX_TERRITORIES:,}; by default 17 a land",
    )
    map_seed: int = Field(0, ge=0, le=MAX_SEED, description="The seed of a generated world's map")
    minds: str | dict[str, Any] | None = Field(
        None, description="Changes to the simulated agents' rules, as a TOML file or a dict"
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
