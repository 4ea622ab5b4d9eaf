"""A game's state, written out as a position."""

from typing import Any, cast

from catan_diplo_env.catan.options import HARBOUR_NAMES, TERRAIN_NAMES, Options
from catan_diplo_env.catan.positions.fields import saved
from catan_diplo_env.catan.positions.model import (
    FORMAT,
    ConductData,
    PlayerData,
    Position,
    RestrictionData,
)
from catan_diplo_env.catan.state import ENDLESS, EVERYONE, Catan, Move, total_points
from catan_diplo_env.catan.trade.budgets import MOVES, TURNS
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.rules import Setup


def position_of(setup: Setup, memory: Bytes) -> dict[str, Any]:
    """Return a game's state as JSON data."""
    game: Any = view(Catan, memory)
    return saved(
        Position,
        game,
        format=FORMAT,
        options=cast(Options, setup.options).for_position(),
        board={
            "terrain": [TERRAIN_NAMES[kind] for kind in game.layout.terrain],
            "numbers": game.layout.numbers.tolist(),
            "harbours": [HARBOUR_NAMES[kind] for kind in game.layout.harbours],
        },
        bank=game.bank.tolist(),
        deck=game.deck.tolist(),
        players=[_player_data(game.players[seat], game.seats) for seat in range(game.seats)],
    )


def _player_data(player: Any, seats: int) -> dict[str, Any]:
    known = (player.hand - player.unseen).tolist()
    return saved(
        PlayerData,
        player,
        road_length=int(player.road_length),
        points=int(total_points(player)),
        known_to_all=known[EVERYONE],
        known_to=known[:seats],
        toward=[saved(ConductData, conduct) for conduct in player.toward[:seats]],
        bound=[saved(RestrictionData, restriction) for restriction in player.bound[:seats]],
        **_powers_data(player),
    )


def _powers_data(player: Any) -> dict[str, Any]:
    powers = player.powers
    columns = powers.left, powers.turns, powers.at_vp, player.made
    by_move = zip(*(column.tolist() for column in columns), strict=True)
    return {
        move.label: {
            "moves": MOVES.written(left if left == ENDLESS else min(left + made, MOVES.high)),
            **({} if move == Move.FORCE_ACCEPT else {"turns": TURNS.written(turns)}),
            "at_vp": at_vp,
            "made": made,
        }
        for move, (left, turns, at_vp, made) in zip(Move, by_move, strict=True)
    }
