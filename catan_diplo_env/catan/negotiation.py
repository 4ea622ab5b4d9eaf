"""Trade between players.

The current player makes an offer, those addressed all answer at once, and the current player then
picks one of those who accepted or countered, or withdraws. A common offer is one action. Any other
is drafted in private, card by card. A draft only grows and each offer counts toward the turn's
limit, sent or not, so negotiation always ends.
"""

from itertools import product

import numpy as np

from catan_diplo_env.catan.actions import OFFERS, Action
from catan_diplo_env.catan.box import MAX_SEATS, RESOURCES, SUPPLY
from catan_diplo_env.catan.conduct import report, tallied
from catan_diplo_env.catan.hands import hand_over, holds, kinds_in, show, total
from catan_diplo_env.catan.island import as_set
from catan_diplo_env.catan.state import (
    Answer,
    Catan,
    Cause,
    Phase,
    Player,
    Terms,
    seat_after,
    steps_to,
)
from catan_diplo_env.core.action_set import ActionSet, allow, allow_each
from catan_diplo_env.core.compiler import bit, clear, compiled, copy, members, popcount
from catan_diplo_env.core.events import Kind

# For each hand, with counts cut off at what a common offer can give, the offers that it can pay.
_MOST_GIVEN = int(OFFERS.max())
_HALF = len(OFFERS) // 2
_PAYABLE = np.array(
    [
        [as_set(np.flatnonzero((half <= hand).all(axis=1))) for half in np.split(OFFERS[:, 0], 2)]
        for hand in product(range(_MOST_GIVEN + 1), repeat=RESOURCES)
    ]
)


@compiled
def _is_blank(terms: Terms) -> bool:
    return not total(terms.give) and not total(terms.get)


@compiled
def _allow_proposals(game: Catan, seat: int, actions: ActionSet) -> None:
    """Allow the common offers, or the next step of a draft. No gifts, and no like for like."""
    player = game.players[seat]
    terms, hand = player.terms, 0
    if _is_blank(terms):
        for count in player.hand:
            hand = hand * (_MOST_GIVEN + 1) + min(count, _MOST_GIVEN)
        allow_each(actions, Action.OFFER, _PAYABLE[hand, 0])
        allow_each(actions, Action.OFFER + _HALF, _PAYABLE[hand, 1])
    elif total(terms.give) and total(terms.get):
        allow(actions, Action.SEND)
    spare = askable = 0
    for resource in range(RESOURCES):
        spare |= (player.hand[resource] > terms.give[resource]) << resource
        askable |= (terms.get[resource] < SUPPLY) << resource
    allow_each(actions, Action.DRAFT_GIVE, spare & ~kinds_in(terms.get))
    if total(terms.get) < _largest_other_hand(game, seat):
        allow_each(actions, Action.DRAFT_GET, askable & ~kinds_in(terms.give))


@compiled
def _largest_other_hand(game: Catan, seat: int) -> int:
    largest = 0
    for other in range(MAX_SEATS):
        largest = max(largest, total(game.players[other].hand) * (other != seat))
    return largest


@compiled
def _audience(game: Catan) -> int:
    """An offer goes to every opponent who has not been left out of its draft."""
    return game.audience if game.audience else bit(game.seats) - 1 & ~bit(game.current)


@compiled
def allow_offers(game: Catan, player: Player, actions: ActionSet) -> None:
    """Allow the current player to make an offer, or to go on drafting one."""
    if not total(player.hand):
        return
    _allow_proposals(game, game.current, actions)
    if popcount(_audience(game)) > 1:
        for other in members(_audience(game)):
            allow(actions, Action.LEAVE_OUT + steps_to(game, game.current, other) - 1)


@compiled
def allow_answers(game: Catan, seat: int, actions: ActionSet) -> None:
    """Allow a player to reject the offer, to accept it with the cards in hand, or to counter."""
    player = game.players[seat]
    allow(actions, Action.REJECT)
    if _is_blank(player.terms) and holds(player, game.players[game.current].terms.get):
        allow(actions, Action.ACCEPT)
    if total(player.hand):
        _allow_proposals(game, seat, actions)


@compiled
def allow_partners(game: Catan, player: Player, actions: ActionSet) -> None:
    """Allow a trade with each player who accepted, or whose counter-offer can be paid."""
    for other in members(game.audience):
        partner = game.players[other]
        if partner.answer != Answer.REJECT and holds(player, partner.terms.get):
            allow(actions, Action.TRADE_WITH + steps_to(game, game.current, other) - 1)


@compiled
def negotiate(game: Catan, seat: int, kind: int, choice: int) -> None:
    """Play one of the actions from `Action.OFFER` on."""
    terms = game.players[seat].terms
    if game.phase == Phase.MAIN:
        game.audience, game.phase = _audience(game), Phase.DRAFT
    if kind == Action.OFFER:
        copy(terms, OFFERS[choice])
        _send(game, seat)
    elif kind == Action.SEND:
        _send(game, seat)
    elif kind == Action.DRAFT_GIVE:
        terms.give[choice] += 1
    elif kind == Action.DRAFT_GET:
        terms.get[choice] += 1
    elif kind == Action.LEAVE_OUT:
        game.audience &= ~bit(seat_after(game, seat, choice + 1))
    elif kind == Action.ACCEPT:
        _answer(game, seat, Answer.ACCEPT)
    elif kind == Action.REJECT:
        _answer(game, seat, Answer.REJECT)
    else:
        if kind == Action.TRADE_WITH:
            _trade(game, seat, seat_after(game, seat, choice + 1))
        clear_table(game)
        game.offers_made += 1


@compiled
def _send(game: Catan, seat: int) -> None:
    if seat != game.current:
        _answer(game, seat, Answer.COUNTER)
        return
    player = game.players[seat]
    show(player, player.terms.give)
    player.offers += 1
    game.waiting, game.phase = game.audience, Phase.ANSWER


@compiled
def set_answer(game: Catan, player: Player, answer: int) -> None:
    """Note an answer, with the terms that it stands for."""
    player.answer = answer
    if answer == Answer.ACCEPT:
        offer = game.players[game.current].terms
        copy(player.terms.give, offer.get)
        copy(player.terms.get, offer.give)
    elif answer != Answer.COUNTER:
        clear(player.terms)


@compiled
def _answer(game: Catan, seat: int, answer: int) -> None:
    """Answers stay secret until the last one is in."""
    set_answer(game, game.players[seat], answer)
    game.waiting &= ~bit(seat)
    if game.waiting:
        return
    willing = False
    for other in members(game.audience):
        player = game.players[other]
        if player.answer == Answer.REJECT:
            conduct = player.toward[game.current]
            conduct.refusals = tallied(conduct.refusals)
        else:
            willing = True
            show(player, player.terms.give)
    if willing:
        game.phase = Phase.CHOOSE
    else:
        clear_table(game)
        game.offers_made += 1


@compiled
def _trade(game: Catan, seat: int, other: int) -> None:
    """Trade on the terms of the partner's answer."""
    player, partner, terms = game.players[seat], game.players[other], game.players[other].terms
    for resource in range(RESOURCES):
        hand_over(partner, player, resource, terms.give[resource])
        hand_over(player, partner, resource, terms.get[resource])
    _thank(game, other, seat, total(terms.give))
    _thank(game, seat, other, total(terms.get))


@compiled
def _thank(game: Catan, giver: int, receiver: int, cards: int) -> None:
    player = game.players[giver]
    player.trades += 1
    player.toward[receiver].trades = tallied(player.toward[receiver].trades)
    report(game, Kind.HELP, Cause.TRADE, giver, receiver, cards)


@compiled
def clear_table(game: Catan) -> None:
    """Forget the offer or draft and its answers, and go back to the turn."""
    for seat in range(game.seats):
        set_answer(game, game.players[seat], Answer.NONE)
    game.audience, game.phase = 0, Phase.MAIN
