"""Where more roads would lead a player, and what the corners there yield."""

from catan_diplo_env.catan.board import ENDS, HALF, HEXES_AT
from catan_diplo_env.catan.constants import PIPS
from catan_diplo_env.catan.rules.awards import blocked_corners
from catan_diplo_env.catan.rules.building import free_edges
from catan_diplo_env.catan.state import Catan, Player
from catan_diplo_env.core.compiler import compiled, compiled_apart, members


@compiled
def corner_pips(game: Catan, corner: int) -> int:
    """Return the pips at a corner, wherever the robber is for now."""
    pips = 0
    for hex_ in members(HEXES_AT[corner]):
        pips += PIPS[game.layout.numbers[hex_]]
    return pips


@compiled_apart
def one_road_on(game: Catan, player: Player, corners: int) -> int:
    """Return the corners that one more road from any of these would touch."""
    low, high = free_edges(game, corners & ~blocked_corners(game, player))
    reached = 0
    for offset in members(low):
        reached |= ENDS[offset]
    for offset in members(high):
        reached |= ENDS[HALF + offset]
    return reached
