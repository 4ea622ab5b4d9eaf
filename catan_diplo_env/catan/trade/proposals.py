"""What a player may offer, answer and agree to."""

from itertools import product

import numpy as np

from catan_diplo_env.catan.actions import OFFERS, Action
from catan_diplo_env.catan.board import as_set
from catan_diplo_env.catan.constants import ALL_RESOURCES, MAX_SEATS, RESOURCES, SUPPLY
from catan_diplo_env.catan.rules.hands import holds, kinds_in, total
from catan_diplo_env.catan.state import Answer, Catan, Move, Player, Terms, steps_to
from catan_diplo_env.catan.trade.persuasion import entitled
from catan_diplo_env.catan.trade.restrictions import givable, partners_of
from catan_diplo_env.core.action_set import ActionSet, allow, allow_each
from catan_diplo_env.core.compiler import bit, compiled, has, members, popcount

_MOST_GIVEN = int(OFFERS.max())
HALF_OF_OFFERS = len(OFFERS) // 2


def _within(cards: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """For each list of limits, the two halves of the set of offers whose `cards` keep to it."""
    fits = (cards <= limits[:, None]).all(axis=2).reshape(len(limits), 2, HALF_OF_OFFERS)
    return np.array([[as_set(np.flatnonzero(half)) for half in halves] for halves in fits])


_HANDS = np.array(list(product(range(_MOST_GIVEN + 1), repeat=RESOURCES)))
_KINDS = np.array([[has(kinds, r) for r in range(RESOURCES)] for kinds in range(ALL_RESOURCES + 1)])
_PAYABLE = _within(OFFERS[:, 0], _HANDS)  # by hand, cut off at what a common offer can give
ASKING = _within(OFFERS[:, 1], _KINDS * _MOST_GIVEN)  # by the set of resources to be had


@compiled
def _has_no_cards(terms: Terms) -> bool:
    return not total(terms.give) and not total(terms.get)


@compiled
def _allow_proposals(game: Catan, seat: int, addressees: int, actions: ActionSet) -> None:
    """Allow the common offers, or the next step of a draft. No gifts, and no like for like."""
    player = game.players[seat]
    terms, wanted, to_be_had = player.terms, ALL_RESOURCES, ALL_RESOURCES
    if game.bound:
        wanted = to_be_had = 0
        for other in members(addressees):
            wanted |= givable(game, seat, other)
            to_be_had |= givable(game, other, seat)
    to_give = kinds_in(player.hand) & wanted
    if not to_give or not to_be_had or popcount(to_give | to_be_had) < 2:
        return
    if _has_no_cards(terms):
        _allow_common_offers(player, wanted, to_be_had, actions)
        if not terms.forced and entitled(game, seat, Move.FORCE_ACCEPT):
            allow(actions, Action.FORCE_ACCEPT)
    if terms.pledge < game.pledge_rounds:
        allow(actions, Action.PLEDGE)
    if not terms.forced:
        _allow_drafting(game, seat, wanted, to_be_had, actions)


@compiled
def _allow_common_offers(player: Player, wanted: int, to_be_had: int, actions: ActionSet) -> None:
    hand = 0
    for resource in range(RESOURCES):
        cards = min(player.hand[resource], _MOST_GIVEN) * has(wanted, resource)
        hand = hand * (_MOST_GIVEN + 1) + cards
    allow_each(actions, Action.OFFER, _PAYABLE[hand, 0] & ASKING[to_be_had, 0])
    allow_each(actions, Action.OFFER + HALF_OF_OFFERS, _PAYABLE[hand, 1] & ASKING[to_be_had, 1])


@compiled
def _allow_drafting(
    game: Catan, seat: int, wanted: int, to_be_had: int, actions: ActionSet
) -> None:
    player = game.players[seat]
    terms, spare, askable = player.terms, 0, 0
    given, asked = kinds_in(terms.give), kinds_in(terms.get)
    # Whoever could pass a card may have been left out since it was drafted.
    if given and asked and not (given & ~wanted | asked & ~to_be_had):
        allow(actions, Action.SEND)
    for resource in range(RESOURCES):
        spare |= (player.hand[resource] > terms.give[resource]) << resource
        askable |= (terms.get[resource] < SUPPLY) << resource
    allow_each(actions, Action.DRAFT_GIVE, wanted & spare & ~asked)
    if total(terms.get) < _largest_other_hand(game, seat):
        allow_each(actions, Action.DRAFT_GET, to_be_had & askable & ~given)


@compiled
def _largest_other_hand(game: Catan, seat: int) -> int:
    largest = 0
    for other in range(MAX_SEATS):
        largest = max(largest, total(game.players[other].hand) * (other != seat))
    return largest


@compiled
def audience_of(game: Catan) -> int:
    """Return those to whom the offer goes: all who may trade and are not left out of its draft."""
    return game.audience if game.audience else partners_of(game, game.current)


@compiled
def allow_offers(game: Catan, actions: ActionSet) -> None:
    """Allow the current player to make an offer, or to go on drafting one."""
    before, audience = actions.count, audience_of(game)
    _allow_proposals(game, game.current, audience, actions)
    if actions.count > before and popcount(audience) > 1:
        for other in members(audience):
            allow(actions, Action.LEAVE_OUT + steps_to(game, game.current, other) - 1)


@compiled
def unblocked(game: Catan, proposer: int, other: int) -> bool:
    """Say whether the cards in a player's terms may pass between it and another."""
    if not game.bound:
        return True
    terms = game.players[proposer].terms
    outward = kinds_in(terms.give) & ~givable(game, proposer, other)
    return not (outward | kinds_in(terms.get) & ~givable(game, other, proposer))


@compiled
def can_take(game: Catan, seat: int, proposer: int) -> bool:
    """Say whether a seat could carry out a proposer's terms."""
    asked = game.players[proposer].terms.get
    return holds(game.players[seat], asked) and unblocked(game, proposer, seat)


@compiled
def compelled(game: Catan, seat: int, proposer: int) -> bool:
    """Say whether a force-accept leaves a seat no way to turn down a proposer's terms."""
    forced = game.players[proposer].terms.forced and not game.free_choice
    return bool(forced) and can_take(game, seat, proposer)


@compiled
def allow_answers(game: Catan, seat: int, actions: ActionSet) -> None:
    """Allow an addressee to reject, accept or counter, and anyone entitled to block the offer."""
    terms = game.players[seat].terms
    if not has(game.audience, seat):
        allow(actions, Action.PASS)
    elif compelled(game, seat, game.current):
        allow(actions, Action.ACCEPT)
        return
    else:
        allow(actions, Action.REJECT)
        blank = _has_no_cards(terms) and not terms.pledge and not terms.forced
        if blank and can_take(game, seat, game.current):
            allow(actions, Action.ACCEPT)
        _allow_proposals(game, seat, bit(game.current), actions)
    if entitled(game, seat, Move.BLOCK):
        allow(actions, Action.BLOCK)


@compiled
def allow_partners(game: Catan, actions: ActionSet) -> None:
    """Allow a trade with each player who accepted or countered. A forced counter comes first."""
    seat, willing, forcing = game.current, 0, 0
    for other in members(game.audience):
        if game.players[other].answer != Answer.REJECT and can_take(game, seat, other):
            willing |= bit(other)
            forcing |= compelled(game, seat, other) << other
    if not forcing:
        allow(actions, Action.WITHDRAW)
    for other in members(forcing if forcing else willing):
        allow(actions, Action.TRADE_WITH + steps_to(game, seat, other) - 1)
