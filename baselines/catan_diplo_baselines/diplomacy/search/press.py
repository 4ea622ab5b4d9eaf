"""Press: a request, an answer or a pact is worth what it changes in a short search of the phase.

As in Kramár et al. (2022), a deal is judged by playing the phase with it and without it.
"""

from catan_diplo_baselines.diplomacy.caeneus import press
from catan_diplo_baselines.diplomacy.caeneus.listing import cheapest_helper
from catan_diplo_baselines.diplomacy.caeneus.mind import CaeneusMind
from catan_diplo_baselines.diplomacy.caeneus.operations import (
    aim_of,
    harms,
    subject_of,
    supporting,
)
from catan_diplo_baselines.diplomacy.caeneus.press import SILENCE
from catan_diplo_baselines.diplomacy.caeneus.valuation import Survey
from catan_diplo_baselines.diplomacy.search import predictors
from catan_diplo_baselines.diplomacy.search.best_response import improve
from catan_diplo_baselines.diplomacy.search.double_oracle import samples_for
from catan_diplo_baselines.diplomacy.search.edits import impose, repair
from catan_diplo_baselines.diplomacy.search.evaluator import value_after
from catan_diplo_baselines.diplomacy.search.menu import (
    NONE,
    VETOED,
    Menu,
    add_bonus,
    move_to,
)
from catan_diplo_baselines.diplomacy.search.mind import Plan, SearchMind
from catan_diplo_baselines.diplomacy.search.subgame import (
    Subgame,
    draw_samples,
    give_support,
    make_move,
    reliability,
    set_up,
    spare,
)
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidate, Candidates, listed
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Record,
    compiled,
    compiled_apart,
    copy,
    field,
    has,
    local,
    members,
    popcount,
    scratch,
)
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.map.tables import NOWHERE, POWERS
from catan_diplo_env.diplomacy.rules.conduct import has_pact
from catan_diplo_env.diplomacy.state import Diplomacy, Stage

PLAN_SHARE, PACT_SHARE = 0.06, 0.015  # of the budget: for the plan without a deal, and with a pact
# What it takes its name to be worth, in centres.
BREACH = 0.3  # the cost of an order that breaks a promise
BETRAYAL = 0.15  # that of one that breaks a pact
GOODWILL = 0.05  # the worth of granting a request, or of an alliance, beyond this phase
ASKING = 0.01  # the cost of a request
UNCALLED_FOR = -0.5  # the gain of any other declaration, which is left to modifiers
LOWEST_VALUE = 0.1  # of a candidate


class _Pacts(Record):
    worth: Array[Float64] = field(POWERS)


@compiled_apart
def weigh_commitments(subgame: Subgame, orders: Candidates) -> None:
    """Put a price on the seat's orders that break a promise or a pact."""
    game, seat = subgame.evaluator.game, subgame.seat
    for order in listed(orders):
        cost = BREACH * popcount(order.breaks)
        for victim in members(order.harms):
            cost += BETRAYAL if has_pact(game, seat, victim) else 0.0
        if cost:
            add_bonus(subgame.players[seat].menu, order.detail, -cost)


@compiled_apart
def propose_press(
    weights: Array[float],
    game: Diplomacy,
    seat: int,
    legal: ActionSet,
    candidates: Candidates,
    mind: SearchMind,
) -> None:
    """List the messages or the answers that `caeneus` would consider, with the search's values."""
    subgame, survey, model = scratch(Subgame), scratch(Survey), local(CaeneusMind)
    known, plan = subgame.evaluator.game, scratch(Plan)
    predictors.known_to(game, seat, known)
    predictors.size_up(known, seat, candidates.attitude, model, survey)
    if game.stage == Stage.SPEAK:
        press.propose_messages(known, legal, survey, candidates, model)
        _plan_without_deals(subgame, weights, seat, candidates, mind, plan)
        _value_messages(subgame, plan, candidates, mind)
        return
    press.propose_answers(known, survey, candidates, model)
    for answer in listed(candidates):
        if answer.action == Action.ACCEPT:
            request = known.powers[answer.partner].messages[game.press_round]
            helper = cheapest_helper(known, survey, request)[0]
            _plan_without_deals(subgame, weights, seat, candidates, mind, plan)
            _value_acceptance(subgame, plan, helper, answer, mind)


@compiled
def _plan_without_deals(
    subgame: Subgame,
    weights: Array[float],
    seat: int,
    candidates: Candidates,
    mind: SearchMind,
    plan: Plan,
) -> None:
    orders, budget = scratch(Candidates), int(PLAN_SHARE * mind.budget)
    copy(orders.attitude, candidates.attitude)
    predictors.list_orders(subgame.evaluator.game, seat, local(ActionSet), orders)
    for order in listed(orders):
        order.vetoed = order.harms & orders.attitude.spared != 0
    set_up(subgame, weights, seat, orders, mind)
    weigh_commitments(subgame, orders)
    draw_samples(subgame, mind, samples_for(budget))
    copy(plan, subgame.players[seat].plans[0])
    improve(subgame, seat, plan, budget, mind)
    draw_samples(subgame, mind, 2 * samples_for(budget))  # the plan is fitted to the first ones


@compiled_apart
def _mean_value(subgame: Subgame, plan: Plan) -> float:
    total = 0.0
    for number in range(subgame.sample_count):
        total += value_after(subgame.evaluator, subgame.seat, plan, subgame.samples[number])
    return total / subgame.sample_count


@compiled
def _appraise(candidate: Candidate, gain: float, hope: float) -> None:
    candidate.factual = max(LOWEST_VALUE, SILENCE + gain)
    candidate.potential = max(candidate.factual, SILENCE + hope)


@compiled
def _value_messages(subgame: Subgame, plan: Plan, candidates: Candidates, mind: SearchMind) -> None:
    game, seat, pacts = subgame.evaluator.game, subgame.seat, local(_Pacts).worth
    without = _mean_value(subgame, plan)
    for other in members(subgame.rivals):
        pacts[other] = _value_with_pact(subgame, plan, other, mind) - without
    for candidate in listed(candidates):
        if candidate.addressee != NOBODY:
            gain = _gain_of_declaring(game, seat, candidate, pacts[candidate.addressee], mind)
            _appraise(candidate, gain, gain)
        elif candidate.proposes:
            candidate.gain = _value_with_support(subgame, plan, candidate, mind.rng) - without
            gain = _chance_of_support(game, seat, candidate.partner) * candidate.gain
            _appraise(candidate, gain - ASKING, candidate.gain - ASKING)


@compiled
def _gain_of_declaring(
    game: Diplomacy, seat: int, declaration: Candidate, pact: float, mind: SearchMind
) -> float:
    """It offers a pact that would pay, and leaves one that costs more than its name is worth."""
    other = declaration.addressee
    if declaration.declares == Stance.ALLIANCE:
        return mind.trust[other] * (pact + GOODWILL)
    allied = game.powers[seat].dealings[other].stance == Stance.ALLIANCE
    return (
        -pact - BETRAYAL if allied and declaration.declares == Stance.NEUTRALITY else UNCALLED_FOR
    )


@compiled
def _chance_of_support(game: Diplomacy, seat: int, helper: int) -> float:
    dealings = game.powers[helper].dealings[seat]
    accepted = dealings.kept + dealings.broken
    return reliability(game, helper, seat) * (accepted + 1) / (accepted + dealings.refusals + 2)


@compiled_apart
def _value_with_pact(subgame: Subgame, plan: Plan, other: int, mind: SearchMind) -> float:
    """Return the value of a phase in which neither attacks the other."""
    game, seat = subgame.evaluator.game, subgame.seat
    menu, whole, peaceful = subgame.players[seat].menu, scratch(Menu), scratch(Plan)
    copy(whole, menu)
    for number in range(menu.count):
        if has(harms(game, seat, menu.items[number].operation), other):
            menu.items[number].bonus += VETOED
    copy(peaceful, plan)
    spare(subgame, seat, other, peaceful)
    repair(menu, peaceful)
    improve(subgame, seat, peaceful, int(PACT_SHARE * mind.budget), mind)
    copy(menu, whole)
    total, orders = 0.0, scratch(Plan)
    for number in range(subgame.sample_count):
        copy(orders, subgame.samples[number])
        spare(subgame, other, seat, orders)
        total += value_after(subgame.evaluator, seat, peaceful, orders)
    return total / subgame.sample_count


@compiled_apart
def _value_with_support(
    subgame: Subgame, plan: Plan, request: Candidate, stream: rng.Stream
) -> float:
    """Return the value of a phase in which the seat's request is granted."""
    subject, aim, total = subject_of(request.detail), aim_of(request.detail), 0.0
    menu, changed, orders = subgame.players[subgame.seat].menu, scratch(Plan), scratch(Plan)
    copy(changed, plan)
    move = move_to(menu, subject, aim)
    if move != NONE:
        impose(menu, changed, move, stream)
        repair(menu, changed)
    for number in range(subgame.sample_count):
        copy(orders, subgame.samples[number])
        give_support(subgame, request.partner, subject, aim, stream, orders)
        total += value_after(subgame.evaluator, subgame.seat, changed, orders)
    return total / subgame.sample_count


@compiled
def _value_acceptance(
    subgame: Subgame, plan: Plan, helper: int, acceptance: Candidate, mind: SearchMind
) -> None:
    """The asker is taken to make its move either way."""
    game, seat, changed = subgame.evaluator.game, subgame.seat, scratch(Plan)
    request = game.powers[acceptance.partner].messages[game.press_round]
    if helper == NOWHERE:  # only a hand-written position has such a request
        _appraise(acceptance, -BREACH, -BREACH)
        return
    for number in range(subgame.sample_count):
        make_move(subgame, acceptance.partner, request, subgame.samples[number])
    copy(changed, plan)
    impose(
        subgame.players[seat].menu,
        changed,
        supporting(helper, request.subject, request.target),
        mind.rng,
    )
    repair(subgame.players[seat].menu, changed)
    acceptance.gain = _mean_value(subgame, changed) - _mean_value(subgame, plan)
    gain = acceptance.gain + GOODWILL - (BREACH if acceptance.breaks else 0.0)
    _appraise(acceptance, gain, gain)
