"""The action mask of negotiation: what a player may offer, answer and agree to."""

from itertools import product

import numpy as np

from catan_diplo_env.catan.actions import OFFERS, Action
from catan_diplo_env.catan.board import as_set
from catan_diplo_env.catan.constants import ALL_RESOURCES, MAX_SEATS, RESOURCES, SUPPLY
from catan_diplo_env.catan.rules.hands import holds, kinds_in, total
from catan_diplo_env.catan.rules.refusals import (
    Refusal,
    Why,
    only,
    only_among,
    passes,
    require,
    require_all,
)
from catan_diplo_env.catan.state import Answer, Catan, Move, Player, Terms, steps_to
from catan_diplo_env.catan.trade.persuasion import refusal_to_persuade
from catan_diplo_env.catan.trade.restrictions import givable, partners_of, tradable
from catan_diplo_env.core.action_set import ActionSet, allow, allow_each
from catan_diplo_env.core.compiler import bit, compiled, compiled_or_plain, has, members, popcount

_MOST_GIVEN = int(OFFERS.max())
HALF_OF_OFFERS = len(OFFERS) // 2
_DRAFTING = (Action.DRAFT_GIVE, Action.DRAFT_GET, Action.SEND)
_PROPOSING = (Action.OFFER, *_DRAFTING, Action.PLEDGE, Action.FORCE_ACCEPT)
_OFFERING = (*_PROPOSING, Action.LEAVE_OUT)
_DECLINING = (*_PROPOSING, Action.REJECT, Action.BLOCK)


def _within(cards: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """For each list of limits, the two halves of the set of offers whose `cards` keep to it."""
    fits = (cards <= limits[:, None]).all(axis=2).reshape(len(limits), 2, HALF_OF_OFFERS)
    return np.array([[as_set(np.flatnonzero(half)) for half in halves] for halves in fits])


_HANDS = np.array(list(product(range(_MOST_GIVEN + 1), repeat=RESOURCES)))
_KINDS = np.array([[has(kinds, r) for r in range(RESOURCES)] for kinds in range(ALL_RESOURCES + 1)])
_PAYABLE = _within(OFFERS[:, 0], _HANDS)  # by hand, cut off at what a common offer can give
_GIVING = _within(OFFERS[:, 0], _KINDS * _MOST_GIVEN)  # by the set of resources that may be given
ASKING = _within(OFFERS[:, 1], _KINDS * _MOST_GIVEN)  # by the set of resources to be had


@compiled
def _has_no_cards(terms: Terms) -> bool:
    return not total(terms.give) and not total(terms.get)


@compiled
def _refusal_to_propose(game: Catan, seat: int, addressees: int) -> int:
    """There are no gifts, and no like for like, so two resources must be able to change hands."""
    held = kinds_in(game.players[seat].hand)
    if not addressees:
        return Refusal.NO_PARTNER
    if not held:
        return Refusal.EMPTY_HAND
    outward, inward = tradable(game, seat, addressees)
    possible = held & outward and inward and popcount(held & outward | inward) > 1
    return Refusal.NONE if possible else Refusal.ALL_BLOCKED


@compiled
def _allow_proposals(game: Catan, seat: int, addressees: int, actions: ActionSet, why: Why) -> None:
    """Allow the common offers, or the next step of a draft."""
    player, (outward, inward) = game.players[seat], tradable(game, seat, addressees)
    terms, blank = player.terms, _has_no_cards(player.terms)
    if require(why, Action.OFFER, blank, Refusal.DRAFT_BEGUN):
        _allow_common_offers(player, outward, inward, actions, why)
    able = passes(why, Action.FORCE_ACCEPT, refusal_to_persuade(game, seat, Move.FORCE_ACCEPT))
    first = blank and not terms.forced
    if able and require(why, Action.FORCE_ACCEPT, first, Refusal.FORCE_MISPLACED):
        allow(actions, Action.FORCE_ACCEPT)
    reason = Refusal.PLEDGE_TOO_LONG if game.pledge_rounds else Refusal.PLEDGES_OFF
    if require(why, Action.PLEDGE, terms.pledge < game.pledge_rounds, reason):
        allow(actions, Action.PLEDGE)
    if require_all(why, _DRAFTING, not terms.forced, Refusal.FORCE_MISPLACED):
        _allow_drafting(game, seat, outward, inward, actions, why)


@compiled
def _allow_common_offers(
    player: Player, outward: int, inward: int, actions: ActionSet, why: Why
) -> None:
    hand = 0
    for resource in range(RESOURCES):
        hand = hand * (_MOST_GIVEN + 1) + min(player.hand[resource], _MOST_GIVEN)
    for half in range(2):
        first = Action.OFFER + half * HALF_OF_OFFERS
        free = _GIVING[outward, half] & ASKING[inward, half]
        offers = only_among(why, first, HALF_OF_OFFERS, _PAYABLE[hand, half], Refusal.LACKS_CARDS)
        offers &= only_among(why, first, HALF_OF_OFFERS, free, Refusal.BLOCKED)
        allow_each(actions, first, offers)


@compiled
def _allow_drafting(
    game: Catan, seat: int, outward: int, inward: int, actions: ActionSet, why: Why
) -> None:
    player = game.players[seat]
    terms, spare, payable = player.terms, 0, 0
    given, asked = kinds_in(terms.give), kinds_in(terms.get)
    # Whoever could pass a card may have been left out since it was drafted.
    free = require(why, Action.SEND, not (given & ~outward | asked & ~inward), Refusal.BLOCKED)
    if free and require(why, Action.SEND, given != 0 and asked != 0, Refusal.ONE_SIDED):
        allow(actions, Action.SEND)
    for resource in range(RESOURCES):
        spare |= (player.hand[resource] > terms.give[resource]) << resource
        payable |= (terms.get[resource] < SUPPLY) << resource
    if total(terms.get) >= _largest_other_hand(game, seat):
        payable = 0
    to_give = _addable(Action.DRAFT_GIVE, asked, outward, why)
    to_give &= only(why, Action.DRAFT_GIVE, spare, Refusal.NONE_TO_SPARE)
    allow_each(actions, Action.DRAFT_GIVE, to_give)
    to_get = _addable(Action.DRAFT_GET, given, inward, why)
    to_get &= only(why, Action.DRAFT_GET, payable, Refusal.NOBODY_COULD_PAY)
    allow_each(actions, Action.DRAFT_GET, to_get)


@compiled
def _addable(kind: int, opposite: int, free: int, why: Why) -> int:
    """Return the resources that may go on one side of a draft, given those on the other."""
    unused = only(why, kind, ~opposite, Refusal.ON_BOTH_SIDES)
    return unused & only(why, kind, free, Refusal.BLOCKED)


@compiled
def _largest_other_hand(game: Catan, seat: int) -> int:
    largest = 0
    for other in range(MAX_SEATS):
        largest = max(largest, total(game.players[other].hand) * (other != seat))
    return largest


@compiled_or_plain
def audience_of(game: Catan) -> int:
    """Return those to whom the offer goes: all who may trade and are not left out of its draft."""
    return game.audience if game.audience else partners_of(game, game.current)


@compiled
def allow_offers(game: Catan, actions: ActionSet, why: Why) -> None:
    """Allow the current player to make an offer, or to go on drafting one."""
    reason = Refusal.NO_OFFER_LEFT if game.offers_per_turn else Refusal.TRADING_OFF
    if not require_all(why, _OFFERING, game.offers_made < game.offers_per_turn, reason):
        return
    before, audience = actions.count, audience_of(game)
    refusal = _refusal_to_propose(game, game.current, audience)
    if require_all(why, _OFFERING, not refusal, refusal):
        _allow_proposals(game, game.current, audience, actions, why)
        _allow_leaving_out(game, audience, actions.count > before, actions, why)


@compiled
def _allow_leaving_out(
    game: Catan, audience: int, can_go_on: bool, actions: ActionSet, why: Why
) -> None:
    kind, seat = Action.LEAVE_OUT, game.current
    others = only(why, kind, partners_of(game, seat), Refusal.EMBARGOED)
    others &= only(why, kind, audience, Refusal.LEFT_OUT)
    several = require(why, kind, popcount(audience) > 1, Refusal.LAST_ADDRESSEE)
    if several and require(why, kind, can_go_on, Refusal.DEAD_END):
        for other in members(others):
            allow(actions, kind + steps_to(game, seat, other) - 1)


@compiled
def unblocked(game: Catan, proposer: int, other: int) -> bool:
    """Say whether the cards in a player's terms may pass between it and another."""
    if not game.bound:
        return True
    terms = game.players[proposer].terms
    outward = kinds_in(terms.give) & ~givable(game, proposer, other)
    return not (outward | kinds_in(terms.get) & ~givable(game, other, proposer))


@compiled
def _refusal_to_take(game: Catan, seat: int, proposer: int) -> int:
    if not holds(game.players[seat], game.players[proposer].terms.get):
        return Refusal.LACKS_CARDS
    return Refusal.NONE if unblocked(game, proposer, seat) else Refusal.BLOCKED


@compiled
def can_take(game: Catan, seat: int, proposer: int) -> bool:
    """Say whether a seat could carry out a proposer's terms."""
    return _refusal_to_take(game, seat, proposer) == Refusal.NONE


@compiled
def compelled(game: Catan, seat: int, proposer: int) -> bool:
    """Say whether a force-accept leaves a seat no way to turn down a proposer's terms."""
    forced = game.players[proposer].terms.forced and not game.free_choice
    return bool(forced) and can_take(game, seat, proposer)


@compiled
def allow_answers(game: Catan, seat: int, actions: ActionSet, why: Why) -> None:
    """Allow an addressee to reject, accept or counter, and anyone entitled to block the offer."""
    terms, proposer = game.players[seat].terms, game.current
    if require(why, Action.PASS, not has(game.audience, seat), Refusal.MUST_ANSWER):
        allow(actions, Action.PASS)
    elif require_all(why, _DECLINING, not compelled(game, seat, proposer), Refusal.FORCED_OFFER):
        allow(actions, Action.REJECT)
        able = passes(why, Action.ACCEPT, _refusal_to_take(game, seat, proposer))
        blank = _has_no_cards(terms) and not terms.pledge and not terms.forced
        if able and require(why, Action.ACCEPT, blank, Refusal.DRAFT_BEGUN):
            allow(actions, Action.ACCEPT)
        refusal = _refusal_to_propose(game, seat, bit(proposer))
        if require_all(why, _PROPOSING, not refusal, refusal):
            _allow_proposals(game, seat, bit(proposer), actions, why)
    else:
        allow(actions, Action.ACCEPT)
        return
    if passes(why, Action.BLOCK, refusal_to_persuade(game, seat, Move.BLOCK)):
        allow(actions, Action.BLOCK)


@compiled
def allow_partners(game: Catan, actions: ActionSet, why: Why) -> None:
    """Allow a trade with each player who accepted or countered. A forced counter comes first."""
    kind, seat, willing, forcing = Action.TRADE_WITH, game.current, 0, 0
    for other in members(only(why, kind, game.audience, Refusal.DID_NOT_AGREE)):
        agreed = game.players[other].answer != Answer.REJECT
        refusal = _refusal_to_take(game, seat, other) if agreed else Refusal.DID_NOT_AGREE
        if passes(why, kind + steps_to(game, seat, other) - 1, refusal):
            willing |= bit(other)
            forcing |= compelled(game, seat, other) << other
    if require(why, Action.WITHDRAW, not forcing, Refusal.FORCED_COUNTER):
        allow(actions, Action.WITHDRAW)
    for other in members(only(why, kind, forcing if forcing else willing, Refusal.FORCED_COUNTER)):
        allow(actions, kind + steps_to(game, seat, other) - 1)
