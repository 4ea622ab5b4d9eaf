"""The Valuator: what it is worth to stand in each place, and the chance of getting there.

Values start from `BASE`, which keeps them above 0. An ordinary centre taken in the fall adds 1.
"""

import numpy as np

from catan_diplo_baselines.diplomacy.caeneus.goals import desire_for
from catan_diplo_baselines.diplomacy.caeneus.mind import CaeneusMind
from catan_diplo_baselines.diplomacy.caeneus.operations import (
    end_of,
    heading,
    holding,
    is_move,
    origin_of,
    target_of,
    verb_of,
)
from catan_diplo_baselines.diplomacy.caeneus.promises import supports_promised
from catan_diplo_baselines.diplomacy.common import MOVES_TO, neighbours
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int8,
    Int64,
    Record,
    bit,
    clear,
    compiled,
    compiled_apart,
    field,
    has,
    members,
)
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import (
    CENTRES,
    DISTANCE,
    FIRST_SEA,
    NOWHERE,
    PLACES,
    PROVINCE,
    PROVINCES,
    Arm,
)
from catan_diplo_env.diplomacy.state import Diplomacy, Result, Season, Verb

BASE = 1.0
LEAST = 0.5  # of any factual value, before friends and promises count
# What a centre is worth to take and to keep, and what those nearby add to a place.
FALL_CAPTURE = 1.0
SPRING_CAPTURE = 0.45
FALL_DEFENCE = 1.2
SPRING_DEFENCE = 0.25
FALL_PULL = 0.7
SPRING_PULL = 1.8
HOME_PULL = 0.4  # of its own centre that is sure to be attacked, beside that of one to be taken
FALLOFF = 0.45  # of a centre's pull, with each move
CROSSING = 2  # moves added to the distance where an army has to be convoyed
SATURATION = 1.0  # the sum of pulls that gives half of the most
DISLODGEMENT = 0.2
DENIAL = 0.15  # for keeping a foreign unit out of an empty province
FRIENDLY_FIRE = 0.2  # taken off a move against a friend's unit
PROMISED_MOVE = 0.05
# How a foreign unit is expected to divide its attention. An ordinary province counts 1.
LURE_OF_CAPTURE = 4.5
LURE_OF_OWN_CENTRE = 2.5
LURE_OF_STAYING = 2.0
LEAVING = 0.3  # the share of its other plans that take it away, as supports and bounces do not
HABIT = 0.2  # the share that goes to a move that has just failed
FRIENDLY_THREAT = 0.4  # how much of that it expects of a friend's unit
MAX_COMMITMENT = 0.9
TRUST = 0.8  # the strength of a promised support
CONVOY_SAFETY = 0.9

STRENGTHS = 5
_ARMS = len(Arm)
_STEPS = MOVES_TO.copy()
_STEPS[Arm.ARMY] = np.where(
    MOVES_TO[Arm.ARMY] < PLACES, MOVES_TO[Arm.ARMY], DISTANCE[PROVINCE] + CROSSING
)
_PULLS = np.ascontiguousarray(np.moveaxis(FALLOFF ** _STEPS.clip(min=1), -1, 0))


class Survey(Record):
    """The board as one power sees it. All but `pull` are by province."""

    seat: Int64
    friends: Int64
    pull: Array[Array[Float64]] = field(_ARMS, PLACES)  # of the centres round a place
    prize: Array[Float64] = field(PROVINCES)  # for ending there
    stake: Array[Float64] = field(PROVINCES)  # lost if a foreign unit ends there instead
    # The chance that the foreign units that contest it are no more than 0, 1, 2...
    at_most: Array[Array[Float64]] = field(PROVINCES, STRENGTHS)
    rivals: Array[Int8] = field(PROVINCES)  # the other powers that could move there


@compiled_apart
def survey_board(game: Diplomacy, seat: int, mind: CaeneusMind, survey: Survey) -> None:
    """Fill in a survey, from the units, the centres, its relations and its goals."""
    clear(survey)
    survey.seat = seat
    for province in range(PROVINCES):
        for strength in range(STRENGTHS):
            survey.at_most[province][strength] = 1.0
    for province in range(PROVINCES):
        other = game.provinces[province].unit.power
        if other not in (NOBODY, seat):
            survey.friends |= (mind.relation[other] == Stance.ALLIANCE) << other
            _expect(game, province, survey)
    for centre in members(CENTRES):
        _value_centre(game, centre, mind, survey)


@compiled
def _expect(game: Diplomacy, origin: int, survey: Survey) -> None:
    """Share a foreign unit out among the provinces that it could fight for."""
    unit, habit = game.provinces[origin].unit, _habit(game, origin)
    staying, roaming = LURE_OF_STAYING * _lure(game, unit.power, origin), 0.0
    for place in neighbours(unit.arm, unit.place):
        roaming += _lure(game, unit.power, PROVINCE[place])
    fresh = (1.0 if habit == NOWHERE else 1 - HABIT) / (staying + roaming)
    _contest(survey, origin, 1 - LEAVING * fresh * roaming)
    zeal = FRIENDLY_THREAT if has(survey.friends, unit.power) else 1.0
    for place in neighbours(unit.arm, unit.place):
        province = PROVINCE[place]
        survey.rivals[province] |= bit(unit.power)
        share = fresh * _lure(game, unit.power, province) + HABIT * (province == habit)
        _contest(survey, province, zeal * share)


@compiled
def _habit(game: Diplomacy, origin: int) -> int:
    """Return the province into which a unit last failed to move, or NOWHERE."""
    report = game.last_moves[origin]
    same = report.unit.power == game.provinces[origin].unit.power
    failed = same and report.order.verb == Verb.MOVE and report.result == Result.BOUNCED
    return int(PROVINCE[report.order.target]) if failed else NOWHERE


@compiled
def _lure(game: Diplomacy, power: int, province: int) -> float:
    if not _among(CENTRES, province):
        return 1.0
    return LURE_OF_OWN_CENTRE if has(game.powers[power].centres, province) else LURE_OF_CAPTURE


@compiled
def _among(centres: int, province: int) -> bool:
    return province < FIRST_SEA and has(centres, province)


@compiled
def _contest(survey: Survey, province: int, chance: float) -> None:
    """Count one more unit that may fight for a province."""
    at_most, chance = survey.at_most[province], min(chance, MAX_COMMITMENT)
    for strength in range(STRENGTHS - 1, 0, -1):
        at_most[strength] += chance * (at_most[strength - 1] - at_most[strength])
    at_most[0] *= 1 - chance


@compiled
def _value_centre(game: Diplomacy, centre: int, mind: CaeneusMind, survey: Survey) -> None:
    fall = _is_fall(game)
    if has(game.powers[survey.seat].centres, centre):
        threat = 1 - survey.at_most[centre][0]
        survey.stake[centre] = FALL_DEFENCE if fall else SPRING_DEFENCE
        survey.prize[centre], draw = threat * survey.stake[centre], threat * HOME_PULL
    else:
        draw = desire_for(game, centre, mind)
        survey.prize[centre] = draw * (FALL_CAPTURE if fall else SPRING_CAPTURE)
        survey.stake[centre] = survey.prize[centre]
    for arm in range(_ARMS if draw else 0):
        for place in range(PLACES):
            survey.pull[arm][place] += draw * _PULLS[centre, arm, place]


@compiled
def _is_fall(game: Diplomacy) -> bool:
    return game.season in (Season.FALL, Season.FALL_RETREATS)


@compiled
def standing(game: Diplomacy, survey: Survey, arm: int, place: int) -> float:
    """Return the worth of having a unit in a place when the phase ends."""
    pull = survey.pull[arm][place]
    position = (FALL_PULL if _is_fall(game) else SPRING_PULL) * pull / (pull + SATURATION)
    return BASE + survey.prize[PROVINCE[place]] + position


@compiled
def is_contested(survey: Survey, province: int) -> bool:
    """Say whether a foreign unit is in a province, or could move there."""
    return survey.at_most[province][0] < 1


@compiled
def odds(survey: Survey, province: int, strength: float) -> float:
    """Return the chance that no more than `strength`, which may be a fraction, oppose it there."""
    whole = min(int(strength), STRENGTHS - 2)
    low, high = survey.at_most[province][whole], survey.at_most[province][whole + 1]
    return low + min(1.0, strength - whole) * (high - low)


@compiled
def _guards(game: Diplomacy, survey: Survey, operation: int) -> bool:
    """Say whether a standoff will do: the unit stays, or covers an empty centre of its own."""
    end = end_of(operation)
    own = _among(game.powers[survey.seat].centres, end)
    return not is_move(operation) or (own and game.provinces[end].unit.power == NOBODY)


@compiled
def strength_of(game: Diplomacy, survey: Survey, operation: int) -> float:
    """Return the opposition that an operation can bear without its own power's support."""
    promised = supports_promised(game, survey.seat, origin_of(operation), end_of(operation))
    return _guards(game, survey, operation) + TRUST * promised


@compiled_apart
def appraise(game: Diplomacy, survey: Survey, operation: int, aid: float) -> tuple[float, float]:
    """Return the factual and the potential value of where an order leaves its own unit."""
    origin, end = origin_of(operation), end_of(operation)
    unit = game.provinces[origin].unit
    hope = standing(game, survey, unit.arm, target_of(operation) if end != origin else unit.place)
    if _guards(game, survey, operation):
        fallback = hope - _loss_at(survey, end)
    else:
        fallback = standing(game, survey, unit.arm, unit.place)
        fallback -= (1 - odds(survey, origin, 1.0)) * _loss_at(survey, origin)
    chance = odds(survey, end, strength_of(game, survey, operation) + aid)
    chance *= CONVOY_SAFETY if verb_of(operation) == Verb.VIA else 1.0
    factual = max(chance * hope + (1 - chance) * fallback, LEAST)
    gesture = _gesture(game, survey, origin, end)
    return factual + gesture, max(hope, factual) + gesture


@compiled
def _loss_at(survey: Survey, province: int) -> float:
    return survey.stake[province] + DISLODGEMENT


@compiled
def _gesture(game: Diplomacy, survey: Survey, origin: int, end: int) -> float:
    """Return what an order is worth whether it succeeds or not."""
    value = PROMISED_MOVE if supports_promised(game, survey.seat, origin, end) else 0.0
    occupant = game.provinces[end].unit.power
    if occupant == NOBODY:
        return value + DENIAL * (1 - odds(survey, end, 0.0))
    return value - FRIENDLY_FIRE * has(survey.friends, occupant)


@compiled
def staying_value(game: Diplomacy, survey: Survey, origin: int) -> float:
    """Return the factual value of holding."""
    return appraise(game, survey, holding(origin), 0.0)[0]


@compiled_apart
def best_alone(game: Diplomacy, survey: Survey, origin: int) -> float:
    """Return the highest factual value that a unit can have without support."""
    unit, most = game.provinces[origin].unit, staying_value(game, survey, origin)
    for place in neighbours(unit.arm, unit.place):
        most = max(most, appraise(game, survey, heading(origin, place), 0.0)[0])
    return most
