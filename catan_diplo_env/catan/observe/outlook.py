"""The `Outlook` that social modifiers read: each player's power, wealth and stance."""

from catan_diplo_env.catan.board import HEXES_AT
from catan_diplo_env.catan.constants import THROWS
from catan_diplo_env.catan.rules.hands import total
from catan_diplo_env.catan.state import Catan, Player, opponents_of
from catan_diplo_env.core.compiler import compiled, members, popcount
from catan_diplo_env.core.outlook import Outlook, stance_by_conduct

ROLLS_AHEAD = 12  # whose production counts as wealth


@compiled
def size_up(game: Catan, seat: int, outlook: Outlook) -> None:
    """Power is visible points, terrain pieces on the board, and wealth cards and production."""
    outlook.others, outlook.goal = opponents_of(game, seat), game.points_to_win
    outlook.own_turn = game.current == seat
    for other in range(game.seats):
        figure, player = outlook.seats[other], game.players[other]
        figure.score = figure.power = player.points
        figure.terrain = _pieces(player)
        figure.wealth = total(player.hand) + _production(player) * ROLLS_AHEAD / THROWS
        figure.to_me, figure.from_me = _stance(game, other, seat), _stance(game, seat, other)
    _measure_nearness(game, seat, outlook)


@compiled
def _pieces(player: Player) -> int:
    pieces = popcount(player.settlements | player.cities)
    for roads in player.roads:
        pieces += popcount(roads)
    return pieces


@compiled
def _production(player: Player) -> int:
    cards = 0
    for count in player.production:
        cards += count
    return cards


@compiled
def _stance(game: Catan, seat: int, other: int) -> int:
    conduct = game.players[seat].toward[other]
    return stance_by_conduct(conduct.trades, conduct.attacks)


@compiled
def _measure_nearness(game: Catan, seat: int, outlook: Outlook) -> None:
    """Of the hexes at which a player has built, count the share where each other has too."""
    hexes = _hexes_of(game.players[seat])
    for other in members(opponents_of(game, seat)):
        shared = hexes & _hexes_of(game.players[other])
        outlook.seats[other].nearness = popcount(shared) / max(1, popcount(hexes))


@compiled
def _hexes_of(player: Player) -> int:
    hexes = 0
    for corner in members(player.settlements | player.cities):
        hexes |= HEXES_AT[corner]
    return hexes
