"""The schema of a saved game of the `diplomacy` package, which dipcc writes too."""

import functools
import itertools
import json
import os
import re
from collections.abc import Iterable, Mapping, Sized
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from catan_diplo_env.core.validation import brief, validated
from catan_diplo_env.diplomacy.map.tables import PLACE_NAMES
from catan_diplo_env.diplomacy.map.variants import POWERS_OF, Variant
from catan_diplo_env.diplomacy.options import MAX_YEAR
from catan_diplo_env.diplomacy.orders_text.legal import MAX_LISTED
from catan_diplo_env.diplomacy.orders_text.parse import DISLODGED, read_place, read_unit, unit_text
from catan_diplo_env.diplomacy.positions.model import (
    BY_POWER,
    FEW,
    OR_ONE_TEXT,
    OR_ORDERS_IN_ONE_TEXT,
    PhaseName,
    Provinces,
    phase_rank,
)
from catan_diplo_env.diplomacy.state import Season
from catan_diplo_env.io.text_files import read_bytes

T = TypeVar("T")

Saved = Mapping[str, Any] | str | os.PathLike[str]

MAX_PHASES = len(Season) * MAX_YEAR  # more than the longest game has
MAX_BYTES = 2**27
_JSON_TEXT = re.compile(r'\s*\{\s*"')


@functools.lru_cache(2**10)
def _unit(text: str) -> str:
    mark, unit = text.rpartition(DISLODGED)[1:]
    return mark + unit_text(*read_unit(unit))


_Unit = Annotated[str, AfterValidator(_unit)]
_Place = Annotated[str, AfterValidator(lambda name: PLACE_NAMES[read_place(name)])]
_Units = Annotated[list[_Unit], FEW, OR_ONE_TEXT]
_Retreats = Annotated[dict[_Unit, Annotated[list[_Place], FEW, OR_ONE_TEXT]], FEW]
_Orders = Annotated[list[str], Field(max_length=MAX_LISTED, fail_fast=True), OR_ORDERS_IN_ONE_TEXT]
# The maps that differ from the standard one only in their opening. The last is dipcc's name.
_StandardMap = Literal[
    "standard", "standard_fleet_rome", "standard_france_austria", "standard_germany_italy", "fva"
]
MAP_OF = ("standard", "standard_france_austria", "standard_germany_italy")  # by variant
_VARIANT_OF = {MAP_OF[variant]: variant for variant in Variant} | {"fva": Variant.FRANCE_AUSTRIA}


def without_empty(by_power: Mapping[str, T]) -> dict[str, T]:
    """Leave out the powers that have nothing. A record may list even those that do not play."""
    return {power: own for power, own in by_power.items() if own}


_IF_ANY = AfterValidator(without_empty)


def pairs(by_power: Mapping[str, Iterable[str]]) -> set[tuple[str, str]]:
    """Return each unit or centre with its power."""
    return {(power, each) for power, own in by_power.items() for each in own}


class _State(BaseModel, defer_build=True):
    units: Annotated[dict[str, _Units], BY_POWER, _IF_ANY]
    centers: Annotated[dict[str, Provinces], BY_POWER, _IF_ANY]
    retreats: Annotated[dict[str, _Retreats], BY_POWER, _IF_ANY] = Field(default_factory=dict)

    @property
    def standing(self) -> dict[str, list[str]]:
        """The units, without the dislodged ones."""
        return {power: [u for u in us if u[0] != DISLODGED] for power, us in self.units.items()}

    @property
    def dislodged(self) -> set[tuple[str, str]]:
        """Each dislodged unit, with its power."""
        marked = pairs(self.units) - pairs(self.standing)
        listed = pairs(self.retreats)
        return listed | {(power, unit.removeprefix(DISLODGED)) for power, unit in marked}

    @property
    def holdings(self) -> set[tuple[str, str]]:
        """Each standing unit and each centre, with its power."""
        return pairs(self.standing) | pairs(self.centers)


class Phase(BaseModel, defer_build=True):
    """One phase of a record. Keys that we have no use for are passed over."""

    name: PhaseName
    state: _State
    orders: Annotated[dict[str, _Orders], BY_POWER, _IF_ANY] = Field(default_factory=dict)
    original_orders: Annotated[dict[str, str], FEW] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _restore_orders(self) -> Self:
        """Put back each order that `saved_game` wrote as a hold for the package's sake."""
        for own in self.orders.values() if self.original_orders else ():
            own[:] = [self.original_orders.get(order, order) for order in own]
        return self

    @property
    def open_retreats(self) -> dict[str, dict[str, list[str]]]:
        """Where each dislodged unit can go, if anywhere."""
        taken = {unit[2:5] for units in self.state.standing.values() for unit in units}
        retreats = {
            power: {
                unit: free
                for unit, places in dislodged.items()
                if (free := sorted(place for place in places if place[:3] not in taken))
            }
            for power, dislodged in self.state.retreats.items()
        }
        return without_empty(retreats)

    @property
    def powers(self) -> set[str]:
        """Those that have a unit, a centre or an order."""
        return {*self.state.units, *self.state.centers, *self.state.retreats, *self.orders}

    @property
    def position(self) -> dict[str, Any]:
        """The board as the phase begins."""
        board = {"units": self.state.standing, "centers": self.state.centers}
        return {"phase": self.name, "retreats": self.open_retreats, **board}


def _not_too_many(phases: object) -> object:
    """Count them first: pydantic would check every phase up to its limit."""
    if isinstance(phases, Sized) and len(phases) > MAX_PHASES:
        raise ValueError(f"there are over {MAX_PHASES:,}")
    return phases


def _in_order(phases: list[Phase]) -> list[Phase]:
    seen = set()
    for phase, after in itertools.pairwise(phases):
        seen.add(phase.name)
        if after.name in seen:
            raise ValueError(f"{after.name} is listed twice")
        if phase_rank(after.name) < phase_rank(phase.name):
            raise ValueError(f"{after.name} is listed after {phase.name}")
    return phases


class SavedGame(BaseModel, defer_build=True):
    """A whole record."""

    map: _StandardMap = "standard"
    phases: Annotated[
        list[Phase],
        Field(min_length=1, fail_fast=True),
        BeforeValidator(_not_too_many),
        AfterValidator(_in_order),
    ]

    @property
    def variant(self) -> Variant:
        """That of its map, unless more powers take part than play there."""
        variant = _VARIANT_OF.get(self.map, Variant.STANDARD)
        return Variant.STANDARD if self.strangers_to(variant) else variant

    def strangers_to(self, variant: Variant) -> list[str]:
        """Return the powers that take part, and that a variant lacks."""
        powers = {power for phase in self.phases for power in phase.powers}
        return sorted(powers.difference(POWERS_OF[variant]))


def record_of(saved: Saved) -> SavedGame:
    """Return a saved game, given as data or as a file's path."""
    if not isinstance(saved, Mapping):
        saved = _read(saved)
    return validated(SavedGame, saved, "saved game")


def _read(name: object) -> Any:
    if not isinstance(name, str | os.PathLike) or _JSON_TEXT.match(str(name)):
        shown = brief(name)
        raise TypeError(f"A saved game is a dict, as from json.loads, or a path, not {shown}")
    content = read_bytes(Path(name).expanduser(), MAX_BYTES)
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name} does not hold one saved game as JSON: {error}") from None
