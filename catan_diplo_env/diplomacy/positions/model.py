"""The schema of a position's JSON data, as pydantic models."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Final, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from catan_diplo_env.core.events import MAX_TALLY
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.validation import Model, brief, member_of
from catan_diplo_env.diplomacy.display.describe import COMPLETED, PHASE_LETTERS, short_phase
from catan_diplo_env.diplomacy.map.tables import PLACE_NAMES, POWER_NAMES, PROVINCE, PROVINCES
from catan_diplo_env.diplomacy.options import MAX_YEAR
from catan_diplo_env.diplomacy.orders_text.markup import entries_in
from catan_diplo_env.diplomacy.orders_text.parse import (
    orders_in,
    read_place,
    read_power,
)
from catan_diplo_env.diplomacy.state import (
    FIRST_YEAR,
    MAX_PRESS_ROUNDS,
    Reply,
    Result,
    Season,
    Stage,
)

FORMAT: Final = 1
_PHASE = re.compile(
    r"(?P<season>S|F|W|SPRING|FALL|WINTER)[ ,]*(?P<year>[0-9]{4})[ ,]*"
    r"(?P<kind>M|R|A|MOVEMENT|RETREATS?|ADJUSTMENTS?|)"
)


def read_phase(name: str) -> tuple[int | None, Season]:
    """Return the year and the season of "S1901M" or "Spring 1901". A finished game has no year."""
    name = name.strip().upper()
    if name == COMPLETED:
        return None, Season.WINTER
    found = _PHASE.fullmatch(name.replace("AUTUMN", "FALL"))
    start = found["season"][0] + found["kind"][:1] if found else None
    fitting = [each for each in Season if start and PHASE_LETTERS[each].startswith(start)]
    if not found or not fitting:
        raise ValueError(
            f"{brief(name)} is not written like S1901M, S1901R, F1901M, F1901R or W1901A"
        )
    year, season = int(found["year"]), fitting[0]
    if not (FIRST_YEAR, Season.SPRING) <= (year, season) < (MAX_YEAR, Season.WINTER):
        shown = short_phase(year, season)
        raise ValueError(f"{shown} is not between S{FIRST_YEAR}M and F{MAX_YEAR}R")
    return year, season


def phase_rank(name: str) -> tuple[int, int]:
    """Return a key that sorts phases in the order of play."""
    year, season = read_phase(name)
    return year or MAX_YEAR, season


def _phase(name: str) -> str:
    year, season = read_phase(name)
    return COMPLETED if year is None else short_phase(year, season)


def _power(name: str) -> str:
    return POWER_NAMES[read_power(name, POWER_NAMES)]


def _by_power(by_name: Any) -> Any:
    if not isinstance(by_name, Mapping):
        return by_name
    by_power = {_power(name): value for name, value in by_name.items()}
    if len(by_power) < len(by_name):
        raise ValueError("a power is named twice")
    return {power: value for power, value in by_power.items() if value is not None}


BY_POWER = BeforeValidator(_by_power)
OR_ONE_TEXT = BeforeValidator(lambda texts: entries_in(texts) if isinstance(texts, str) else texts)
OR_ORDERS_IN_ONE_TEXT = BeforeValidator(
    lambda texts: orders_in(texts) if isinstance(texts, str) else texts
)
FEW = Field(max_length=PROVINCES)
PhaseName = Annotated[str, AfterValidator(_phase)]
PowerName = Annotated[str, AfterValidator(_power)]
ProvinceName = Annotated[str, AfterValidator(lambda name: PLACE_NAMES[PROVINCE[read_place(name)]])]
Texts = Annotated[list[str], FEW, OR_ONE_TEXT]
OrderTexts = Annotated[list[str], FEW, OR_ORDERS_IN_ONE_TEXT]
Provinces = Annotated[list[ProvinceName], FEW, OR_ONE_TEXT]
Retreats = Annotated[dict[str, Annotated[dict[str, Texts], FEW]], BY_POWER]
Tally = Annotated[int, Field(ge=0, le=MAX_TALLY)]


class MessageData(Model):
    """A declaration, or a request for support of the unit in one province into another."""

    to: PowerName | None = None
    declare: Annotated[Stance, member_of(Stance)] | None = None
    support: ProvinceName | None = None
    into: ProvinceName | None = None
    reply: Annotated[Reply, member_of(Reply)] = Reply.NONE


class RelationData(Model):
    """How one power has treated another."""

    stance: Annotated[Stance, member_of(Stance)] = Stance.NEUTRALITY
    attacks: Tally = 0
    streak: Tally = 0
    help: Tally = 0
    defections: Tally = 0
    cooperations: Tally = 0
    kept: Tally = 0
    broken: Tally = 0
    refusals: Tally = 0


class MoveData(Model):
    """An order of the last movement phase."""

    order: str
    result: Annotated[Result, member_of(Result)] = Result.SUCCEEDED
    dislodged_from: ProvinceName | None = None


Messages = Annotated[list[MessageData], FEW]
Relations = Annotated[dict[str, RelationData], BY_POWER]
Moves = Annotated[list[MoveData], FEW]


class Position(Model):
    """A whole game."""

    format: Literal[1] = FORMAT
    options: dict[str, Any] = Field(default_factory=dict)
    phase: PhaseName = "S1901M"
    year: int | None = Field(None, ge=FIRST_YEAR, le=MAX_YEAR)  # of a finished game
    units: Annotated[dict[str, Texts], BY_POWER]
    centers: Annotated[dict[str, Provinces], BY_POWER] | None = None
    retreats: Retreats = Field(default_factory=dict)
    influence: Annotated[dict[str, Provinces], BY_POWER] = Field(default_factory=dict)
    stage: Annotated[Stage, member_of(Stage)] | None = None
    press_round: int = Field(0, ge=0, lt=MAX_PRESS_ROUNDS)
    silent: list[PowerName] = Field([], max_length=len(POWER_NAMES))
    messages: Annotated[dict[str, Messages], BY_POWER] = Field(default_factory=dict)
    orders: Annotated[dict[str, OrderTexts], BY_POWER] = Field(default_factory=dict)
    drafts: Annotated[dict[str, str], BY_POWER] = Field(default_factory=dict)
    relations: Annotated[dict[str, Relations], BY_POWER] = Field(default_factory=dict)
    last_moves: Annotated[dict[str, Moves], BY_POWER] = Field(default_factory=dict)
