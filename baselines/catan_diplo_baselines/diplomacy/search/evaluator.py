"""The value of a movement phase's orders: adjudicate them, and ask the network of the result."""

import numpy as np

from catan_diplo_baselines.diplomacy.caeneus.operations import subject_of, target_of, verb_of
from catan_diplo_baselines.diplomacy.common import neighbours
from catan_diplo_baselines.diplomacy.search.board import (
    Board,
    appeal,
    capture_centres,
    put,
    read_board,
)
from catan_diplo_baselines.diplomacy.search.mind import Plan
from catan_diplo_baselines.diplomacy.search.network import DISCOUNT, Network, Shares, write_shares
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int64,
    Record,
    UInt64,
    clear,
    compiled,
    compiled_apart,
    copy,
    field,
    popcount,
    scratch,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import NOWHERE, PLACES, POWERS, PROVINCE, Arm
from catan_diplo_env.diplomacy.rules.adjudication import adjudicate
from catan_diplo_env.diplomacy.rules.strengths import Resolution, Verdict, collect_orders, winner_at
from catan_diplo_env.diplomacy.state import Diplomacy, Season, Unit

CACHE_SIZE = np.uint64(2048)
LEAST_SLOPE = 1e-5  # of a share, by centres
_ZOBRIST = np.random.PCG64(0).random_raw((POWERS, len(Arm), PLACES))


class _CacheEntry(Record):
    key: UInt64
    shares: Shares


class Evaluator(Record):
    """The network, working on one phase. It caches recent values."""

    game: Diplomacy  # its orders are overwritten by each trial
    root: Board
    ending: Float64  # the chance that the game ends after this phase, or that the discount ends it
    slopes: Array[Float64] = field(POWERS)  # the share that a centre is worth to each power
    work: Int64  # the phases adjudicated so far
    cache: Array[_CacheEntry] = field(int(CACHE_SIZE))
    network: Network


@compiled_apart
def begin(evaluator: Evaluator, weights: Array[float]) -> None:
    """Prepare for the phase of the evaluator's game."""
    game, shares = evaluator.game, scratch(Shares)
    copy(evaluator.network, weights)
    clear(evaluator.cache)
    read_board(game, evaluator.root)
    evaluator.ending, evaluator.work = max(1 - DISCOUNT, _chance_of_ending(game)), 0
    write_shares(evaluator.network, evaluator.root, 1 - DISCOUNT, shares)
    for power, share in enumerate(shares.of):  # the derivative of a sum-of-squares share
        slope = 2 * share * (1 - share) / max(1, popcount(game.powers[power].centres))
        evaluator.slopes[power] = max(slope, LEAST_SLOPE)


@compiled
def _chance_of_ending(game: Diplomacy) -> float:
    if game.season not in (Season.FALL, Season.FALL_RETREATS):
        return 0.0
    return (game.year >= game.earliest_last_year) / max(1, game.last_year - game.year + 1)


@compiled_apart
def value_of(evaluator: Evaluator, board: Board, power: int) -> float:
    """Return a power's value, in centres, once the phase has left the units as on this board."""
    key = np.uint64(1)
    for number in range(board.count):
        unit = board.units[number]
        key += _ZOBRIST[unit.power, unit.arm, unit.place]
    entry = evaluator.cache[int(key % CACHE_SIZE)]
    if entry.key != key:
        if evaluator.game.season in (Season.FALL, Season.FALL_RETREATS):
            capture_centres(board)
        entry.key = key
        write_shares(evaluator.network, board, evaluator.ending, entry.shares)
    return entry.shares.of[power] / evaluator.slopes[power]


@compiled_apart
def value_after(evaluator: Evaluator, power: int, own: Plan, others: Plan) -> float:
    """Return a power's value, in centres, after it has played one plan and the others another."""
    game, resolution, board = evaluator.game, scratch(Resolution), scratch(Board)
    for number in range(evaluator.root.count):
        unit = evaluator.root.units[number]
        origin = PROVINCE[unit.place]
        operation = own.at[origin] if unit.power == power else others.at[origin]
        order = game.provinces[origin].order
        order.verb, order.subject = verb_of(operation), subject_of(operation)
        order.target = target_of(operation)
    collect_orders(game, resolution)
    adjudicate(resolution)
    _move_units(evaluator, resolution, board)
    evaluator.work += 1
    return value_of(evaluator, board, power)


@compiled
def _move_units(evaluator: Evaluator, resolution: Resolution, board: Board) -> None:
    copy(board, evaluator.root)
    board.count = 0
    for number in range(evaluator.root.count):
        unit = evaluator.root.units[number]
        origin, place = PROVINCE[unit.place], int(unit.place)
        if resolution.entries[origin].moves == Verdict.YES:
            place = evaluator.game.provinces[origin].order.target
        elif winner_at(resolution, origin, False) != NOWHERE:
            place = _retreat(resolution, board, unit, winner_at(resolution, origin, False))
        if place != NOWHERE:
            put(board, unit.power, unit.arm, place)


@compiled
def _retreat(resolution: Resolution, board: Board, unit: Unit, attacker: int) -> int:
    """Guess at a retreat, among the provinces that nobody fought for, and keep others from it."""
    chosen, most = NOWHERE, 0
    for place in neighbours(unit.arm, unit.place):
        entry = resolution.entries[PROVINCE[place]]
        empty = entry.power == NOBODY or entry.moves == Verdict.YES
        free = empty and entry.first_attacker == NOWHERE and PROVINCE[place] != attacker
        if free and appeal(board, unit.power, place) > most:
            chosen, most = place, appeal(board, unit.power, place)
    if chosen != NOWHERE:
        resolution.entries[PROVINCE[chosen]].first_attacker = attacker
    return chosen
