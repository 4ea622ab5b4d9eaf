"""What a player may buy, where roads, settlements and cities may go, and putting them there."""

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
    Item,
)
from catan_diplo_env.catan.rules.awards import award_longest_road, blocked_corners, measure_road
from catan_diplo_env.catan.rules.conduct import attack, score
from catan_diplo_env.catan.rules.hands import can_afford, total
from catan_diplo_env.catan.rules.production import add_production
from catan_diplo_env.catan.rules.refusals import (
    Refusal,
    Why,
    only,
    only_among,
    require,
)
from catan_diplo_env.catan.state import Catan, Cause, Player
from catan_diplo_env.core.action_set import ActionSet, allow, allow_each
from catan_diplo_env.core.compiler import Array, bit, compiled, has, members, popcount


@compiled
def allow_purchases(game: Catan, player: Player, actions: ActionSet, why: Why) -> None:
    """Allow each piece and development card that a player can pay for."""
    if require(why, Action.ROAD, can_afford(player, Item.ROAD), Refusal.LACKS_CARDS):
        allow_roads(game, road_starts(game, player, why), actions, why)
    if require(why, Action.SETTLEMENT, can_afford(player, Item.SETTLEMENT), Refusal.LACKS_CARDS):
        allow_each(actions, Action.SETTLEMENT, settlement_sites(game, player, why))
    if require(why, Action.CITY, can_afford(player, Item.CITY), Refusal.LACKS_CARDS):
        allow_each(actions, Action.CITY, city_sites(player, why))
    affordable = require(why, Action.BUY_CARD, can_afford(player, Item.CARD), Refusal.LACKS_CARDS)
    if affordable and require(why, Action.BUY_CARD, total(game.deck) > 0, Refusal.DECK_EMPTY):
        allow(actions, Action.BUY_CARD)


@compiled
def count_roads(roads: Array[int]) -> int:
    """Return the size of a set of edges."""
    return popcount(roads[0]) + popcount(roads[1])


@compiled
def road_starts(game: Catan, player: Player, why: Why = None) -> int:
    """Return the corners from which a player may build a road: none, without a piece."""
    if not require(why, Action.ROAD, count_roads(player.roads) < MAX_ROADS, Refusal.NO_PIECE):
        return 0
    return player.settlements | player.cities | player.road_ends & ~blocked_corners(game, player)


@compiled
def free_edges(game: Catan, corners: int, why: Why = None) -> tuple[int, int]:
    """Return the two halves of the set of empty edges at any of these corners."""
    low = high = 0
    for corner in members(corners):
        low |= EDGES_AT[corner, 0]
        high |= EDGES_AT[corner, 1]
    return _free_in_half(game, 0, low, why), _free_in_half(game, 1, high, why)


@compiled
def _free_in_half(game: Catan, half: int, edges: int, why: Why) -> int:
    first = Action.ROAD + half * HALF
    empty = only_among(why, first, HALF, ~game.roads[half], Refusal.EDGE_TAKEN)
    return empty & only_among(why, first, HALF, edges, Refusal.EDGE_NOT_CONNECTED)


@compiled
def can_place_road(game: Catan, player: Player) -> bool:
    """Say whether a player has a road and somewhere to put it."""
    low, high = free_edges(game, road_starts(game, player))
    return (low | high) != 0


@compiled
def allow_roads(game: Catan, corners: int, actions: ActionSet, why: Why) -> None:
    """Allow a road on each empty edge at these corners."""
    low, high = free_edges(game, corners, why)
    allow_each(actions, Action.ROAD, low)
    allow_each(actions, Action.ROAD + HALF, high)


@compiled
def spaced_corners(game: Catan, why: Why) -> int:
    """Return the corners where the distance rule allows a settlement."""
    return only(why, Action.SETTLEMENT, game.open_corners, Refusal.TOO_CLOSE)


@compiled
def settlement_sites(game: Catan, player: Player, why: Why = None) -> int:
    """Return the corners where a player may settle after the opening."""
    spaced, has_piece = spaced_corners(game, why), popcount(player.settlements) < MAX_SETTLEMENTS
    if not require(why, Action.SETTLEMENT, has_piece, Refusal.NO_PIECE):
        return 0
    return spaced & only(why, Action.SETTLEMENT, player.road_ends, Refusal.NO_ROAD_THERE)


@compiled
def city_sites(player: Player, why: Why = None) -> int:
    """Return the corners where a player may build a city."""
    if not require(why, Action.CITY, popcount(player.cities) < MAX_CITIES, Refusal.NO_PIECE):
        return 0
    return only(why, Action.CITY, player.settlements, Refusal.NO_SETTLEMENT_THERE)


@compiled
def place_road(game: Catan, player: Player, edge: int) -> None:
    """Put a road on the board, without counting anything."""
    player.roads[edge // HALF] |= bit(edge % HALF)
    game.roads[edge // HALF] |= bit(edge % HALF)
    player.road_ends |= ENDS[edge]


@compiled
def build_road(game: Catan, seat: int, edge: int) -> None:
    """Place a road, which may win Longest Road."""
    player = game.players[seat]
    place_road(game, player, edge)
    player.road_length = measure_road(game, player)
    award_longest_road(game)


@compiled
def place_settlement(game: Catan, seat: int, corner: int) -> None:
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
    place_settlement(game, seat, corner)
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
