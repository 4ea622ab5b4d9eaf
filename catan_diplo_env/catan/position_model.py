"""A position as JSON data: its shape, and the checks that it is a state of Catan."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Final, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from catan_diplo_env.catan import box
from catan_diplo_env.catan.actions import OFFERS
from catan_diplo_env.catan.box import Card, Resource
from catan_diplo_env.catan.budgets import Moves, Points, Turns, TurnsLeft
from catan_diplo_env.catan.island import CORNERS, EDGE_LIST, HEXES
from catan_diplo_env.catan.options import MAX_OFFERS_PER_TURN, MAX_TURN_LIMIT, GivenBoard
from catan_diplo_env.catan.state import MAX_PLEDGE_ROUNDS, MAX_TALLY, Answer, Phase, Vote
from catan_diplo_env.core.compiler import Named
from catan_diplo_env.core.validation import Model

FORMAT: Final = 1
NO_CARDS = (0,) * box.RESOURCES
OPENING = (Phase.OPENING_SETTLEMENT, Phase.OPENING_ROAD)
BEFORE_THE_ROLL = (*OPENING, Phase.EMBARGO, Phase.JOIN_EMBARGO, Phase.ROLL)
ANSWERED = (Phase.JOIN_BLOCK, Phase.CHOOSE)
NEGOTIATING = (Phase.DRAFT, Phase.ANSWER, *ANSWERED)
JOINING = (Phase.JOIN_EMBARGO, Phase.JOIN_BLOCK)
VOTING = (Phase.EMBARGO, Phase.ANSWER, *JOINING)


def _member(names: type[Named]) -> BeforeValidator:
    def find(label: Any) -> Named:
        key = str(label).strip().upper()
        if key not in names.__members__:
            raise ValueError(f"{label!r} is not one of {', '.join(n.label for n in names)}")
        return names[key]

    return BeforeValidator(find)


def _by_name(names: type[Named]) -> BeforeValidator:
    """Let counts be written as {"ore": 2} as well as in a list."""

    def listed(counts: Any) -> Any:
        if not isinstance(counts, Mapping):
            return counts
        named = {_member(names).func(label): n for label, n in counts.items()}  # type: ignore[call-arg]
        return [named.get(member, 0) for member in names]

    return BeforeValidator(listed)


def _edge(corners: tuple[int, int]) -> tuple[int, int]:
    if (edge := (min(corners), max(corners))) not in EDGE_LIST:
        raise ValueError(f"corners {edge[0]} and {edge[1]} are not neighbours")
    return edge


_Five = Annotated[
    tuple[Annotated[int, Field(ge=0, le=box.SUPPLY)], ...], Field(min_length=5, max_length=5)
]
Resources = Annotated[_Five, _by_name(Resource)]
Cards = Annotated[_Five, _by_name(Card)]
Corner = Annotated[int, Field(ge=0, lt=CORNERS)]
Edge = Annotated[tuple[Corner, Corner], AfterValidator(_edge)]
SeatNumber = Annotated[int, Field(ge=0, lt=box.MAX_SEATS)]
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
    blocks: Annotated[
        tuple[TurnsLeft, ...], Field(min_length=5, max_length=5), _by_name(Resource)
    ] = NO_CARDS
    pledge: int = Field(0, ge=0, le=MAX_PLEDGE_ROUNDS * box.MAX_SEATS + 1)


class PowerData(Model):
    """A player's budget of one persuasion move for the whole game, and how many it has made."""

    moves: Moves = 0
    turns: Turns | None = None  # left out: the usual duration
    at_vp: Points = 0
    made: Total = 0


class PlayerData(Model):
    """One player. `points` and `road_length` are worked out anew from the pieces and cards."""

    hand: Resources = NO_CARDS
    settlements: list[Corner] = Field([], max_length=box.MAX_SETTLEMENTS)
    cities: list[Corner] = Field([], max_length=box.MAX_CITIES)
    roads: list[Edge] = Field([], max_length=box.MAX_ROADS)
    road_length: int = 0
    points: int = 0
    cards: Cards = NO_CARDS
    new_cards: Cards = NO_CARDS
    played: Cards = NO_CARDS
    known_to_all: Resources = NO_CARDS
    known_to: list[Resources] = Field([], max_length=box.MAX_SEATS)
    to_discard: Tally = 0
    discards: Resources = NO_CARDS
    give: Resources = NO_CARDS
    get: Resources = NO_CARDS
    answer: Annotated[Answer, _member(Answer)] = Answer.NONE
    pledge: int = Field(0, ge=0, le=MAX_PLEDGE_ROUNDS)
    forced: bool = False
    vote: Annotated[Vote, _member(Vote)] = Vote.NONE
    declined: Annotated[
        tuple[Tally, ...], Field(min_length=5, max_length=5), _by_name(Resource)
    ] = NO_CARDS
    toward: list[ConductData] = Field([], max_length=box.MAX_SEATS)
    bound: list[BondData] = Field([], max_length=box.MAX_SEATS)
    embargo: PowerData = Field(default_factory=PowerData)
    block: PowerData = Field(default_factory=PowerData)
    force_accept: PowerData = Field(default_factory=PowerData)
    followed: Total = 0
    offers: Total = 0
    trades: Total = 0
    received: Total = 0

    @model_validator(mode="after")
    def _check_cards(self) -> Self:
        _require(_within(self.new_cards, self.cards), "new_cards must be among its cards")
        _require(not self.played[Card.VICTORY_POINT], "victory points stay in cards, unplayed")
        _require(_within(self.discards, self.hand), "discards must be in its hand")
        _require(
            self.to_discard + sum(self.discards) <= sum(self.hand) // 2,
            "to_discard exceeds half its hand",
        )
        _require(_within(self.give, self.hand), "it does not hold the cards in give")
        _require(not any(map(min, self.give, self.get)), "give and get share a resource")
        return self


class Position(Model):
    """A whole game. `bank` and `deck` hold what the players do not, and may be left out."""

    format: Literal[1] = FORMAT
    options: dict[str, Any] = Field(default_factory=dict)
    board: GivenBoard | None = None
    robber: Annotated[int, Field(ge=0, lt=HEXES)] | None = None
    turn: int = Field(0, ge=0, le=MAX_TURN_LIMIT)
    current: SeatNumber = 0
    phase: Annotated[Phase, _member(Phase)] = Phase.ROLL
    roll: Annotated[int, Field(ge=2, le=box.MAX_ROLL)] | None = None
    rolled: bool = False
    card_played: bool = False
    free_roads: int = Field(0, ge=0, le=box.FREE_ROADS)
    offers_made: int = Field(0, ge=0, le=MAX_OFFERS_PER_TURN)
    audience: list[SeatNumber] = Field([], max_length=box.MAX_SEATS)
    persuader: SeatNumber | None = None
    bank: Resources | None = None
    deck: Cards | None = None
    longest_road: SeatNumber | None = None
    largest_army: SeatNumber | None = None
    players: list[PlayerData] = Field(min_length=box.MIN_SEATS, max_length=box.MAX_SEATS)

    @property
    def bank_left(self) -> list[int]:
        """The resource cards that no player holds."""
        return [box.SUPPLY - sum(p.hand[kind] for p in self.players) for kind in Resource]

    @property
    def deck_left(self) -> list[int]:
        """The development cards that no player has bought."""
        bought = [sum(p.cards[kind] + p.played[kind] for p in self.players) for kind in Card]
        return [int(box.DECK[kind]) - bought[kind] for kind in Card]

    @model_validator(mode="after")
    def _check(self) -> Self:
        holders = (self.longest_road, self.largest_army)
        for seat in (self.current, self.persuader, *holders, *self.audience):
            _require((seat or 0) < len(self.players), f"there is no seat {seat}")
        _check_stock("bank", self.bank, self.bank_left, Resource)
        _check_stock("deck", self.deck, self.deck_left, Card)
        _check_pieces(self)
        if self.phase in OPENING:
            _check_opening(self)
        _check_turn(self)
        _check_negotiation(self)
        _check_persuasion(self)
        return self


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _within(part: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    return all(some <= most for some, most in zip(part, whole, strict=True))


def _check_stock(
    name: str, given: tuple[int, ...] | None, left: list[int], kinds: type[Named]
) -> None:
    for kind in kinds:
        _require(left[kind] >= 0, f"the players have {-left[kind]} more {kind.label} than exist")
    _require(
        given is None or list(given) == left,
        f"the players' cards leave {left} for the {name}, not {list(given or ())}: correct "
        f"{name}, or leave it out",
    )


def _check_pieces(position: Position) -> None:
    buildings = Counter(c for p in position.players for c in (*p.settlements, *p.cities))
    roads = Counter(edge for player in position.players for edge in player.roads)
    for place, count in (*buildings.items(), *roads.items()):
        _require(count == 1, f"there are {count} pieces at {place}")
    for a, b in EDGE_LIST:
        _require(a not in buildings or b not in buildings, f"the buildings at {a} and {b} touch")


def _check_opening(position: Position) -> None:
    seats = range(len(position.players))
    order, placed = [*seats, *reversed(seats)], sum(len(p.roads) for p in position.players)
    fault = f"the pieces and current do not fit the phase {position.phase.label}"
    fault += " (set phase to roll or main for a game past its opening)"
    _require(order[placed : placed + 1] == [position.current], fault)
    for seat, player in enumerate(position.players):
        pending = seat == position.current and position.phase == Phase.OPENING_ROAD
        _require(not any(player.new_cards), "nobody has new_cards in the opening")
        served = [c for c in player.settlements if any(c in road for road in player.roads)]
        _require(len(served) == len(player.roads) == order[:placed].count(seat), fault)
        _require(len(player.settlements) == len(served) + pending and not player.cities, fault)


def _check_turn(position: Position) -> None:
    phase, players = position.phase, position.players
    _require(
        (phase == Phase.ROAD_BUILDING) == (position.free_roads > 0),
        "free_roads is above 0 in the phase road_building, and only then",
    )
    _require(
        any(p.to_discard for p in players)
        if phase == Phase.DISCARD
        else not any(p.to_discard or any(p.discards) for p in players),
        "someone has cards to discard in the phase discard, and only then",
    )
    for seat, player in enumerate(players):
        mine = seat == position.current
        _require(mine or not any(player.new_cards), "only the current player has new_cards")


def _check_negotiation(position: Position) -> None:
    phase, audience = position.phase, position.audience
    _require(
        (phase in NEGOTIATING) == bool(audience) and position.current not in audience,
        "an audience of opponents belongs to the phases draft, answer, join_block and choose, "
        "which need one",
    )
    offer, asked = position.players[position.current], phase in (Phase.ANSWER, *ANSWERED)
    for seat, player in enumerate(position.players):
        answering = asked and seat in audience
        proposing = phase in NEGOTIATING and seat == position.current
        has_cards, answer = any(player.give) or any(player.get), player.answer
        _require(answering or answer == Answer.NONE, f"seat {seat} has no offer to answer")
        _require(
            not has_cards or proposing or (answering and answer != Answer.REJECT),
            f"seat {seat} has give or get, but no offer, acceptance or draft",
        )
        _require(
            not (player.pledge or player.forced)
            or proposing
            or (answering and answer in (Answer.NONE, Answer.COUNTER)),
            f"seat {seat} has pledge or forced, but no offer, counter-offer or draft",
        )
        if player.forced and has_cards:
            sent = asked and (proposing or answer == Answer.COUNTER)
            common = [list(player.give), list(player.get)] in OFFERS.tolist()
            _require(sent and common, f"seat {seat} can force only a whole 1:1, 2:1 or 1:2 offer")
        if answer == Answer.COUNTER or (asked and proposing):
            _require(any(player.give) and any(player.get), f"seat {seat} must both give and get")
        if answer == Answer.ACCEPT:
            mirrored = (player.give, player.get) == (offer.get, offer.give)
            _require(mirrored, f"seat {seat} accepts, so it gives what the offer gets, and back")
    unanswered = any(position.players[seat].answer == Answer.NONE for seat in audience)
    _require(
        phase not in ANSWERED or not unanswered,
        "the phase is answer until all of the audience have answered, and then choose",
    )


def _check_persuasion(position: Position) -> None:
    phase, current = position.phase, position.current
    _require(
        (phase in JOINING) == (position.persuader not in (None, current)),
        "an opponent is the persuader in the phases join_embargo and join_block, and only then",
    )
    targets = set()
    for seat, player in enumerate(position.players):
        voter = phase in VOTING and seat not in (current, position.persuader)
        if phase == Phase.ANSWER and seat in position.audience:
            voter = (player.answer, player.vote) == (Answer.REJECT, Vote.YES)
        _require(voter or player.vote == Vote.NONE, f"seat {seat} has no such vote to cast")
        for other, bond in enumerate(player.bound):
            opponent = other != seat and other < len(position.players)
            _require(opponent or bond == BondData(), f"seat {seat} cannot be bound toward {other}")
            if bond.embargo:
                targets.add(other)
                parted = {seat, other} - {current} <= set(position.audience)
                _require(current not in (seat, other) or not parted, "an offer crosses an embargo")
    _require(len(targets) + (phase == Phase.EMBARGO) <= 1, "there is one embargo at a time")
