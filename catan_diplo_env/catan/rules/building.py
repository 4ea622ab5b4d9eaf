"""Roads, settlements and cities: where they may go, and putting them there."""

from catan_diplo_env.catan.actions import Action
from catan_diplo_env.catan.board import EDGES_AT, ENDS, HALF, HARBOUR_AT, NEIGHBOURS, NO_HARBOUR
from catan_diplo_env.catan.constants import (
    ANY_HARBOUR_RATE,
    ANY_RESOURCE,
    MAX_CITIES,
    MAX_ROADS,
    MAX_SETTLEMENTS,
    OWN_HARBOUR_RATE,
    RESOURCES,
)
from catan_diplo_env.catan.rules.awards import award_longest_road, blocked_corners, measure_road
from catan_diplo_env.catan.rules.conduct import attack, score
from catan_diplo_env.catan.rules.production import add_production
from catan_diplo_env.catan.state import Catan, Cause, Player
from catan_diplo_env.core.action_set import ActionSet, allow_each
from catan_diplo_env.core.compiler import Array, bit, compiled, has, members, popcount


@compiled
def count_roads(roads: Array[int]) -> int:
    """Return the size of a set of edges."""
    return popcount(roads[0]) + popcount(roads[1])


@compiled
def road_starts(game: Catan, player: Player) -> int:
    """Return the corners from which a player may build a road: none, without a piece."""
    if count_roads(player.roads) == MAX_ROADS:
        return 0
    return player.settlements | player.cities | player.road_ends & ~blocked_corners(game, player)


@compiled
def free_edges(game: Catan, corners: int) -> tuple[int, int]:
    """Return the two halves of the set of empty edges at any of these corners."""
    low = high = 0
    for corner in members(corners):
        low |= EDGES_AT[corner, 0]
        high |= EDGES_AT[corner, 1]
    return low & ~game.roads[0], high & ~game.roads[1]


@compiled
def can_place_road(game: Catan, player: Player) -> bool:
    """Say whether a player has a road and somewhere to put it."""
    low, high = free_edges(game, road_starts(game, player))
    return (low | high) != 0


@compiled
def allow_roads(game: Catan, corners: int, actions: ActionSet) -> None:
    """Allow a road on each empty edge at these corners."""
    low, high = free_edges(game, corners)
    allow_each(actions, Action.ROAD, low)
    allow_each(actions, Action.ROAD + HALF, high)


@compiled
def settlement_sites(game: Catan, player: Player) -> int:
    """Return the corners where a player may settle after the opening."""
    has_piece = popcount(player.settlements) < MAX_SETTLEMENTS
    return game.open_corners & player.road_ends if has_piece else 0


@compiled
def city_sites(player: Player) -> int:
    """Return the corners where a player may build a city."""
    return player.settlements if popcount(player.cities) < MAX_CITIES else 0


@compiled
def lay_road(game: Catan, player: Player, edge: int) -> None:
    """Put a road on the board, without counting anything."""
    player.roads[edge // HALF] |= bit(edge % HALF)
    game.roads[edge // HALF] |= bit(edge % HALF)
    player.road_ends |= ENDS[edge]


@compiled
def build_road(game: Catan, seat: int, edge: int) -> None:
    """Place a road, which may win Longest Road."""
    player = game.players[seat]
    lay_road(game, player, edge)
    player.road_length = measure_road(game, player)
    award_longest_road(game)


@compiled
def found_settlement(game: Catan, seat: int, corner: int) -> None:
    """Put a settlement on the board, with its point, its production and any harbour."""
    player = game.players[seat]
    player.settlements |= bit(corner)
    game.buildings |= bit(corner)
    game.open_corners &= ~(bit(corner) | NEIGHBOURS[corner])
    add_production(game, seat, corner)
    score(game, Cause.BUILDING, seat, 1)
    open_harbour(game, corner, player.rates)


@compiled
def open_harbour(game: Catan, corner: int, rates: Array[int]) -> None:
    """Lower the bank's rates as any harbour at a corner does."""
    if HARBOUR_AT[corner] == NO_HARBOUR:
        return
    kind = game.layout.harbours[HARBOUR_AT[corner]]
    for resource in range(RESOURCES):
        if kind == resource:
            rates[resource] = OWN_HARBOUR_RATE
        elif kind == ANY_RESOURCE:
            rates[resource] = min(rates[resource], ANY_HARBOUR_RATE)


@compiled
def build_settlement(game: Catan, seat: int, corner: int) -> None:
    """Place a settlement, which may cut an opponent's road."""
    found_settlement(game, seat, corner)
    for other in range(game.seats):
        rival = game.players[other]
        if other != seat and has(rival.road_ends, corner):
            lost = rival.road_length - measure_road(game, rival)
            if lost:
                rival.road_length -= lost
                attack(game, Cause.ROAD_CUT, seat, other, lost)
                award_longest_road(game)


@compiled
def build_city(game: Catan, seat: int, corner: int) -> None:
    """Replace a settlement with a city."""
    player = game.players[seat]
    player.settlements &= ~bit(corner)
    player.cities |= bit(corner)
    add_production(game, seat, corner)
    score(game, Cause.BUILDING, seat, 1)
