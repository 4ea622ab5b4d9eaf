"""An operation is one unit's order, as one integer, so that it fits a candidate's `detail`."""

from catan_diplo_env.core.candidates import Candidate
from catan_diplo_env.core.compiler import bit, compiled, compiled_or_plain
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.map.tables import FIRST_COASTAL, NOWHERE, PROVINCE
from catan_diplo_env.diplomacy.rules.conduct import claimant_of
from catan_diplo_env.diplomacy.rules.dilemmas import defects_against
from catan_diplo_env.diplomacy.state import Diplomacy, Verb

_WIDTH = 7  # bits for each part
_MASK = (1 << _WIDTH) - 1
_VERB, _SUBJECT, _TARGET = range(_WIDTH, 4 * _WIDTH, _WIDTH)


@compiled_or_plain
def operation_of(origin: int, verb: int, subject: int, target: int) -> int:
    """Return the order of the unit in `origin`. The other parts are as in an `Order`."""
    return origin | verb << _VERB | subject - NOWHERE << _SUBJECT | target - NOWHERE << _TARGET


@compiled_or_plain
def origin_of(operation: int) -> int:
    """Return the province of the unit that is ordered."""
    return operation & _MASK


@compiled_or_plain
def verb_of(operation: int) -> int:
    """Return the kind of order."""
    return operation >> _VERB & _MASK


@compiled_or_plain
def subject_of(operation: int) -> int:
    """Return the province of the unit that is supported or convoyed, or NOWHERE."""
    return (operation >> _SUBJECT & _MASK) + NOWHERE


@compiled_or_plain
def target_of(operation: int) -> int:
    """Return the place of the move that is made, supported or convoyed, or NOWHERE."""
    return (operation >> _TARGET) + NOWHERE


@compiled
def holding(origin: int) -> int:
    """Return the order to hold."""
    return operation_of(origin, Verb.HOLD, NOWHERE, NOWHERE)


@compiled
def heading(origin: int, place: int) -> int:
    """Return the order to move to a place, or to hold if that is where the unit is."""
    stays = PROVINCE[place] == origin
    return holding(origin) if stays else operation_of(origin, Verb.MOVE, NOWHERE, place)


@compiled
def supporting(origin: int, subject: int, aim: int) -> int:
    """Return the order to support a unit into a province, or in its own."""
    return operation_of(origin, Verb.SUPPORT, subject, NOWHERE if aim == subject else aim)


@compiled
def is_move(operation: int) -> bool:
    """Say whether the unit is to leave, by land or by sea."""
    return verb_of(operation) in (Verb.MOVE, Verb.VIA)


@compiled
def end_of(operation: int) -> int:
    """Return the province in which the unit is to end."""
    return int(PROVINCE[target_of(operation)]) if is_move(operation) else origin_of(operation)


@compiled
def aim_of(operation: int) -> int:
    """Return the province in which the unit that is supported or convoyed is to end."""
    target = target_of(operation)
    return subject_of(operation) if target == NOWHERE else int(PROVINCE[target])


@compiled
def fulfils(operation: int, aid: int) -> bool:
    """Say whether a unit does what a support or a convoy of it takes for granted."""
    if verb_of(aid) == Verb.CONVOY and verb_of(operation) != Verb.VIA:
        return False
    if not is_move(operation):
        return target_of(aid) == NOWHERE
    return target_of(aid) in (target_of(operation), end_of(operation))


@compiled
def first_step(operation: int) -> int:
    """Return the action that begins an order."""
    verb, subject, target = verb_of(operation), subject_of(operation), target_of(operation)
    if verb == Verb.MOVE:
        return Action.MOVE + target
    if verb == Verb.VIA:
        return Action.VIA + target - FIRST_COASTAL
    if verb == Verb.CONVOY:
        return Action.CONVOY + subject - FIRST_COASTAL
    return Action.SUPPORT + subject if verb == Verb.SUPPORT else Action.HOLD


@compiled
def second_step(operation: int) -> int:
    """Return the action that ends a support or a convoy."""
    return Action.IN_PLACE if target_of(operation) == NOWHERE else Action.TO + target_of(operation)


@compiled
def mark(game: Diplomacy, seat: int, operation: int, candidate: Candidate) -> None:
    """Say whom an order harms, helps and defects against, as the rules will judge it."""
    candidate.helps, candidate.dilemma = bit(_served(game, seat, operation)) & ~bit(seat), NOWHERE
    if _presses(operation):
        candidate.dilemma, candidate.harms = aim_of(operation), harms(game, seat, operation)
        candidate.defects = defects_against(game, seat, aim_of(operation))


@compiled
def harms(game: Diplomacy, seat: int, operation: int) -> int:
    """Return the power that an order attacks, if any, as a set."""
    foe = claimant_of(game, aim_of(operation)) if _presses(operation) else NOBODY
    return 0 if foe in (NOBODY, seat, _served(game, seat, operation)) else bit(foe)


@compiled
def _presses(operation: int) -> bool:
    """Say whether an order is a move, or a support of one."""
    return verb_of(operation) != Verb.CONVOY and target_of(operation) != NOWHERE


@compiled
def _served(game: Diplomacy, seat: int, operation: int) -> int:
    subject = subject_of(operation)
    return seat if subject == NOWHERE else game.provinces[subject].unit.power
