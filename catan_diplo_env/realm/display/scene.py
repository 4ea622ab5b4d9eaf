"""The hex map, with its people, armies and fog."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from catan_diplo_env.core.display.picture import (
    BLACK,
    BLUE,
    FAINT,
    GREEN,
    INK,
    PINK,
    SKY,
    VERMILION,
    WHITE,
    YELLOW,
    Disc,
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
    outlined,
    placed,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.catalogue import NOTHING, Plight
from catan_diplo_env.realm.display.knowledge import Army, Place
from catan_diplo_env.realm.rulers.actions import ACTION_NAMES
from catan_diplo_env.realm.state.hexes import SIDES, neighbours_of, plain_depth
from catan_diplo_env.realm.state.reading import Realm

WIDTH, HEIGHT, MARGIN = 784, 720, 22
COLOURS = (VERMILION, BLUE, GREEN, YELLOW, PINK, SKY)
SEA, FREE, FOG, EDGE = "#dbe9f2", "#efe9d8", "#80868f", "#ffffff"
LARGEST, LETTERED, MARKED = 76, 34, 7  # a hex's radius: the most, and the least for words or marks
HILLY = 0.5  # the relief from which hills are drawn
HALF_HEIGHT = math.sqrt(3) / 2
# Clockwise from the north side's left end, so that side n runs from corner n to the next.
CORNERS = [
    (math.sin(a), -math.cos(a)) for n in range(SIDES) for a in [math.tau * (n - 0.5) / SIDES]
]
STAR = [
    (r * math.sin(math.tau * n / 10), -r * math.cos(math.tau * n / 10))
    for n, r in enumerate([1, 0.45] * 5)
]


class Frame(NamedTuple):
    """Where the dry land is drawn."""

    left: float
    top: float
    radius: float

    def centre(self, x: int, y: int) -> Point:
        """Return the middle of a hex."""
        across, down = 1.5 * x, HALF_HEIGHT * plain_depth(x, y)
        return round(self.left + self.radius * across, 1), round(self.top + self.radius * down, 1)

    def outline(self, x: int, y: int, share: float = 1) -> tuple[Point, ...]:
        """Return a hex's corners, at a share of its size."""
        return placed(CORNERS, self.centre(x, y), share * self.radius)


def frame_of(realm: Realm) -> Frame:
    """Return the frame in which a world's dry land just fits."""
    dry = realm.territories[~realm.territories["sea"]]
    across, down = 1.5 * dry["x"], HALF_HEIGHT * plain_depth(dry["x"], dry["y"])
    wide, high = float(across.max() - across.min()), float(down.max() - down.min())
    radius = min(LARGEST, (WIDTH - 2 * MARGIN) / (wide + 2), (HEIGHT - 2 * MARGIN) / (high + 2))
    middle = float(across.min()) + wide / 2, float(down.min()) + high / 2
    return Frame(WIDTH / 2 - radius * middle[0], HEIGHT / 2 - radius * middle[1], radius)


def colour_of(land: int) -> str:
    """Return a land's colour, or the rebels'."""
    return BLACK if land == NOBODY else COLOURS[land % len(COLOURS)]


def brief(number: int) -> str:
    """Return a number in a few characters."""
    if number < 1000:
        return str(number)
    return f"{number / 1000:.1f}k" if number < 9950 else f"{round(number / 1000):,}k"


@layer
def ground(frame: Frame, hexes: tuple[tuple[int, int, int, bool], ...]) -> Iterator[Shape]:
    """Draw each hex, given as its place, its owner and whether it is in sight, and the borders."""
    yield box((0, 0), WIDTH, HEIGHT, SEA)
    for x, y, land, in_sight in hexes:
        fill = FREE if land == NOBODY else mixed(colour_of(land), WHITE, 0.62)
        edge = EDGE if frame.radius >= MARKED else ""
        yield Polygon(frame.outline(x, y), fill if in_sight else mixed(fill, FOG, 0.4), edge)
    width = max(1, round(frame.radius / 22, 1))
    neighbours = neighbours_of([each[:2] for each in hexes]).tolist()
    for (x, y, land, _), around in zip(hexes, neighbours, strict=True):
        corners = frame.outline(x, y, 1 - 0.55 * width / frame.radius) if land != NOBODY else ()
        for side, other in enumerate(around if corners else ()):
            if other == NOBODY or hexes[other][2] != land:
                ends = corners[side], corners[(side + 1) % SIDES]
                yield Line(ends, mixed(colour_of(land), INK, 0.15), width)


@layer
def marks(frame: Frame, places: tuple[Place, ...]) -> Iterator[Shape]:
    """Draw what is known of each territory."""
    for place in places:
        centre, radius = frame.centre(place.x, place.y), frame.radius
        if place.walls and radius >= MARKED:
            yield Polygon(frame.outline(place.x, place.y, 0.84), "", FAINT, max(1, radius / 26))
        if place.plight != Plight.PEACE:
            ring = frame.outline(place.x, place.y, 0.92)
            yield Line((*ring, ring[0]), INK, max(1.2, radius / 26), max(2, radius / 9))
        if radius >= LETTERED:
            yield from _lettering(place, centre, radius)
        elif place.capital:
            yield Polygon(placed(STAR, beside(centre, 0, -0.3 * radius), 0.5 * radius), INK)


def _lettering(place: Place, centre: Point, radius: float) -> Iterator[Shape]:
    size = round(min(15, 0.27 * radius), 1)
    name = place.name if len(place.name) <= 9 else f"{place.name[:8]}…"
    yield Text(beside(centre, 0, -0.55 * radius), name, size, bold=True)
    if place.capital:
        yield Polygon(
            placed(STAR, beside(centre, -0.6 * radius, -0.05 * radius), 0.15 * radius), INK
        )
    if place.relief >= HILLY:
        peaks = [(-1, 0.6), (-0.3, -0.7), (0.1, 0), (0.4, -0.4), (1, 0.6)]
        yield Polygon(placed(peaks, beside(centre, 0.62 * radius, 0), 0.15 * radius), FAINT)
    facts = ["?" if place.people is None else brief(place.people)]
    facts += [f"{place.tax:.0%}"] if place.tax is not None and place.land != NOBODY else []
    yield Text(beside(centre, 0, -0.29 * radius), " · ".join(facts), size - 1)
    news = "revolt" if place.rebels else "battle" if place.fought else ""
    if place.decree != NOTHING:
        news = _short(place.decree)
    if news:
        yield Text(beside(centre, 0, 0.56 * radius), news, size - 2, INK, place.decree == NOTHING)


def _short(decree: int) -> str:
    words = ACTION_NAMES[decree].replace("set the tax to", "tax").replace("build ", "+")
    return words.replace("recruit ", "+").split(" the ")[0][:13]


@layer
def troops(
    frame: Frame, armies: tuple[Army, ...], squares: tuple[tuple[Point, Point | None], ...]
) -> Iterator[Shape]:
    """Draw the armies of one territory side by side, given each one's hex and where it is going."""
    radius = max(2.5, round(frame.radius * (0.25 if frame.radius >= LETTERED else 0.42), 1))
    company: dict[int, list[Army]] = {}
    for army in armies:
        company.setdefault(army.territory, []).append(army)
    for army, (centre, goal) in zip(armies, squares, strict=True):
        others = company[army.territory]
        place = next(n for n, other in enumerate(others) if other is army) - (len(others) - 1) / 2
        spot = beside(
            centre, place * min(2.05, 3.4 / len(others) + 0.35) * radius, 0.15 * frame.radius
        )
        if goal:
            yield from _arrow(spot, between(centre, goal, 0.66), radius / 4, colour_of(army.land))
        yield from banner(spot, radius, army)


def _arrow(start: Point, tip: Point, width: float, colour: str) -> Iterator[Shape]:
    yield from outlined(Line((start, along(tip, start, 2 * width)), colour, width), WHITE)
    wings = (along(tip, start, 3 * width, side * 1.6 * width) for side in (1, -1))
    yield Polygon((tip, *wings), colour, WHITE)


def banner(spot: Point, radius: float, army: Army) -> Iterator[Shape]:
    """Draw an army. One that is only remembered is hollow."""
    colour = colour_of(army.land)
    fill, stroke = (colour, WHITE) if army.in_sight else (WHITE, colour)
    yield Disc(spot, radius, fill, stroke, max(0.8, round(radius / 10, 1)))
    if radius >= LETTERED / 4 and army.men:
        yield Text(spot, brief(army.men), round(0.66 * radius, 1), ink_on(fill), bold=True)
