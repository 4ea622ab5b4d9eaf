"""Setting up the board, and placing the first two settlements and roads."""

from catan_diplo_env.catan.board import ALL_CORNERS, HARBOURS, HEXES, HEXES_BESIDE
from catan_diplo_env.catan.constants import (
    BANK_RATE,
    DESERT,
    HARBOUR_KINDS,
    NO_NUMBER,
    OPENING_SETTLEMENTS,
    PIPS,
    RED_PIPS,
    RESOURCES,
    TERRAINS,
    TOKENS,
)
from catan_diplo_env.catan.rules.building import count_roads
from catan_diplo_env.catan.rules.production import draw_starting_cards, set_producing
from catan_diplo_env.catan.state import ON_THE_DESERT, Catan, Layout, Phase
from catan_diplo_env.catan.trade.persuasion import begin_turn
from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import bit, compiled, copy, popcount


@compiled
def set_up_board(game: Catan) -> None:
    """Lay out the board, and the robber if it has no hex yet."""
    if game.random_board:
        _shuffle_tiles(game.rng, game.layout)
    for hex_ in range(HEXES):
        if game.robber == ON_THE_DESERT and game.layout.terrain[hex_] == DESERT:
            game.robber = hex_
    _derive_board(game)


@compiled
def _shuffle_tiles(stream: rng.Stream, layout: Layout) -> None:
    copy(layout.harbours, HARBOUR_KINDS)
    rng.shuffle(stream, layout.harbours)
    copy(layout.terrain, TERRAINS)
    copy(layout.numbers, TOKENS)
    layout.numbers[HEXES - 1] = NO_NUMBER
    rng.shuffle(stream, layout.numbers)
    while _red_numbers_touch(layout):
        rng.shuffle(stream, layout.numbers)
    rng.shuffle(stream, layout.terrain)
    desert = blank = 0
    for hex_ in range(HEXES):
        if layout.terrain[hex_] == DESERT:
            desert = hex_
        if layout.numbers[hex_] == NO_NUMBER:
            blank = hex_
    layout.terrain[desert], layout.terrain[blank] = layout.terrain[blank], DESERT


@compiled
def _red_numbers_touch(layout: Layout) -> bool:
    red = beside_red = 0
    for hex_ in range(HEXES):
        if PIPS[layout.numbers[hex_]] == RED_PIPS:
            red |= bit(hex_)
            beside_red |= HEXES_BESIDE[hex_]
    return red & beside_red != 0


@compiled
def _derive_board(game: Catan) -> None:
    """Work out all that follows from the tiles and the robber on a board with no pieces."""
    board, layout = game.board, game.layout
    game.open_corners = ALL_CORNERS
    board.robber[game.robber] = 1
    for hex_ in range(HEXES):
        if layout.terrain[hex_] != DESERT:
            number = layout.numbers[hex_]
            game.hexes_numbered[number] |= bit(hex_)
            board.terrain[hex_][layout.terrain[hex_]] = 1
            board.number[hex_], board.pips[hex_] = number, PIPS[number]
        if hex_ != game.robber:
            set_producing(game, hex_, True)
    for harbour in range(HARBOURS):
        board.harbour[harbour][layout.harbours[harbour]] = 1
    for seat in range(game.seats):
        for resource in range(RESOURCES):
            game.players[seat].rates[resource] = BANK_RATE


@compiled
def after_settlement(game: Catan, corner: int) -> None:
    """Follow up an opening settlement. A player's second one yields cards at once."""
    player = game.players[game.current]
    if popcount(player.settlements) == OPENING_SETTLEMENTS:
        draw_starting_cards(game, player, corner)
    game.phase = Phase.OPENING_ROAD


@compiled
def roadless_settlement(game: Catan) -> int:
    """Return, as a set, the settlement to which the opening road must attach."""
    player = game.players[game.current]
    return player.settlements & ~player.road_ends


@compiled
def after_road(game: Catan) -> None:
    """Follow up an opening road. The order of play goes round once and then back."""
    placed = count_roads(game.roads)
    remaining = OPENING_SETTLEMENTS * game.seats - placed
    if remaining:
        game.current, game.phase = min(placed, remaining - 1), Phase.OPENING_SETTLEMENT
    else:
        begin_turn(game)
