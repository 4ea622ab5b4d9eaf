"""The keys of a position, in the order in which they are saved, with their bounds and defaults.

To save a new field of the state, add a key of the same name here. `fields.py` does the copying.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Final, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from catan_diplo_env.catan import constants
from catan_diplo_env.catan.board import CORNERS, EDGE_LIST, HEXES, as_halves, as_set, edges_in
from catan_diplo_env.catan.constants import Card, Resource
from catan_diplo_env.catan.options import MAX_OFFERS_PER_TURN, MAX_TURN_LIMIT, GivenBoard, our_name
from catan_diplo_env.catan.positions.fields import DERIVED, Stored, nullable
from catan_diplo_env.catan.state import MAX_PLEDGE_ROUNDS, ON_THE_DESERT, Answer, Phase, Vote
from catan_diplo_env.catan.trade.budgets import (
    TURNS_LEFT,
    Moves,
    Points,
    Turns,
    TurnsLeft,
    as_count,
)
from catan_diplo_env.core.compiler import Named, members
from catan_diplo_env.core.events import MAX_TALLY
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import Model, member_of

FORMAT: Final = 1
NO_CARDS = (0,) * constants.RESOURCES


def _by_name(names: type[Named]) -> BeforeValidator:
    """Let counts be written as {"ore": 2} as well as in a list."""
    find: Any = member_of(names).func

    def listed(counts: Any) -> Any:
        if not isinstance(counts, Mapping):
            return counts
        named = {find(our_name(label)): count for label, count in counts.items()}
        if len(named) < len(counts):
            raise ValueError(f"a {names.__name__.lower()} is named twice")
        return [named.get(member, 0) for member in names]

    return BeforeValidator(listed)


def _labels(names: type[Named]) -> Stored:
    return Stored(lambda number: names(number).label)


def _edge(corners: tuple[int, int]) -> tuple[int, int]:
    if (edge := (min(corners), max(corners))) not in EDGE_LIST:
        raise ValueError(f"corners {edge[0]} and {edge[1]} are not neighbours")
    return edge


_Count = Annotated[int, Field(ge=0, le=constants.SUPPLY)]
_FIVE = Field(min_length=constants.RESOURCES, max_length=constants.RESOURCES, fail_fast=True)
Resources = Annotated[tuple[_Count, ...], _FIVE, _by_name(Resource)]
Cards = Annotated[tuple[_Count, ...], _FIVE, _by_name(Card)]
Corner = Annotated[int, Field(ge=0, lt=CORNERS)]
Edge = Annotated[tuple[Corner, Corner], AfterValidator(_edge)]
SeatNumber = Annotated[int, Field(ge=0, lt=constants.MAX_SEATS)]
Tally = Annotated[int, Field(ge=0, le=MAX_TALLY)]
Total = Annotated[int, Field(ge=0, le=2**30)]
Hex = Annotated[int, Field(ge=0, lt=HEXES)]
Roll = Annotated[int, Field(ge=2, le=constants.MAX_ROLL)]

_SET = Stored(lambda bits: list(members(bits)), as_set)
_EDGES = Stored(lambda halves: list(map(list, edges_in(halves))), as_halves)
_SEAT = nullable(NOBODY)
_TERMS = Stored(within="terms")
_DURATION = Stored(TURNS_LEFT.written, as_count)
_DURATIONS = Stored(
    lambda turns: list(map(TURNS_LEFT.written, turns)), lambda turns: list(map(as_count, turns))
)


class ConductData(Model):
    """How one player has treated another."""

    attacks: Tally = 0
    streak: Tally = 0
    spared: Tally = 0
    trades: Tally = 0
    refusals: Tally = 0
    kept: Tally = 0
    broken: Tally = 0


class RestrictionData(Model):
    """One player's embargo, blocks and pledge toward another, in turns left."""

    embargo: Annotated[TurnsLeft, _DURATION] = 0
    blocks: Annotated[tuple[TurnsLeft, ...], _FIVE, _by_name(Resource), _DURATIONS] = NO_CARDS
    pledge: int = Field(0, ge=0, le=MAX_PLEDGE_ROUNDS * constants.MAX_SEATS + 1)


class PowerData(Model):
    """A player's budget of one persuasion move for the whole game, and how many it has made."""

    moves: Moves = 0
    at_vp: Points = 0
    made: Total = 0


class AppealData(PowerData):
    """The same for a move that lasts."""

    turns: Turns | None = None  # left out: the usual duration


class PlayerData(Model):
    """One player. `points` and `road_length` are worked out anew from the pieces and cards."""

    hand: Resources = NO_CARDS
    cards: Cards = NO_CARDS
    new_cards: Cards = NO_CARDS
    played: Cards = NO_CARDS
    to_discard: Tally = 0
    discards: Resources = NO_CARDS
    declined: Annotated[tuple[Tally, ...], _FIVE, _by_name(Resource)] = NO_CARDS
    followed: Total = 0
    offers: Total = 0
    trades: Total = 0
    received: Total = 0
    settlements: Annotated[list[Corner], _SET] = Field([], max_length=constants.MAX_SETTLEMENTS)
    cities: Annotated[list[Corner], _SET] = Field([], max_length=constants.MAX_CITIES)
    roads: Annotated[list[Edge], _EDGES] = Field([], max_length=constants.MAX_ROADS)
    road_length: Annotated[int, DERIVED] = 0
    points: Annotated[int, DERIVED] = 0
    known_to_all: Annotated[Resources, DERIVED] = NO_CARDS
    known_to: Annotated[list[Resources], DERIVED] = Field([], max_length=constants.MAX_SEATS)
    give: Annotated[Resources, _TERMS] = NO_CARDS
    get: Annotated[Resources, _TERMS] = NO_CARDS
    pledge: Annotated[int, _TERMS] = Field(0, ge=0, le=MAX_PLEDGE_ROUNDS)
    forced: Annotated[bool, Stored(bool, within="terms")] = False
    answer: Annotated[Answer, member_of(Answer), _labels(Answer)] = Answer.NONE
    vote: Annotated[Vote, member_of(Vote), _labels(Vote)] = Vote.NONE
    toward: Annotated[list[ConductData], DERIVED] = Field([], max_length=constants.MAX_SEATS)
    bound: Annotated[list[RestrictionData], DERIVED] = Field([], max_length=constants.MAX_SEATS)
    embargo: Annotated[AppealData, DERIVED] = Field(default_factory=AppealData)
    block: Annotated[AppealData, DERIVED] = Field(default_factory=AppealData)
    force_accept: Annotated[PowerData, DERIVED] = Field(default_factory=PowerData)


class Position(Model):
    """A whole game. `bank` and `deck` hold what the players do not, and may be left out."""

    format: Annotated[Literal[1], DERIVED] = FORMAT
    options: Annotated[dict[str, Any], DERIVED] = Field(default_factory=dict)
    board: Annotated[GivenBoard | None, DERIVED] = None
    robber: Annotated[Hex | None, nullable(ON_THE_DESERT)] = None
    turn: int = Field(0, ge=0, le=MAX_TURN_LIMIT)
    current: SeatNumber = 0
    phase: Annotated[Phase, member_of(Phase), _labels(Phase)] = Phase.ROLL
    roll: Annotated[Roll | None, nullable(0)] = None
    rolled: bool = False
    card_played: bool = False
    free_roads: int = Field(0, ge=0, le=constants.FREE_ROADS)
    offers_made: int = Field(0, ge=0, le=MAX_OFFERS_PER_TURN)
    audience: Annotated[list[SeatNumber], _SET] = Field([], max_length=constants.MAX_SEATS)
    persuader: Annotated[SeatNumber | None, _SEAT] = None
    bank: Annotated[Resources | None, DERIVED] = None
    deck: Annotated[Cards | None, DERIVED] = None
    longest_road: Annotated[SeatNumber | None, _SEAT] = None
    largest_army: Annotated[SeatNumber | None, _SEAT] = None
    players: Annotated[list[PlayerData], DERIVED] = Field(
        min_length=constants.MIN_SEATS, max_length=constants.MAX_SEATS
    )

    @property
    def bank_left(self) -> list[int]:
        """The resource cards that no player holds."""
        return [constants.SUPPLY - sum(p.hand[kind] for p in self.players) for kind in Resource]

    @property
    def deck_left(self) -> list[int]:
        """The development cards that no player has bought."""
        bought = [sum(p.cards[kind] + p.played[kind] for p in self.players) for kind in Card]
        return [int(constants.DECK[kind]) - bought[kind] for kind in Card]

    @property
    def restrictions(self) -> dict[tuple[int, int], RestrictionData]:
        """The running restrictions, by the seat that is bound and the one toward which it is."""
        return {
            (seat, other): restriction
            for seat, player in enumerate(self.players)
            for other, restriction in enumerate(player.bound)
            if restriction.embargo or restriction.pledge or any(restriction.blocks)
        }
