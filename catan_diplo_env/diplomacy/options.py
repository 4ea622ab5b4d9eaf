"""Diplomacy's options."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from catan_diplo_env.core.validation import TIDIED, Model, validated
from catan_diplo_env.diplomacy.map.variants import Variant
from catan_diplo_env.diplomacy.state import FIRST_YEAR, MAX_PRESS_ROUNDS

MAX_YEAR = 9999
_ADDED_SINCE = ("earliest_last_year", "variant")  # 0.2.0


class Options(Model):
    """The keyword arguments of every function in `diplomacy_v0`."""

    press: bool = Field(
        True, description="Whether the powers exchange messages before each movement phase"
    )
    press_rounds: int = Field(
        2,
        ge=1,
        le=MAX_PRESS_ROUNDS,
        description="The rounds of messages before a movement phase. "
        "Each power may send one message in each round",
    )
    last_year: int = Field(
        1920,
        ge=FIRST_YEAR,
        le=MAX_YEAR,
        description="The game ends and is scored after this year's fall, unless it ends sooner",
    )
    earliest_last_year: int | None = Field(
        None,
        ge=FIRST_YEAR,
        le=MAX_YEAR,
        description="If set, the game ends in a random year from this one to `last_year`, "
        "and no power knows which",
    )
    turn_limit: int | None = Field(
        None,
        ge=1,
        le=2 * MAX_YEAR,
        description="If set, the game is truncated, without a result, after this many movement "
        "phases. There are two a year, counted from spring 1901",
    )
    scoring: Annotated[Literal["sum_of_squares", "centers", "draw_size"], TIDIED] = Field(
        "sum_of_squares",
        description="How the reward is shared if no power wins alone: by the square of each one's "
        "centres (`sum_of_squares`), by its centres (`centers`), or equally among the survivors "
        "(`draw_size`)",
    )
    dilemmas: Annotated[Literal["borders", "centers"], TIDIED] = Field(
        "borders",
        description="Which contested empty provinces count as prisoner's dilemmas, in the measures "
        "of cooperation: those beside a supply centre (`borders`), or the centres (`centers`)",
    )
    variant: Annotated[Literal["standard", "france_austria", "germany_italy"], TIDIED] = Field(
        "standard",
        description="Who plays: all seven powers (`standard`), or only two (`france_austria`, "
        "`germany_italy`)",
    )

    @model_validator(mode="after")
    def _check_years(self) -> Self:
        if self.earliest_last_year and self.earliest_last_year > self.last_year:
            raise ValueError(
                f"earliest_last_year={self.earliest_last_year} is after last_year={self.last_year}"
            )
        return self

    def for_position(self) -> dict[str, Any]:
        """Return what a position carries. 0.2.0 can read it, unless it uses a later option."""
        fields = type(self).model_fields
        unused = {name for name in _ADDED_SINCE if getattr(self, name) == fields[name].default}
        return self.model_dump(exclude=unused)


def read_variant(name: object) -> Variant:
    """Return the variant that a value of the option names."""
    return Variant[validated(Options, {"variant": name}, "options").variant.upper()]
