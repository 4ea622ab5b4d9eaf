"""What keeps the tactic tree small: section 3.4.2 of the thesis, rule by rule."""

from catan_diplo_baselines.diplomacy.caeneus.operations import (
    aim_of,
    end_of,
    fulfils,
    is_move,
    origin_of,
    subject_of,
    target_of,
    verb_of,
)
from catan_diplo_baselines.diplomacy.caeneus.tree import NONE, Options, Tactic, order_at
from catan_diplo_baselines.diplomacy.caeneus.valuation import Survey, is_contested, standing
from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import compiled, popcount
from catan_diplo_env.diplomacy.map.tables import NOWHERE
from catan_diplo_env.diplomacy.rules.orders import reaches
from catan_diplo_env.diplomacy.state import MAX_UNITS, Diplomacy, Verb

MAX_CHAIN = 2  # fleets in one convoy
# The shortfall from the best tactic at which roulette leaves no chance, at the root and the leaves.
FIRST_MARGIN = 0.9
LAST_MARGIN = 0.4
SAFE_SHARE = 0.5  # of the margin, within which a tactic is sure to survive


@compiled
def is_inconsistent(options: Options, tactic: Tactic, operation: int) -> bool:
    """Say whether an operation is at odds with those that a tactic has."""
    return (
        collides(tactic, operation)
        or is_illegal_support(options, tactic, operation)
        or is_inconsistent_convoy(options, tactic, operation)
        or is_double_booked(options, tactic, operation)
        or closes_circle(options, tactic, operation)
    )


@compiled
def is_reserved(options: Options, tactic: Tactic, operation: int) -> bool:
    """Mandatory operations: the unit has another order, or must stay for a support to hold."""
    origin = origin_of(operation)
    if order_at(options, tactic, origin) != NONE:
        return order_at(options, tactic, origin) != operation
    return is_move(operation) and tactic.claims[origin] == origin


@compiled
def closes_circle(options: Options, tactic: Tactic, operation: int) -> bool:
    """The circle rule: units would only take each other's places."""
    onward = operation
    for _ in range(MAX_UNITS):
        if onward == NONE or not is_move(onward):
            break
        if end_of(onward) == origin_of(operation):
            return True
        onward = order_at(options, tactic, end_of(onward))
    return False


@compiled
def collides(tactic: Tactic, operation: int) -> bool:
    """The collision rule: two units, its own or those that it supports, would meet."""
    if tactic.claims[end_of(operation)] not in (NOWHERE, origin_of(operation)):
        return True
    supports = verb_of(operation) == Verb.SUPPORT
    return supports and tactic.claims[aim_of(operation)] not in (NOWHERE, subject_of(operation))


@compiled
def is_inconsistent_convoy(options: Options, tactic: Tactic, operation: int) -> bool:
    """The consistency rule: the army does not make the move for which it is convoyed."""
    return verb_of(operation) == Verb.CONVOY and _aids_in_vain(options, tactic, operation)


@compiled
def is_illegal_support(options: Options, tactic: Tactic, operation: int) -> bool:
    """The illegal support rule: the unit does not do what it is supported in."""
    return verb_of(operation) == Verb.SUPPORT and _aids_in_vain(options, tactic, operation)


@compiled
def _aids_in_vain(options: Options, tactic: Tactic, aid: int) -> bool:
    aided = order_at(options, tactic, subject_of(aid))
    return aided != NONE and not fulfils(aided, aid)


@compiled
def is_double_booked(options: Options, tactic: Tactic, operation: int) -> bool:
    """The double-booked convoy rule: the fleet already carries another army."""
    if verb_of(operation) != Verb.CONVOY:
        return False
    booked = order_at(options, tactic, origin_of(operation))
    return booked not in (NONE, operation) and verb_of(booked) == Verb.CONVOY


@compiled
def is_unnecessary_convoy(game: Diplomacy, move: int) -> bool:
    """The unnecessary convoy rule: the army could walk."""
    return reaches(game, origin_of(move), end_of(move))


@compiled
def is_chained_convoy(route: int) -> bool:
    """The chained convoy heuristic: the route has too many fleets to count on."""
    return popcount(route) > MAX_CHAIN


@compiled
def is_useless_hold(survey: Survey, operation: int) -> bool:
    """The useless hold heuristic: no enemy is beside the unit, and no centre is under it to win."""
    origin = origin_of(operation)
    idle = not is_contested(survey, origin) and not survey.prize[origin]
    return verb_of(operation) == Verb.HOLD and idle


@compiled
def is_useless_support(survey: Survey, aim: int) -> bool:
    """The useless support heuristic: no enemy can fight for the province."""
    return not is_contested(survey, aim)


@compiled
def is_retreating(game: Diplomacy, options: Options, operation: int) -> bool:
    """The retreat test: a move away from the nearest enemy, and toward no centre."""
    origin = origin_of(operation)
    if options.front[end_of(operation)] <= options.front[origin]:
        return False
    unit, survey = game.provinces[origin].unit, options.survey
    there = standing(game, survey, unit.arm, target_of(operation))
    return there <= standing(game, survey, unit.arm, unit.place)


@compiled
def loses_roulette(shortfall: float, depth: float, stream: rng.Stream) -> bool:
    """Roulette: the odds fall with the shortfall from the best, and with the depth, from 0 to 1."""
    lost = shortfall / (FIRST_MARGIN + depth * (LAST_MARGIN - FIRST_MARGIN))
    if lost <= SAFE_SHARE or lost >= 1:
        return lost >= 1
    return rng.uniform(stream) * (1 - SAFE_SHARE) > 1 - lost
