"""The field from above, with red on the left. A halo shows each soldier's feelings."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.display.picture import (
    BLUE,
    FAINT,
    INK,
    VERMILION,
    WHITE,
    YELLOW,
    Disc,
    Layer,
    Line,
    Picture,
    Point,
    Polygon,
    Shape,
    Text,
    beside,
    box,
    ink_on,
    layer,
    mixed,
    placed,
)
from catan_diplo_env.core.outlook import PERCENT
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.skirmish import describe
from catan_diplo_env.skirmish.senses import shown_to
from catan_diplo_env.skirmish.state import FAR_FROM_THE_LINE, NEAR_THE_LINE, Fate, Team, in_memory

SIZE = WIDTH, HEIGHT = 1072, 720
TOP, BOTTOM, PER_METRE = 56, 664, 10  # the field's sides, and its scale across the line
COLOURS, FEAR, ANGER = (VERMILION, BLUE), YELLOW, "#6b0f3c"
GRASS, VERGE, OBJECTIVE = "#eef2e6", "#dde3d3", "#d3dcc2"
FULL_ANXIETY = 150  # from which all halos are alike
LARGEST, NUMBERED = 11, 9  # a soldier's radius, and the least that has room for its seat


class Figure(NamedTuple):
    """A soldier as it is drawn."""

    seat: int
    team: int
    fate: int
    place: Point
    radius: float


def picture(memory: Bytes, viewer: int | None) -> Picture:
    """Draw the battle. Of its comrades' feelings, a soldier knows only what it senses."""
    game = in_memory(memory)
    head, figures = game.head, _figures(game)
    shots = tuple(game.soldiers["shot_at"].tolist())
    caption = f"Tick {head.turn}"
    layers = (
        _field(),
        _halos(figures, _feelings(game, viewer)),
        _shots(figures, shots),
        _soldiers(figures),
        Layer(() if viewer is None else [Disc(figures[viewer].place, LARGEST + 5, "", INK, 2.5)]),
        _heading(describe.ending(game) or caption, *describe.strengths(game)),
    )
    return Picture(SIZE, layers, caption, tuple(head.fighting.tolist()))


def _figures(game: Any) -> tuple[Figure, ...]:
    size, along = int(game.head.team_size), (BOTTOM - TOP) / int(game.head.width)
    radius = max(3, min(LARGEST, round(1.6 * along)))
    return tuple(
        Figure(
            seat, seat // size, fate, (WIDTH / 2 + PER_METRE * y, round(TOP + along * x)), radius
        )
        for seat, (x, y, fate) in enumerate(game.soldiers[["x", "y", "fate"]].tolist())
    )


def _feelings(game: Any, viewer: int | None) -> tuple[tuple[int, int], ...]:
    """Return each one's anxiety and emotion. What is only shown counts as pure fear or anger."""
    known = [(0, 0)] * len(game.soldiers)
    showing = (
        game.soldiers["signal"]
        | game.soldiers["feeling"]["shown"]
        | game.soldiers["feeling"]["anxiety"]
    )
    for seat in showing.nonzero()[0].tolist():
        anxiety, emotion, _ = game.soldiers["feeling"][seat].tolist()
        if viewer in (None, seat) and anxiety:
            known[seat] = anxiety, emotion
        elif shown := shown_to(game, viewer, seat):
            known[seat] = abs(shown), PERCENT if shown > 0 else -PERCENT
    return tuple(known)


@layer
def _field() -> Iterator[Shape]:
    yield box((0, 0), WIDTH, HEIGHT, VERGE)
    for metres, colour in ((FAR_FROM_THE_LINE, GRASS), (NEAR_THE_LINE, OBJECTIVE)):
        yield box(
            (WIDTH / 2 - PER_METRE * metres, TOP), 2 * PER_METRE * metres, BOTTOM - TOP, colour
        )
    yield Line(((WIDTH / 2, TOP), (WIDTH / 2, BOTTOM)), FAINT, 2, 8)
    key = [("afraid", 80, -PERCENT), ("torn", 80, 0), ("angry", 80, PERCENT)]
    key += [("a little anxious", 25, 0), ("very anxious", FULL_ANXIETY, 0)]
    for number, (name, *feeling) in enumerate(key):
        place = (80 + 115 * number + 60 * (number == len(key) - 1), HEIGHT - 28)
        yield _halo(place, 8, *feeling)
        yield Disc(place, 8, WHITE, INK)
        yield Text(beside(place, 26, 0), name, anchor="start")
    for x, fate in ((780, Fate.DISENGAGED), (910, Fate.DEAD)):
        yield from _soldier(Figure(0, Team.RED, fate, (x, HEIGHT - 28), 8))
        yield Text((x + 16, HEIGHT - 28), fate.label, anchor="start")


def _halo(place: Point, radius: float, anxiety: int, emotion: int) -> Disc:
    size = radius * (1.3 + 1.4 * min(1, anxiety / FULL_ANXIETY))
    return Disc(place, round(size, 1), mixed(FEAR, ANGER, (1 + emotion / PERCENT) / 2))


@layer
def _halos(figures: tuple[Figure, ...], feelings: tuple[tuple[int, int], ...]) -> Iterator[Shape]:
    for figure, (anxiety, emotion) in zip(figures, feelings, strict=True):
        if anxiety > 0 and figure.fate == Fate.FIGHTING:
            yield _halo(figure.place, figure.radius, anxiety, emotion)


@layer
def _shots(figures: tuple[Figure, ...], targets: tuple[int, ...]) -> Iterator[Shape]:
    for figure, target in zip(figures, targets, strict=True):
        if target != NOBODY:
            yield Line(
                (figure.place, figures[target].place), mixed(COLOURS[figure.team], WHITE, 0.4)
            )


@layer
def _soldiers(figures: tuple[Figure, ...]) -> Iterator[Shape]:
    for figure in sorted(figures, key=lambda figure: -figure.fate):
        yield from _soldier(figure)


def _soldier(figure: Figure) -> Iterator[Shape]:
    """Red's are round, and blue's square."""
    seat, team, fate, place, radius = figure
    colour = COLOURS[team]
    if fate == Fate.DEAD:
        for slope in (1, -1):
            yield Line(placed([(-1, -slope), (1, slope)], place, 0.6 * radius), colour, 2.5)
        return
    fill, stroke = (colour, WHITE) if fate == Fate.FIGHTING else (WHITE, colour)
    if team == Team.RED:
        yield Disc(place, radius, fill, stroke, 1.5)
    else:
        corners = placed([(-1, -1), (1, -1), (1, 1), (-1, 1)], place, 0.9 * radius)
        yield Polygon(corners, fill, stroke, 1.5)
    if radius >= NUMBERED:
        yield Text(place, str(seat), 12, ink_on(fill), bold=True)


@layer
def _heading(caption: str, red: str, blue: str) -> Iterator[Shape]:
    yield Text((WIDTH / 2, 28), caption, 20, bold=True)
    yield Text((56, 28), red, 16, mixed(VERMILION, INK, 0.2), True, "start")
    yield Text((WIDTH - 56, 28), blue, 16, BLUE, True, "end")
