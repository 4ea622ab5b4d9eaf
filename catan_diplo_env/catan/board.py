"""The geometry of the board, worked out from a spiral of hexes.

Hexes are numbered from the centre outwards, each ring clockwise from the east. Corners are
numbered as that spiral first meets them, clockwise from each hex's top. Edges are in the order of
their corner pairs. A set of hexes or corners is one integer; a set of edges is two halves.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from catan_diplo_env.core.compiler import bit, members

_RINGS = 2
# Places are (x, y): x in half hex widths to the east, y in quarter hex heights to the south.
_AROUND_RING = ((-1, 3), (-2, 0), (-1, -3), (1, -3), (2, 0), (1, 3))
_AROUND_HEX = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))

NO_CORNER = NO_HARBOUR = -1
DIRECTIONS = 3  # of an edge: upright, rising or falling


def _spiral() -> Iterator[tuple[int, int]]:
    yield 0, 0
    for ring in range(1, _RINGS + 1):
        x, y = 2 * ring, 0
        for dx, dy in _AROUND_RING:
            for _ in range(ring):
                yield x, y
                x, y = x + dx, y + dy


def as_set(numbers: Iterable[int]) -> int:
    """Return numbers as the bits of an integer."""
    return sum(bit(member) for member in set(numbers))


HEX_PLACES = list(_spiral())
_outlines = [[(x + dx, y + dy) for dx, dy in _AROUND_HEX] for x, y in HEX_PLACES]
CORNER_PLACES = list(dict.fromkeys(place for outline in _outlines for place in outline))
_rims = [[CORNER_PLACES.index(place) for place in outline] for outline in _outlines]
EDGE_LIST = sorted(
    {(min(pair), max(pair)) for rim in _rims for pair in zip(rim, rim[1:] + rim[:1], strict=True)}
)

HEXES, CORNERS, EDGES = len(HEX_PLACES), len(CORNER_PLACES), len(EDGE_LIST)
HALVES, HALF = 2, EDGES // 2
ALL_HEXES, ALL_CORNERS = bit(HEXES) - 1, bit(CORNERS) - 1

HEX_CORNERS = np.array(_rims)
EDGE_CORNERS = np.array(EDGE_LIST)
HARBOUR_CORNERS = np.array(
    [(25, 26), (28, 29), (32, 33), (35, 36), (38, 39), (40, 44), (45, 47), (48, 49), (52, 53)]
)
HARBOURS = len(HARBOUR_CORNERS)

AROUND_HEX = np.array([as_set(rim) for rim in _rims])
ENDS = np.array([as_set(edge) for edge in EDGE_LIST])
HARBOUR_AT = np.full(CORNERS, NO_HARBOUR, np.int8)
HARBOUR_AT[HARBOUR_CORNERS] = np.arange(HARBOURS)[:, None]
HEXES_AT = np.array(
    [as_set(h for h, rim in enumerate(_rims) if corner in rim) for corner in range(CORNERS)]
)
HEXES_BESIDE = np.array(
    [np.bitwise_or.reduce(HEXES_AT[rim]) & ~bit(h) for h, rim in enumerate(_rims)]
)

NEIGHBOURS = np.zeros(CORNERS, np.int64)
EDGES_AT = np.zeros((CORNERS, HALVES), np.int64)
DIRECTION = np.zeros(EDGES, np.int8)
NEXT_CORNER = np.full((CORNERS, DIRECTIONS), NO_CORNER, np.int8)
for _edge, _ends in enumerate(EDGE_LIST):
    _dx, _dy = np.subtract(CORNER_PLACES[_ends[0]], CORNER_PLACES[_ends[1]])
    DIRECTION[_edge] = _dx * _dy % DIRECTIONS
    for _here, _there in (_ends, _ends[::-1]):
        NEIGHBOURS[_here] |= bit(_there)
        EDGES_AT[_here, _edge // HALF] |= bit(_edge % HALF)
        NEXT_CORNER[_here, DIRECTION[_edge]] = _there


def as_halves(edges: Iterable[tuple[int, int]]) -> tuple[int, int]:
    """Return pairs of corners as a set of edges."""
    high, low = divmod(as_set(map(EDGE_LIST.index, edges)), bit(HALF))
    return low, high


def edges_in(halves: Iterable[int]) -> list[tuple[int, int]]:
    """Return a set of edges as pairs of corners."""
    sets = enumerate(halves)
    return [EDGE_LIST[half * HALF + offset] for half, edges in sets for offset in members(edges)]
