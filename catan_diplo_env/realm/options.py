"""Realm's keyword arguments."""

import os
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from catan_diplo_env.core.validation import MAX_SEED, Model

MAX_LANDS, MAX_TERRITORIES, MAX_TURNS = 2000, 200_000, 1_000_000

PathText = Annotated[
    str, BeforeValidator(lambda path: os.fspath(path) if isinstance(path, os.PathLike) else path)
]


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

    scenario: PathText | tuple[PathText, PathText] | None = Field(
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
    minds: PathText | dict[str, Any] | None = Field(
        None, description="A TOML file of minds, or its data"
    )
