"""The operational layer: every unit's orders, as valued and marked candidates."""

from catan_diplo_baselines.diplomacy.caeneus.operations import (
    end_of,
    first_step,
    heading,
    holding,
    mark,
    operation_of,
    origin_of,
    subject_of,
    supporting,
    target_of,
)
from catan_diplo_baselines.diplomacy.caeneus.promises import is_promise_of, rounds_heard
from catan_diplo_baselines.diplomacy.caeneus.pruning import (
    is_chained_convoy,
    is_unnecessary_convoy,
    is_useless_support,
)
from catan_diplo_baselines.diplomacy.caeneus.valuation import (
    Survey,
    appraise,
    best_alone,
    staying_value,
)
from catan_diplo_baselines.diplomacy.common import neighbours
from catan_diplo_env.core.action_set import MAX_ACTIONS, ActionSet, each
from catan_diplo_env.core.candidates import Candidates, add, listed
from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Int64,
    Record,
    bit,
    compiled,
    compiled_apart,
    field,
    has,
    local,
    members,
    popcount,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.map.tables import FIRST_SEA, NOWHERE, PROVINCE, SEAS_BESIDE
from catan_diplo_env.diplomacy.rules.convoys import overseas
from catan_diplo_env.diplomacy.rules.orders import needs_target, reaches
from catan_diplo_env.diplomacy.rules.press import could_support
from catan_diplo_env.diplomacy.state import MAX_UNITS, Diplomacy, Message, Reply, Verb

# What a support adds to the value of staying put.
PROMISED_SUPPORT = 0.4
FRIENDLY_SUPPORT = 0.05
IDLE_SUPPORT = -0.1
SETTLED = 100.0  # for an order that is under way, so that modifiers reckon with it before the rest


class _Forces(Record):
    """The provinces of its units that have no order yet, nor part of one."""

    count: Int64
    free: Array[Int8] = field(MAX_UNITS)


@compiled
def list_operations(
    game: Diplomacy, legal: ActionSet, survey: Survey, candidates: Candidates
) -> None:
    """List orders for all units. Holds and moves always fit; the rest come by importance."""
    forces = local(_Forces)
    for origin, province in enumerate(game.provinces):
        if province.unit.power != survey.seat:
            continue
        if province.order.verb != Verb.NONE:
            _list_given(game, legal, survey, origin, candidates)
            continue
        forces.free[forces.count], forces.count = origin, forces.count + 1
        _offer(game, survey, holding(origin), 0.0, candidates)
        for place in neighbours(province.unit.arm, province.unit.place):
            _offer(game, survey, heading(origin, place), 0.0, candidates)
    _list_promised_supports(game, survey, candidates)
    for number in range(forces.count):
        _list_unasked_supports(game, survey, forces.free[number], candidates)
    for army in members(game.sailing):
        if game.provinces[army].unit.power == survey.seat:
            _list_convoys(game, survey, army, candidates)
    _list_own_supports(game, survey, forces, candidates)
    _mark_breaches(game, survey, candidates)


@compiled_apart
def _mark_breaches(game: Diplomacy, survey: Survey, candidates: Candidates) -> None:
    """Mark every other order of a unit whose move, or whose support, has been promised."""
    for asker, power in enumerate(game.powers):
        for number in range(rounds_heard(game)):
            request = power.messages[number]
            if asker == survey.seat and request.reply == Reply.ACCEPTED:
                for candidate in listed(candidates):
                    own = origin_of(candidate.detail) == request.subject
                    if own and end_of(candidate.detail) != request.target:
                        candidate.breaks |= bit(request.addressee)
            elif is_promise_of(survey.seat, request):
                helper = cheapest_helper(game, survey, request)[0]
                for candidate in listed(candidates):
                    own = origin_of(candidate.detail) == helper
                    if own and candidate.detail != _asked_of(helper, request):
                        candidate.breaks |= bit(asker)


@compiled_apart
def _offer(
    game: Diplomacy, survey: Survey, operation: int, bonus: float, candidates: Candidates
) -> None:
    if candidates.count < MAX_ACTIONS:
        factual, potential = appraise(game, survey, operation, 0.0)
        candidate = add(candidates, first_step(operation), factual + bonus)
        candidate.potential, candidate.detail = potential + bonus, operation
        mark(game, survey.seat, operation, candidate)


@compiled
def _offer_once(
    game: Diplomacy, survey: Survey, operation: int, bonus: float, candidates: Candidates
) -> None:
    for candidate in listed(candidates):
        if candidate.detail == operation:
            return
    _offer(game, survey, operation, bonus, candidates)


@compiled
def is_half_given(game: Diplomacy, seat: int, origin: int) -> bool:
    """Say whether a unit's support or convoy awaits its second step."""
    return origin == game.powers[seat].at_hand and needs_target(game.provinces[origin].order)


@compiled
def _list_given(
    game: Diplomacy, legal: ActionSet, survey: Survey, origin: int, candidates: Candidates
) -> None:
    """List an order that has been given or, for half of one, each way to finish it."""
    order = game.provinces[origin].order
    if not is_half_given(game, survey.seat, origin):
        given = operation_of(origin, order.verb, order.subject, order.target)
        _offer(game, survey, given, SETTLED, candidates)
        return
    for action in each(legal):
        target = NOWHERE if action == Action.IN_PLACE else action - Action.TO
        operation = operation_of(origin, order.verb, order.subject, target)
        bonus = SETTLED + PROMISED_SUPPORT * _was_promised(game, survey.seat, operation)
        _offer(game, survey, operation, bonus + _goodwill(game, survey, operation), candidates)


@compiled
def _was_promised(game: Diplomacy, seat: int, support: int) -> bool:
    asker = game.powers[game.provinces[subject_of(support)].unit.power]
    for number in range(rounds_heard(game)):
        request = asker.messages[number]
        if is_promise_of(seat, request) and support == _asked_of(origin_of(support), request):
            return True
    return False


@compiled
def _asked_of(origin: int, request: Message) -> int:
    return supporting(origin, request.subject, request.target)


@compiled
def _goodwill(game: Diplomacy, survey: Survey, support: int) -> float:
    power = game.provinces[subject_of(support)].unit.power
    if power == survey.seat:
        return 0.0
    holds = target_of(support) == NOWHERE
    return FRIENDLY_SUPPORT if holds and has(survey.friends, power) else IDLE_SUPPORT


@compiled_apart
def cheapest_helper(game: Diplomacy, survey: Survey, request: Message) -> tuple[int, float]:
    """Return the free unit that gives up least to grant a request, or NOWHERE, and how much."""
    helper, least = NOWHERE, 0.0
    for origin, province in enumerate(game.provinces):
        free = province.unit.power == survey.seat and province.order.verb == Verb.NONE
        if free and could_support(game, origin, request.subject, request.target):
            cost = best_alone(game, survey, origin) - staying_value(game, survey, origin)
            if helper == NOWHERE or cost < least:
                helper, least = origin, cost
    return helper, least


@compiled
def _list_promised_supports(game: Diplomacy, survey: Survey, candidates: Candidates) -> None:
    """One unit keeps a promise as well as two, so only one has the bonus."""
    for asker in game.powers:
        for number in range(rounds_heard(game)):
            request = asker.messages[number]
            if is_promise_of(survey.seat, request):
                helper = cheapest_helper(game, survey, request)[0]
                if helper != NOWHERE:
                    support = _asked_of(helper, request)
                    _offer_once(game, survey, support, PROMISED_SUPPORT, candidates)


@compiled
def _list_unasked_supports(
    game: Diplomacy, survey: Survey, origin: int, candidates: Candidates
) -> None:
    """List a support for each foreign neighbour that a third power could attack."""
    unit = game.provinces[origin].unit
    for place in neighbours(unit.arm, unit.place):
        subject = PROVINCE[place]
        power, support = game.provinces[subject].unit.power, supporting(origin, subject, subject)
        if power not in (NOBODY, survey.seat) and survey.rivals[subject] & ~bit(power):
            _offer_once(game, survey, support, _goodwill(game, survey, support), candidates)


@compiled
def _list_convoys(game: Diplomacy, survey: Survey, army: int, candidates: Candidates) -> None:
    """List an army's moves by its own power's fleets, each with the convoys of one route."""
    order, fleets = game.provinces[army].order, 0
    for sea in members(game.sea_units):
        fleet = game.provinces[FIRST_SEA + sea]
        ferries = fleet.order.verb == Verb.CONVOY and fleet.order.subject == army
        if fleet.unit.power == survey.seat and (fleet.order.verb == Verb.NONE or ferries):
            fleets |= bit(sea)
    for target in members(overseas(army, fleets)):
        move, route = operation_of(army, Verb.VIA, NOWHERE, target), _route(army, target, fleets)
        if order.verb == Verb.NONE:
            if is_unnecessary_convoy(game, move) or is_chained_convoy(route):
                continue
            if candidates.count + popcount(route) >= MAX_ACTIONS:
                return
            _offer(game, survey, move, 0.0, candidates)
        elif order.verb != Verb.VIA or order.target != target:
            continue
        for sea in members(route):
            if game.provinces[FIRST_SEA + sea].order.verb == Verb.NONE:
                convoy = operation_of(FIRST_SEA + sea, Verb.CONVOY, army, target)
                _offer(game, survey, convoy, 0.0, candidates)


@compiled
def _route(army: int, target: int, fleets: int) -> int:
    """Return fleets that can carry an army with none to spare: a single one, if there is one."""
    for sea in members(fleets & SEAS_BESIDE[army] & SEAS_BESIDE[target]):
        return bit(sea)
    for sea in members(fleets):
        if has(overseas(army, fleets & ~bit(sea)), target):
            fleets &= ~bit(sea)
    return fleets


@compiled
def _list_own_supports(
    game: Diplomacy, survey: Survey, forces: _Forces, candidates: Candidates
) -> None:
    """List the supports for each hold and move so far, and for each order already given."""
    last = NOWHERE
    for number in range(candidates.count):
        operation = candidates.entries[number].detail
        subject, aim = origin_of(operation), end_of(operation)
        given = game.provinces[subject].order.verb != Verb.NONE
        course = supporting(subject, subject, aim)
        repeated = course == last or (subject_of(operation) != NOWHERE and not given)
        last = course
        if repeated or is_useless_support(survey, aim):
            continue
        for unit in range(forces.count):
            helper = forces.free[unit]
            beside = helper != subject and reaches(game, helper, aim)
            if beside and could_support(game, helper, subject, aim):
                _offer(game, survey, supporting(helper, subject, aim), 0.0, candidates)
