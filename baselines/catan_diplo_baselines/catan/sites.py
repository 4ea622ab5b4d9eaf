"""What corners, roads and hexes are worth to a player, from what is on the board."""

from catan_diplo_env.catan.board import HARBOUR_AT, NO_HARBOUR
from catan_diplo_env.catan.constants import ANY_RESOURCE, DESERT, PIPS, RESOURCES
from catan_diplo_env.catan.observe.reach import corner_pips, one_road_on
from catan_diplo_env.catan.state import Catan, Player
from catan_diplo_env.core.compiler import compiled, compiled_apart, members

# Values are in pips: one is a card in every 36 rolls.
NEW_RESOURCE = 2.0
ANY_HARBOUR = 1.0
OWN_HARBOUR_PER_PIP = 0.3
ROAD_HORIZON = 3
ROAD_DISCOUNT = 0.5
OWN_LOSS_WEIGHT = 20.0  # to a robber, against the points of each opponent that it hits


@compiled
def richest_corner(game: Catan, corners: int) -> int:
    """Return the one of some corners with the most pips."""
    richest, most = 0, -1
    for corner in members(corners):
        pips = corner_pips(game, corner)
        if pips > most:
            richest, most = corner, pips
    return richest


@compiled
def site_value(game: Catan, player: Player, corner: int) -> float:
    """Return the worth of a settlement: its pips, the resources it adds, and its harbour."""
    value = float(corner_pips(game, corner))
    for resource in range(RESOURCES):
        if game.board.production[corner][resource] and not player.production[resource]:
            value += NEW_RESOURCE
    if HARBOUR_AT[corner] != NO_HARBOUR:
        kind = game.layout.harbours[HARBOUR_AT[corner]]
        if kind == ANY_RESOURCE:
            value += ANY_HARBOUR
        else:
            value += OWN_HARBOUR_PER_PIP * player.production[kind]
    return value


@compiled_apart
def best_site_near(game: Catan, player: Player, corners: int) -> float:
    """Return the worth of the best new site near these corners, discounted for each road to it."""
    best, discount, seen = 0.0, 1.0, player.road_ends | player.settlements | player.cities
    for _ in range(ROAD_HORIZON):
        corners &= ~seen
        for corner in members(corners & game.open_corners):
            best = max(best, discount * site_value(game, player, corner))
        seen |= corners
        corners, discount = one_road_on(game, player, corners), discount * ROAD_DISCOUNT
    return best


@compiled
def robbery_value(game: Catan, seat: int, hex_: int) -> float:
    """Return the production that the robber would stop at a hex, the leaders' counting most."""
    if game.layout.terrain[hex_] == DESERT:
        return 0.0
    value = 0.0
    for other in range(game.seats):
        weight = -OWN_LOSS_WEIGHT if other == seat else game.players[other].points
        value += game.stakes[hex_][other] * weight
    return float(value * PIPS[game.layout.numbers[hex_]])
