"""Development cards: drawing one, when each may be played, and what it does."""

from catan_diplo_env.catan.actions import PLENTY, Action
from catan_diplo_env.catan.constants import FREE_ROADS, RESOURCES, Card
from catan_diplo_env.catan.rules.awards import award_largest_army
from catan_diplo_env.catan.rules.building import can_place_road
from catan_diplo_env.catan.rules.conduct import attack
from catan_diplo_env.catan.rules.hands import draw, hand_over, total
from catan_diplo_env.catan.rules.refusals import (
    Refusal,
    Why,
    only,
    require,
    require_all,
)
from catan_diplo_env.catan.state import OBSERVERS, Catan, Cause, Phase, Player, resume_turn
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allow, allow_each
from catan_diplo_env.core.compiler import bit, compiled
from catan_diplo_env.core.events import Kind, report

_PLAYS = (Action.KNIGHT, Action.ROAD_BUILDING, Action.YEAR_OF_PLENTY, Action.MONOPOLY)


@compiled
def draw_card(game: Catan, seat: int) -> None:
    """Draw from the deck. A victory point counts at once, and only its owner knows."""
    player, card = game.players[seat], rng.weighted(game.rng, game.deck)
    game.deck[card] -= 1
    player.cards[card] += 1
    player.new_cards[card] += 1
    if card == Card.VICTORY_POINT:
        event = report(game, Kind.GAIN, Cause.VICTORY_CARD, seat, seat, 1)
        event.private = event.major = True


@compiled
def _playable(player: Player, card: int, kind: int, why: Why) -> bool:
    reason = Refusal.CARD_IS_NEW if player.cards[card] else Refusal.NO_SUCH_CARD
    return require(why, kind, player.cards[card] > player.new_cards[card], reason)


@compiled
def allow_cards(game: Catan, player: Player, actions: ActionSet, why: Why) -> None:
    """Allow one card a turn, from those bought on an earlier turn."""
    if not require_all(why, _PLAYS, not game.card_played, Refusal.CARD_PLAYED):
        return
    if _playable(player, Card.KNIGHT, Action.KNIGHT, why):
        allow(actions, Action.KNIGHT)
    if _playable(player, Card.ROAD_BUILDING, Action.ROAD_BUILDING, why):
        has_room = can_place_road(game, player)
        if require(why, Action.ROAD_BUILDING, has_room, Refusal.CANNOT_PLACE_ROAD):
            allow(actions, Action.ROAD_BUILDING)
    if _playable(player, Card.YEAR_OF_PLENTY, Action.YEAR_OF_PLENTY, why):
        pairs = only(why, Action.YEAR_OF_PLENTY, _pairs_in_stock(game), Refusal.BANK_LACKS_PAIR)
        allow_each(actions, Action.YEAR_OF_PLENTY, pairs)
    if _playable(player, Card.MONOPOLY, Action.MONOPOLY, why):
        allow_each(actions, Action.MONOPOLY, bit(RESOURCES) - 1)


@compiled
def _pairs_in_stock(game: Catan) -> int:
    """The bank's very last card is taken by asking for two of it."""
    pairs, most = 0, min(2, total(game.bank))
    for pair in range(len(PLENTY)):
        first, second = PLENTY[pair, 0], PLENTY[pair, 1]
        if game.bank[first] and game.bank[second] >= (most if first == second else 1):
            pairs |= bit(pair)
    return pairs


@compiled
def _play(game: Catan, card: int) -> Player:
    player = game.players[game.current]
    player.cards[card] -= 1
    player.played[card] += 1
    game.card_played = True
    return player


@compiled
def play_knight(game: Catan) -> None:
    """Add a knight to the army, and move the robber."""
    _play(game, Card.KNIGHT)
    award_largest_army(game)
    game.phase = Phase.ROBBER


@compiled
def play_road_building(game: Catan) -> None:
    """Begin to place two free roads."""
    _play(game, Card.ROAD_BUILDING)
    game.free_roads, game.phase = FREE_ROADS, Phase.ROAD_BUILDING


@compiled
def count_free_road(game: Catan) -> None:
    """Count a road of Road Building, which ends early without another piece or place."""
    game.free_roads -= 1
    if not game.free_roads or not can_place_road(game, game.players[game.current]):
        game.free_roads = 0
        resume_turn(game)


@compiled
def play_year_of_plenty(game: Catan, pair: int) -> None:
    """Take two cards from the bank."""
    player = _play(game, Card.YEAR_OF_PLENTY)
    for resource in PLENTY[pair]:
        draw(game, player, resource, min(1, game.bank[resource]))


@compiled
def play_monopoly(game: Catan, resource: int) -> None:
    """Take every opponent's cards of one resource."""
    player, seat = _play(game, Card.MONOPOLY), game.current
    for other in range(game.seats):
        count = game.players[other].hand[resource]
        if other != seat and count:
            hand_over(game.players[other], player, resource, count)
            attack(game, Cause.MONOPOLY, seat, other, count)
            report(game, Kind.LOSS, Cause.MONOPOLY, seat, other, count)
    for observer in range(OBSERVERS):  # all that the bank lacks is now in one hand
        player.unseen[observer][resource] = 0
