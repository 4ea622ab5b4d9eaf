"""What the tactic tree is made of: each unit's options, and tactics that take one for each unit."""

from catan_diplo_baselines.diplomacy.caeneus.operations import (
    aim_of,
    end_of,
    is_move,
    origin_of,
    subject_of,
    verb_of,
)
from catan_diplo_baselines.diplomacy.caeneus.valuation import Survey, odds
from catan_diplo_env.core.action_set import MAX_ACTIONS
from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Float32,
    Float64,
    Int8,
    Int16,
    Int32,
    Int64,
    Record,
    compiled,
    compiled_apart,
    field,
)
from catan_diplo_env.diplomacy.map.tables import NOWHERE, PROVINCES
from catan_diplo_env.diplomacy.state import MAX_UNITS, Verb

NONE = -1  # in place of an option or a unit
MAX_NEEDS = 4
CUTTING = 0.5  # the share of the threats to a supporter that come from elsewhere than its aim


class Option(Record):
    """An operation, with its value as the modifiers left it."""

    operation: Int32
    unit: Int8
    next: Int16  # the same unit's next option
    worth: Float64
    upside: Float64  # what its worth gains with the chance that its own power's supports add
    strength: Float64
    chance: Float64  # without those supports
    vetoed: Bool
    favoured: Bool  # by a modifier, which puts it above the heuristics
    need_count: Int8
    needs: Array[Int16] = field(MAX_NEEDS)  # the mandatory operations that come with it


class Piece(Record):
    """One unit."""

    origin: Int8
    first: Int16  # of its options
    count: Int16
    hold: Int16
    forced: Int16  # the option that it takes whatever the others do
    last_resort: Int16  # an option apart from the others, and mostly its hold
    staying: Float64  # its worth if it gets nowhere
    most: Float64  # the worth of its best option


class Options(Record):
    """All that the tree is grown from."""

    survey: Survey
    unit_count: Int64
    units: Array[Piece] = field(MAX_UNITS)
    unit_at: Array[Int8] = field(PROVINCES)
    front: Array[Int8] = field(PROVINCES)  # the distance to the nearest foreign unit
    entries: Array[Option] = field(MAX_ACTIONS)


class Tactic(Record):
    """Options for some of the units, or for all."""

    value: Float64  # factual, less the most that those units could have alone
    chosen: Array[Int16] = field(MAX_UNITS)
    backing: Array[Float32] = field(MAX_UNITS)  # the strength of the supports for each unit
    claims: Array[Int8] = field(PROVINCES)  # the province of the unit that is to end there


@compiled
def begin(tactic: Tactic) -> None:
    """Make a tactic the root, in which no unit has an order."""
    tactic.value = 0.0
    for unit in range(MAX_UNITS):
        tactic.chosen[unit], tactic.backing[unit] = NONE, 0.0
    for province in range(PROVINCES):
        tactic.claims[province] = NOWHERE


@compiled
def order_at(options: Options, tactic: Tactic, province: int) -> int:
    """Return the operation of its unit in a province, or NONE if there is none yet."""
    unit = options.unit_at[province]
    if unit == NONE or tactic.chosen[unit] == NONE:
        return NONE
    return options.entries[tactic.chosen[unit]].operation


@compiled_apart
def take(options: Options, tactic: Tactic, number: int) -> None:
    """Add an option to a tactic, and value the tactic anew."""
    option = options.entries[number]
    operation, origin = option.operation, origin_of(option.operation)
    tactic.chosen[option.unit], tactic.claims[end_of(operation)] = number, origin
    tactic.value += _value_of(options, tactic, option) - options.units[option.unit].most
    if is_move(operation):
        tactic.value -= _jam(options, tactic, origin) + _jam(options, tactic, end_of(operation))
    elif verb_of(operation) == Verb.SUPPORT:
        subject = subject_of(operation)
        tactic.claims[aim_of(operation)] = subject
        if options.unit_at[subject] != NONE:
            _back(options, tactic, subject, _firmness(options.survey, origin))


@compiled
def _firmness(survey: Survey, origin: int) -> float:
    """Return the strength of a support, which an attack on its giver would cut."""
    return 1 - CUTTING * (1 - odds(survey, origin, 0.0))


@compiled
def _back(options: Options, tactic: Tactic, subject: int, strength: float) -> None:
    unit = options.unit_at[subject]
    if tactic.chosen[unit] == NONE:
        tactic.backing[unit] += strength
        return
    option = options.entries[tactic.chosen[unit]]
    tactic.value -= _value_of(options, tactic, option) - _jam(options, tactic, subject)
    tactic.backing[unit] += strength
    tactic.value += _value_of(options, tactic, option) - _jam(options, tactic, subject)


@compiled
def _chance_of(options: Options, tactic: Tactic, option: Option) -> float:
    backing = tactic.backing[option.unit]
    if not backing:
        return option.chance
    return odds(options.survey, end_of(option.operation), option.strength + backing)


@compiled
def _value_of(options: Options, tactic: Tactic, option: Option) -> float:
    return option.worth + option.upside * (_chance_of(options, tactic, option) - option.chance)


@compiled
def _jam(options: Options, tactic: Tactic, province: int) -> float:
    """Return what a move into a province loses by the chance that its own unit fails to leave."""
    leader, origin = options.unit_at[province], tactic.claims[province]
    if leader == NONE or origin in (NOWHERE, province) or tactic.chosen[leader] == NONE:
        return 0.0
    follower = options.unit_at[origin]
    if follower == NONE or tactic.chosen[follower] == NONE:
        return 0.0
    gain = options.entries[tactic.chosen[follower]].worth - options.units[follower].staying
    return gain * (1 - _chance_of(options, tactic, options.entries[tactic.chosen[leader]]))
