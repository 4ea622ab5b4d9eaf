"""The drawing of the map, which `tools/europe.py` makes from Natural Earth's public coasts."""

import functools
import json
from pathlib import Path
from typing import NamedTuple

from catan_diplo_env.core.display.picture import (
    BLACK,
    BLUE,
    GREEN,
    PINK,
    SKY,
    VERMILION,
    YELLOW,
    Point,
    beside,
)
from catan_diplo_env.diplomacy.map.tables import PLACE_NAMES, PROVINCES

COLOURS = (VERMILION, BLUE, SKY, BLACK, GREEN, PINK, YELLOW)  # by country
RADIUS = 11  # of a unit

Outline = tuple[Point, ...]
Countries = tuple[int, ...]  # by seat


class Europe(NamedTuple):
    """The map in pixels. Neighbours share their borders point for point.

    Attributes:
        outlines: By province.
        names: By province, where its name is written.
        stands: By place, where a unit is drawn.
    """

    size: tuple[int, int]
    outlines: list[Outline]
    impassable: list[Outline]
    names: list[Point]
    stands: list[Point]


@functools.cache
def europe() -> Europe:
    """Return the map. It is read when it is first drawn."""
    data = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    middles = [data["stands"][name] for name in PLACE_NAMES]
    return Europe(
        tuple(data["size"]),
        [_paired(data["outlines"][name]) for name in PLACE_NAMES[:PROVINCES]],
        [_paired(outline) for outline in data["impassable"]],
        [beside(middle, 0, 12) for middle in middles[:PROVINCES]],
        [beside(middle, 0, -6 * (place < PROVINCES)) for place, middle in enumerate(middles)],
    )


def _paired(numbers: list[float]) -> Outline:
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))
