"""A game's memory, written out as a position."""

from collections.abc import Iterable
from typing import Any, cast

import numpy as np

from catan_diplo_env.catan.board import EDGE_LIST, HALF
from catan_diplo_env.catan.options import HARBOUR_NAMES, TERRAIN_NAMES, Options
from catan_diplo_env.catan.positions.model import AS_THEY_ARE, FORMAT
from catan_diplo_env.catan.state import (
    ENDLESS,
    EVERYONE,
    Answer,
    Catan,
    Conduct,
    Move,
    Phase,
    Player,
    Vote,
    total_points,
)
from catan_diplo_env.catan.trade.budgets import MOVES, TURNS
from catan_diplo_env.core.compiler import Bytes, members, view
from catan_diplo_env.core.rules import Setup
from catan_diplo_env.core.state import NOBODY


def position_of(setup: Setup, memory: Bytes) -> dict[str, Any]:
    """Return a game's state as JSON data."""
    game = view(Catan, memory)
    seats = range(game.seats)
    return {
        "format": FORMAT,
        "options": cast(Options, setup.options).for_position(),
        "board": {
            "terrain": [TERRAIN_NAMES[kind] for kind in game.layout.terrain],
            "numbers": _ints(game.layout.numbers),
            "harbours": [HARBOUR_NAMES[kind] for kind in game.layout.harbours],
        },
        "robber": int(game.robber),
        "turn": int(game.turn),
        "current": int(game.current),
        "phase": Phase(game.phase).label,
        "roll": int(game.roll) or None,
        "rolled": bool(game.rolled),
        "card_played": bool(game.card_played),
        "free_roads": int(game.free_roads),
        "offers_made": int(game.offers_made),
        "audience": list(members(game.audience)),
        "persuader": None if game.persuader == NOBODY else int(game.persuader),
        "bank": _ints(game.bank),
        "deck": _ints(game.deck),
        "longest_road": None if game.longest_road == NOBODY else int(game.longest_road),
        "largest_army": None if game.largest_army == NOBODY else int(game.largest_army),
        "players": [_player_data(game.players[seat], len(seats)) for seat in seats],
    }


def roads_of(player: Player) -> list[tuple[int, int]]:
    """Return a player's roads as pairs of corners."""
    return roads_in(player.roads)


def roads_in(halves: Iterable[int]) -> list[tuple[int, int]]:
    """Return a set of edges as pairs of corners."""
    sets = enumerate(halves)
    return [EDGE_LIST[half * HALF + offset] for half, roads in sets for offset in members(roads)]


def _player_data(player: Player, seats: int) -> dict[str, Any]:
    known = _ints(np.asarray(player.hand) - np.asarray(player.unseen))
    return {
        **{name: np.asarray(getattr(player, name)).tolist() for name in AS_THEY_ARE},
        "settlements": list(members(player.settlements)),
        "cities": list(members(player.cities)),
        "roads": [list(road) for road in roads_of(player)],
        "road_length": int(player.road_length),
        "points": int(total_points(player)),
        "known_to_all": known[EVERYONE],
        "known_to": known[:seats],
        "give": _ints(player.terms.give),
        "get": _ints(player.terms.get),
        "pledge": int(player.terms.pledge),
        "forced": bool(player.terms.forced),
        "answer": Answer(player.answer).label,
        "vote": Vote(player.vote).label,
        "toward": [
            dict(zip(Conduct.fields, row, strict=True)) for row in _ints(player.toward)[:seats]
        ],
        "bound": [_bond_data(*bond) for bond in _ints(player.bound)[:seats]],
        **_powers_data(player),
    }


def _bond_data(embargo: int, blocks: Iterable[int], pledge: int) -> dict[str, Any]:
    return {
        "embargo": TURNS.written(embargo),
        "blocks": list(map(TURNS.written, _ints(blocks))),
        "pledge": pledge,
    }


def _powers_data(player: Player) -> dict[str, Any]:
    powers = player.powers
    by_move = zip(*map(_ints, (powers.left, powers.turns, powers.at_vp, player.made)), strict=True)
    return {
        move.label: {
            "moves": MOVES.written(left if left == ENDLESS else min(left + made, MOVES.high)),
            **({} if move == Move.FORCE_ACCEPT else {"turns": TURNS.written(turns)}),
            "at_vp": at_vp,
            "made": made,
        }
        for move, (left, turns, at_vp, made) in zip(Move, by_move, strict=True)
    }


def _ints(counts: Iterable[Any]) -> list[Any]:
    return cast(list[Any], np.asarray(counts).tolist())
