"""What Diplomacy's bots share."""

import numpy as np

from catan_diplo_env.core.compiler import Array, compiled, compiled_view
from catan_diplo_env.core.graph import distances
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.map.tables import BORDERS, PLACES, PROVINCE, PROVINCES
from catan_diplo_env.diplomacy.state import Diplomacy, Stage, Verb, author_of

_COUNTS = BORDERS.sum(axis=2)
# By arm and place, the places next to it. The coasts of one province come together.
_NEIGHBOURS = np.argsort(np.where(BORDERS, PROVINCE, PLACES), kind="stable")[..., : _COUNTS.max()]
_NEIGHBOURS = np.ascontiguousarray(_NEIGHBOURS)
_WAYS = np.array([distances(borders) for borders in BORDERS])
# By arm, place and province, the fewest moves to it.
MOVES_TO = np.stack([_WAYS[..., number == PROVINCE].min(axis=2) for number in range(PROVINCES)], 2)


@compiled_view
def neighbours(arm: int, place: int) -> Array[int]:
    """Return the places to which a unit can move without a convoy."""
    return _NEIGHBOURS[arm, place, : _COUNTS[arm, place]]


@compiled
def keep_quiet(game: Diplomacy) -> int:
    """Return the action that sends no message, or declines a request."""
    return Action.PASS if game.stage == Stage.SPEAK else Action.DECLINE


@compiled
def ordered_into(game: Diplomacy, seat: int, target: int) -> bool:
    """Say whether a power has already ordered a unit to move or retreat into a province."""
    for number, province in enumerate(game.provinces):
        own = province.order.verb == Verb.MOVE and author_of(game, number) == seat
        if own and PROVINCE[province.order.target] == target:
            return True
    return False
