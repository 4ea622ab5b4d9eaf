"""The shape of a position as JSON data."""

from collections.abc import Mapping
from typing import Annotated, Any, Final, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from catan_diplo_env.catan import constants
from catan_diplo_env.catan.board import CORNERS, EDGE_LIST, HEXES
from catan_diplo_env.catan.constants import Card, Resource
from catan_diplo_env.catan.options import MAX_OFFERS_PER_TURN, MAX_TURN_LIMIT, GivenBoard, our_name
from catan_diplo_env.catan.state import MAX_PLEDGE_ROUNDS, Answer, Phase, Vote
from catan_diplo_env.catan.trade.budgets import Moves, Points, Turns, TurnsLeft
from catan_diplo_env.core.compiler import Named
from catan_diplo_env.core.events import MAX_TALLY
from catan_diplo_env.core.validation import Model, member_of

FORMAT: Final = 1
NO_CARDS = (0,) * constants.RESOURCES
# The keys of a player that hold its fields of the same name.
AS_THEY_ARE = (
    *("hand", "cards", "new_cards", "played", "to_discard", "discards", "declined"),
    *("followed", "offers", "trades", "received"),
)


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


class ConductData(Model):
    """How one player has treated another."""

    attacks: Tally = 0
    streak: Tally = 0
    spared: Tally = 0
    trades: Tally = 0
    refusals: Tally = 0
    kept: Tally = 0
    broken: Tally = 0


class BondData(Model):
    """What binds one player toward another, in turns left."""

    embargo: TurnsLeft = 0
    blocks: Annotated[tuple[TurnsLeft, ...], _FIVE, _by_name(Resource)] = NO_CARDS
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
    settlements: list[Corner] = Field([], max_length=constants.MAX_SETTLEMENTS)
    cities: list[Corner] = Field([], max_length=constants.MAX_CITIES)
    roads: list[Edge] = Field([], max_length=constants.MAX_ROADS)
    road_length: int = 0
    points: int = 0
    cards: Cards = NO_CARDS
    new_cards: Cards = NO_CARDS
    played: Cards = NO_CARDS
    known_to_all: Resources = NO_CARDS
    known_to: list[Resources] = Field([], max_length=constants.MAX_SEATS)
    to_discard: Tally = 0
    discards: Resources = NO_CARDS
    give: Resources = NO_CARDS
    get: Resources = NO_CARDS
    answer: Annotated[Answer, member_of(Answer)] = Answer.NONE
    pledge: int = Field(0, ge=0, le=MAX_PLEDGE_ROUNDS)
    forced: bool = False
    vote: Annotated[Vote, member_of(Vote)] = Vote.NONE
    declined: Annotated[tuple[Tally, ...], _FIVE, _by_name(Resource)] = NO_CARDS
    toward: list[ConductData] = Field([], max_length=constants.MAX_SEATS)
    bound: list[BondData] = Field([], max_length=constants.MAX_SEATS)
    embargo: AppealData = Field(default_factory=AppealData)
    block: AppealData = Field(default_factory=AppealData)
    force_accept: PowerData = Field(default_factory=PowerData)
    followed: Total = 0
    offers: Total = 0
    trades: Total = 0
    received: Total = 0


class Position(Model):
    """A whole game. `bank` and `deck` hold what the players do not, and may be left out."""

    format: Literal[1] = FORMAT
    options: dict[str, Any] = Field(default_factory=dict)
    board: GivenBoard | None = None
    robber: Annotated[int, Field(ge=0, lt=HEXES)] | None = None
    turn: int = Field(0, ge=0, le=MAX_TURN_LIMIT)
    current: SeatNumber = 0
    phase: Annotated[Phase, member_of(Phase)] = Phase.ROLL
    roll: Annotated[int, Field(ge=2, le=constants.MAX_ROLL)] | None = None
    rolled: bool = False
    card_played: bool = False
    free_roads: int = Field(0, ge=0, le=constants.FREE_ROADS)
    offers_made: int = Field(0, ge=0, le=MAX_OFFERS_PER_TURN)
    audience: list[SeatNumber] = Field([], max_length=constants.MAX_SEATS)
    persuader: SeatNumber | None = None
    bank: Resources | None = None
    deck: Cards | None = None
    longest_road: SeatNumber | None = None
    largest_army: SeatNumber | None = None
    players: list[PlayerData] = Field(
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
    def bonds(self) -> dict[tuple[int, int], BondData]:
        """The running bonds, by the seat that is bound and the one toward which it is."""
        return {
            (seat, other): bond
            for seat, player in enumerate(self.players)
            for other, bond in enumerate(player.bound)
            if bond.embargo or bond.pledge or any(bond.blocks)
        }
