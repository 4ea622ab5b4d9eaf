"""Actions in words: what one would do now, and why one is refused."""

from catan_diplo_env.catan import box
from catan_diplo_env.catan.actions import (
    ACTION_NAMES,
    EXCHANGES,
    KIND,
    OFFERS,
    Action,
    cards_in_words,
)
from catan_diplo_env.catan.box import COST, Card, Item, Resource
from catan_diplo_env.catan.island import EDGE_LIST, HALF
from catan_diplo_env.catan.options import TERRAIN_NAMES
from catan_diplo_env.catan.position import roads_of
from catan_diplo_env.catan.state import Answer, Catan, Phase, Player, Terms
from catan_diplo_env.core.compiler import Bytes, has, popcount, view
from catan_diplo_env.core.engine import seat_name

_AT_OPPONENT = (Action.STEAL, Action.LEAVE_OUT, Action.TRADE_WITH)
_PROPOSALS = (Action.OFFER, Action.DRAFT_GIVE, Action.DRAFT_GET, Action.SEND)
_PURCHASES = {
    Action.ROAD: Item.ROAD,
    Action.SETTLEMENT: Item.SETTLEMENT,
    Action.CITY: Item.CITY,
    Action.BUY_CARD: Item.CARD,
}
_PLAYS = {
    Action.KNIGHT: Card.KNIGHT,
    Action.ROAD_BUILDING: Card.ROAD_BUILDING,
    Action.YEAR_OF_PLENTY: Card.YEAR_OF_PLENTY,
    Action.MONOPOLY: Card.MONOPOLY,
}
# For each phase, what it waits for and the kinds of action that can belong to it.
TASKS: dict[Phase, tuple[str, tuple[Action, ...]]] = {
    Phase.OPENING_SETTLEMENT: ("place a settlement", (Action.SETTLEMENT,)),
    Phase.OPENING_ROAD: ("place a road", (Action.ROAD,)),
    Phase.ROLL: ("roll, or play a development card", (Action.ROLL, *_PLAYS)),
    Phase.DISCARD: ("discard", (Action.DISCARD,)),
    Phase.ROBBER: ("move the robber", (Action.ROBBER,)),
    Phase.STEAL: ("choose a victim", (Action.STEAL,)),
    Phase.MAIN: (
        "build, trade or end the turn",
        (Action.END_TURN, Action.BANK, Action.LEAVE_OUT, *_PURCHASES, *_PLAYS, *_PROPOSALS),
    ),
    Phase.ROAD_BUILDING: ("place a free road", (Action.ROAD,)),
    Phase.DRAFT: ("finish or withdraw a draft", (Action.WITHDRAW, Action.LEAVE_OUT, *_PROPOSALS)),
    Phase.ANSWER: ("answer the offer", (Action.ACCEPT, Action.REJECT, *_PROPOSALS)),
    Phase.CHOOSE: ("choose a partner or withdraw", (Action.WITHDRAW, Action.TRADE_WITH)),
}


def terms_in_words(terms: Terms) -> str:
    """Return a trade as, say, "2 wood for 1 ore"."""
    return f"{cards_in_words(terms.give)} for {cards_in_words(terms.get)}"


def describe(memory: Bytes, seat: int, action: int) -> str:
    """Say what an action would do now, in terms that the seat may know."""
    game, name = view(Catan, memory), ACTION_NAMES[action]
    player, kind = game.players[seat], Action(KIND[action])
    choice, answering = action - kind, game.phase == Phase.ANSWER and seat != game.current
    if kind in _AT_OPPONENT and choice + 1 < game.seats:
        other = (seat + choice + 1) % game.seats
        name = name.replace(f"opponent {choice + 1}", seat_name(other))
        terms = game.players[other].terms
        if kind == Action.TRADE_WITH and game.phase == Phase.CHOOSE and any(terms.give):
            return f"{name}: give {cards_in_words(terms.get)} for {cards_in_words(terms.give)}"
    elif kind == Action.BANK:
        return name.replace("bank ", f"bank {player.rates[EXCHANGES[choice, 0]]} ")
    elif kind == Action.ROBBER:
        terrain, number = TERRAIN_NAMES[game.layout.terrain[choice]], game.layout.numbers[choice]
        return f"{name} ({terrain} {number})" if number else f"{name} ({terrain})"
    elif kind == Action.OFFER and answering:
        return f"counter-{name}"
    elif kind == Action.SEND and any(player.terms.give):
        return f"{name}: {terms_in_words(player.terms)}"
    elif kind == Action.ACCEPT and answering:
        offer = game.players[game.current].terms
        return f"{name}: give {cards_in_words(offer.get)} for {cards_in_words(offer.give)}"
    return name


def refusal(memory: Bytes, seat: int, action: int) -> str:
    """Find the reason for an action that the rules have already refused."""
    game = view(Catan, memory)
    player, kind = game.players[seat], Action(KIND[action])
    choice, (task, kinds) = action - kind, TASKS[Phase(game.phase)]
    if kind not in kinds:
        return f"it has to {task}"
    if kind in _AT_OPPONENT and choice + 1 >= game.seats:
        return f"the game has only {game.seats} players"
    if kind in _PURCHASES:
        return _refuse_purchase(game, player, _PURCHASES[kind], choice)
    if kind in _PLAYS:
        return _refuse_card(game, player, _PLAYS[kind])
    if kind == Action.BANK:
        give, get = map(Resource, EXCHANGES[choice])
        if game.bank[get]:
            return f"it needs {player.rates[give]} {give.label}, and holds {player.hand[give]}"
        return f"the bank has no {get.label}"
    if kind >= Action.OFFER:
        return _refuse_negotiation(game, seat, kind, choice)
    return {
        Action.ROBBER: "the robber is there already, and must move",
        Action.STEAL: "that player has no building at the robber's hex, or no card",
        Action.DISCARD: "it has no such card left",
    }[kind]


def _lacks(player: Player, cards: list[int]) -> str:
    missing = [max(0, count - held) for count, held in zip(cards, player.hand, strict=True)]
    return f"it lacks {cards_in_words(missing)}" if any(missing) else ""


def _refuse_purchase(game: Catan, player: Player, item: Item, place: int) -> str:
    if game.phase == Phase.MAIN and (short := _lacks(player, list(COST[item]))):
        return short
    if item == Item.CARD:
        return "the deck is empty"
    if item == Item.CITY:
        built = popcount(player.cities) == box.MAX_CITIES
        return "it has no city left" if built else "it has no settlement there"
    if item == Item.SETTLEMENT:
        if not has(game.open_corners, place):
            return "there is a building at that corner or next to it"
        built = popcount(player.settlements) == box.MAX_SETTLEMENTS
        return "it has no settlement left" if built else "none of its roads leads there"
    if has(game.roads[place // HALF], place % HALF):
        return "there is a road there already"
    if len(roads_of(player)) == box.MAX_ROADS:
        return "it has no road left"
    if game.phase == Phase.OPENING_ROAD:
        return "the road must touch the settlement just placed"
    if any(has(player.road_ends, corner) for corner in EDGE_LIST[place]):
        return "an opponent's building is in the way"
    return "none of its roads or buildings touches that edge"


def _refuse_card(game: Catan, player: Player, card: Card) -> str:
    if not player.cards[card]:
        return "it has no such card"
    if game.card_played:
        return "it has played a development card this turn"
    if player.cards[card] == player.new_cards[card]:
        return "it bought that card this turn"
    return "it cannot place a road" if card == Card.ROAD_BUILDING else "the bank lacks those cards"


def _refuse_negotiation(game: Catan, seat: int, kind: Action, choice: int) -> str:
    player, drafting = game.players[seat], "it has begun a draft, which it must send or give up"
    if not game.offers_per_turn:
        return "trade between players is off"
    if game.offers_made == game.offers_per_turn:
        return f"it has made its {game.offers_per_turn} offers this turn"
    if kind == Action.TRADE_WITH:
        partner = game.players[(seat + choice + 1) % game.seats]
        willing = partner.answer in (Answer.ACCEPT, Answer.COUNTER)
        return _lacks(player, list(partner.terms.get)) if willing else "that player did not agree"
    if kind == Action.ACCEPT:
        return _lacks(player, list(game.players[game.current].terms.get)) or drafting
    if not any(player.hand):
        return "it has no card to give"
    if kind == Action.OFFER:
        return _lacks(player, list(OFFERS[choice, 0])) or drafting
    if kind == Action.SEND:
        return "a trade needs cards on both sides"
    if kind == Action.LEAVE_OUT:
        return "that player is left out already, or is the last one addressed"
    if (player.terms.get if kind == Action.DRAFT_GIVE else player.terms.give)[choice]:
        return "a resource cannot be on both sides of a trade"
    return "it holds no more of those" if kind == Action.DRAFT_GIVE else "nobody could pay that"
