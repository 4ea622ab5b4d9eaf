"""The SupportSuggestor and AnswerSupportRequest modules, and declarations."""

from catan_diplo_baselines.diplomacy.caeneus.listing import cheapest_helper
from catan_diplo_baselines.diplomacy.caeneus.mind import CaeneusMind
from catan_diplo_baselines.diplomacy.caeneus.operations import (
    end_of,
    heading,
    mark,
    origin_of,
    second_step,
    subject_of,
    supporting,
)
from catan_diplo_baselines.diplomacy.caeneus.promises import is_promise_of, rounds_heard
from catan_diplo_baselines.diplomacy.caeneus.valuation import TRUST, Survey, appraise, best_alone
from catan_diplo_baselines.diplomacy.common import neighbours
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import MAX_ACTIONS, ActionSet, each
from catan_diplo_env.core.candidates import Candidates, add, mark_deal
from catan_diplo_env.core.compiler import bit, compiled, compiled_apart, members
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.map.tables import NOWHERE, POWERS
from catan_diplo_env.diplomacy.rules.conduct import claimant_of
from catan_diplo_env.diplomacy.rules.press import asker_of
from catan_diplo_env.diplomacy.state import (
    Diplomacy,
    Message,
    Reply,
    is_request,
    seat_after,
    steps_to,
)

SILENCE = 1.0  # the worth of passing, and of declining
CALLED_FOR, UNCALLED_FOR = 1.2, 0.5  # of a declaration
# A request is worth silence and what the support would gain, by its relation to the power asked.
HOPE = (1.0, 0.0, 2.0)
BOTHER = 0.02
# An acceptance starts from its relation to the asker.
WILLINGNESS = (1.45, 0.6, 2.1)
WHIM = 2.0  # chance multiplies or divides it by up to this
RELUCTANCE = 2.0  # for each unit of cost
DOUBLE_DEALING = 1.0  # the cost of promising a unit twice, or of a move against itself or a friend


@compiled
def propose_messages(
    game: Diplomacy, legal: ActionSet, survey: Survey, candidates: Candidates, mind: CaeneusMind
) -> None:
    """List silence, every declaration, and whole requests that fit what it has said of one."""
    add(candidates, Action.PASS, SILENCE)
    for action in each(legal):
        if KIND[action] == Action.DECLARE:
            stance, steps = divmod(action - Action.DECLARE, POWERS - 1)
            other = seat_after(game, survey.seat, steps + 1)
            value = CALLED_FOR if mind.relation[other] == stance else UNCALLED_FOR
            declaration = add(candidates, action, value)
            declaration.declares, declaration.addressee = stance, other
    for origin, province in enumerate(game.provinces):
        unit = province.unit
        if unit.power == survey.seat:
            alone = best_alone(game, survey, origin)
            _suggest(game, survey, heading(origin, unit.place), alone, candidates, mind)
            for place in neighbours(unit.arm, unit.place):
                _suggest(game, survey, heading(origin, place), alone, candidates, mind)


@compiled_apart
def _suggest(
    game: Diplomacy,
    survey: Survey,
    operation: int,
    alone: float,
    candidates: Candidates,
    mind: CaeneusMind,
) -> None:
    """List a request to each power that could support a hold or a move, against a third."""
    seat, origin, end = survey.seat, origin_of(operation), end_of(operation)
    claimant, helpers = claimant_of(game, end), survey.rivals[end]
    if end != origin and game.provinces[end].unit.power == seat:
        return
    helpers &= ~(0 if claimant == NOBODY else bit(claimant))
    if not helpers or not _fits_draft(game, seat, origin, end):
        return
    gain = appraise(game, survey, operation, TRUST)[0] - alone
    for other in members(helpers & _still_to_ask(game, seat, origin, end)):
        needless = end == origin and survey.rivals[end] == bit(other)
        if gain > 0 and not needless and candidates.count < MAX_ACTIONS:
            request = _request(other, origin, end)
            value = SILENCE + HOPE[mind.relation[other]] * gain - BOTHER
            candidate = add(candidates, next_step(game, seat, request), value)
            candidate.detail, candidate.proposes = request, True
            mark(game, seat, operation, candidate)
            mark_deal(candidate, other, 0, 1, gain)


@compiled
def _request(other: int, origin: int, end: int) -> int:
    """A request is the support that it asks for, with the power in place of the supporter."""
    return supporting(other, origin, end)


@compiled
def next_step(game: Diplomacy, seat: int, request: int) -> int:
    """Return the next action that spells out a request."""
    draft = game.powers[seat].messages[game.press_round]
    if not is_request(draft):
        return Action.SUPPORT + subject_of(request)
    if draft.target == NOWHERE:
        return second_step(request)
    return Action.ASK + steps_to(game, seat, origin_of(request)) - 1


@compiled
def _fits_draft(game: Diplomacy, seat: int, origin: int, end: int) -> bool:
    draft = game.powers[seat].messages[game.press_round]
    return draft.subject in (NOWHERE, origin) and draft.target in (NOWHERE, end)


@compiled
def _still_to_ask(game: Diplomacy, seat: int, origin: int, end: int) -> int:
    """Return the powers not yet asked about a unit: none, if it would cross a promise."""
    powers = bit(POWERS) - 1
    for number in range(rounds_heard(game)):
        earlier = game.powers[seat].messages[number]
        same_unit, same_end = earlier.subject == origin, earlier.target == end
        if earlier.reply == Reply.ACCEPTED and same_unit != same_end:
            return 0
        if same_unit and earlier.addressee != NOBODY:
            powers &= ~bit(earlier.addressee)
    return powers


@compiled
def propose_answers(
    game: Diplomacy, survey: Survey, candidates: Candidates, mind: CaeneusMind
) -> None:
    """List both answers to the next request."""
    add(candidates, Action.DECLINE, SILENCE)
    asker = asker_of(game, survey.seat)
    if asker == NOBODY:
        return
    request = game.powers[asker].messages[game.press_round]
    helper, cost = cheapest_helper(game, survey, request)
    insincere = _is_double_dealing(game, survey, request, helper, mind)
    cost += DOUBLE_DEALING if insincere else 0.0
    whim = WHIM ** (2 * rng.uniform(mind.rng) - 1)
    value = WILLINGNESS[mind.relation[asker]] * whim / (1 + RELUCTANCE * cost)
    acceptance = add(candidates, Action.ACCEPT, value)
    mark(game, survey.seat, _request(survey.seat, request.subject, request.target), acceptance)
    mark_deal(acceptance, asker, 1, 0, -cost)
    acceptance.breaks = bit(asker) if insincere else 0


@compiled
def _is_double_dealing(
    game: Diplomacy, survey: Survey, request: Message, helper: int, mind: CaeneusMind
) -> bool:
    """Say whether a support would hurt itself or a friend, or cross its other deals."""
    seat, victim = survey.seat, claimant_of(game, request.target)
    hurts = victim not in (NOBODY, game.provinces[request.subject].unit.power)
    if hurts and (victim == seat or mind.relation[victim] == Stance.ALLIANCE):
        return True
    for number in range(game.press_round + 1):
        own = game.powers[seat].messages[number]
        refused = number < rounds_heard(game) and own.reply == Reply.DECLINED
        crosses = own.target == request.target or own.subject == helper != own.target
        if is_request(own) and crosses and not refused:
            return True
        for power in game.powers:
            promise = power.messages[number]
            if is_promise_of(seat, promise) and cheapest_helper(game, survey, promise)[0] == helper:
                return True
    return False
