"""Best-first search over the rest of a turn: building, buying and trading with the bank.

The node of highest priority is expanded, until the budget is spent or none is left open.
"""

from catan_diplo_baselines.catan.planner.economy import PRICE, Economy, read_economy, time_to
from catan_diplo_baselines.catan.search.evaluator import (
    WON,
    ActionValues,
    Evaluator,
    board_key,
    branch,
    play,
    seat_key,
    win_probability,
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
MAX_DEPTH = 24
CLOSED = -1.0  # as a priority
MOVES = (
    *(Action.ROAD, Action.SETTLEMENT, Action.CITY, Action.BUY_CARD),
    *(Action.ROAD_BUILDING, Action.YEAR_OF_PLENTY, Action.BANK),
)


class _Node(Record):
    """A position, held as the moves that lead to it from the root."""

    key: UInt64
    priority: Float64
    length: Int64
    moves: Array[Int16] = field(MAX_DEPTH)


class _Tree(Record):
    best: Float64
    count: Int64
    nodes: Array[_Node] = field(MAX_BUDGET + len(ACTION_NAMES))


@compiled
def best_turn_value(evaluator: Evaluator, game: Catan) -> float:
    """Return the current player's chance of winning after its best moves, which may be none."""
    return search_turn(evaluator, game, local(ActionValues))


@compiled_apart
def search_turn(evaluator: Evaluator, game: Catan, values: ActionValues) -> float:
    """Raise each first move's value to that of its best descendant, and return the best of all."""
    tree, position = scratch(_Tree), scratch(Catan)
    tree.count, node = 1, tree.nodes[0]
    clear(node)
    tree.best = node.priority = values.of[Action.END_TURN] = win_probability(evaluator, game)
    while node.priority != CLOSED and tree.count <= evaluator.budget and tree.best < WON:
        copy(position, game)
        for step in range(node.length):
            play(position, node.moves[step])
        _expand(evaluator, position, node, tree, values)
        node = _best_open_node(tree)
    return tree.best


@compiled
def _expand(
    evaluator: Evaluator, game: Catan, node: _Node, tree: _Tree, values: ActionValues
) -> None:
    """Add a node's children. Buying a card is a chance node, and is not expanded."""
    legal, after = local(ActionSet), scratch(Catan)
    turn.legal(game, game.current, legal)
    for action in each(legal):
        if KIND[action] not in MOVES:
            continue
        first = node.moves[0] if node.length else action
        if action == Action.BUY_CARD:
            value = _after_a_card(evaluator, game)
        else:
            branch(game, action, after)
            if not _add_child(node, action, after, tree):
                continue
            value = win_probability(evaluator, after)
            tree.nodes[tree.count - 1].priority = _priority(node, game, after, value)
        values.of[first], tree.best = max(values.of[first], value), max(tree.best, value)
    node.priority = CLOSED


@compiled
def _add_child(node: _Node, action: int, after: Catan, tree: _Tree) -> bool:
    """Add a node, unless it is a transposition: another has the same position."""
    key = rng.stir(seat_key(after, after.current, board_key(after)), after.free_roads)
    for number in range(tree.count):
        if tree.nodes[number].key == key:
            return False
    child = tree.nodes[tree.count]
    tree.count += 1
    copy(child, node)
    child.key, child.moves[node.length], child.length = key, action, node.length + 1
    return True


@compiled
def _priority(node: _Node, before: Catan, after: Catan, value: float) -> float:
    """The steps toward a piece may each look bad, so they are expanded before all else."""
    if node.length + 1 == MAX_DEPTH:
        return CLOSED
    if after.phase == Phase.ROAD_BUILDING:
        return max(value, node.priority)
    return value + WON * _nears_a_building(before, after)


@compiled
def _nears_a_building(before: Catan, after: Catan) -> bool:
    """Say whether a move brought a card for a building that the bank could now make up."""
    player, economy = after.players[after.current], local(Economy)
    then, now = pack(before.players[before.current].hand), pack(player.hand)
    read_economy(after, after.current, economy)
    for item in (Item.SETTLEMENT, Item.CITY):
        sites = city_sites(player) if item == Item.CITY else settlement_sites(after, player)
        nearer = packed_total(beyond(PRICE[item], now)) < packed_total(beyond(PRICE[item], then))
        if sites and nearer and time_to(economy, now, PRICE[item]) == 0:
            return True
    return False


@compiled
def _best_open_node(tree: _Tree) -> _Node:
    top = tree.nodes[0]
    for number in range(tree.count):
        if tree.nodes[number].priority > top.priority:
            top = tree.nodes[number]
    return top


@compiled
def _after_a_card(evaluator: Evaluator, game: Catan) -> float:
    """Return the mean chance over the deck, by stacking it with each kind of card in turn."""
    trial, chances = scratch(Catan), 0.0
    for card in range(CARDS):
        if game.deck[card]:
            copy(trial, game)
            clear(trial.deck)
            trial.deck[card] = total(game.deck)
            play(trial, Action.BUY_CARD)
            chances += game.deck[card] * win_probability(evaluator, trial)
    return chances / total(game.deck)
