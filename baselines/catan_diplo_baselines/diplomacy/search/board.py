"""A position as the value network sees it: the units and the centres, between two phases."""

from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Int8,
    Int64,
    Record,
    bit,
    compiled,
    field,
    has,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import (
    CENTRES,
    FIRST_SEA,
    POWERS,
    PROVINCE,
    PROVINCES,
)
from catan_diplo_env.diplomacy.state import Diplomacy, Season, Unit, homes_of


class Board(Record):
    """Before a spring, builds and removals may still be due."""

    centres: Array[Int64] = field(POWERS)
    homes: Array[Int64] = field(POWERS)
    before_fall: Bool
    count: Int8
    units: Array[Unit] = field(PROVINCES)


@compiled
def clear_units(game: Diplomacy, board: Board) -> None:
    """Make a board of a game's centres, as of the end of its phase, without any unit."""
    board.before_fall, board.count = game.season < Season.FALL, 0
    for power in range(POWERS):
        board.centres[power], board.homes[power] = game.powers[power].centres, homes_of(game, power)


@compiled
def put(board: Board, power: int, arm: int, place: int) -> None:
    """Add a unit."""
    unit = board.units[board.count]
    unit.power, unit.arm, unit.place = power, arm, place
    board.count += 1


@compiled
def read_board(game: Diplomacy, board: Board) -> None:
    """Make a board of a game's centres and units, as if all stayed. The dislodged are left out."""
    clear_units(game, board)
    for province in game.provinces:
        if province.unit.power != NOBODY:
            put(board, province.unit.power, province.unit.arm, province.unit.place)


@compiled
def centre_at(place: int) -> int:
    """Return the supply centre in which a place lies, if any, as a set."""
    return CENTRES & bit(PROVINCE[place]) if PROVINCE[place] < FIRST_SEA else 0


@compiled
def capture_centres(board: Board) -> None:
    """Give each centre to the power whose unit stands in it."""
    for number in range(board.count):
        unit = board.units[number]
        taken = centre_at(unit.place) & ~board.centres[unit.power]
        if taken:
            for power in range(POWERS):
                board.centres[power] &= ~taken
            board.centres[unit.power] |= taken


@compiled
def appeal(board: Board, power: int, place: int) -> int:
    """Rank a retreat: to a centre that the power can take, to one of its own, or to neither."""
    if not centre_at(place):
        return 1
    return 2 if has(board.centres[power], PROVINCE[place]) else 3
