"""Catan's options, and the given board that one of them takes."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from catan_diplo_env.catan.board import HARBOURS, HEXES
from catan_diplo_env.catan.constants import (
    MAX_POINTS,
    MAX_SEATS,
    MIN_SEATS,
    NO_NUMBER,
    OPENING_SETTLEMENTS,
    TOKENS,
    Resource,
)
from catan_diplo_env.catan.state import MAX_PLEDGE_ROUNDS, OPEN
from catan_diplo_env.catan.trade.budgets import (
    MovesBySeat,
    PointsBySeat,
    TurnsBySeat,
    as_count,
    for_seat,
)
from catan_diplo_env.core.validation import TIDIED, Model

MAX_OFFERS_PER_TURN = 100
MAX_TURN_LIMIT = 1_000_000
_BUDGET = "How many {} a player may make in a game. If unset, none"
_THRESHOLD = "{} is legal only once some player shows this many points. If unset, from the start"

TERRAIN_NAMES = (*(resource.label for resource in Resource), "desert")
HARBOUR_NAMES = (*(resource.label for resource in Resource), "any")

_RULE_BOOK_NAMES = {
    **{"lumber": "wood", "wool": "sheep", "grain": "wheat", "3:1": "any"},
    **{"forest": "wood", "hills": "brick", "pasture": "sheep", "fields": "wheat"},
    "mountains": "ore",
}


def our_name(name: Any) -> Any:
    """Return our name for a resource, a tile or a card, as "wood" for "Lumber"."""
    if not isinstance(name, str):
        return name
    tidied = "_".join(name.lower().split())
    return _RULE_BOOK_NAMES.get(tidied, tidied)


_RENAMED = BeforeValidator(our_name)
Terrain = Annotated[Literal["wood", "brick", "sheep", "wheat", "ore", "desert"], _RENAMED]
Harbour = Annotated[Literal["wood", "brick", "sheep", "wheat", "ore", "any"], _RENAMED]
Number = Annotated[int, BeforeValidator(lambda number: NO_NUMBER if number is None else number)]


class GivenBoard(Model):
    """The tiles by hex number, and the harbours by theirs. Any mix with a desert will do."""

    terrain: list[Terrain] = Field(min_length=HEXES, max_length=HEXES)
    numbers: list[Number] = Field(min_length=HEXES, max_length=HEXES)
    harbours: list[Harbour] = Field(min_length=HARBOURS, max_length=HARBOURS)

    @model_validator(mode="after")
    def _check_numbers(self) -> Self:
        if "desert" not in self.terrain:
            raise ValueError("the robber needs a desert to start on")
        for hex_, (terrain, number) in enumerate(zip(self.terrain, self.numbers, strict=True)):
            if terrain == "desert" and number != NO_NUMBER:
                raise ValueError(f"hex {hex_} is a desert, so its number must be 0, not {number}")
            if terrain != "desert" and number not in TOKENS.tolist():
                raise ValueError(f"hex {hex_} needs a number from 2 to 12 but 7, not {number}")
        return self


class Options(Model):
    """The keyword arguments of every function in `catan_v0`."""

    players: int = Field(
        MAX_SEATS, ge=MIN_SEATS, le=MAX_SEATS, description="The number of players: 2, 3 or 4"
    )
    points_to_win: int = Field(
        10,
        gt=OPENING_SETTLEMENTS,
        le=MAX_POINTS,
        description=f"The victory points that win the game, from 3 to {MAX_POINTS}",
    )
    turn_limit: int = Field(
        1000,
        ge=1,
        le=MAX_TURN_LIMIT,
        description="The game is truncated, with no winner, after this many turns. "
        "Each player's turn counts as one",
    )
    trading: bool = Field(
        True, description="Whether players may trade with each other. The bank is always open"
    )
    offers_per_turn: int = Field(
        3,
        ge=0,
        le=MAX_OFFERS_PER_TURN,
        description="How many offers a player may make in its own turn",
    )
    board: GivenBoard | None = Field(
        None, description="The board to play on. By default each game has a random one"
    )
    keep_robber: bool = Field(
        False,
        description="Whether a player with an autopilot moves the robber and chooses whom to "
        "steal from. By default its autopilot does",
    )
    pledge_rounds: int = Field(
        3,
        ge=0,
        le=MAX_PLEDGE_ROUNDS,
        description="The most rounds for which an offer can promise not to rob the partner. "
        "With 0 there are no such pledges",
    )
    compliance: Annotated[Literal["always", "choice"], TIDIED] = Field(
        "always",
        description="With `always`, the other players have to go along with an embargo, a block "
        "or a force-accept. With `choice`, each decides for itself",
    )
    embargoes: MovesBySeat = Field(None, description=_BUDGET.format("embargoes"))
    embargo_turns: TurnsBySeat = Field(
        None, description="How many turns an embargo lasts. If unset, one for each player"
    )
    embargo_at_vp: PointsBySeat = Field(None, description=_THRESHOLD.format("An embargo"))
    blocks: MovesBySeat = Field(None, description=_BUDGET.format("blocks"))
    block_turns: TurnsBySeat = Field(
        None, description="How many turns a block lasts. If unset, one"
    )
    block_at_vp: PointsBySeat = Field(None, description=_THRESHOLD.format("A block"))
    force_accepts: MovesBySeat = Field(None, description=_BUDGET.format("force-accepts"))
    force_accept_at_vp: PointsBySeat = Field(None, description=_THRESHOLD.format("A force-accept"))

    def __hash__(self) -> int:
        return hash(self.model_dump_json())  # pydantic's own fails on a field that holds a list

    def fixed_powers(self, seat: int, learning: bool) -> list[list[int]]:
        """Return a seat's budgets, durations and thresholds, each by move: a count, or OPEN."""
        rows = [
            (self.embargoes, self.blocks, self.force_accepts),
            (self.embargo_turns, self.block_turns, None),
            (self.embargo_at_vp, self.block_at_vp, self.force_accept_at_vp),
        ]
        own = [[for_seat(option, seat, learning) for option in row] for row in rows]
        return [[OPEN if value is None else as_count(value) for value in row] for row in own]

    def for_position(self) -> dict[str, Any]:
        """Return what a position carries. Its players already have what was meant for learners."""
        seats = range(self.players)
        unused = () if self.keep_robber else ("keep_robber",)  # so that 0.2.0 can read it
        return {
            name: [for_seat(value, seat, False) for seat in seats]
            if isinstance(value, dict)
            else value
            for name, value in self.model_dump(exclude={"board", "players", *unused}).items()
        }
