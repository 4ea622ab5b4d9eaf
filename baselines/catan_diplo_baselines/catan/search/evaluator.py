"""What every part of a search shares: trying a move, and the cached value of a position."""

import math

import numpy as np

from catan_diplo_baselines.catan.search.features import Features, turns_to_wait, write_features
from catan_diplo_baselines.catan.search.network import Network, strength_of
from catan_diplo_env.catan.actions import ACTION_NAMES
from catan_diplo_env.catan.constants import Card
from catan_diplo_env.catan.rules import turn
from catan_diplo_env.catan.rules.hands import total
from catan_diplo_env.catan.state import Catan
from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int64,
    Record,
    UInt64,
    compiled,
    compiled_apart,
    copy,
    field,
    scratch,
)
from catan_diplo_env.core.compiler.packed import pack
from catan_diplo_env.core.state import Status

CACHE_SIZE = np.uint64(1024)
WON = 1.0
NONE = -1  # as an action


class _CacheEntry(Record):
    key: UInt64
    odds: Float64  # exp(strength)


class Evaluator(Record):
    """The network, working for one seat through one decision. It caches recent values."""

    seat: Int64
    budget: Int64
    cache: Array[_CacheEntry] = field(int(CACHE_SIZE))
    network: Network


class ActionValues(Record):
    """By action, a chance of winning after it, or the sum of several."""

    of: Array[Float64] = field(len(ACTION_NAMES))


@compiled
def better(values: ActionValues, action: int, best: int) -> int:
    """Return an action if it is worth more than the best so far, which may be `NONE`."""
    return action if best == NONE or values.of[action] > values.of[best] else best


@compiled_apart
def play(game: Catan, action: int) -> None:
    """Play a move of the current player's."""
    turn.apply(game, game.current, action)


@compiled
def branch(game: Catan, action: int, trial: Catan) -> None:
    """Make `trial` the position after a move of the current player's."""
    copy(trial, game)
    play(trial, action)


@compiled
def win_probability(evaluator: Evaluator, game: Catan) -> float:
    """Return the chance that the evaluator's seat wins, if this turn ends here."""
    return win_probability_of(evaluator, game, evaluator.seat)


@compiled_apart
def win_probability_of(evaluator: Evaluator, game: Catan, seat: int) -> float:
    """Return any seat's chance."""
    if game.status == Status.TERMINATED:
        return WON * (seat == game.current)
    board, own, everyone = board_key(game), 0.0, 0.0
    for other in range(game.seats):
        odds = _odds(evaluator, game, other, seat_key(game, other, board))
        own, everyone = own + odds * (other == seat), everyone + odds
    return own / everyone


@compiled
def _odds(evaluator: Evaluator, game: Catan, seat: int, key: np.uint64) -> float:
    entry = evaluator.cache[int(key % CACHE_SIZE)]
    if entry.key != key:
        features = scratch(Features)
        write_features(game, seat, features)
        entry.key, entry.odds = key, math.exp(strength_of(evaluator.network, features))
    return entry.odds


@compiled
def board_key(game: Catan) -> np.uint64:
    """Return a hash of all on the table that a search can change, but for the robber."""
    key = np.uint64(total(game.deck))
    for player in game.players:
        for part in (player.settlements, player.cities, player.roads[0], player.roads[1]):
            key = rng.stir(key, part)
        key = rng.stir(rng.stir(key, player.played[Card.KNIGHT]), player.points)
    return key


@compiled
def seat_key(game: Catan, seat: int, board: np.uint64) -> np.uint64:
    """Return a hash of all that a seat's features follow from."""
    player, key = game.players[seat], rng.stir(rng.stir(board, seat), turns_to_wait(game, seat))
    for part in (pack(player.hand), pack(player.cards), pack(player.production)):
        key = rng.stir(key, part)
    return key
