"""The picture of the board: terrain, numbers, harbours, pieces and the robber."""

import math
from collections.abc import Iterator
from typing import Any

from catan_diplo_env.catan.board import (
    CORNER_PLACES,
    HARBOUR_CORNERS,
    HEX_CORNERS,
    HEX_PLACES,
    edges_in,
)
from catan_diplo_env.catan.constants import (
    ANY_HARBOUR_RATE,
    ANY_RESOURCE,
    OWN_HARBOUR_RATE,
    PIPS,
    RED_PIPS,
    Resource,
)
from catan_diplo_env.catan.display.palette import (
    ALARM,
    COLOURS,
    HEIGHT,
    PAPER,
    SAND,
    SEA,
    SEA_WIDTH,
    TERRAIN_COLOURS,
    WIDTH,
)
from catan_diplo_env.catan.options import TERRAIN_NAMES
from catan_diplo_env.core.compiler import members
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
    along,
    beside,
    between,
    box,
    ink_on,
    layer,
    mixed,
    placed,
)

SIDE, TOKEN, HARBOUR = 68, 21, 24  # pixels: a hex's side, and two radii
MIDDLE = (SEA_WIDTH / 2 - 14, HEIGHT / 2)
HEXES, CORNERS = (
    placed(((x * math.sqrt(3) / 2, y / 2) for x, y in places), MIDDLE, SIDE)
    for places in (HEX_PLACES, CORNER_PLACES)
)

_SETTLEMENT = [(-11, 11), (-11, -4), (0, -15), (11, -4), (11, 11)]
_CITY = [(-18, 14), (-18, -11), (-8, -22), (2, -11), (2, -5), (18, -5), (18, 14)]
_ROBBER = [(-11, 18), (-9, 12), (-5, -4), (5, -4), (9, 12), (11, 18)]
_EMBLEMS: dict[int, list[Point]] = {
    Resource.WOOD: [(0, -11), (7, -2), (4, -2), (10, 6), (2, 6), (2, 11)],
    Resource.BRICK: [(0, -7), (7, -7), (7, 0), (14, 0), (14, 7), (0, 7)],
    Resource.SHEEP: [(0, -8), (6, -7), (10, -4), (11, 1), (8, 5), (7, 10), (5, 10), (4, 6), (0, 6)],
    Resource.WHEAT: [(0, -12), (2, -6), (7, -9), (3, -1), (8, -3), (2, 6), (1, 11)],
    Resource.ORE: [(0, -10), (6, -1), (9, -4), (15, 8), (0, 8)],
}  # the right half of each


def layers(game: Any) -> Iterator[Layer]:
    """Yield the tiles, and what stands on them."""
    terrain, numbers, harbours = (tuple(part.tolist()) for part in game.layout.tolist())
    yield _tiles(terrain, numbers, harbours)
    yield _robber_and_roll(numbers, int(game.robber), int(game.roll))
    players = game.players[: game.seats]
    yield from (_roads(seat, *halves) for seat, halves in enumerate(players["roads"].tolist()))
    for seat, buildings in enumerate(players[["settlements", "cities"]].tolist()):
        yield _buildings(seat, *buildings)


def outline_of(hex_: int) -> tuple[Point, ...]:
    """Return a hex's corners."""
    return tuple(CORNERS[corner] for corner in HEX_CORNERS[hex_])


def road_on(edge: tuple[int, int], half_width: float, gap: float) -> tuple[Point, ...]:
    """Return the outline of a bar along an edge, which stops short of its ends."""
    ends = CORNERS[edge[0]], CORNERS[edge[1]]
    sides = (half_width, -half_width)
    return tuple(along(*way, gap, side) for way in (ends, ends[::-1]) for side in sides)


@layer
def _tiles(
    terrain: tuple[int, ...], numbers: tuple[int, ...], harbours: tuple[int, ...]
) -> Iterator[Shape]:
    yield box((0, 0), WIDTH, HEIGHT, PAPER)
    yield box((0, 0), SEA_WIDTH, HEIGHT, SEA)
    for kind, (first, second) in zip(harbours, HARBOUR_CORNERS, strict=True):
        yield from _harbour(kind, CORNERS[first], CORNERS[second])
    for hex_, (kind, place) in enumerate(zip(terrain, HEXES, strict=True)):
        colour = TERRAIN_COLOURS[kind]
        yield Polygon(outline_of(hex_), colour, SAND, 7)
        yield Text(beside(place, 0, 35), TERRAIN_NAMES[kind], 14, mixed(colour, INK, 0.85))
        if half := _EMBLEMS.get(kind):
            emblem = placed([*half, *((-x, y) for x, y in half[::-1])], beside(place, 0, -38))
            yield Polygon(emblem, mixed(colour, INK, 0.4))
        if numbers[hex_]:
            yield from _token(place, numbers[hex_])


def _token(place: Point, number: int) -> Iterator[Shape]:
    pips = int(PIPS[number])
    colour = ALARM if pips == RED_PIPS else INK
    yield Disc(place, TOKEN, SAND, FAINT, 0.8)
    yield Text(beside(place, 0, -3), str(number), 19, colour, bold=True)
    for pip in range(pips):
        yield Disc(beside(place, 5 * pip - 2.5 * (pips - 1), 11), 1.8, colour)


def _harbour(kind: int, first: Point, second: Point) -> Iterator[Shape]:
    shore = between(first, second)
    sides = (along(shore, second, 0, side * 0.58 * SIDE) for side in (1, -1))
    place = max(sides, key=lambda side: math.dist(side, MIDDLE))
    yield Line((first, place, second), FAINT, 3)
    if kind == ANY_RESOURCE:
        yield Disc(place, HARBOUR, WHITE, FAINT)
        yield Text(place, f"{ANY_HARBOUR_RATE}:1", 16, bold=True)
    else:
        yield Disc(place, HARBOUR, TERRAIN_COLOURS[kind], FAINT)
        yield Text(beside(place, 0, -8), f"{OWN_HARBOUR_RATE}:1", 15, bold=True)
        yield Text(beside(place, 0, 7), TERRAIN_NAMES[kind], 12.5)


@layer
def _robber_and_roll(numbers: tuple[int, ...], robber: int, roll: int) -> Iterator[Shape]:
    for hex_, number in enumerate(numbers):
        if roll and number == roll and hex_ != robber:
            yield Disc(HEXES[hex_], TOKEN + 1, "", INK, 3.5)
    place = beside(HEXES[robber], -35 if numbers[robber] else 0, -1)
    yield Polygon(placed(_ROBBER, place), FAINT, INK, 1.5)
    yield Disc(beside(place, 0, -10), 8, FAINT, INK, 1.5)
    yield Line(placed([(-4, -11), (4, -11)], place), WHITE, 2.5)


@layer
def _roads(seat: int, *halves: int) -> Iterator[Shape]:
    """Each seat's roads carry as many dots as its number."""
    for edge in edges_in(halves):
        first, second = CORNERS[edge[0]], CORNERS[edge[1]]
        yield Polygon(road_on(edge, 5, 7), COLOURS[seat], INK)
        for dot in range(seat):
            place = along(first, second, SIDE / 2 + 8 * dot - 4 * (seat - 1))
            yield Disc(place, 2, ink_on(COLOURS[seat]))


@layer
def _buildings(seat: int, settlements: int, cities: int) -> Iterator[Shape]:
    colour = COLOURS[seat]
    for outline, corners in ((_SETTLEMENT, settlements), (_CITY, cities)):
        for place in (CORNERS[corner] for corner in members(corners)):
            yield Polygon(placed(outline, place), WHITE, WHITE, 5)
            yield Polygon(placed(outline, place), colour, INK, 1.2)
            yield Text(
                beside(place, 0, 2 + 2 * (outline is _CITY)), str(seat), 14, ink_on(colour), True
            )
