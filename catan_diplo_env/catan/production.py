"""What the hexes yield."""

from catan_diplo_env.catan.box import DESERT, PIPS, RESOURCES
from catan_diplo_env.catan.hands import draw
from catan_diplo_env.catan.island import AROUND_HEX, HEXES_AT
from catan_diplo_env.catan.state import Catan, Player
from catan_diplo_env.core.compiler import bit, compiled, lowest, members, popcount


@compiled
def stake(player: Player, hex_: int) -> int:
    """Return the cards that a player's buildings draw from a hex."""
    corners = AROUND_HEX[hex_]
    return popcount(player.settlements & corners) + 2 * popcount(player.cities & corners)


@compiled
def produce(game: Catan, roll: int) -> None:
    """Hand out the cards for a roll."""
    hexes = game.hexes_numbered[roll] & ~bit(game.robber)
    while hexes:
        resource = game.layout.terrain[lowest(hexes)]
        alike = 0
        for hex_ in members(hexes):
            alike |= (game.layout.terrain[hex_] == resource) << hex_
        _hand_out(game, resource, alike)
        hexes &= ~alike


@compiled
def _claim(player: Player, hexes: int) -> int:
    cards = 0
    for hex_ in members(hexes):
        cards += stake(player, hex_)
    return cards


@compiled
def _hand_out(game: Catan, resource: int, hexes: int) -> None:
    """If the bank is short, a sole claimant gets what is left and several get nothing."""
    claimants = demand = 0
    for seat in range(game.seats):
        claim = _claim(game.players[seat], hexes)
        claimants |= (claim > 0) << seat
        demand += claim
    if demand <= game.bank[resource] or popcount(claimants) == 1:
        for seat in members(claimants):
            player = game.players[seat]
            draw(game, player, resource, min(_claim(player, hexes), game.bank[resource]))


@compiled
def draw_starting_cards(game: Catan, player: Player, corner: int) -> None:
    """Give one card for each hex at a player's second settlement."""
    for hex_ in members(HEXES_AT[corner]):
        resource = game.layout.terrain[hex_]
        if resource != DESERT and game.bank[resource]:
            draw(game, player, resource, 1)


@compiled
def add_production(game: Catan, player: Player, corner: int) -> None:
    """Count one more card from each hex at a corner in a player's production."""
    for resource in range(RESOURCES):
        player.production[resource] += game.board.production[corner][resource]


@compiled
def set_working(game: Catan, hex_: int, working: bool) -> None:
    """Add a hex to the production of its corners and their owners, or take it out."""
    resource = game.layout.terrain[hex_]
    if resource == DESERT:
        return
    pips = PIPS[game.layout.numbers[hex_]] * (1 if working else -1)
    for corner in members(AROUND_HEX[hex_]):
        game.board.production[corner][resource] += pips
    for seat in range(game.seats):
        player = game.players[seat]
        player.production[resource] += pips * stake(player, hex_)
