"""The map, who holds what, the units, and the legend. Each unit bears its power's letters."""

from collections.abc import Iterator
from typing import Any

from catan_diplo_env.core.compiler import has, members
from catan_diplo_env.core.display.picture import (
    FAINT,
    INK,
    WHITE,
    Disc,
    Layer,
    Line,
    Point,
    Polygon,
    Shape,
    Text,
    beside,
    box,
    ink_on,
    layer,
    placed,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.display.europe import COLOURS, RADIUS, Countries, europe
from catan_diplo_env.diplomacy.display.marks import CONVOY_DASH, SUPPORT_DASH, cross
from catan_diplo_env.diplomacy.map.tables import (
    CENTRES,
    FIRST_SEA,
    PLACE_NAMES,
    POWER_NAMES,
    PROVINCES,
    Arm,
)

SEA, SEA_LINE, SEA_INK = "#e3edf2", "#9db7c8", "#44677f"
LAND, BORDER, IMPASSABLE = "#f6f0df", "#6f6a5e", "#cfcbc0"
TINTS = ("#efb78c", "#8fa9d6", "#a5daf7", "#b3b0ab", "#96d3b8", "#efcde0", "#f5eda0")  # by country
ASIDE = (22, -19)  # where a dislodged unit stands, from its place
LEGEND, LEGEND_ROW = (8, 62), 25
_HULL = [(-16, -5), (-3, -5), (-3, -14), (7, -5), (16, -5), (11, 10), (-11, 10)]


def territories(game: Any, countries: Countries, centres: tuple[int, ...]) -> Iterator[Layer]:
    """Yield the map. A centre has its owner's tint, and other land that of its last holder."""
    holders = game.provinces["holder"][:FIRST_SEA].tolist()
    owners = {centre: seat for seat, own in enumerate(centres) for centre in members(own)}
    holders = [
        owners.get(province, NOBODY) if has(CENTRES, province) else holder
        for province, holder in enumerate(holders)
    ]
    yield _ground()
    for seat, country in enumerate(countries):
        yield _territory(country, *(each for each, holder in enumerate(holders) if holder == seat))
    yield _names()
    yield from map(_centres, countries, centres)


def units(game: Any, countries: Countries) -> Iterator[Layer]:
    """Yield each power's units, and then the dislodged ones."""
    standing, dislodged = (game.provinces[key].tolist() for key in ("unit", "dislodged"))
    for seat, country in enumerate(countries):
        yield _units(country, *(unit[1:] for unit in standing if unit[0] == seat))
    yield _dislodged(*((countries[unit[0]], *unit[1:]) for unit in dislodged if unit[0] != NOBODY))


@layer
def _ground() -> Iterator[Shape]:
    drawn = europe()
    yield box((0, 0), *drawn.size, SEA)
    yield from (Polygon(outline, SEA, SEA_LINE) for outline in drawn.outlines[FIRST_SEA:])
    yield from (Polygon(outline, IMPASSABLE, BORDER, 0.7) for outline in drawn.impassable)
    yield from (Polygon(outline, LAND, BORDER) for outline in drawn.outlines[:FIRST_SEA])


@layer
def _territory(country: int, *provinces: int) -> Iterator[Shape]:
    return (Polygon(europe().outlines[province], TINTS[country], BORDER) for province in provinces)


@layer
def _names() -> Iterator[Shape]:
    for province, place in enumerate(europe().names):
        centre, colour = province in members(CENTRES), SEA_INK if province >= FIRST_SEA else INK
        if centre:
            yield Text(beside(place, -8, 0), PLACE_NAMES[province], 11.5, colour, True, "start")
            yield _centre(_dot(province), WHITE)
        else:
            yield Text(place, PLACE_NAMES[province], 11.5, colour)
    for coast, stand in enumerate(europe().stands[PROVINCES:], PROVINCES):
        yield Text(stand, PLACE_NAMES[coast][-2:].lower(), 11, FAINT)


def _dot(province: int) -> Point:
    return beside(europe().names[province], -14.5, 0)


def _centre(place: Point, colour: str) -> Disc:
    return Disc(place, 4, colour, INK, 1.2)


@layer
def _centres(country: int, centres: int) -> Iterator[Shape]:
    return (_centre(_dot(province), COLOURS[country]) for province in members(centres))


def _unit(arm: int, place: Point, colour: str, letters: str = "") -> Iterator[Shape]:
    if arm == Arm.ARMY:
        yield Disc(place, RADIUS, colour, INK, 1.2)
    else:
        yield Polygon(placed(_HULL, place), colour, INK, 1.2)
    yield Text(beside(place, 0, 2.5 * arm), letters, 11, ink_on(colour), bold=True)


def _unit_of(country: int, arm: int, place: Point) -> Iterator[Shape]:
    return _unit(arm, place, COLOURS[country], POWER_NAMES[country][:2].title())


@layer
def _units(country: int, *own: tuple[int, int]) -> Iterator[Shape]:
    for arm, place in own:
        yield from _unit_of(country, arm, europe().stands[place])


@layer
def _dislodged(*all_: tuple[int, int, int]) -> Iterator[Shape]:
    for country, arm, place in all_:
        aside = beside(europe().stands[place], *ASIDE)
        yield Disc(aside, RADIUS + 6, WHITE, INK, 2.5)
        yield from _unit_of(country, arm, aside)


@layer
def legend(
    caption: str, note: str, countries: Countries, centres: tuple[int, ...]
) -> Iterator[Shape]:
    """Return the phase, whose orders are drawn, each power's count of centres, and the key."""
    yield Text((12, 22), caption, 20, bold=True, anchor="start")
    yield Text((12, 45), note, 12.5, SEA_INK, anchor="start")
    yield box(LEGEND, 124, 7 + LEGEND_ROW * len(countries), WHITE, SEA_LINE)
    for seat, (country, own) in enumerate(zip(countries, centres, strict=True)):
        row = beside(LEGEND, 17, 16 + LEGEND_ROW * seat)
        yield from _unit_of(country, Arm.ARMY, row)
        yield Text(beside(row, 17, 0), POWER_NAMES[country].title(), 12.5, anchor="start")
        yield Text(beside(row, 101, 0), str(own.bit_count()), 14, bold=True, anchor="end")
    yield from _key((330, 22))


def _key(top: Point) -> Iterator[Shape]:
    rows = [beside(top, 84 * (row // 2), 27 * (row % 2)) for row in range(6)]
    yield from _unit(Arm.ARMY, rows[0], WHITE)
    yield from _unit(Arm.FLEET, rows[1], WHITE)
    yield _centre(rows[2], WHITE)
    for row, dash in zip(rows[3:5], (SUPPORT_DASH, CONVOY_DASH), strict=True):
        yield Line(placed([(-12, 0), (12, 0)], row), INK, 2, dash)
    yield from cross(rows[5])
    for row, words in zip(
        rows, ("army", "fleet", "centre", "support", "convoy", "failed"), strict=True
    ):
        yield Text(beside(row, 20, 0), words, 11.5, SEA_INK, anchor="start")
