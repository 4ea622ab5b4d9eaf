"""A game's picture, described once as shapes. Both the pixels and the page are drawn from it.

Places are in pixels from the top left. A colour is "#rrggbb", or "" for none.
"""

import functools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, ParamSpec, cast

P = ParamSpec("P")
Point = tuple[float, float]

# After Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, VERMILION, SKY, GREEN = "#0072b2", "#d55e00", "#56b4e9", "#43a06a"
YELLOW, PINK, BLACK = "#f0e442", "#cc79a7", "#262626"
WHITE, INK, FAINT = "#ffffff", "#1c2430", "#5c6673"
LAYERS_KEPT = 512  # of each kind
_BRIGHTNESS, _LIGHT = (0.299, 0.587, 0.114), 140


class Polygon(NamedTuple):
    """A closed figure."""

    points: tuple[Point, ...]
    fill: str
    stroke: str = ""
    width: float = 1


class Line(NamedTuple):
    """An open one, with round ends."""

    points: tuple[Point, ...]
    stroke: str
    width: float = 1
    dash: float = 0  # the length of each dash and each gap


class Disc(NamedTuple):
    """A circle."""

    centre: Point
    radius: float
    fill: str
    stroke: str = ""
    width: float = 1


class Text(NamedTuple):
    """One line, whose capitals are centred on the height of its place. It is never markup."""

    place: Point
    text: str
    size: float = 14
    colour: str = INK
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "middle"


Shape = Polygon | Line | Disc | Text


class Layer(tuple[Shape, ...]):
    """Shapes that change together, from the bottom up. It is quick to look up again."""

    @functools.cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


class Picture(NamedTuple):
    """A game as one seat sees it, or with every secret.

    Attributes:
        size: The width and the height. Video encoders like multiples of 16.
        layers: From the bottom up.
        caption: The game's own clock, such as "Turn 12".
        scores: By team, as far as the viewer knows them.
    """

    size: tuple[int, int]
    layers: tuple[Layer, ...]
    caption: str
    scores: tuple[float, ...]


def layer(draw: Callable[P, Iterable[Shape]]) -> Callable[P, Layer]:
    """Make a layer of a function's shapes, and remember it for the same arguments."""

    @functools.wraps(draw)
    def drawn(*arguments: P.args, **keywords: P.kwargs) -> Layer:
        return Layer(draw(*arguments, **keywords))

    return cast(Callable[P, Layer], functools.lru_cache(LAYERS_KEPT)(drawn))


def placed(points: Iterable[Point], at: Point, scale: float = 1) -> tuple[Point, ...]:
    """Return an outline that is given about the origin, moved to a place."""
    return tuple((round(at[0] + scale * x, 1), round(at[1] + scale * y, 1)) for x, y in points)


def beside(place: Point, right: float, down: float) -> Point:
    """Return a place near another."""
    return place[0] + right, place[1] + down


def box(corner: Point, width: float, height: float, fill: str, stroke: str = "") -> Polygon:
    """Return a rectangle, given its top left."""
    return Polygon(placed([(0, 0), (width, 0), (width, height), (0, height)], corner), fill, stroke)


def along(start: Point, end: Point, forward: float, left: float = 0) -> Point:
    """Return the place that lies some pixels from `start` toward `end`, and then to the left."""
    length = math.dist(start, end) or 1
    x, y = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    return placed([(forward * x + left * y, forward * y - left * x)], start)[0]


def between(start: Point, end: Point, share: float = 0.5) -> Point:
    """Return the place at a share of the way."""
    return along(start, end, share * math.dist(start, end))


def outlined(line: Line, edge: str) -> Iterator[Line]:
    """Yield a line on a wider one, so that it shows on any ground."""
    yield line._replace(stroke=edge, width=line.width + 2.4)
    yield line


def channels(colour: str) -> bytes:
    """Return a colour's red, green and blue."""
    return bytes.fromhex(colour[1:])


def mixed(colour: str, other: str, share: float) -> str:
    """Return a colour with a share of another in it."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return f"#{bytes(round(own + share * (added - own)) for own, added in pairs).hex()}"


def ink_on(colour: str) -> str:
    """Return the colour in which to write on another."""
    brightness = sum(w * level for w, level in zip(_BRIGHTNESS, channels(colour), strict=True))
    return INK if brightness > _LIGHT else WHITE
