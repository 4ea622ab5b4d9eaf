"""The grid. Columns run from x = 1, which is A, and the odd ones lie half a hex lower."""

from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Named, compiled_or_plain, in_python
from catan_diplo_env.core.state import NOBODY


class Direction(Named):
    """The six sides of a hex, clockwise."""

    NORTH, NORTH_EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, NORTH_WEST = range(6)


SIDES = len(Direction)
FURTHEST = 9999  # of a coordinate
_STEPS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))  # in columns, and half hexes down


@compiled_or_plain
def depth(x: int, y: int) -> int:
    """Return how many half hexes down the map a hex lies."""
    return 2 * y + x % 2


plain_depth: Callable[[Any, Any], Any] = in_python(depth)  # which is quicker, and takes arrays


@compiled_or_plain
def steps_between(x: int, y: int, other_x: int, other_y: int) -> int:
    """Return the distance between two hexes."""
    across, down = abs(other_x - x), abs(depth(other_x, other_y) - depth(x, y))
    return across + max(0, down - across) // 2


def neighbours_of(places: list[tuple[int, int]]) -> NDArray[np.int32]:
    """Return, by hex and direction, the number of the next hex, or NOBODY."""
    numbers = {(x, plain_depth(x, y)): number for number, (x, y) in enumerate(places)}
    return np.array(
        [
            [numbers.get((x + right, y + down), NOBODY) for right, down in _STEPS]
            for x, y in numbers
        ],
        np.int32,
    )


def square_of(x: int, y: int) -> str:
    """Return a hex's name, such as "F6", with columns lettered as in a spreadsheet."""
    letters, rest = "", x
    while rest:
        rest, letter = divmod(rest - 1, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
    return f"{letters}{y}" if letters else f"{x}X{y}"
