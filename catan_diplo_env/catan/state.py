"""The whole state of a game of Catan."""

from catan_diplo_env.catan.board import CORNERS, HALVES, HARBOURS, HEXES
from catan_diplo_env.catan.constants import (
    BANK_RATE,
    CARDS,
    MAX_KNIGHTS,
    MAX_POINTS,
    MAX_PRODUCTION,
    MAX_ROADS,
    MAX_ROLL,
    MAX_SEATS,
    RED_PIPS,
    RESOURCES,
    SUPPLY,
    Card,
)
from catan_diplo_env.core import events
from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Byte,
    Int8,
    Int32,
    Int64,
    Named,
    Record,
    bit,
    compiled,
    compiled_or_plain,
    field,
)
from catan_diplo_env.core.events import MAX_TALLY
from catan_diplo_env.core.state import State

EVERYONE = MAX_SEATS  # as an observer: one who took part in no theft
OBSERVERS = MAX_SEATS + 1
LOG_SIZE = 32
MAX_PLEDGE_ROUNDS = 10
ENDLESS = 127  # as a budget or a duration
ON_THE_DESERT = -1  # as the robber's hex, until the tiles are laid
OPEN = -1  # as a power that no option fixes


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
    EMBARGO = 11
    JOIN_EMBARGO = 12
    JOIN_BLOCK = 13


OPENING = (Phase.OPENING_SETTLEMENT, Phase.OPENING_ROAD)
EMBARGOING = (Phase.EMBARGO, Phase.JOIN_EMBARGO)
BEFORE_THE_ROLL = (*OPENING, *EMBARGOING, Phase.ROLL)
ANSWERED = (Phase.JOIN_BLOCK, Phase.CHOOSE)
NEGOTIATING = (Phase.DRAFT, Phase.ANSWER, *ANSWERED)
JOINING = (Phase.JOIN_EMBARGO, Phase.JOIN_BLOCK)
VOTING = (Phase.EMBARGO, Phase.ANSWER, *JOINING)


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
    PLEDGE = 9
    EMBARGO = 10
    BLOCK = 11
    FORCE_ACCEPT = 12


class Answer(Named):
    """A player's answer to the offer on the table."""

    NONE = 0
    REJECT = 1
    ACCEPT = 2
    COUNTER = 3


class Move(Named):
    """The persuasion moves."""

    EMBARGO = 0
    BLOCK = 1
    FORCE_ACCEPT = 2


class Vote(Named):
    """Whether a player wants to make, or to join, an embargo or a block."""

    NONE = 0
    NO = 1
    YES = 2


class Layout(Record):
    """The tiles as they were laid."""

    terrain: Array[Int8] = field(HEXES)
    numbers: Array[Int8] = field(HEXES)
    harbours: Array[Int8] = field(HARBOURS)


class Board(Record):
    """The board as every seat sees it, kept ready to be copied into observations."""

    terrain: Array[Array[Int8]] = field(HEXES, RESOURCES, doc="Each hex's resource, one-hot")
    number: Array[Int8] = field(HEXES, high=MAX_ROLL, doc="Each hex's number; 0 for the desert")
    pips: Array[Int8] = field(
        HEXES, high=RED_PIPS, doc="Each hex's pips: the rolls in 36 that make its number"
    )
    robber: Array[Int8] = field(HEXES, doc="The robber's hex, one-hot")
    harbour: Array[Array[Int8]] = field(
        HARBOURS, RESOURCES + 1, doc="Each harbour's resource, one-hot; the last is 3:1"
    )
    production: Array[Array[Int8]] = field(
        CORNERS,
        RESOURCES,
        high=3 * RED_PIPS,
        doc="Each corner's pips by resource, leaving out the robber's hex",
    )


class Terms(Record):
    """A trade, from the side of the player who proposes it."""

    give: Array[Int8] = field(
        RESOURCES, high=SUPPLY, doc="Cards that the player gives in its offer, answer or draft"
    )
    get: Array[Int8] = field(RESOURCES, high=SUPPLY, doc="Cards that the player gets in that trade")
    pledge: Int8 = field(
        high=MAX_PLEDGE_ROUNDS, doc="Rounds for which the player pledges not to rob its partner"
    )
    forced: Int8 = field(doc="Whether the player backs that trade with a force-accept")


class Conduct(Record):
    """How one player has treated another. Counts stop at `MAX_TALLY`."""

    attacks: Int8 = field(high=MAX_TALLY, doc="Attacks by `a` on `b`, not counting thefts")
    streak: Int8 = field(high=MAX_TALLY, doc="Attacks by `a` on `b` since `b` last attacked `a`")
    spared: Int8 = field(
        high=MAX_TALLY, doc="Robber moves by `a` to a hex where `b` had no building"
    )
    trades: Int8 = field(high=MAX_TALLY, doc="Trades between `a` and `b`")
    refusals: Int8 = field(high=MAX_TALLY, doc="Offers by `b` that `a` rejected")
    kept: Int8 = field(high=MAX_TALLY, doc="Pledges to `b` that `a` kept")
    broken: Int8 = field(high=MAX_TALLY, doc="Pledges to `b` that `a` broke")


class Restriction(Record):
    """One player's embargo, blocks and pledge toward another, in turns left, this one included."""

    embargo: Int8 = field(high=ENDLESS, doc="Turns left of `a`'s embargo on `b`; 127 is permanent")
    blocks: Array[Int8] = field(
        RESOURCES, high=ENDLESS, doc="Turns left of `a`'s block on `b`, by resource"
    )
    pledge: Int8 = field(high=ENDLESS, doc="Turns left of `a`'s pledge not to rob `b`")


class Powers(Record):
    """A player's budget, duration and threshold for each persuasion `Move`."""

    left: Array[Int8] = field(
        len(Move),
        high=ENDLESS,
        doc="Embargoes, blocks and force-accepts that the player has left; 127 is unlimited",
    )
    turns: Array[Int8] = field(
        len(Move), high=ENDLESS, doc="Turns for which each of those moves lasts; 127 is permanent"
    )
    at_vp: Array[Int8] = field(
        len(Move),
        high=MAX_POINTS,
        doc="Visible points that the leader needs before each move is legal",
    )


class PublicPlayer(Record):
    """What everyone knows of a player, kept ready to be copied into observations."""

    points: Int8 = field(
        high=MAX_POINTS, doc="Victory points, without the hidden victory point cards"
    )
    road_length: Int8 = field(high=MAX_ROADS, doc="The length of the player's longest road")
    production: Array[Byte] = field(
        RESOURCES,
        high=MAX_PRODUCTION,
        doc="Expected cards of each resource per 36 rolls, leaving out the robber's hex",
    )
    rates: Array[Int8] = field(
        RESOURCES,
        high=BANK_RATE,
        doc="Cards of each resource that the player pays the bank for one card",
    )
    played: Array[Int8] = field(CARDS, high=MAX_KNIGHTS, doc="Development cards played, by kind")
    declined: Array[Int8] = field(
        RESOURCES,
        high=MAX_TALLY,
        doc="This turn's offers that the player rejected or countered, by resource asked for",
    )
    powers: Powers


class Player(PublicPlayer):
    """One player's pieces, cards and history."""

    settlements: Int64
    cities: Int64
    roads: Array[Int64] = field(HALVES)
    road_ends: Int64  # the corners that its roads touch
    hand: Array[Int8] = field(RESOURCES)
    unseen: Array[Array[Int8]] = field(OBSERVERS, RESOURCES)  # of the hand, what each cannot name
    cards: Array[Int8] = field(CARDS)
    new_cards: Array[Int8] = field(CARDS)  # those of `cards` that were bought this turn
    to_discard: Int8
    discards: Array[Int8] = field(RESOURCES)  # chosen, and in the hand until all have chosen
    terms: Terms  # its offer, answer or draft
    answer: Int8
    vote: Int8
    toward: Array[Conduct] = field(MAX_SEATS)
    bound: Array[Restriction] = field(MAX_SEATS)
    fixed: Powers  # by the options, or OPEN; `left` is the whole budget
    made: Array[Int32] = field(len(Move))
    followed: Int32  # the others' persuasion moves with which it complied
    offers: Int32  # and counter-offers
    trades: Int32
    received: Int32  # cards, by trade with players
    defections: Int32  # these three count from the start of the episode
    cooperations: Int32
    dilemma_score: Int32


class Catan(State):
    """One game, with its options."""

    seats: Int8
    points_to_win: Int8
    offers_per_turn: Int8  # 0 when trading is off
    pledge_rounds: Int8
    free_choice: Bool  # whether listeners decide if they comply
    random_board: Bool
    turn_limit: Int32

    current: Int8
    phase: Int8
    rolled: Bool
    roll: Int8  # 0 until then, or if a written position leaves it out
    card_played: Bool
    free_roads: Int8
    offers_made: Int8
    audience: Int8  # the seats to which the offer is made
    waiting: Int8  # the seats that have yet to discard, answer or vote
    persuader: Int8  # whose appeal the listeners are deciding on
    bound: Bool  # False only if no restriction is running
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
    fixed_for_learner: Array[Powers] = field(MAX_SEATS)  # `Player.fixed`, if a learner sits there


@compiled_or_plain
def seat_after(game: Catan, seat: int, steps: int) -> int:
    """Return the seat that plays `steps` turns after `seat`, within one round."""
    later = seat + steps
    return later if later < game.seats else later - game.seats


@compiled
def steps_to(game: Catan, seat: int, other: int) -> int:
    """Return how many turns after `seat` the `other` seat plays."""
    return other - seat if other >= seat else other - seat + game.seats


@compiled_or_plain
def opponents_of(game: Catan, seat: int) -> int:
    """Return the set of all other seats."""
    return bit(game.seats) - 1 & ~bit(seat)


@compiled_or_plain
def total_points(player: Player) -> int:
    """Return a player's points, with the hidden ones."""
    return player.points + player.cards[Card.VICTORY_POINT]


@compiled_or_plain
def appeal_at_issue(game: Catan) -> int:
    """Return the `Move` that a vote is about: an embargo before the roll, and a block after it."""
    return Move.BLOCK if game.rolled else Move.EMBARGO


@compiled
def resume_turn(game: Catan) -> None:
    """Give the turn back to the current player, who may have played a card before rolling."""
    game.phase = Phase.MAIN if game.rolled else Phase.ROLL
