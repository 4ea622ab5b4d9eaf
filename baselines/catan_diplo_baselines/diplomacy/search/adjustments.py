"""Retreats, builds and removals: an action has the network's value of the board after it."""

import math

from catan_diplo_baselines.diplomacy.caeneus.valuation import BASE
from catan_diplo_baselines.diplomacy.common import neighbours
from catan_diplo_baselines.diplomacy.search.board import Board, appeal, clear_units, put
from catan_diplo_baselines.diplomacy.search.evaluator import Evaluator, begin, value_of
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, each
from catan_diplo_env.core.candidates import Candidates, add, listed
from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Record,
    compiled,
    compiled_apart,
    copy,
    field,
    has,
    local,
    scratch,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.map.tables import BUILDS, FIRST_SEA, NOWHERE, PROVINCE, PROVINCES
from catan_diplo_env.diplomacy.state import Diplomacy, Season, Verb, author_of

RETREAT_SAMPLES = 16
WAIVING = 0.01  # the value of waiving a build. The network takes one that is due as good as made


class _Retreats(Record):
    places: Array[Int8] = field(PROVINCES)  # by origin, or NOWHERE
    arrivals: Array[Int8] = field(PROVINCES)


@compiled_apart
def propose_adjustments(
    weights: Array[float],
    game: Diplomacy,
    seat: int,
    legal: ActionSet,
    candidates: Candidates,
    stream: rng.Stream,
) -> None:
    """List every legal action. The worst is worth `BASE`, and the others more by their gain."""
    evaluator, draws, worst = scratch(Evaluator), local(rng.Stream), math.inf
    copy(evaluator.game, game)
    begin(evaluator, weights)
    rng.fork(stream, draws)
    for action in each(legal):
        if action == Action.WAIVE:
            value = math.inf
        elif game.season == Season.WINTER:
            value = _value_of_adjustment(evaluator, seat, action)
        else:
            value = _value_of_retreat(evaluator, seat, action, draws)
        add(candidates, action, value)
        worst = min(worst, value)
    for candidate in listed(candidates):
        waives = candidate.action == Action.WAIVE
        candidate.factual = WAIVING if waives else BASE + candidate.factual - worst
        candidate.potential = candidate.factual


@compiled
def _value_of_adjustment(evaluator: Evaluator, seat: int, action: int) -> float:
    """It follows those that the seat has ordered so far. The others' are still due."""
    game, board = evaluator.game, scratch(Board)
    clear_units(game, board)
    for number, province in enumerate(game.provinces):
        unit, order = province.unit, province.order
        verb = order.verb if author_of(game, number) == seat else Verb.NONE
        if verb == Verb.BUILD:
            put(board, seat, order.subject, order.target)
        elif unit.power != NOBODY and verb != Verb.DISBAND and action != Action.DISBAND + number:
            put(board, unit.power, unit.arm, unit.place)
    if KIND[action] == Action.BUILD:
        put(board, seat, BUILDS[action - Action.BUILD, 0], BUILDS[action - Action.BUILD, 1])
    return value_of(evaluator, board, seat)


@compiled
def _value_of_retreat(evaluator: Evaluator, seat: int, action: int, draws: rng.Stream) -> float:
    """Every action meets the same samples of the retreats that are secret, or still to come."""
    game, stream, total = evaluator.game, scratch(rng.Stream), 0.0
    copy(stream, draws)
    for _ in range(RETREAT_SAMPLES):
        retreats, board = local(_Retreats), scratch(Board)
        _draw_retreats(evaluator, seat, action, stream, retreats)
        copy(board, evaluator.root)
        for origin, place in enumerate(retreats.places):
            if place != NOWHERE and retreats.arrivals[PROVINCE[place]] == 1:
                unit = game.provinces[origin].dislodged
                put(board, unit.power, unit.arm, place)
        total += value_of(evaluator, board, seat)
    return total / RETREAT_SAMPLES


@compiled
def _draw_retreats(
    evaluator: Evaluator, seat: int, action: int, stream: rng.Stream, retreats: _Retreats
) -> None:
    for origin, province in enumerate(evaluator.game.provinces):
        place, order = NOWHERE, province.order
        if origin == evaluator.game.powers[seat].at_hand:
            place = action - Action.MOVE if KIND[action] == Action.MOVE else NOWHERE
        elif province.dislodged.power == seat and order.verb != Verb.NONE:
            place = order.target if order.verb == Verb.MOVE else NOWHERE
        elif province.dislodged.power != NOBODY:
            place = _likely_retreat(evaluator, origin, stream)
        retreats.places[origin] = place
        if place != NOWHERE:
            retreats.arrivals[PROVINCE[place]] += 1


@compiled
def _likely_retreat(evaluator: Evaluator, origin: int, stream: rng.Stream) -> int:
    game, chosen, total = evaluator.game, NOWHERE, 0
    unit, land, water = game.provinces[origin].dislodged, game.open_land, game.open_water
    for place in neighbours(unit.arm, unit.place):
        if has(land[origin], place) if place < FIRST_SEA else has(water[origin], place - FIRST_SEA):
            odds = appeal(evaluator.root, unit.power, place) ** 2
            total += odds
            chosen = place if rng.below(stream, total) < odds else chosen
    return chosen
