"""The reason for a refused action, in words. The rules themselves say which reason it is."""

from typing import Any

import numpy as np

from catan_diplo_env.catan.actions import EXCHANGES, KIND, OFFERS, Action, cards_in_words
from catan_diplo_env.catan.board import ENDS
from catan_diplo_env.catan.constants import COST, RESOURCES, Item, Resource
from catan_diplo_env.catan.display.describe import AT_OPPONENT, TASKS, counted
from catan_diplo_env.catan.rules import turn
from catan_diplo_env.catan.rules.hands import kinds_in
from catan_diplo_env.catan.rules.refusals import Explanation, Refusal
from catan_diplo_env.catan.state import Catan, Move, Phase, seat_after
from catan_diplo_env.catan.trade.proposals import audience_of
from catan_diplo_env.catan.trade.restrictions import tradable
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import Bytes, Kernel, bit, has, local, lowest, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.kernels import INT

_COSTS = {
    Action.ROAD: COST[Item.ROAD],
    Action.SETTLEMENT: COST[Item.SETTLEMENT],
    Action.CITY: COST[Item.CITY],
    Action.BUY_CARD: COST[Item.CARD],
}
# `_words` has those that depend on the position.
_SENTENCES = {
    Refusal.EDGE_TAKEN: "there is a road there already",
    Refusal.TOO_CLOSE: "there is a building at that corner or next to it",
    Refusal.NO_ROAD_THERE: "none of its roads leads there",
    Refusal.NO_SETTLEMENT_THERE: "it has no settlement there",
    Refusal.DECK_EMPTY: "the deck is empty",
    Refusal.CARD_PLAYED: "it has played a development card this turn",
    Refusal.NO_SUCH_CARD: "it has no such card",
    Refusal.CARD_IS_NEW: "it bought that card this turn",
    Refusal.CANNOT_PLACE_ROAD: "it cannot place a road",
    Refusal.BANK_LACKS_PAIR: "the bank lacks those cards",
    Refusal.NOT_IN_HAND: "it has no such card left",
    Refusal.ROBBER_MUST_MOVE: "the robber is there already, and must move",
    Refusal.NO_VICTIM: "that player has no building at the robber's hex, or no card",
    Refusal.TRADING_OFF: "trade between players is off",
    Refusal.NO_PARTNER: "an embargo leaves it nobody to trade with",
    Refusal.EMPTY_HAND: "it has no card to give",
    Refusal.ALL_BLOCKED: "blocks leave it no trade to propose",
    Refusal.DRAFT_BEGUN: "it has begun a draft, which it must send or give up",
    Refusal.ONE_SIDED: "a trade needs cards on both sides",
    Refusal.ON_BOTH_SIDES: "a resource cannot be on both sides of a trade",
    Refusal.NONE_TO_SPARE: "it holds no more of those",
    Refusal.NOBODY_COULD_PAY: "nobody could pay that",
    Refusal.PLEDGES_OFF: "pledges are off",
    Refusal.EMBARGOED: "an embargo parts it from that player",
    Refusal.LEFT_OUT: "that player is left out already",
    Refusal.LAST_ADDRESSEE: "that player is the last one addressed",
    Refusal.DEAD_END: "its draft can go no further, so it has to withdraw",
    Refusal.MUST_ANSWER: "the offer is made to it, so it has to answer",
    Refusal.DID_NOT_AGREE: "that player did not agree",
    Refusal.FORCE_MISPLACED: (
        "a force-accept goes once before a 1:1, 2:1 or 1:2 offer, and no other"
    ),
    Refusal.FORCED_OFFER: "it has to accept a forced offer",
    Refusal.FORCED_COUNTER: "it has to take a forced counter-offer",
}


def refusal(memory: Bytes, seat: int, action: int) -> str:
    """Say why an acting seat may not take an action."""
    game, kind = view(Catan, memory), Action(KIND[action])
    reason, choice = Refusal(_reason_for.run(memory, seat, action)), action - kind
    if reason == Refusal.NONE:  # no rule of this phase is about that kind of action
        if game.phase == Phase.ANSWER and not has(game.audience, seat):
            return "the offer is not made to it, so it has to block or pass"
        return f"it has to {TASKS[Phase(game.phase)]}"
    if kind in AT_OPPONENT and choice + 1 >= game.seats:
        return f"the game has only {game.seats} players"
    return _words(game, seat, kind, choice, reason)


@Kernel.taking(BYTES, INT, INT)
def _reason_for(memory: Bytes, seat: int, action: int) -> int:
    game, why = view(Catan, memory), local(Explanation)
    why.action, why.kind, why.choice = action, KIND[action], action - KIND[action]
    if why.kind in AT_OPPONENT:
        steps = why.choice + 1
        why.choice = seat_after(game, seat, steps) if steps < game.seats else game.seats
    turn.allow_actions(game, seat, local(ActionSet), why)
    return why.reason


def _words(game: Catan, seat: int, kind: Action, choice: int, reason: Refusal) -> str:
    match reason:
        case Refusal.LACKS_CARDS:
            cost = _COSTS[kind] if kind in _COSTS else _trade(game, seat, kind, choice)[0]
            return f"it lacks {cards_in_words(np.maximum(0, cost - game.players[seat].hand))}"
        case Refusal.NO_PIECE:
            return f"it has no {kind.label} left"
        case Refusal.EDGE_NOT_CONNECTED:
            return _not_connected(game, seat, choice)
        case Refusal.BELOW_RATE:
            player, give = game.players[seat], Resource(EXCHANGES[choice, 0])
            return f"it needs {player.rates[give]} {give.label}, and holds {player.hand[give]}"
        case Refusal.BANK_LACKS_RESOURCE:
            return f"the bank has no {Resource(EXCHANGES[choice, 1]).label}"
        case Refusal.NO_OFFER_LEFT:
            return f"it has made its {counted(game.offers_per_turn, 'offer')} this turn"
        case Refusal.BLOCKED:
            return f"a block keeps {_blocked(game, seat, kind, choice).label} from changing hands"
        case Refusal.PLEDGE_TOO_LONG:
            return f"a pledge lasts at most {counted(game.pledge_rounds, 'round')}"
        case Refusal.NO_MOVE_LEFT | Refusal.BELOW_THRESHOLD:
            return not_entitled(game, seat, Move[kind.name], reason)
    return _SENTENCES[reason]


def not_entitled(game: Catan, seat: int, move: Move, reason: int) -> str:
    """Put into words what `refusal_to_persuade` has returned."""
    if reason == Refusal.NO_MOVE_LEFT:
        return f"it has no {move.label.replace('_', '-')} left"
    return f"nobody has {counted(game.players[seat].powers.at_vp[move], 'visible point')} yet"


def _not_connected(game: Catan, seat: int, edge: int) -> str:
    if game.phase == Phase.OPENING_ROAD:
        return "the road must touch the settlement just placed"
    if ENDS[edge] & game.players[seat].road_ends:
        return "an opponent's building is in the way"
    return "none of its roads or buildings touches that edge"


def _blocked(game: Catan, seat: int, kind: Action, choice: int) -> Resource:
    give, get = _trade(game, seat, kind, choice)
    outward, inward = tradable(game, seat, _partners(game, seat, kind, choice))
    return Resource(lowest(kinds_in(give) & ~outward | kinds_in(get) & ~inward))


def _partners(game: Catan, seat: int, kind: Action, choice: int) -> int:
    """Return the set of seats with which an action would trade."""
    if kind == Action.TRADE_WITH:
        return bit(seat_after(game, seat, choice + 1))
    return audience_of(game) if seat == game.current else bit(game.current)


def _trade(game: Catan, seat: int, kind: Action, choice: int) -> tuple[Any, Any]:
    """Return the cards that an action would have a seat give, and those that it would get."""
    if kind == Action.OFFER:
        return OFFERS[choice, 0], OFFERS[choice, 1]
    if kind == Action.SEND:
        return game.players[seat].terms.give, game.players[seat].terms.get
    if kind in (Action.DRAFT_GIVE, Action.DRAFT_GET):
        card = np.eye(RESOURCES, dtype=int)[choice]
        return card * (kind == Action.DRAFT_GIVE), card * (kind == Action.DRAFT_GET)
    theirs = game.players[lowest(_partners(game, seat, kind, choice))].terms
    return theirs.get, theirs.give
