"""Offers, answers and counter-offers, each by what the trade would do for both sides.

It expects the others to want what `planner` would in their place, and allows that they may not.
"""

from catan_diplo_baselines.catan.planner.bargaining import GETS, GIVEN, GIVES, WORTHWHILE, saving
from catan_diplo_baselines.catan.planner.plans import Plan, SpeedUps, make_plan
from catan_diplo_baselines.catan.search.best_first import best_turn_value
from catan_diplo_baselines.catan.search.evaluator import (
    WON,
    ActionValues,
    Evaluator,
    branch,
    win_probability,
)
from catan_diplo_env.catan.actions import KIND, OFFERS, Action
from catan_diplo_env.catan.constants import MAX_SEATS, RESOURCES
from catan_diplo_env.catan.rules.hands import hand_over, holds, kinds_in
from catan_diplo_env.catan.state import Catan, Phase, Player, total_points
from catan_diplo_env.catan.trade.proposals import audience_of
from catan_diplo_env.catan.trade.restrictions import givable
from catan_diplo_env.core.action_set import ActionSet, allows, each
from catan_diplo_env.core.candidates import Candidate, Candidates, add, best, listed, worth
from catan_diplo_env.core.compiler import (
    Array,
    Record,
    bit,
    compiled,
    compiled_apart,
    copy,
    field,
    local,
    members,
    scratch,
)

# The chances that an offer is taken by one who holds the cards, if a planner would, and if not.
WILLING, UNWILLING = 0.9, 0.05
DISCOURAGEMENT = 0.7  # what is left of that after each refusal of a resource in this turn
PICKED = 0.6  # the chance that the offerer takes its answer, and not another's
LEAST_GAIN = 1e-3  # in the logarithm of its odds, for which an offer is worth making
WITHIN_REACH = 2  # the points for which it checks whether a trade would hand over the game
SEARCH_COST = 25  # the budget for each further trade that is evaluated by the rest of the turn


class Opponents(Record):
    """What the planners in the others' places would keep in mind."""

    speed_ups: Array[SpeedUps] = field(MAX_SEATS)


@compiled_apart
def evaluate_offers(
    evaluator: Evaluator,
    game: Catan,
    legal: ActionSet,
    base: float,
    opponents: Opponents,
    values: ActionValues,
) -> None:
    """Evaluate each offer by its best addressee, given the value `base` without a trade.

    On its own turn only the most promising trades count, each by what it could then build. There
    it risks nothing, since it can withdraw.
    """
    deals, trial, own_turn = scratch(Candidates), scratch(Catan), evaluator.seat == game.current
    deals.count, idle = 0, base - LEAST_GAIN * base * (1 - base)
    for other in members(audience_of(game) if own_turn else bit(game.current)):
        _list_deals(game, evaluator.seat, legal, other, opponents.speed_ups[other], deals)
    before = win_probability(evaluator, game) if own_turn else base
    for deal in listed(deals):
        _trade(game, evaluator.seat, deal, trial)
        deal.factual = _value_with_threat(evaluator, trial) - before
    for offer in range(len(OFFERS)):
        values.of[Action.OFFER + offer] = idle
    if not own_turn:
        for deal in listed(deals):
            values.of[deal.action] = idle + worth(deal)
        return
    for _ in range(min(deals.count, 1 + evaluator.budget // SEARCH_COST)):
        deal = best(deals)
        _trade(game, evaluator.seat, deal, trial)
        deal.factual, deal.vetoed = best_turn_value(evaluator, trial) - base, True
        values.of[deal.action] = max(values.of[deal.action], idle + worth(deal))


@compiled
def _list_deals(
    game: Catan, seat: int, legal: ActionSet, other: int, theirs: SpeedUps, deals: Candidates
) -> None:
    """List the offers that a player could pay for, weighted by its chance of taking them."""
    plan = local(Plan)
    make_plan(game, other, theirs, plan)
    for action in each(legal):
        offer = action - Action.OFFER
        if KIND[action] == Action.OFFER and _possible(game, seat, other, offer):
            deal = add(deals, action, 0.0)
            deal.detail, deal.weight = other, _chance_of_a_deal(game, other, plan, offer)


@compiled_apart
def _value_with_threat(evaluator: Evaluator, game: Catan) -> float:
    """As `win_probability`, but 0 if the opponent whose turn it is could now build to a win."""
    seat, needed = evaluator.seat, game.points_to_win - total_points(game.players[game.current])
    if seat != game.current and needed <= WITHIN_REACH:
        trial = scratch(Catan)
        copy(trial, game)
        trial.phase, evaluator.seat = Phase.MAIN, game.current
        theirs, evaluator.seat = best_turn_value(evaluator, trial), seat
        if theirs == WON:
            return 0.0
    return win_probability(evaluator, game)


@compiled
def _possible(game: Catan, seat: int, other: int, offer: int) -> bool:
    blocked = GIVEN[offer] & ~givable(game, seat, other)
    blocked |= kinds_in(OFFERS[offer, 1]) & ~givable(game, other, seat)
    return not blocked and holds(game.players[other], OFFERS[offer, 1])


@compiled
def _chance_of_a_deal(game: Catan, other: int, theirs: Plan, offer: int) -> float:
    taken = WILLING if saving(theirs, GETS[offer], GIVES[offer]) >= WORTHWHILE else UNWILLING
    for resource in members(kinds_in(OFFERS[offer, 1])):
        taken *= DISCOURAGEMENT ** game.players[other].declined[resource]
    return taken * (PICKED if other == game.current else 1.0)


@compiled
def _trade(game: Catan, seat: int, deal: Candidate, trial: Catan) -> None:
    copy(trial, game)
    terms = OFFERS[deal.action - Action.OFFER]
    _swap(trial.players[seat], trial.players[deal.detail], terms[0], terms[1])


@compiled
def _swap(player: Player, partner: Player, give: Array[int], get: Array[int]) -> None:
    for resource in range(RESOURCES):
        hand_over(player, partner, resource, give[resource])
        hand_over(partner, player, resource, get[resource])


@compiled
def evaluate_answers(
    evaluator: Evaluator, game: Catan, legal: ActionSet, opponents: Opponents, values: ActionValues
) -> None:
    """Evaluate rejecting the offer on the table, accepting it, and each counter-offer."""
    base = values.of[Action.REJECT] = _value_with_threat(evaluator, game)
    if allows(legal, Action.ACCEPT):
        trial, terms = scratch(Catan), game.players[game.current].terms
        copy(trial, game)
        _swap(trial.players[game.current], trial.players[evaluator.seat], terms.give, terms.get)
        values.of[Action.ACCEPT] = base + PICKED * (_value_with_threat(evaluator, trial) - base)
    evaluate_offers(evaluator, game, legal, base, opponents, values)


@compiled
def evaluate_partners(
    evaluator: Evaluator, game: Catan, legal: ActionSet, values: ActionValues
) -> None:
    """Evaluate each answer to its own offer, and withdrawing, by the rest of the turn."""
    trial = scratch(Catan)
    for action in each(legal):
        branch(game, action, trial)
        values.of[action] = best_turn_value(evaluator, trial)
