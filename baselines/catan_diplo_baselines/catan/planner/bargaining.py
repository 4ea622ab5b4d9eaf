"""Offers, answers and counter-offers, each judged against making do with the bank."""

import math

import numpy as np

from catan_diplo_baselines.catan.planner.economy import cards_left, period, time_to
from catan_diplo_baselines.catan.planner.plans import Plan, guess_plan, lacking
from catan_diplo_baselines.catan.planner.values import (
    DECLINE,
    HAGGLE,
    SPREAD,
    Priority,
    priority_value,
)
from catan_diplo_env.catan.actions import OFFERS, Action
from catan_diplo_env.catan.board import NEIGHBOURS, as_set
from catan_diplo_env.catan.constants import RESOURCES, THROWS, Item
from catan_diplo_env.catan.observe.counting import counted
from catan_diplo_env.catan.rules.hands import kinds_in, total
from catan_diplo_env.catan.state import Answer, Catan, opponents_of, steps_to
from catan_diplo_env.catan.trade.proposals import ASKING, HALF_OF_OFFERS
from catan_diplo_env.catan.trade.restrictions import givable
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allows, offsets_in
from catan_diplo_env.core.candidates import Candidate, Candidates, add, mark_deal
from catan_diplo_env.core.compiler import (
    Array,
    Float32,
    Int8,
    Int64,
    Record,
    bit,
    compiled,
    compiled_apart,
    field,
    has,
    local,
    lowest,
    members,
)
from catan_diplo_env.core.compiler.packed import beyond, count_at, pack, packed_of, packed_total

WORTHWHILE = 0.5  # the rolls that a deal must save
PLEDGE_WORTH = 0.25  # rolls for each round
MOST_OVERPAID = 1  # cards
SCARCITY_WEIGHT = 1e-3  # of the rolls that the cards would take to produce, which settle ties
# The chances of an offer that seems to harm the addressee, to leave it as it is, or to ask for
# cards that it is not known to hold.
UNLIKELY, POSSIBLE, MAY_HOLD = 0.05, 0.5, 0.8
TIE_BREAK = 1e-6
SMALL_FAVOUR = 0.8 * DECLINE  # the worth of a deal that neither costs nor saves it time
FAVOUR_HALVED_AT = 1.0  # the rolls lost that halve it

GIVES, GETS = (np.array([packed_of(cards) for cards in OFFERS[:, side]]) for side in (0, 1))
GIVEN, ASKED = (
    np.array([as_set(np.flatnonzero(cards)) for cards in OFFERS[:, side]]) for side in (0, 1)
)
# The last offers give one card for two. By a set of resources, those that give and ask only such.
FIRST_TWO_FOR_ONE = int(np.argmax(OFFERS[:, 1].sum(axis=1) > OFFERS[:, 0].sum(axis=1)))
GIVING_ONE, ASKING_TWO = (
    np.array(
        [
            as_set(np.flatnonzero(side[FIRST_TWO_FOR_ONE:] & ~own == 0))
            for own in range(1 << RESOURCES)
        ]
    )
    for side in (GIVEN, ASKED)
)


class _Addressee(Record):
    """What the planner believes of an opponent."""

    seat: Int64
    known: Int64  # packed
    unknown: Int64
    plan: Plan  # guessed when it is first needed


class _Savings(Record):
    """By offer, the rolls that it would save, worked out once for all addressees."""

    known: Array[Int8] = field(len(OFFERS))
    rolls: Array[Float32] = field(len(OFFERS))


@compiled_apart
def saving(plan: Plan, give: int, get: int) -> float:
    """Return the rolls that an exchange saves. If it could build at once, a card counts as one."""
    after = plan.hand - give + get
    time = time_to(plan.economy, after, plan.cost)
    if time or plan.time:
        return plan.time - time
    return float(
        cards_left(plan.economy, after, plan.cost) - cards_left(plan.economy, plan.hand, plan.cost)
    )


@compiled
def scarcity(plan: Plan, give: int, get: int) -> float:
    """Return a little for getting cards that it seldom produces, and giving those it often does."""
    rolls = 0.0
    for resource in range(RESOURCES):
        cards = count_at(get, resource) - count_at(give, resource)
        rolls += cards * min(THROWS, period(plan.economy, resource))
    return SCARCITY_WEIGHT * rolls


@compiled
def propose_offers(
    game: Catan, seat: int, addressees: int, plan: Plan, legal: ActionSet, candidates: Candidates
) -> None:
    """List each worthwhile offer once for each addressee who might be able and willing to pay."""
    savings, wanted, haggled = local(_Savings), lacking(plan), candidates.attitude.haggled
    for other in members(addressees if wanted else addressees & haggled):
        them, partner = local(_Addressee), game.players[other]
        them.seat, them.known = other, counted(partner, seat)
        them.unknown = total(partner.hand) - packed_total(them.known)
        for half, asking in enumerate(ASKING[wanted & _for_sale(game, seat, other)]):
            first = half * HALF_OF_OFFERS
            for offset in members(offsets_in(legal, Action.OFFER + first, HALF_OF_OFFERS) & asking):
                _propose_offer(game, seat, them, first + offset, plan, savings, candidates)
        if has(haggled, other):
            _haggle(game, seat, them, plan, legal, candidates)


@compiled
def _for_sale(game: Catan, seat: int, other: int) -> int:
    """Return the resources that a player may give, and has neither withheld nor asked for."""
    partner = game.players[other]
    unsold = kinds_in(partner.declined) | kinds_in(partner.terms.get)
    return givable(game, other, seat) & ~unsold


@compiled
def _propose_offer(
    game: Catan,
    seat: int,
    them: _Addressee,
    offer: int,
    plan: Plan,
    savings: _Savings,
    candidates: Candidates,
) -> None:
    doubtful = beyond(GETS[offer], them.known)
    if packed_total(doubtful) > them.unknown or GIVEN[offer] & ~givable(game, seat, them.seat):
        return
    if not savings.known[offer]:
        savings.known[offer], savings.rolls[offer] = True, saving(plan, GIVES[offer], GETS[offer])
    if savings.rolls[offer] < WORTHWHILE:
        return
    if not them.plan.cost:
        guess_plan(game, seat, them.seat, them.plan)
    rolls = savings.rolls[offer] + scarcity(plan, GIVES[offer], GETS[offer])
    candidate = add(candidates, Action.OFFER + offer, priority_value(Priority.TRADE, rolls))
    _mark_offer(candidate, them.seat, savings.rolls[offer])
    candidate.factual *= _chance(game, seat, them.plan, offer, doubtful)


@compiled_apart
def _haggle(
    game: Catan, seat: int, them: _Addressee, plan: Plan, legal: ActionSet, candidates: Candidates
) -> None:
    """List each two-for-one in its favour that costs it no time, and that they should take."""
    if packed_total(them.known) <= 1:
        return
    if not them.plan.cost:
        guess_plan(game, seat, them.seat, them.plan)
    welcome = lacking(them.plan) & givable(game, seat, them.seat)
    for offer in members(ASKING_TWO[_for_sale(game, seat, them.seat)] & GIVING_ONE[welcome]):
        offer += FIRST_TWO_FOR_ONE
        if beyond(GETS[offer], them.known) or not allows(legal, Action.OFFER + offer):
            continue
        if saving(them.plan, GETS[offer], GIVES[offer]) < WORTHWHILE:
            continue
        rolls = saving(plan, GIVES[offer], GETS[offer])
        if rolls >= 0:
            value = HAGGLE + min(rolls, THROWS) / THROWS * SPREAD
            _mark_offer(add(candidates, Action.OFFER + offer, value), them.seat, rolls)


@compiled
def _mark_offer(candidate: Candidate, addressee: int, rolls: float) -> None:
    offer = candidate.action - Action.OFFER
    mark_deal(candidate, addressee, packed_total(GIVES[offer]), packed_total(GETS[offer]), rolls)
    candidate.helps, candidate.proposes = bit(addressee), True


@compiled
def _mark_acceptance(game: Catan, candidate: Candidate, proposer: int, rolls: float) -> None:
    terms = game.players[proposer].terms
    mark_deal(candidate, proposer, total(terms.get), total(terms.give), rolls)
    candidate.helps = bit(proposer)


@compiled
def _chance(game: Catan, seat: int, theirs: Plan, offer: int, doubtful: int) -> float:
    """Cards that the addressee may hold unseen are counted in the offer's favour."""
    forced, able = game.players[seat].terms.forced, MAY_HOLD if doubtful else 1.0
    if forced and not game.free_choice:
        return able
    rolls = saving(theirs, GETS[offer] - doubtful, GIVES[offer])
    if rolls < 0:
        return able * UNLIKELY
    return able if forced or rolls >= WORTHWHILE else able * POSSIBLE


@compiled
def propose_acceptance(
    game: Catan, seat: int, plan: Plan, persuaded: bool, candidates: Candidates
) -> None:
    """List the offer on the table. Pressed by a force-accept, it takes any that does no harm."""
    least = 0.0 if game.players[game.current].terms.forced else WORTHWHILE
    rolls = _rolls_saved(game, seat, game.current, plan, candidates.attitude.friends)
    welcome = rolls >= least and not _racing(game, seat, plan)
    value = priority_value(Priority.AGREE, rolls) if welcome or persuaded else _favour(rolls)
    _mark_acceptance(game, add(candidates, Action.ACCEPT, value), game.current, rolls)


@compiled
def propose_partners(
    game: Catan, seat: int, plan: Plan, legal: ActionSet, candidates: Candidates, stream: rng.Stream
) -> None:
    """List each acceptance and counter-offer. Chance picks among equals."""
    for other in members(game.audience):
        action, partner = Action.TRADE_WITH + steps_to(game, seat, other) - 1, game.players[other]
        if allows(legal, action):
            rolls = _rolls_saved(game, seat, other, plan, candidates.attitude.friends)
            welcome = rolls >= WORTHWHILE or partner.answer == Answer.ACCEPT
            merit = rolls + scarcity(plan, pack(partner.terms.get), pack(partner.terms.give))
            value = priority_value(Priority.AGREE, merit) if welcome else _favour(merit)
            deal = add(candidates, action, value + TIE_BREAK * rng.uniform(stream))
            _mark_acceptance(game, deal, other, rolls)
            deal.settled = partner.answer == Answer.ACCEPT


@compiled
def _favour(rolls: float) -> float:
    """Value a deal that it would refuse, so that goodwill buys small favours and no large ones."""
    return SMALL_FAVOUR / (1 + min(max(0.0, -rolls), THROWS) / FAVOUR_HALVED_AT)


@compiled
def _rolls_saved(game: Catan, seat: int, proposer: int, plan: Plan, friends: int) -> float:
    """Return the rolls that another player's terms would save.

    A pledge is worth nothing from one who is bound already, or from whom it expects no attack.
    """
    other = game.players[proposer]
    give, get = pack(other.terms.get), pack(other.terms.give)
    overpaid = packed_total(give) - packed_total(get)
    if overpaid > MOST_OVERPAID:
        return -math.inf
    rolls = saving(plan, give, get)
    at_peace = other.bound[seat].pledge > 0 or has(friends, proposer)
    if overpaid <= 0 and rolls >= 0 and not at_peace and _trusted(game, proposer):
        rolls += PLEDGE_WORTH * other.terms.pledge
    return rolls


@compiled
def _trusted(game: Catan, seat: int) -> bool:
    for other in members(opponents_of(game, seat)):
        if game.players[seat].toward[other].broken:
            return False
    return True


@compiled
def _racing(game: Catan, seat: int, plan: Plan) -> bool:
    """Say whether the current player seems to be after the site of this plan, or one beside it."""
    if plan.goal != Item.SETTLEMENT:
        return False
    theirs = local(Plan)
    guess_plan(game, seat, game.current, theirs)
    contested = plan.places | NEIGHBOURS[lowest(plan.places)]
    return theirs.goal == Item.SETTLEMENT and theirs.places & contested != 0
