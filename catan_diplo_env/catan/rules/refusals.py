"""Why an action is refused, in words. The reason is found by elimination."""

from collections.abc import Iterable
from itertools import permutations
from typing import Any

import numpy as np

from catan_diplo_env.catan import constants
from catan_diplo_env.catan.actions import EXCHANGES, KIND, OFFERS, Action, cards_in_words
from catan_diplo_env.catan.board import EDGE_LIST, HALF, edges_in
from catan_diplo_env.catan.constants import COST, Card, Item, Resource
from catan_diplo_env.catan.display.describe import AT_OPPONENT, PLAYS, PURCHASES, TASKS, counted
from catan_diplo_env.catan.positions.model import NO_CARDS
from catan_diplo_env.catan.state import Answer, Catan, Move, Phase, Player, seat_after
from catan_diplo_env.core.compiler import Bytes, has, members, popcount, view

_DRAFTING = "it has begun a draft, which it must send or give up"
_ONE_CARD = np.eye(constants.RESOURCES, dtype=int)


def refusal(memory: Bytes, seat: int, action: int) -> str:
    """Find the reason for an action that the rules have already refused."""
    game = view(Catan, memory)
    player, kind = game.players[seat], Action(KIND[action])
    choice, (task, kinds) = action - kind, TASKS[Phase(game.phase)]
    if game.phase == Phase.ANSWER and not has(game.audience, seat) and kind != Action.BLOCK:
        return "the offer is not made to it, so it has to block or pass"
    if kind not in kinds:
        return f"it has to {task}"
    if kind in AT_OPPONENT and choice + 1 >= game.seats:
        return f"the game has only {game.seats} players"
    if kind in PURCHASES:
        return _refuse_purchase(game, player, PURCHASES[kind], choice)
    if kind in PLAYS:
        return _refuse_card(game, player, PLAYS[kind])
    if kind == Action.BANK:
        give, get = map(Resource, EXCHANGES[choice])
        if game.bank[get]:
            return f"it needs {player.rates[give]} {give.label}, and holds {player.hand[give]}"
        return f"the bank has no {get.label}"
    if kind == Action.EMBARGO:
        return not_entitled(game, seat, Move.EMBARGO)
    if kind >= Action.OFFER:
        return _refuse_negotiation(game, seat, kind, choice)
    return {
        Action.ROBBER: "the robber is there already, and must move",
        Action.STEAL: "that player has no building at the robber's hex, or no card",
        Action.DISCARD: "it has no such card left",
    }[kind]


def _lacks(player: Player, cards: Iterable[int]) -> str:
    missing = [max(0, count - held) for count, held in zip(cards, player.hand, strict=True)]
    return f"it lacks {cards_in_words(missing)}" if any(missing) else ""


def _refuse_purchase(game: Catan, player: Player, item: Item, place: int) -> str:
    if game.phase == Phase.MAIN and (short := _lacks(player, list(COST[item]))):
        return short
    if item == Item.CARD:
        return "the deck is empty"
    if item == Item.CITY:
        built = popcount(player.cities) == constants.MAX_CITIES
        return "it has no city left" if built else "it has no settlement there"
    if item == Item.SETTLEMENT:
        if not has(game.open_corners, place):
            return "there is a building at that corner or next to it"
        built = popcount(player.settlements) == constants.MAX_SETTLEMENTS
        return "it has no settlement left" if built else "none of its roads leads there"
    if has(game.roads[place // HALF], place % HALF):
        return "there is a road there already"
    if len(edges_in(player.roads)) == constants.MAX_ROADS:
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
    if not game.offers_per_turn:
        return "trade between players is off"
    if game.offers_made == game.offers_per_turn:
        return f"it has made its {counted(game.offers_per_turn, 'offer')} this turn"
    if game.phase == Phase.CHOOSE:
        return _refuse_choice(game, seat, kind, choice)
    if game.phase == Phase.ANSWER and (reason := _refuse_answer(game, seat, kind)):
        return reason
    return _refuse_proposal(game, seat, kind, choice)


def _refuse_choice(game: Catan, seat: int, kind: Action, choice: int) -> str:
    if kind == Action.TRADE_WITH:
        other = seat_after(game, seat, choice + 1)
        if game.players[other].answer not in (Answer.ACCEPT, Answer.COUNTER):
            return "that player did not agree"
        if reason := _cannot_take(game, seat, other):
            return reason
    return "it has to take a forced counter-offer"


def _cannot_take(game: Catan, seat: int, proposer: int) -> str:
    terms = game.players[proposer].terms
    short = _lacks(game.players[seat], list(terms.get))
    return short or _blocked(game, proposer, [seat], terms.give, terms.get)


def _blocked(game: Catan, seat: int, others: list[int], give: Any, get: Any) -> str:
    for resource in Resource:
        outward = all(game.players[seat].bound[other].blocks[resource] for other in others)
        inward = all(game.players[other].bound[seat].blocks[resource] for other in others)
        if (give[resource] and outward) or (get[resource] and inward):
            return f"a block keeps {resource.label} from changing hands"
    return ""


def _refuse_answer(game: Catan, seat: int, kind: Action) -> str:
    if kind == Action.BLOCK and (reason := not_entitled(game, seat, Move.BLOCK)):
        return reason
    obstacle = _cannot_take(game, seat, game.current)
    if game.players[game.current].terms.forced and not game.free_choice and not obstacle:
        return "it has to accept a forced offer"
    if kind == Action.PASS:
        return "the offer is made to it, so it has to answer"
    return (obstacle or _DRAFTING) if kind == Action.ACCEPT else ""


def not_entitled(game: Catan, seat: int, move: Move) -> str:
    """Say why a seat may not make a persuasion move, or nothing if it may."""
    powers = game.players[seat].powers
    if not powers.left[move]:
        return f"it has no {move.label.replace('_', '-')} left"
    if max(player.points for player in game.players) < powers.at_vp[move]:
        return f"nobody has {counted(powers.at_vp[move], 'visible point')} yet"
    return ""


def _addressees(game: Catan, seat: int) -> list[int]:
    if game.audience:
        return list(members(game.audience)) if seat == game.current else [game.current]
    return [o for o in range(game.seats) if o != seat and not _parted(game, seat, o)]


def _parted(game: Catan, a: int, b: int) -> bool:
    return bool(game.players[a].bound[b].embargo or game.players[b].bound[a].embargo)


def _refuse_proposal(game: Catan, seat: int, kind: Action, choice: int) -> str:
    player, others = game.players[seat], _addressees(game, seat)
    if not others:
        return "an embargo leaves it nobody to trade with"
    if not any(player.hand):
        return "it has no card to give"
    if kind == Action.OFFER:
        short = _lacks(player, list(OFFERS[choice, 0]))
        return short or _blocked(game, seat, others, *OFFERS[choice]) or _DRAFTING
    swaps = [(give, get) for give, get in permutations(_ONE_CARD, 2) if not _lacks(player, give)]
    if all(_blocked(game, seat, others, give, get) for give, get in swaps):
        return "blocks leave it no trade to propose"
    if kind == Action.LEAVE_OUT:
        return _refuse_leaving_out(game, seat, others, seat_after(game, seat, choice + 1))
    if kind == Action.PLEDGE:
        longest = counted(game.pledge_rounds, "round")
        return f"a pledge lasts at most {longest}" if game.pledge_rounds else "pledges are off"
    if player.terms.forced or kind == Action.FORCE_ACCEPT:
        reason = not_entitled(game, seat, Move.FORCE_ACCEPT)
        return reason or "a force-accept goes once before a 1:1, 2:1 or 1:2 offer, and no other"
    if kind == Action.SEND:
        blocked = _blocked(game, seat, others, player.terms.give, player.terms.get)
        return blocked or "a trade needs cards on both sides"
    return _refuse_card_in_draft(game, seat, others, kind == Action.DRAFT_GIVE, choice)


def _refuse_leaving_out(game: Catan, seat: int, addressees: list[int], other: int) -> str:
    if addressees == [other]:
        return "that player is the last one addressed"
    if other in addressees:
        return "its draft can go no further, so it has to withdraw"
    if _parted(game, seat, other):
        return "an embargo parts it from that player"
    return "that player is left out already"


def _refuse_card_in_draft(
    game: Catan, seat: int, others: list[int], giving: bool, resource: int
) -> str:
    terms, card = game.players[seat].terms, _ONE_CARD[resource]
    if (terms.get if giving else terms.give)[resource]:
        return "a resource cannot be on both sides of a trade"
    if giving:
        return _blocked(game, seat, others, card, NO_CARDS) or "it holds no more of those"
    return _blocked(game, seat, others, NO_CARDS, card) or "nobody could pay that"
