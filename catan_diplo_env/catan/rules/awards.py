"""Longest Road and Largest Army."""

from catan_diplo_env.catan.board import CORNERS, DIRECTION, EDGE_CORNERS, HALF, HALVES, NEXT_CORNER
from catan_diplo_env.catan.constants import (
    AWARD_POINTS,
    MAX_ROADS,
    MIN_LARGEST_ARMY,
    MIN_LONGEST_ROAD,
    Card,
)
from catan_diplo_env.catan.rules.conduct import score
from catan_diplo_env.catan.state import Catan, Cause, Player
from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Int64,
    Record,
    bit,
    compiled,
    field,
    has,
    local,
    lowest,
    members,
    popcount,
)
from catan_diplo_env.core.state import NOBODY


class _Walk(Record):
    """A depth-first walk along one player's roads."""

    visited: Int64
    exits: Array[Int8] = field(CORNERS)  # the directions of the unused roads at each corner
    taken: Array[Int8] = field(MAX_ROADS + 1)  # by depth, the direction in which the walk left
    untried: Array[Int8] = field(MAX_ROADS + 1)  # by depth, the directions still to try


@compiled
def blocked_corners(game: Catan, player: Player) -> int:
    """Return the corners where an opponent's building ends a player's roads."""
    return game.buildings & ~(player.settlements | player.cities)


@compiled
def measure_road(game: Catan, player: Player) -> int:
    """Return the most roads in one trail. It may end at an opponent's building, but not pass it."""
    walk, blocked, odd = local(_Walk), blocked_corners(game, player), 0
    for half in range(HALVES):
        for offset in members(player.roads[half]):
            edge = half * HALF + offset
            for corner in EDGE_CORNERS[edge]:
                walk.exits[corner] |= bit(DIRECTION[edge])
                odd ^= bit(corner)
    # A trail that starts anywhere else could be made longer, unless it is a ring of its own.
    longest = 0
    for corner in members(odd | blocked & player.road_ends):
        longest = max(longest, _longest_from(walk, corner, blocked))
    for corner in members(player.road_ends & ~walk.visited):
        if not has(walk.visited, corner):
            longest = max(longest, _longest_from(walk, corner, blocked))
    return longest


@compiled
def _longest_from(walk: _Walk, corner: int, blocked: int) -> int:
    depth = longest = 0
    untried = walk.exits[corner]
    while untried or depth:
        if untried:
            direction = lowest(untried)
            walk.taken[depth], walk.untried[depth] = direction, untried & ~bit(direction)
            corner = _cross(walk, corner, direction)
            depth += 1
            longest = max(longest, depth)
            untried = 0 if has(blocked, corner) else walk.exits[corner]
        else:
            depth -= 1
            corner = _cross(walk, corner, walk.taken[depth])
            untried = walk.untried[depth]
    return longest


@compiled
def _cross(walk: _Walk, corner: int, direction: int) -> int:
    """Go along a road, which uses it up or, on the way back, frees it."""
    beyond: int = NEXT_CORNER[corner, direction]
    walk.exits[corner] ^= bit(direction)
    walk.exits[beyond] ^= bit(direction)
    walk.visited |= bit(beyond)
    return beyond


@compiled
def _length_or_knights(player: Player, award: int) -> int:
    return player.road_length if award == Cause.LONGEST_ROAD else player.played[Card.KNIGHT]


@compiled
def _move_award(game: Catan, award: int, holder: int, least: int) -> int:
    """Move an award and return its holder, who keeps it in a tie. A tie of others gets nothing."""
    best, leaders = least, 0
    for seat in range(game.seats):
        count = _length_or_knights(game.players[seat], award)
        if count > best:
            best, leaders = count, 0
        if count == best:
            leaders |= bit(seat)
    if holder != NOBODY:
        if has(leaders, holder):
            return holder
        score(game, award, holder, -AWARD_POINTS)
    if popcount(leaders) != 1:
        return NOBODY
    score(game, award, lowest(leaders), AWARD_POINTS)
    return lowest(leaders)


@compiled
def award_longest_road(game: Catan) -> None:
    """Give Longest Road to whoever has earned it now."""
    game.longest_road = _move_award(game, Cause.LONGEST_ROAD, game.longest_road, MIN_LONGEST_ROAD)


@compiled
def award_largest_army(game: Catan) -> None:
    """Give Largest Army to whoever has earned it now."""
    game.largest_army = _move_award(game, Cause.LARGEST_ARMY, game.largest_army, MIN_LARGEST_ARMY)
