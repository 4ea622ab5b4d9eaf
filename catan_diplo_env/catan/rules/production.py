"""The resources that a roll produces, and each player's expected production."""

from catan_diplo_env.catan.board import AROUND_HEX, HEXES_AT
from catan_diplo_env.catan.constants import DESERT, MAX_SEATS, PIPS, RESOURCES
from catan_diplo_env.catan.rules.hands import draw, total
from catan_diplo_env.catan.state import Catan, Player
from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Record,
    bit,
    compiled,
    field,
    local,
    lowest,
    members,
)


class _Claims(Record):
    """The cards of one resource that each seat is due."""

    cards: Array[Int8] = field(MAX_SEATS)


@compiled
def produce(game: Catan, roll: int) -> None:
    """Hand out the cards for a roll, one resource at a time."""
    hexes = game.hexes_numbered[roll] & ~bit(game.robber)
    while hexes:
        resource, claims = game.layout.terrain[lowest(hexes)], local(_Claims)
        for hex_ in members(hexes):
            if game.layout.terrain[hex_] == resource:
                hexes &= ~bit(hex_)
                for seat in range(MAX_SEATS):
                    claims.cards[seat] += game.stakes[hex_][seat]
        _hand_out(game, resource, claims.cards)


@compiled
def _hand_out(game: Catan, resource: int, claims: Array[int]) -> None:
    """If the bank is short, a sole claimant gets what is left and several get nothing."""
    if total(claims) <= game.bank[resource] or total(claims) == max(claims):
        for seat in range(MAX_SEATS):
            draw(game, game.players[seat], resource, min(claims[seat], game.bank[resource]))


@compiled
def draw_starting_cards(game: Catan, player: Player, corner: int) -> None:
    """Give one card for each hex at a player's second settlement."""
    for hex_ in members(HEXES_AT[corner]):
        resource = game.layout.terrain[hex_]
        if resource != DESERT and game.bank[resource]:
            draw(game, player, resource, 1)


@compiled
def add_production(game: Catan, seat: int, corner: int) -> None:
    """Let a seat draw one more card from each hex at a corner."""
    player = game.players[seat]
    for hex_ in members(HEXES_AT[corner]):
        game.stakes[hex_][seat] += 1
    for resource in range(RESOURCES):
        player.production[resource] += game.board.production[corner][resource]


@compiled
def set_producing(game: Catan, hex_: int, producing: bool) -> None:
    """Add a hex to the production of its corners and their owners, or take it out."""
    resource = game.layout.terrain[hex_]
    if resource == DESERT:
        return
    pips = PIPS[game.layout.numbers[hex_]] * (1 if producing else -1)
    for corner in members(AROUND_HEX[hex_]):
        game.board.production[corner][resource] += pips
    for seat in range(MAX_SEATS):
        game.players[seat].production[resource] += pips * game.stakes[hex_][seat]
