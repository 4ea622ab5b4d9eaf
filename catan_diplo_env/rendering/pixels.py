"""A picture as pixels, by Matplotlib's Agg renderer, which needs no display."""

import functools
import threading
from collections.abc import Iterable

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.display.picture import (
    Disc,
    Layer,
    Line,
    Picture,
    Point,
    Shape,
    Text,
    channels,
)

POINTS_PER_INCH = 72  # as the resolution, so that a point is a pixel
CAPITALS = 0.73  # their height, in the font's size
ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}
SHAPES_KEPT, GROUNDS_KEPT = 2**14, 4
_FONTS = [FontProperties(family="DejaVu Sans", weight=weight) for weight in ("normal", "bold")]
_DRAWING = threading.Lock()  # Matplotlib's fonts are shared


def pixels_of(picture: Picture) -> Bytes:
    """Return a fresh array of red, green and blue, by row and column."""
    canvas = RendererAgg(*picture.size, POINTS_PER_INCH)
    pixels = np.asarray(canvas.buffer_rgba())
    with _DRAWING:
        pixels[:] = _ground(picture.size, picture.layers[0])
        _paint(canvas, (shape for layer in picture.layers[1:] for shape in layer))
    return np.dstack([pixels[..., channel] for channel in range(3)])


@functools.lru_cache(GROUNDS_KEPT)
def _ground(size: tuple[int, int], layer: Layer) -> Bytes:
    canvas = RendererAgg(*size, POINTS_PER_INCH)
    _paint(canvas, layer)
    return np.array(canvas.buffer_rgba())


def _paint(canvas: RendererAgg, shapes: Iterable[Shape]) -> None:
    pen, downward = canvas.new_gc(), Affine2D().scale(1, -1).translate(0, canvas.height)
    pen.set_joinstyle("round")
    pen.set_capstyle("round")
    pen.set_snap(False)
    for shape in shapes:
        path, fill, stroke, width, dash = _traced(shape)
        pen.set_foreground(_rgba(stroke) or (0, 0, 0, 0), isRGBA=True)
        pen.set_linewidth(width if stroke else 0)
        pen.set_dashes(0, (dash, dash) if dash else None)
        canvas.draw_path(pen, path, downward, _rgba(fill))


@functools.lru_cache(SHAPES_KEPT)
def _rgba(colour: str) -> tuple[float, float, float, float] | None:
    if not colour:
        return None
    red, green, blue = (level / 255 for level in channels(colour))
    return red, green, blue, 1


@functools.lru_cache(SHAPES_KEPT)
def _traced(shape: Shape) -> tuple[Path, str, str, float, float]:
    """Return a shape's path, its fill, and the colour, width and dashes of its stroke."""
    if isinstance(shape, Text):
        return _lettering(shape), shape.colour, "", 0, 0
    if isinstance(shape, Line):
        return Path(shape.points), "", shape.stroke, shape.width, shape.dash
    if isinstance(shape, Disc):
        path = _moved(Path.unit_circle(), shape.centre, shape.radius)
    else:
        path = Path([*shape.points, shape.points[0]], closed=True)
    return path, shape.fill, shape.stroke, shape.width, 0


def _lettering(text: Text) -> Path:
    """Letters are traced once each, which is far quicker than laying out each new line."""
    letters, width = [], 0.0
    for character in text.text:
        outline, advance = _letter(character, text.bold)
        letters.append(_moved(outline, (width, 0), 1))
        width += advance
    x, y = text.place
    start = x - ANCHORS[text.anchor] * width * text.size, y + CAPITALS / 2 * text.size
    return _moved(Path.make_compound_path(*letters), start, text.size)


@functools.cache
def _letter(character: str, bold: bool) -> tuple[Path, float]:
    """Return a letter of size 1, and how far on the next one stands."""
    font = _FONTS[bold]
    points, codes = text_to_path.get_text_path(font, character)
    pair, bar = (
        text_to_path.get_text_width_height_descent(each, font, False)[0]
        for each in (f"|{character}|", "||")
    )
    upright = np.reshape(points, (-1, 2)) * (1, -1) / text_to_path.FONT_SCALE
    return Path(upright, codes), (pair - bar) / font.get_size_in_points()


def _moved(path: Path, to: Point, scale: float) -> Path:
    return Path(np.asarray(path.vertices) * scale + to, path.codes)
