"""The island and the pieces on it, worked out the slow way from a position."""

import functools
from itertools import pairwise, product

from catan_diplo_env.catan_v0 import HARBOUR_CORNERS, HEX_CORNERS
from support.catan.moves import RESOURCE_NAMES, RESOURCES

HEXES = HEX_CORNERS.tolist()
HARBOURS = HARBOUR_CORNERS.tolist()
CORNERS = range(54)
THROWS = [a + b for a, b in product(range(1, 7), repeat=2)]
EDGES = sorted({tuple(sorted(pair)) for rim in HEXES for pair in pairwise([*rim, rim[0]])})
NEIGHBOURS = [[a + b - corner for a, b in EDGES if corner in (a, b)] for corner in CORNERS]


def buildings(player):
    return player["settlements"] + player["cities"]


def foreign_buildings(position, player):
    return {c for other in position["players"] if other is not player for c in buildings(other)}


def open_corners(position):
    """Return the corners with no building on them or next to them."""
    taken = {corner for player in position["players"] for corner in buildings(player)}
    return [corner for corner in CORNERS if taken.isdisjoint([corner, *NEIGHBOURS[corner]])]


def empty_edges(position):
    taken = {tuple(road) for player in position["players"] for road in player["roads"]}
    return [edge for edge in EDGES if edge not in taken]


def road_ends(player):
    return {corner for road in player["roads"] for corner in road}


def road_sites(position, player):
    if len(player["roads"]) == 15:
        return []
    reached = set(buildings(player)) | road_ends(player) - foreign_buildings(position, player)
    return [edge for edge in empty_edges(position) if not reached.isdisjoint(edge)]


def settlement_sites(position, player):
    if len(player["settlements"]) == 5:
        return []
    return sorted(road_ends(player).intersection(open_corners(position)))


def road_length(position, player):
    roads = frozenset(map(tuple, player["roads"]))
    return longest_trail(roads, frozenset(foreign_buildings(position, player)))


@functools.lru_cache(maxsize=64)
def longest_trail(roads, blocked):
    """Try every walk from every corner. None uses a road twice or goes on from a blocked corner."""

    def walk(corner, unused):
        best = 0
        for road in unused:
            if corner in road:
                beyond = sum(road) - corner
                best = max(best, 1 + (0 if beyond in blocked else walk(beyond, unused - {road})))
        return best

    return max((walk(corner, roads) for corner in set().union(*roads)), default=0)


def resource_of(position, hex_):
    terrain = position["board"]["terrain"][hex_]
    return None if terrain == "desert" else RESOURCE_NAMES.index(terrain)


def income(player, hex_):
    """Return the cards that a hex yields to a player."""
    return sum((c in player["settlements"]) + 2 * (c in player["cities"]) for c in HEXES[hex_])


def rates(position, player):
    harbours = zip(position["board"]["harbours"], HARBOURS, strict=True)
    owned = {kind for kind, corners in harbours if set(corners) & set(buildings(player))}
    return [2 if RESOURCE_NAMES[r] in owned else 3 if "any" in owned else 4 for r in RESOURCES]
