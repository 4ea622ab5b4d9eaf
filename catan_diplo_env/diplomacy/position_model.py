"""The shape of a position as JSON data."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Final, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from catan_diplo_env.core.events import MAX_TALLY
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.validation import Model, member_of
from catan_diplo_env.diplomacy.geography import PLACE_NAMES, POWER_NAMES, PROVINCE, PROVINCES
from catan_diplo_env.diplomacy.notation import read_place, read_power
from catan_diplo_env.diplomacy.options import MAX_YEAR
from catan_diplo_env.diplomacy.state import (
    FIRST_YEAR,
    MAX_PRESS_ROUNDS,
    Reply,
    Result,
    Season,
    Stage,
)
from catan_diplo_env.diplomacy.words import COMPLETED, PHASE_LETTERS

FORMAT: Final = 1


def read_phase(name: str) -> tuple[int | None, Season]:
    """Return the year and the season of a phase such as "S1901M". A finished game has no year."""
    if name == COMPLETED:
        return None, Season.WINTER
    found = re.fullmatch(r"(.)([0-9]{4})(.)", name)
    if not found or found[1] + found[3] not in PHASE_LETTERS or int(found[2]) < FIRST_YEAR:
        raise ValueError(f"{name!r} is not written like S1901M, S1901R, F1901M, F1901R or W1901A")
    return int(found[2]), Season(PHASE_LETTERS.index(found[1] + found[3]))


def _phase(name: str) -> str:
    read_phase(name.strip().upper())
    return name.strip().upper()


def _seats(by_name: Any) -> Any:
    if not isinstance(by_name, Mapping):
        return by_name
    by_seat = {read_power(name): value for name, value in by_name.items()}
    if len(by_seat) < len(by_name):
        raise ValueError("a power is named twice")
    return {POWER_NAMES[seat]: value for seat, value in by_seat.items() if value is not None}


BY_POWER = BeforeValidator(_seats)
PhaseName = Annotated[str, AfterValidator(_phase)]
PowerName = Annotated[str, AfterValidator(lambda name: POWER_NAMES[read_power(name)])]
ProvinceName = Annotated[str, AfterValidator(lambda name: PLACE_NAMES[PROVINCE[read_place(name)]])]
Texts = Annotated[list[str], Field(max_length=PROVINCES)]
Provinces = Annotated[list[ProvinceName], Field(max_length=PROVINCES)]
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


class Position(Model):
    """A whole game."""

    format: Literal[1] = FORMAT
    options: dict[str, Any] = Field(default_factory=dict)
    phase: PhaseName = "S1901M"
    year: int | None = Field(None, ge=FIRST_YEAR, le=MAX_YEAR)  # of a finished game
    units: Annotated[dict[str, Texts], BY_POWER]
    centers: Annotated[dict[str, Provinces], BY_POWER] | None = None
    retreats: Annotated[dict[str, dict[str, Texts]], BY_POWER] = Field(default_factory=dict)
    influence: Annotated[dict[str, Provinces], BY_POWER] = Field(default_factory=dict)
    stage: Annotated[Stage, member_of(Stage)] | None = None
    press_round: int = Field(0, ge=0, lt=MAX_PRESS_ROUNDS)
    silent: list[PowerName] = Field([], max_length=len(POWER_NAMES))
    messages: Annotated[dict[str, list[MessageData]], BY_POWER] = Field(default_factory=dict)
    orders: Annotated[dict[str, Texts], BY_POWER] = Field(default_factory=dict)
    drafts: Annotated[dict[str, str], BY_POWER] = Field(default_factory=dict)
    relations: Annotated[dict[str, Annotated[dict[str, RelationData], BY_POWER]], BY_POWER] = Field(
        default_factory=dict
    )
    last_moves: Annotated[dict[str, list[MoveData]], BY_POWER] = Field(default_factory=dict)
