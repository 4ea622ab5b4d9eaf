"""Where the two engines' rules differ. fastcatan's hold, so that its bots play their own game.

Each ruling applies only in the case that explains it. Any other difference fails the check.
"""

from collections.abc import Iterator
from enum import StrEnum

import numpy as np

from catan_diplo_env.catan.actions import KIND
from catan_diplo_env.catan.constants import AWARD_POINTS
from catan_diplo_env.catan.state import Phase
from catan_diplo_env.catan_v0 import EDGE_CORNERS, Action
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.interfaces.game import Game
from lockstep.agreement import agrees_on, read, won_out_of_turn
from lockstep.edits import editing, permit
from lockstep.snapshot import Snapshot


class Ruling(StrEnum):
    """What fastcatan does and our rules do not."""

    SHORT_BANK = "a short bank paid nothing to a sole claimant"
    ROAD_LENGTH = "Longest Road left out a road that ends at an opponent's building"
    ROAD_TIE = "Longest Road went to one of several tied players"
    ROAD_PAST = "a bot built on past an opponent's building"
    EARLY_WIN = "a player won outside its own turn"


def before_bot_move(game: Game, theirs: Snapshot, action: int) -> Iterator[Ruling]:
    """Let a bot build from a corner that it reached before an opponent settled there."""
    if KIND[action] not in (Action.ROAD, Action.ROAD_BUILDING) or game.action_mask()[action]:
        return
    corners = _blocked_road_ends(game, theirs.seat)
    if KIND[action] == Action.ROAD:
        corners &= set(EDGE_CORNERS[action - Action.ROAD].tolist())
    if corners:
        permit(game, action)
        yield Ruling.ROAD_PAST


def after_move(before: Game, game: Game, theirs: Snapshot, action: int) -> Iterator[Ruling]:
    """Amend our game, which `action` has just led to from `before`."""
    if KIND[action] == Action.ROLL:
        yield from _short_bank(before, game, theirs)
    elif KIND[action] in (Action.ROAD, Action.SETTLEMENT):
        yield from _longest_road(game, theirs)
        yield from _second_free_road(game, theirs)
    if won_out_of_turn(theirs):
        yield Ruling.EARLY_WIN


def _short_bank(before: Game, game: Game, theirs: Snapshot) -> Iterator[Ruling]:
    emptied = (read(game, "bank") == 0) & (theirs.fields["bank"] > 0)
    for resource in np.flatnonzero(emptied):
        gains = (read(game, "hand") - read(before, "hand"))[:, resource]
        if np.count_nonzero(gains) == 1:
            with editing(game) as state:
                state.players[gains.argmax()].hand[resource] -= gains.max()
                state.bank[resource] += gains.max()
            yield Ruling.SHORT_BANK


def _longest_road(game: Game, theirs: Snapshot) -> Iterator[Ruling]:
    if agrees_on(game, theirs, "players.longest_road"):
        return
    lengths = read(game, "players.road_length").tolist()
    if _measured_short(game, theirs):
        yield Ruling.ROAD_LENGTH
    elif lengths.count(max(lengths)) > 1:
        yield Ruling.ROAD_TIE
    else:
        return
    holders = theirs.fields["players.longest_road"]
    with editing(game) as state:
        for seat, holds in enumerate(holders.tolist()):
            state.players[seat].points += AWARD_POINTS * (holds - int(seat == state.longest_road))
        state.longest_road = holders.argmax() if holders.any() else NOBODY


def _measured_short(game: Game, theirs: Snapshot) -> bool:
    shortfalls = read(game, "players.road_length") - np.array(theirs.road_lengths)
    return any(lost > 0 and _blocked_road_ends(game, seat) for seat, lost in enumerate(shortfalls))


def _second_free_road(game: Game, theirs: Snapshot) -> Iterator[Ruling]:
    """Go on with Road Building if the only places left are past an opponent's building."""
    if not agrees_on(game, theirs, "free_roads") and _blocked_road_ends(game, theirs.seat):
        with editing(game) as state:
            state.phase, state.free_roads = Phase.ROAD_BUILDING, theirs.fields["free_roads"]
        yield Ruling.ROAD_PAST


def _blocked_road_ends(game: Game, seat: int) -> set[int]:
    """Return the corners where a seat's roads meet an opponent's building."""
    buildings = read(game, "players.settlements") | read(game, "players.cities")
    blocked = np.delete(buildings, seat, axis=0).any(axis=0)
    ends = EDGE_CORNERS[np.flatnonzero(read(game, "players.roads")[seat])]
    return set(ends[blocked[ends]].tolist())
