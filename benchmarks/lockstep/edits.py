"""Changes to a running game that no move or position can make: the only use of `Game`'s insides.

A position cannot choose the chance to come, and loading one awards Longest Road by our rules.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

from catan_diplo_env.catan.state import Catan, total_points
from catan_diplo_env.core.action_set import allow
from catan_diplo_env.core.compiler import in_python, view
from catan_diplo_env.core.engine import kernels
from catan_diplo_env.core.engine.layout import GameHeader
from catan_diplo_env.core.state import Status
from catan_diplo_env.interfaces.game import Game


def rekeyed(game: Game, key: int) -> Game:
    """Return a copy with other chance to come."""
    twin = game.clone()
    _state(twin).rng.key = key
    return twin


def permit(game: Game, action: int) -> None:
    """Let the seat to act take, this once, an action that our rules forbid."""
    in_python(allow)(view(GameHeader, game._row).legal, action)


@contextlib.contextmanager
def editing(game: Game) -> Iterator[Any]:
    """Give the state to write to, then work out anew whether it is won and what is legal."""
    state = _state(game)
    yield state
    won = in_python(total_points)(state.players[state.current]) >= state.points_to_win
    state.status = Status.TERMINATED if won else Status.RUNNING
    seat = kernels.resume.run(game._engine.config, game._row)
    game._seat = None if won else seat


def _state(game: Game) -> Any:
    return view(Catan, game._row[game._engine.state])
