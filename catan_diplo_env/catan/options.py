"""Catan's options, and the given board that one of them takes."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from catan_diplo_env.catan.box import (
    MAX_POINTS,
    MAX_SEATS,
    MIN_SEATS,
    NO_NUMBER,
    OPENING_SETTLEMENTS,
    TOKENS,
    Resource,
)
from catan_diplo_env.catan.island import HARBOURS, HEXES
from catan_diplo_env.core.validation import Model

MAX_OFFERS_PER_TURN = 100
MAX_TURN_LIMIT = 1_000_000

TERRAIN_NAMES = (*(resource.label for resource in Resource), "desert")
HARBOUR_NAMES = (*(resource.label for resource in Resource), "any")

_TIDIED = BeforeValidator(lambda name: name.strip().lower() if isinstance(name, str) else name)
Terrain = Annotated[Literal["wood", "brick", "sheep", "wheat", "ore", "desert"], _TIDIED]
Harbour = Annotated[Literal["wood", "brick", "sheep", "wheat", "ore", "any"], _TIDIED]
Number = Annotated[int, BeforeValidator(lambda number: NO_NUMBER if number is None else number)]


class GivenBoard(Model):
    """The tiles by hex number, and the harbours by theirs. Any mix with a desert will do."""

    terrain: list[Terrain] = Field(min_length=HEXES, max_length=HEXES)
    numbers: list[Number] = Field(min_length=HEXES, max_length=HEXES)
    harbours: list[Harbour] = Field(min_length=HARBOURS, max_length=HARBOURS)

    @model_validator(mode="after")
    def _check_numbers(self) -> Self:
        if "desert" not in self.terrain:
            raise ValueError("the robber needs a desert to start on")
        for hex_, (terrain, number) in enumerate(zip(self.terrain, self.numbers, strict=True)):
            if terrain == "desert" and number != NO_NUMBER:
                raise ValueError(f"hex {hex_} is a desert, so its number must be 0, not {number}")
            if terrain != "desert" and number not in TOKENS.tolist():
                raise ValueError(f"hex {hex_} needs a number from 2 to 12 but 7, not {number}")
        return self


class Options(Model):
    """The keyword arguments of every function in `catan_v0`."""

    players: int = Field(MAX_SEATS, ge=MIN_SEATS, le=MAX_SEATS, description="2, 3 or 4")
    points_to_win: int = Field(
        10, gt=OPENING_SETTLEMENTS, le=MAX_POINTS, description=f"From 3 to {MAX_POINTS}"
    )
    turn_limit: int = Field(
        1000,
        ge=1,
        le=MAX_TURN_LIMIT,
        description="Turns, of all players together, after which the game is truncated",
    )
    trading: bool = Field(True, description="Trade between players. The bank is always open")
    offers_per_turn: int = Field(
        3, ge=0, le=MAX_OFFERS_PER_TURN, description="Offers that the current player may make"
    )
    board: GivenBoard | None = Field(None, description="A given board; otherwise a random one")
