"""A scenario: the thesis's two files (its tables 6.1 and 6.3), and what they hold."""

import re
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from catan_diplo_env.core.compiler import Named
from catan_diplo_env.core.validation import brief
from catan_diplo_env.realm.catalogue import Estate, Facility, Race, Resource
from catan_diplo_env.realm.options import MAX_LANDS, MAX_TERRITORIES
from catan_diplo_env.realm.scenarios.sheets import Line, Sheet, key_of
from catan_diplo_env.realm.state.hexes import FURTHEST
from catan_diplo_env.realm.state.records import HIGHEST, LOWEST, MOST_LEVELS

K = TypeVar("K")

LANDS_FILE, TERRITORIES_FILE = "lands.csv", "territories.csv"
USUAL_CONTINGENTS, MAX_CONTINGENTS, MAX_QUANTITY = 6, 100, 1e9
TERRAIN = ("relief", "swampness", "fertility")
SLIP = 2  # above which a value is out of place among shares
TERRITORY_COLUMNS = ("x", "y", "mov_class", "altitude", *TERRAIN, "pe_name")
_LAND_WORDS = ("name", "name_male", "type", "capital", "race", "description")
_SEA = {"l": False, "land": False, "s": True, "sea": True}


class Founder(NamedTuple):
    """A row of the lands."""

    name: str
    capital: tuple[int, int]
    race: Race = Race.HUMAN
    name_male: str = ""
    type: str = ""
    description: str = ""
    contingents: int = USUAL_CONTINGENTS


@dataclass
class Site:
    """A row of the territories.

    Attributes:
        figures: What its optional columns of numbers hold, by their keys.
    """

    x: int
    y: int
    sea: bool
    altitude: int
    terrain: tuple[float, ...]
    owner: int | None = None
    name: str = ""
    figures: dict[str, float] = field(default_factory=dict)
    facility_names: dict[str, str] = field(default_factory=dict)


class Scenario(NamedTuple):
    """All that a world is founded on."""

    lands: list[Founder]
    territories: list[Site]


def _labels(names: type[Named], form: str = "{}") -> dict[str, str]:
    return {form.format(member.label): member.label for member in names}


# The optional columns, each with what it is about.
WILD, STORED = _labels(Resource), _labels(Resource, "territory_resource_{}")
LEVELS, FACILITY_NAMES = _labels(Facility), _labels(Facility, "{}_name")
PEOPLE = {
    f"{race.label}_{each.label}": (race.label, each.label) for race in Race for each in Estate
}
_FIGURES = {*WILD, *STORED, *LEVELS, *PEOPLE}
_KEYS = (*TERRITORY_COLUMNS, "terr_name", *WILD, *STORED, *LEVELS, *FACILITY_NAMES, *PEOPLE)
# The thesis's table 6.2 spells one of them "Salter Fish".
_HEADERS = {spelt: key for key in _KEYS for spelt in (key.replace("d_fish", "r_fish"), key)}


def read_scenario(lands_path: Path, territories_path: Path) -> Scenario:
    """Return the scenario of two CSV files."""
    known = {key: key for key in (*_LAND_WORDS, "contingents")}
    lands = Sheet(lands_path, ("name", "capital"), known, _LAND_WORDS, MAX_LANDS)
    _check_length(lands, "name", "lands", MAX_LANDS)
    seats = _by_key(lands, "name", [key_of(line.text("name")) for line in lands.lines])
    founders = list(map(_founder, lands.lines))
    words = ("mov_class", "pe_name", "terr_name", *FACILITY_NAMES)
    territories = Sheet(
        territories_path, TERRITORY_COLUMNS, _HEADERS, words, MAX_TERRITORIES, TERRAIN
    )
    _check_length(territories, "x", "territories", MAX_TERRITORIES)
    sites = [_site(line, seats, lands_path) for line in territories.lines]
    _check_scales(territories, sites)
    places = _by_key(territories, "x", [(site.x, site.y) for site in sites])
    for seat, (line, land) in enumerate(zip(lands.lines, founders, strict=True)):
        if land.capital not in places or sites[places[land.capital]].owner != seat:
            line.refuse("capital", f"{territories_path} gives {land.name:.60} no territory there")
    return Scenario(founders, sites)


def _check_length(sheet: Sheet, column: str, what: str, most: int) -> None:
    if len(sheet.lines) < 2:
        row = sheet.lines[-1].row if sheet.lines else 2
        sheet.refuse(row, column, f"a world has 2 to {most:,} {what}, not {len(sheet.lines):,}")


def _check_scales(sheet: Sheet, sites: list[Site]) -> None:
    """A column of terrain is scaled by its largest value, so one slip would shrink all others."""
    for column, values in zip(
        TERRAIN, zip(*(site.terrain for site in sites), strict=True), strict=True
    ):
        if max(values) > SLIP and statistics.median_low(filter(None, values)) <= 1:
            line = sheet.lines[values.index(max(values))]
            line.refuse(
                column, f"{line.cells[column]:.60} is far above the others, which are shares"
            )


def _by_key(sheet: Sheet, column: str, keys: list[K]) -> dict[K, int]:
    """Return each line's number by its key, which no other may have."""
    numbers: dict[K, int] = {}
    for number, (line, key) in enumerate(zip(sheet.lines, keys, strict=True)):
        if numbers.setdefault(key, number) != number:
            line.refuse(column, f"row {sheet.lines[numbers[key]].row} has {brief(key)} too")
    return numbers


def _founder(line: Line) -> Founder:
    capital, race = line.text("capital"), line.cells.get("race", Race.HUMAN.label)
    if not (place := re.fullmatch(r"(\d{1,4})\s*[xX\u00d7]\s*(\d{1,4})", capital)):
        line.refuse("capital", f"{brief(capital)} is not a place such as 6X5")
    if key_of(race).upper() not in Race.__members__:
        line.refuse("race", f"{brief(race)} is not one of {', '.join(_labels(Race))}")
    return Founder(
        line.text("name"),
        (int(place[1]), int(place[2])),
        Race[key_of(race).upper()],
        line.cells.get("name_male", ""),
        line.cells.get("type", ""),
        line.cells.get("description", ""),
        _whole(line, "contingents", 0, MAX_CONTINGENTS)
        if "contingents" in line.cells
        else USUAL_CONTINGENTS,
    )


def _whole(line: Line, column: str, least: int, most: int) -> int:
    if (value := line.number(column, least, most)) % 1:
        line.refuse(column, f"{line.cells[column]:.60} is not a whole number")
    return int(value)


def _site(line: Line, seats: Mapping[str, int], lands_path: Path) -> Site:
    ground, owner = line.text("mov_class"), line.cells.get("pe_name")
    if (sea := _SEA.get(ground.lower())) is None:
        line.refuse("mov_class", f"{brief(ground)} is neither L, for land, nor S, for sea")
    if owner and key_of(owner) not in seats:
        line.refuse("pe_name", f"{brief(owner)} is not a name in {lands_path}")
    site = Site(
        _whole(line, "x", 0, FURTHEST),
        _whole(line, "y", 0, FURTHEST),
        sea,
        round(line.number("altitude", LOWEST, HIGHEST)),
        tuple(
            line.number(key, 0, MAX_QUANTITY) if key in line.cells or not sea else 0.0
            for key in TERRAIN
        ),
        seats[key_of(owner)] if owner and not sea else None,
        line.cells.get("terr_name", ""),
    )
    for key, cell in line.cells.items():
        if key in FACILITY_NAMES:
            site.facility_names[FACILITY_NAMES[key]] = cell
        elif key in _FIGURES:
            site.figures[key] = _figure(line, key, sea)
    return site


def _figure(line: Line, key: str, sea: bool) -> float:
    value = (
        _whole(line, key, 0, MOST_LEVELS) if key in LEVELS else line.number(key, 0, MAX_QUANTITY)
    )
    if value and sea and key in PEOPLE:
        line.refuse(key, "nobody can live in the sea")
    return value
