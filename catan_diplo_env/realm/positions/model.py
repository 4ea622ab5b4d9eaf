"""A world as JSON data: the form of a position, and reading one out of memory."""

import copy
from collections.abc import Sized
from typing import Annotated, Any, Final, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.rules import Setup
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import TIDIED, Model
from catan_diplo_env.realm.agents.minds import USUAL
from catan_diplo_env.realm.catalogue import Facility, Ware
from catan_diplo_env.realm.options import MAX_LANDS, MAX_TERRITORIES, MAX_TURNS, Terms, plain_data
from catan_diplo_env.realm.positions.rows import Row, Rows
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.records import RECORDS, Kind, Land, Note
from catan_diplo_env.realm.state.world import Block

FORMAT: Final = 1
MAX_AGENTS = 2_000_000  # of one kind

Number = Annotated[int, Field(ge=0, lt=MAX_AGENTS)]
Room = Annotated[int, Field(ge=0, le=MAX_AGENTS)]
StanceName: Any = Annotated[Literal[tuple(each.label for each in Stance)], TIDIED]
FacilityName: Any = Literal[tuple(each.label for each in Facility)]
WareName: Any = Literal[tuple(each.label for each in Ware)]

LAND_WORDS = ("name", "title", "government", "description")
_MIND: dict[str, Any] = {"mind": (str, USUAL)}
_NUMBERED = _MIND | {"number": (Number, None)}
LANDS = Rows(
    Land, (), stances=(dict[Number, StanceName], {}), **dict.fromkeys(LAND_WORDS, (str, ""))
)
NOTES = Rows(Note)
# By the name of its list: a kind of agent, and its rows.
AGENTS = {
    name: (kind, Rows(RECORDS[kind], derived, **more))
    for name, kind, derived, more in [
        (
            "territories",
            Kind.TERRITORY,
            ["territory"],
            _MIND | {"name": (str, ""), "facility_names": (dict[FacilityName, str], {})},
        ),
        ("populations", Kind.POPULATION, ["land"], _NUMBERED),
        ("units", Kind.UNIT, [], _NUMBERED),
        ("contingents", Kind.CONTINGENT, ["land", "territory"], _NUMBERED),
        ("personalities", Kind.PERSONALITY, [], _MIND),
    ]
}
MORTAL = ("populations", "units", "contingents")  # whose numbers have gaps, and who need room
LISTS = {"lands": LANDS, **{name: own for name, (_, own) in AGENTS.items()}, "whiteboards": NOTES}
_MODELS: dict[str, Any] = {name: rows.model for name, (_, rows) in AGENTS.items()}


def _list_of(model: Any, fewest: int = 0, most: int = MAX_AGENTS) -> Any:
    def counted(rows: Any) -> Any:
        """Pydantic would check every row first."""
        if isinstance(rows, Sized) and len(rows) > most:
            raise ValueError(f"it may have at most {most:,} rows, not {len(rows):,}")
        return rows

    bounds = Field(min_length=fewest, max_length=most, fail_fast=True)
    return Annotated[list[model], bounds, BeforeValidator(counted)]


_Lands, _Notes = _list_of(LANDS.model, 2, MAX_LANDS), _list_of(NOTES.model)
_Territories = _list_of(_MODELS["territories"], 2, MAX_TERRITORIES)
_Populations, _Units, _Contingents, _Personalities = map(_list_of, [*_MODELS.values()][1:])


class Position(Model):
    """A game between turns, or while the rulers decide. Only lands and territories are needed."""

    format: Literal[1] = FORMAT
    options: Terms = Field(default_factory=Terms)
    turn: int = Field(0, ge=0, le=MAX_TURNS)
    prices: dict[WareName, Annotated[float, Field(gt=0, le=1e6)]] = Field(default_factory=dict)
    minds: Annotated[dict[str, Any], BeforeValidator(plain_data)] = Field(default_factory=dict)
    room: dict[Literal["populations", "units", "contingents"], Room] = Field(default_factory=dict)
    lands: _Lands  # type: ignore[valid-type]
    territories: _Territories  # type: ignore[valid-type]
    populations: _Populations = Field(default_factory=list)  # type: ignore[valid-type]
    units: _Units = Field(default_factory=list)  # type: ignore[valid-type]
    contingents: _Contingents = Field(default_factory=list)  # type: ignore[valid-type]
    personalities: _Personalities = Field(default_factory=list)  # type: ignore[valid-type]
    whiteboards: _Notes = Field(default_factory=list)  # type: ignore[valid-type]


def position_of(setup: Setup, memory: Bytes) -> dict[str, Any]:
    """Return a world as JSON data."""
    realm = Realm(memory)
    world, notes, text = realm.world, realm.shelf(Block.NOTES), realm.text
    lists = {name: _agents(realm, name) for name in AGENTS}
    for row, words in zip(lists["territories"], text["territories"], strict=True):
        row |= words | {"facility_names": dict(words["facility_names"])}
    return {
        "format": FORMAT,
        "options": setup.options.model_dump(include=set(Terms.model_fields)),
        "turn": int(world.turn),
        "prices": {ware.label: float(world.prices[ware]) for ware in Ware},
        "minds": copy.deepcopy(text["minds"]),
        "room": {name: int(world.shelves[AGENTS[name][0]].room) for name in MORTAL},
        "lands": [
            words | row | {"stances": _stances(toward)}
            for words, row, toward in zip(
                text["lands"], LANDS.of(realm.lands), realm.stances, strict=True
            )
        ],
        **lists,
        "whiteboards": NOTES.of(notes[notes["territory"] != NOBODY]),
    }


def _agents(realm: Realm, name: str) -> list[Row]:
    kind, rows = AGENTS[name]
    agents, minds = realm.living(kind), realm.text["mind_names"]
    return [
        ({"number": number} if name in MORTAL else {}) | row | {"mind": minds[mind]}
        for row, (number, mind) in zip(
            rows.of(agents), agents[["number", "mind"]].tolist(), strict=True
        )
    ]


def _stances(toward: Any) -> dict[str, str]:
    return {str(other): Stance(toward[other]).label for other in np.flatnonzero(toward)}
