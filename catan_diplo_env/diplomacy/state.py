"""The whole state of a game of Diplomacy."""

from catan_diplo_env.core import events
from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    Named,
    Record,
    compiled,
    compiled_or_plain,
    field,
)
from catan_diplo_env.core.compiler.bits import WORD
from catan_diplo_env.core.events import MAX_TALLY
from catan_diplo_env.core.state import State
from catan_diplo_env.diplomacy.map.tables import (
    CENTRE_COUNT,
    NOWHERE,
    POWERS,
    PROVINCE,
    PROVINCES,
)
from catan_diplo_env.diplomacy.map.variants import COUNTRY, HOME_SEAT, POWERS_OF, SEAT_HOMES

FIRST_YEAR = 1901
MAX_PRESS_ROUNDS = 4
MAX_UNITS = CENTRE_COUNT
PROVINCE_WORDS = -(-PROVINCES // WORD)
LOG_SIZE = 640


class Season(Named):
    """The phases of a year."""

    SPRING = 0
    SPRING_RETREATS = 1
    FALL = 2
    FALL_RETREATS = 3
    WINTER = 4


RETREATS = (Season.SPRING_RETREATS, Season.FALL_RETREATS)


class Stage(Named):
    """What the powers are doing. Press comes before the orders of spring and fall."""

    SPEAK = 0
    ANSWER = 1
    ORDER = 2


class Verb(Named):
    """The kinds of order. A retreat is a move."""

    NONE = 0
    HOLD = 1
    MOVE = 2
    VIA = 3
    SUPPORT = 4
    CONVOY = 5
    DISBAND = 6
    BUILD = 7


class Result(Named):
    """What came of an order. Whether its unit was dislodged is told apart."""

    SUCCEEDED = 0
    BOUNCED = 1
    NO_CONVOY = 2  # a move for which no chain of fleets was ordered, or survived
    CUT = 3
    VOID = 4  # a support or a convoy of something that was not ordered
    DISRUPTED = 5
    DISORDER = 6  # a removal that the rules chose


class Reply(Named):
    """The answer to a request."""

    NONE = 0
    DECLINED = 1
    ACCEPTED = 2


class Scoring(Named):
    """How a game that reaches its last year is shared."""

    SUM_OF_SQUARES = 0
    CENTERS = 1
    DRAW_SIZE = 2


class Dilemmas(Named):
    """Which empty provinces can be dilemmas."""

    BORDERS = 0  # those beside a supply centre that are not one themselves
    CENTERS = 1


class Cause(Named):
    """The causes of Diplomacy's social events."""

    CENTER = 0
    PROVINCE = 1
    MOVE = 2
    SUPPORT = 3
    CONVOY = 4
    DILEMMA = 5
    NEUTRALITY = 6  # the declarations, in the order of the stances
    WAR = 7
    ALLIANCE = 8


class Unit(Record):
    """An army or a fleet, or the lack of one if its power is NOBODY."""

    power: Int8
    arm: Int8
    place: Int8


class Order(Record):
    """An order, whole or with its target still to be chosen."""

    verb: Int8
    subject: Int8  # the province of the unit that is supported or convoyed; for a build, the arm
    target: Int8  # a place; for support to hold, NOWHERE


class Province(Record):
    """One province, with the pending order of its unit, its dislodged unit or its home power."""

    unit: Unit
    dislodged: Unit
    order: Order
    holder: Int8  # the last power to have stood here
    next: Int8  # the province of the same power's next unit to be ordered, or NOWHERE


class Report(Record):
    """An order of a finished phase, and what came of it."""

    unit: Unit
    order: Order
    result: Int8
    rival: Int8  # the province of a unit that bounced it or cut it, or NOWHERE
    dislodger: Int8  # the province from which it was dislodged, or NOWHERE


class Message(Record):
    """A declaration, or a request for support if it names a unit."""

    addressee: Int8  # NOBODY if nothing was said
    stance: Int8
    subject: Int8  # the province of the sender's unit, or NOWHERE
    target: Int8  # the province to which it is to move; its own, to hold
    reply: Int8


class Conduct(Record):
    """How one power has treated another. Counts stop at `MAX_TALLY`."""

    attacks: Int8 = field(high=MAX_TALLY, doc="Moves and supports by `a` into `b`'s provinces")
    streak: Int8 = field(high=MAX_TALLY, doc="Such attacks by `a` since `b` last attacked `a`")
    help: Int8 = field(high=MAX_TALLY, doc="Supports and convoys by `a` of `b`'s units")
    defections: Int8 = field(high=MAX_TALLY, doc="Dilemmas with `b` in which `a` defected")
    cooperations: Int8 = field(high=MAX_TALLY, doc="Dilemmas with `b` in which `a` cooperated")


class Dealings(Record):
    """What only two powers know of how the first has treated the second."""

    stance: Int8
    kept: Int8
    broken: Int8
    refusals: Int8


class Power(Record):
    """One power."""

    centres: Int64
    dilemmas: Int32  # these four count from the start of the episode, without a limit
    defections: Int32
    cooperations: Int32
    dilemma_score: Int32
    units: Int8
    first_unit: Int8  # the province of the first unit that it has to order, or NOWHERE
    at_hand: Int8  # the province of the unit that it is ordering, or NOWHERE
    adjustments: Int8  # builds still open to it or, if negative, removals still due
    silent: Bool  # whether it has passed in this phase's press
    messages: Array[Message] = field(MAX_PRESS_ROUNDS)
    toward: Array[Conduct] = field(POWERS)
    dealings: Array[Dealings] = field(POWERS)


class Diplomacy(State):
    """One game, with its options."""

    variant: Int8
    seats: Int8  # the `powers` after these are empty
    press_rounds: Int8  # 0 when press is off
    scoring: Int8
    dilemmas: Int8
    last_year: Int16
    earliest_last_year: Int16  # the same, unless the end is left to chance
    turn_limit: Int16  # 0 for none

    year: Int16
    phases: Int32  # played since the start of the episode
    season: Int8
    stage: Int8
    press_round: Int8
    waiting: Int8  # the powers that have yet to finish this stage
    land_units: Int64
    sea_units: Int64
    occupied: Array[Int64] = field(PROVINCE_WORDS)  # both of those, by province
    reported: Array[Int64] = field(PROVINCE_WORDS)  # the provinces that have a last move
    sailing: Int64  # the armies that fleets could carry somewhere
    powers: Array[Power] = field(POWERS)
    provinces: Array[Province] = field(PROVINCES)
    last_moves: Array[Report] = field(PROVINCES)
    # By province. While moving, the land to which its army can be convoyed; while retreating, the
    # land and the water to which its dislodged unit can go.
    open_land: Array[Int64] = field(PROVINCES)
    open_water: Array[Int64] = field(PROVINCES)
    parties: Array[Int8] = field(PROVINCES)  # while moving, the powers in each dilemma
    last_season: Int8  # of the phase that was last finished, or NOWHERE
    last_changes: Array[Report] = field(PROVINCES)  # its orders, unless it was a movement phase
    log: Array[events.Event] = field(LOG_SIZE)


def power_names(game: Diplomacy) -> tuple[str, ...]:
    """Return the name of the power in each seat."""
    return POWERS_OF[game.variant]


@compiled_or_plain
def country_of(game: Diplomacy, seat: int) -> int:
    """Return the number, among all seven, of the power that a seat plays."""
    return int(COUNTRY[game.variant, seat])


@compiled_or_plain
def homes_of(game: Diplomacy, seat: int) -> int:
    """Return a seat's home centres, as a set of provinces. An empty seat has none."""
    return int(SEAT_HOMES[game.variant, seat])


@compiled_or_plain
def home_power(game: Diplomacy, province: int) -> int:
    """Return the seat of which a province is a home centre, or NOBODY."""
    return int(HOME_SEAT[game.variant, province])


@compiled_or_plain
def moving(game: Diplomacy) -> bool:
    """Say whether this is a movement phase."""
    return int(game.season) in (Season.SPRING, Season.FALL)


@compiled_or_plain
def unit_to_order(game: Diplomacy, province: int) -> Unit:
    """Return a province's unit or, in a retreat phase, its dislodged one."""
    if int(game.season) in RETREATS:  # Python compares NumPy's integers with names slowly
        return game.provinces[province].dislodged
    return game.provinces[province].unit


@compiled_or_plain
def author_of(game: Diplomacy, province: int) -> int:
    """Return the power whose order a province holds, if it holds one."""
    built = int(game.provinces[province].order.verb) == Verb.BUILD
    return home_power(game, province) if built else unit_to_order(game, province).power


@compiled
def aim_of(order: Order) -> int:
    """Return the province into which a support is given."""
    return order.subject if order.target == NOWHERE else int(PROVINCE[order.target])


@compiled_or_plain
def is_request(message: Message) -> bool:
    """Say whether a message asks for support."""
    return message.subject != NOWHERE


@compiled_or_plain
def seat_after(game: Diplomacy, seat: int, steps: int) -> int:
    """Return the power that comes `steps` after another, in alphabetical order and round again."""
    return seat + steps - game.seats * (seat + steps >= game.seats)


@compiled_or_plain
def steps_to(game: Diplomacy, seat: int, other: int) -> int:
    """Return how many steps after `seat` the `other` power comes."""
    return other - seat + game.seats * (other < seat)  # a branch here slows observations down
