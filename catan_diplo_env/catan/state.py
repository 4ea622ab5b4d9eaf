"""The whole state of a game of Catan."""

from catan_diplo_env.catan.box import (
    CARDS,
    MAX_ROLL,
    MAX_SEATS,
    RED_PIPS,
    RESOURCES,
    SUPPLY,
    Card,
)
from catan_diplo_env.catan.island import CORNERS, HALVES, HARBOURS, HEXES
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
    field,
)
from catan_diplo_env.core.state import State

EVERYONE = MAX_SEATS  # as an observer: one who took part in no theft
OBSERVERS = MAX_SEATS + 1
LOG_SIZE = 32
MAX_TALLY = 127


class Phase(Named):
    """What the game is waiting for."""

    OPENING_SETTLEMENT = 0
    OPENING_ROAD = 1
    ROLL = 2
    DISCARD = 3
    ROBBER = 4
    STEAL = 5
    MAIN = 6
    ROAD_BUILDING = 7
    DRAFT = 8
    ANSWER = 9
    CHOOSE = 10


class Cause(Named):
    """The causes of Catan's social events."""

    BUILDING = 0
    VICTORY_CARD = 1
    LONGEST_ROAD = 2
    LARGEST_ARMY = 3
    ROBBER = 4
    THEFT = 5
    MONOPOLY = 6
    ROAD_CUT = 7
    TRADE = 8


class Answer(Named):
    """A player's answer to the offer on the table."""

    NONE = 0
    REJECT = 1
    ACCEPT = 2
    COUNTER = 3


class Layout(Record):
    """The tiles as they were laid."""

    terrain: Array[Int8] = field(HEXES)
    numbers: Array[Int8] = field(HEXES)
    harbours: Array[Int8] = field(HARBOURS)


class Board(Record):
    """The island as every seat sees it, kept ready to be copied into observations."""

    terrain: Array[Array[Int8]] = field(HEXES, RESOURCES, doc="Each hex's resource, one-hot")
    number: Array[Int8] = field(HEXES, high=MAX_ROLL, doc="Each hex's number; 0 for the desert")
    pips: Array[Int8] = field(HEXES, high=RED_PIPS, doc="Throws in 36 that make that number")
    robber: Array[Int8] = field(HEXES, doc="The robber's hex, one-hot")
    harbour: Array[Array[Int8]] = field(
        HARBOURS, RESOURCES + 1, doc="Each harbour's resource, one-hot; the last is 3:1"
    )
    production: Array[Array[Int8]] = field(
        CORNERS, RESOURCES, high=3 * RED_PIPS, doc="Pips at each corner, less the robber's hex"
    )


class Terms(Record):
    """A trade, from the side of the player who proposes it."""

    give: Array[Int8] = field(RESOURCES, high=SUPPLY, doc="Cards that it would give")
    get: Array[Int8] = field(RESOURCES, high=SUPPLY, doc="Cards that it would get")


class Conduct(Record):
    """How one player has treated another. Counts stop at `MAX_TALLY`."""

    attacks: Int8 = field(high=MAX_TALLY, doc="Robber moves, monopolies and road cuts against it")
    streak: Int8 = field(high=MAX_TALLY, doc="Attacks on it since it last attacked back")
    spared: Int8 = field(high=MAX_TALLY, doc="Robber moves that could have hit it, and did not")
    trades: Int8 = field(high=MAX_TALLY, doc="Trades with it")
    refusals: Int8 = field(high=MAX_TALLY, doc="Its offers rejected")


class Player(Record):
    """One player's pieces, cards and history."""

    settlements: Int64
    cities: Int64
    roads: Array[Int64] = field(HALVES)
    road_ends: Int64  # the corners that its roads touch
    points: Int8  # on the table: without victory point cards
    road_length: Int8
    hand: Array[Int8] = field(RESOURCES)
    unseen: Array[Array[Int8]] = field(OBSERVERS, RESOURCES)  # of the hand, what each cannot name
    rates: Array[Int8] = field(RESOURCES)
    cards: Array[Int8] = field(CARDS)
    new_cards: Array[Int8] = field(CARDS)  # those of `cards` that were bought this turn
    played: Array[Int8] = field(CARDS)
    production: Array[Int16] = field(RESOURCES)
    to_discard: Int8
    discards: Array[Int8] = field(RESOURCES)  # chosen, and in the hand until all have chosen
    terms: Terms  # its offer, answer or draft
    answer: Int8
    toward: Array[Conduct] = field(MAX_SEATS)
    offers: Int32
    trades: Int32


class Catan(State):
    """One game, with its options."""

    seats: Int8
    points_to_win: Int8
    offers_per_turn: Int8  # 0 when trading is off
    random_board: Bool
    turn_limit: Int32

    turn: Int32  # turns finished since the opening
    current: Int8
    phase: Int8
    rolled: Bool
    roll: Int8  # 0 until then, or if a written position leaves it out
    card_played: Bool
    free_roads: Int8
    offers_made: Int8
    audience: Int8  # the seats to which the offer is made
    waiting: Int8  # the seats that have yet to discard or answer
    robber: Int8
    longest_road: Int8
    largest_army: Int8
    bank: Array[Int8] = field(RESOURCES)
    deck: Array[Int8] = field(CARDS)

    buildings: Int64
    open_corners: Int64  # where the distance rule allows a settlement
    roads: Array[Int64] = field(HALVES)
    hexes_numbered: Array[Int32] = field(MAX_ROLL + 1)
    layout: Layout
    stakes: Array[Array[Int8]] = field(HEXES, MAX_SEATS)  # the cards that each seat draws there
    players: Array[Player] = field(MAX_SEATS)
    board: Board
    log: Array[events.Event] = field(LOG_SIZE)


@compiled
def seat_after(game: Catan, seat: int, steps: int) -> int:
    """Return the seat that plays `steps` turns after `seat`, within one round."""
    later = seat + steps
    return later if later < game.seats else later - game.seats


@compiled
def steps_to(game: Catan, seat: int, other: int) -> int:
    """Return how many turns after `seat` the `other` seat plays."""
    return other - seat if other >= seat else other - seat + game.seats


@compiled
def total_points(player: Player) -> int:
    """Return a player's points, with the hidden ones."""
    return player.points + player.cards[Card.VICTORY_POINT]


@compiled
def resume_turn(game: Catan) -> None:
    """Give the turn back to the current player, who may have played a card before rolling."""
    game.phase = Phase.MAIN if game.rolled else Phase.ROLL
