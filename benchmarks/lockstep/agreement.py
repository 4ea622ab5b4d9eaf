"""Checking that our game and fastcatan's are in the same state."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.catan.state import Phase
from catan_diplo_env.catan_v0 import FIELDS
from catan_diplo_env.interfaces.game import Game
from lockstep.snapshot import Snapshot

_OWN_FIELDS = ("hand", "cards", "to_discard")  # which each seat sees only of itself


class DisagreementError(Exception):
    """The engines have parted, so the game cannot go on."""


def read(game: Game, name: str) -> NDArray[np.uint8]:
    """Return a field of our game, laid out as in `Snapshot.fields`."""
    return _field(_views(game, name in _OWN_FIELDS), name)


def phase_of(game: Game) -> Phase:
    """Return what our game waits for."""
    return Phase(read(game, "phase").argmax())


def agrees_on(game: Game, theirs: Snapshot, name: str) -> bool:
    """Say whether one field is the same in both."""
    return _same(read(game, name), theirs.fields[name])


def check(game: Game, theirs: Snapshot) -> None:
    """Raise unless cards, pieces, points, awards, the robber and whose move it is all agree."""
    if faults := [*_other_fields(game, theirs), *_other_course(game, theirs)]:
        raise DisagreementError(f"the engines differ in {', '.join(faults)}")


def _other_fields(game: Game, theirs: Snapshot) -> Iterable[str]:
    views, fields = _views(game, every_seat=True), dict(theirs.fields)
    if theirs.phase == Phase.DISCARD:  # our bank gets the discards only when all are chosen
        del fields["bank"]
    return (name for name, value in fields.items() if not _same(_field(views, name), value))


def _other_course(game: Game, theirs: Snapshot) -> Iterator[str]:
    if theirs.over:
        if not (game.over or won_out_of_turn(theirs)):
            yield "whether the game is over"
    elif not game.legal_actions(theirs.seat) and theirs.phase != Phase.ROAD_BUILDING:
        yield "whose move it is"
    elif game.over or theirs.phase not in (None, phase_of(game)):
        yield "the phase"


def won_out_of_turn(theirs: Snapshot) -> bool:
    """Say whether fastcatan has declared a winner who would, with us, have to wait for its turn."""
    return theirs.winner not in (None, theirs.seat)


def _views(game: Game, every_seat: bool) -> NDArray[np.uint8]:
    return np.array([game.observe(seat) for seat in range(game.seats if every_seat else 1)])


def _field(views: NDArray[np.uint8], name: str) -> NDArray[np.uint8]:
    return (views if name in _OWN_FIELDS else views[0])[..., FIELDS[name].index]


def _same(ours: NDArray[np.uint8], theirs: NDArray[Any]) -> bool:
    return ours.tobytes() == theirs.astype(np.uint8).tobytes()
