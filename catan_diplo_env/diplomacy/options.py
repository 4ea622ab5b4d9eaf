"""Diplomacy's options."""

from typing import Annotated, Literal

from pydantic import Field

from catan_diplo_env.core.validation import TIDIED, Model
from catan_diplo_env.diplomacy.state import FIRST_YEAR, MAX_PRESS_ROUNDS

MAX_YEAR = 9999


class Options(Model):
    """The keyword arguments of every function in `diplomacy_v0`."""

    press: bool = Field(True, description="Messages before each movement phase")
    press_rounds: int = Field(
        2, ge=1, le=MAX_PRESS_ROUNDS, description="The most messages of a power in one phase"
    )
    last_year: int = Field(
        1920, ge=FIRST_YEAR, le=MAX_YEAR, description="The game is scored after this year's fall"
    )
    turn_limit: int | None = Field(
        None,
        ge=1,
        le=2 * MAX_YEAR,
        description="Movement phases since 1901 that cut it off, unscored",
    )
    scoring: Annotated[Literal["sum_of_squares", "centers", "draw_size"], TIDIED] = Field(
        "sum_of_squares", description="`sum_of_squares`, `centers` or `draw_size`, without a solo"
    )
    dilemmas: Annotated[Literal["borders", "centers"], TIDIED] = Field(
        "borders", description="Whether dilemmas are the provinces beside centres, or the `centers`"
    )
