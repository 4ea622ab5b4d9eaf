"""The rest of a turn: which building, buying and trading with the bank ends it best.

Positions are followed up best first, until the budget is spent or none is left.
"""

from catan_diplo_baselines.catan.planner.economy import PRICE, Economy, survey, time_to
from catan_diplo_baselines.catan.search.evaluator import (
    WON,
    Judge,
    Worths,
    board_key,
    branch,
    chance,
    play,
    seat_key,
)
from catan_diplo_env.catan.actions import ACTION_NAMES, KIND, Action
from catan_diplo_env.catan.constants import CARDS, Item
from catan_diplo_env.catan.rules import turn
from catan_diplo_env.catan.rules.building import city_sites, settlement_sites
from catan_diplo_env.catan.rules.hands import total
from catan_diplo_env.catan.state import Catan, Phase
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, each
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int16,
    Int64,
    Record,
    UInt64,
    clear,
    compiled,
    compiled_apart,
    copy,
    field,
    local,
    scratch,
)
from catan_diplo_env.core.compiler.packed import beyond, pack, packed_total

MAX_BUDGET = 2000
LONGEST_LINE = 24
FOLLOWED = -1.0  # as a promise
MOVES = (
    *(Action.ROAD, Action.SETTLEMENT, Action.CITY, Action.BUY_CARD),
    *(Action.ROAD_BUILDING, Action.YEAR_OF_PLENTY, Action.BANK),
)


class _Line(Record):
    """Some moves in a row, and where they lead."""

    key: UInt64
    promise: Float64
    length: Int64
    moves: Array[Int16] = field(LONGEST_LINE)


class _Lines(Record):
    best: Float64
    count: Int64
    entries: Array[_Line] = field(MAX_BUDGET + len(ACTION_NAMES))


@compiled
def best_end(judge: Judge, game: Catan) -> float:
    """Return the current player's chance after its best line, which may be to do nothing."""
    return weigh_moves(judge, game, local(Worths))


@compiled_apart
def weigh_moves(judge: Judge, game: Catan, worths: Worths) -> float:
    """Raise each first move's worth to that of its best line, and return the best of all."""
    lines, position = scratch(_Lines), scratch(Catan)
    lines.count, line = 1, lines.entries[0]
    clear(line)
    lines.best = line.promise = worths.of[Action.END_TURN] = chance(judge, game)
    while line.promise != FOLLOWED and lines.count <= judge.budget and lines.best < WON:
        copy(position, game)
        for step in range(line.length):
            play(position, line.moves[step])
        _follow(judge, position, line, lines, worths)
        line = _most_promising(lines)
    return lines.best


@compiled
def _follow(judge: Judge, game: Catan, line: _Line, lines: _Lines, worths: Worths) -> None:
    """List each line that is one move longer. One that buys a card goes no further."""
    legal, after = local(ActionSet), scratch(Catan)
    turn.legal(game, game.current, legal)
    for action in each(legal):
        if KIND[action] not in MOVES:
            continue
        first = line.moves[0] if line.length else action
        if action == Action.BUY_CARD:
            worth = _after_a_card(judge, game)
        else:
            branch(game, action, after)
            if not _extend(line, action, after, lines):
                continue
            worth = chance(judge, after)
            lines.entries[lines.count - 1].promise = _promise(line, game, after, worth)
        worths.of[first], lines.best = max(worths.of[first], worth), max(lines.best, worth)
    line.promise = FOLLOWED


@compiled
def _extend(line: _Line, action: int, after: Catan, lines: _Lines) -> bool:
    """Add a line, unless another leads to the same position."""
    key = rng.stir(seat_key(after, after.current, board_key(after)), after.free_roads)
    for number in range(lines.count):
        if lines.entries[number].key == key:
            return False
    longer = lines.entries[lines.count]
    lines.count += 1
    copy(longer, line)
    longer.key, longer.moves[line.length], longer.length = key, action, line.length + 1
    return True


@compiled
def _promise(line: _Line, before: Catan, after: Catan, worth: float) -> float:
    """The steps toward a piece may each look bad, so they are followed up before all else."""
    if line.length + 1 == LONGEST_LINE:
        return FOLLOWED
    if after.phase == Phase.ROAD_BUILDING:
        return max(worth, line.promise)
    return worth + WON * _nears_a_building(before, after)


@compiled
def _nears_a_building(before: Catan, after: Catan) -> bool:
    """Say whether a move brought a card for a building that the bank could now make up."""
    player, economy = after.players[after.current], local(Economy)
    then, now = pack(before.players[before.current].hand), pack(player.hand)
    survey(after, after.current, economy)
    for item in (Item.SETTLEMENT, Item.CITY):
        sites = city_sites(player) if item == Item.CITY else settlement_sites(after, player)
        nearer = packed_total(beyond(PRICE[item], now)) < packed_total(beyond(PRICE[item], then))
        if sites and nearer and time_to(economy, now, PRICE[item]) == 0:
            return True
    return False


@compiled
def _most_promising(lines: _Lines) -> _Line:
    top = lines.entries[0]
    for number in range(lines.count):
        if lines.entries[number].promise > top.promise:
            top = lines.entries[number]
    return top


@compiled
def _after_a_card(judge: Judge, game: Catan) -> float:
    """Return the mean chance over the deck, by stacking it with each kind of card in turn."""
    trial, chances = scratch(Catan), 0.0
    for card in range(CARDS):
        if game.deck[card]:
            copy(trial, game)
            clear(trial.deck)
            trial.deck[card] = total(game.deck)
            play(trial, Action.BUY_CARD)
            chances += game.deck[card] * chance(judge, trial)
    return chances / total(game.deck)
