"""Orders as arrows, rings and crosses."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from catan_diplo_env.core.display.picture import (
    INK,
    WHITE,
    Disc,
    Line,
    Point,
    Polygon,
    Shape,
    along,
    between,
    ink_on,
    layer,
    outlined,
    placed,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.display.describe import last_reports
from catan_diplo_env.diplomacy.display.europe import COLOURS, RADIUS, Countries, europe
from catan_diplo_env.diplomacy.map.tables import NOWHERE
from catan_diplo_env.diplomacy.state import RETREATS, Result, Season, Verb, home_power

SUPPORT_DASH, CONVOY_DASH, RETREAT_DASH = 5, 2.5, 7
HEAD, SWERVE = 11, 2.5  # pixels: an arrow's head, and how far it keeps to the right


class Mark(NamedTuple):
    """An order, by the places that it joins."""

    power: int
    verb: int
    place: int
    other: int  # of the unit that it supports or convoys
    target: int
    failed: bool
    retreat: bool = False


def orders_seen(game: Any, viewer: int | None) -> tuple[str, tuple[Mark, ...]]:
    """Say which orders are to be drawn, and return them."""
    provinces, pending = game.provinces, []
    if len(ordered := provinces["order"]["verb"].nonzero()[0]):
        units = provinces["unit"].tolist()
        own = provinces["dislodged"].tolist() if int(game.season) in RETREATS else units
        for number, order in zip(ordered, provinces["order"][ordered].tolist(), strict=True):
            unit = (home_power(game, number), *order[1:]) if order[0] == Verb.BUILD else own[number]
            pending.append(_mark(unit, order, units))
    if seen := tuple(mark for mark in pending if viewer in (None, mark.power)):
        return "Arrows: orders so far", seen
    if (season := int(game.last_season)) == NOWHERE:
        return "", ()
    marks = _reported(last_reports(game))
    if season in RETREATS:
        marks = *_reported(game.last_moves), *(mark._replace(retreat=True) for mark in marks)
    return f"Arrows: last {Season(season).label.partition('_')[0]}", marks


def _reported(reports: Any) -> tuple[Mark, ...]:
    units, orders, results = (reports[key].tolist() for key in ("unit", "order", "result"))
    return tuple(
        _mark(unit, order, units, result not in (Result.SUCCEEDED, Result.DISORDER))
        for unit, order, result in zip(units, orders, results, strict=True)
        if unit[0] != NOBODY and order[0] != Verb.HOLD
    )


def _mark(unit: Any, order: Any, units: list[Any], failed: bool = False) -> Mark:
    (power, _, place), (verb, subject, target) = unit, order
    other = units[subject][2] if verb in (Verb.SUPPORT, Verb.CONVOY) else NOWHERE
    return Mark(power, verb, target if verb == Verb.BUILD else place, other, target, failed)


def _course(mark: Mark) -> tuple[Point, Point]:
    """Help for a move leads to that move's arrow, and other orders to a province."""
    stands = europe().stands
    start = stands[mark.place]
    if mark.other != NOWHERE and mark.target != NOWHERE:
        return start, between(stands[mark.other], stands[mark.target], 0.55)
    end = stands[mark.target if mark.other == NOWHERE else mark.other]
    return along(start, end, 0, -SWERVE), along(end, start, RADIUS + 2, SWERVE)


@layer
def arrows(marks: tuple[Mark, ...], countries: Countries) -> Iterator[Shape]:
    """Return what goes under the units."""
    for mark in sorted(marks, key=lambda mark: mark.other == NOWHERE):
        colour, place = COLOURS[countries[mark.power]], europe().stands[mark.place]
        if mark.verb in (Verb.MOVE, Verb.VIA):
            yield from _arrow(*_course(mark), colour, RETREAT_DASH * mark.retreat)
        elif mark.other != NOWHERE:
            dash = SUPPORT_DASH if mark.verb == Verb.SUPPORT else CONVOY_DASH
            yield Line(_course(mark), INK, 2 if mark.verb == Verb.SUPPORT else 1.4, dash)
            yield Disc(_course(mark)[1], 4.5, colour, INK, 1.2)
        elif mark.verb in (Verb.HOLD, Verb.BUILD):
            yield Disc(place, RADIUS + 3, "", INK, 4)
            yield Disc(place, RADIUS + 3, "", colour, 2)


def _arrow(start: Point, end: Point, colour: str, dash: float) -> Iterator[Shape]:
    head = min(HEAD, math.dist(start, end))
    yield from outlined(Line((start, along(end, start, head)), colour, 3, dash), INK)
    barbs = (along(end, start, head, side * HEAD * 0.55) for side in (1, -1))
    yield Polygon((end, *barbs), colour, INK, 1.2)


@layer
def verdicts(marks: tuple[Mark, ...], countries: Countries) -> Iterator[Shape]:
    """Return a cross on each order that failed, and on each unit that is disbanded."""
    for mark in marks:
        if mark.verb == Verb.DISBAND:
            yield from cross(europe().stands[mark.place], COLOURS[countries[mark.power]])
        elif mark.failed:
            start, end = _course(mark)
            yield from cross(along(start, end, max(RADIUS + 5, math.dist(start, end) - HEAD - 7)))


def cross(place: Point, ground: str = WHITE) -> Iterator[Shape]:
    """Yield the sign of failure."""
    yield Disc(place, 6.5, ground, INK)
    for slope in (1, -1):
        yield Line(placed([(-3, -3 * slope), (3, 3 * slope)], place), ink_on(ground), 2.2)
