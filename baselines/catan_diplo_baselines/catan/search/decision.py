"""A decision: each action is evaluated in several determinizations, and the best mean wins.

A determinization, or world, is the game with all that the seat cannot see sampled anew.
"""

from pydantic import Field

from catan_diplo_baselines.catan.search import opening, robber, trades
from catan_diplo_baselines.catan.search.best_first import MAX_BUDGET, best_turn_value, search_turn
from catan_diplo_baselines.catan.search.evaluator import (
    NONE,
    WON,
    ActionValues,
    Evaluator,
    better,
    branch,
    win_probability,
    win_probability_of,
)
from catan_diplo_env.agents import Mind
from catan_diplo_env.catan.actions import KIND, Action
from catan_diplo_env.catan.observe.determinization import resample_hidden
from catan_diplo_env.catan.state import OPENING, Catan, Phase
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allow, allows, drop, each
from catan_diplo_env.core.compiler import (
    Array,
    Int64,
    clear,
    compiled,
    copy,
    local,
    scratch,
)
from catan_diplo_env.core.validation import Model

MAX_WORLDS = 1000


class Parameters(Model):
    """What a spec can set. A decision's work grows with both, and never with the clock."""

    worlds: int = Field(8, ge=1, le=MAX_WORLDS, description="Guesses at the hidden cards")
    budget: int = Field(
        100, ge=1, le=MAX_BUDGET, description="Positions after which a search of a turn stops"
    )


class SearchMind(Mind):
    """It remembers the offers that it has made in its turn, so as not to repeat one."""

    worlds: Int64
    budget: Int64
    turn: Int64
    offered: ActionSet
    opponents: trades.Opponents


@compiled
def decide(
    weights: Array[float], game: Catan, seat: int, legal: ActionSet, mind: SearchMind
) -> int:
    """Return the action of a seat whose network has these weights."""
    if game.phase == Phase.ROLL:
        robbed = game.stakes[game.robber][seat] > 0
        return Action.KNIGHT if robbed and allows(legal, Action.KNIGHT) else Action.ROLL
    if game.phase == Phase.DRAFT:
        return Action.WITHDRAW
    if game.phase != Phase.MAIN and allows(legal, Action.PASS):
        return Action.PASS
    if mind.turn != game.turn or seat != game.current:
        mind.turn = game.turn
        clear(mind.offered)
    evaluator, fresh = scratch(Evaluator), local(ActionSet)
    evaluator.seat, evaluator.budget = seat, mind.budget
    copy(evaluator.network, weights)
    clear(evaluator.cache)
    copy(fresh, legal)
    drop(fresh, mind.offered)
    action = _best_on_average(evaluator, game, fresh, mind)
    if KIND[action] == Action.OFFER:
        allow(mind.offered, action)
    return action


@compiled
def _best_on_average(evaluator: Evaluator, game: Catan, legal: ActionSet, mind: SearchMind) -> int:
    """Where nothing makes a difference, it rejects."""
    sample, totals = scratch(Catan), local(ActionValues)
    best = Action.REJECT if allows(legal, Action.REJECT) else NONE
    for _ in range(1 if game.phase in OPENING else mind.worlds):
        copy(sample, game)
        rng.fork(mind.rng, sample.rng)
        resample_hidden(sample, evaluator.seat)
        values = local(ActionValues)
        _evaluate(evaluator, sample, legal, mind, values)
        for action in each(legal):
            totals.of[action] += values.of[action]
    for action in each(legal):
        best = better(totals, action, best)
    return best


@compiled
def _evaluate(
    evaluator: Evaluator, sample: Catan, legal: ActionSet, mind: SearchMind, values: ActionValues
) -> None:
    phase = sample.phase
    if phase in OPENING:
        opening.evaluate_places(evaluator, sample, values)
    elif phase == Phase.DISCARD:
        robber.evaluate_discards(evaluator, sample, values)
    elif phase == Phase.ROBBER:
        robber.evaluate_hexes(evaluator, sample, values)
    elif phase == Phase.STEAL:
        robber.evaluate_thefts(evaluator, sample, values)
    elif phase == Phase.ANSWER:
        trades.evaluate_answers(evaluator, sample, legal, mind.opponents, values)
    elif phase == Phase.CHOOSE:
        trades.evaluate_partners(evaluator, sample, legal, values)
    elif allows(legal, Action.COMPLY):  # it joins an appeal against one who is likelier to win
        values.of[Action.COMPLY] = win_probability_of(evaluator, sample, sample.current)
        values.of[Action.DEFY] = win_probability(evaluator, sample)
    else:
        _evaluate_turn(evaluator, sample, legal, mind, values)


@compiled
def _evaluate_turn(
    evaluator: Evaluator, sample: Catan, legal: ActionSet, mind: SearchMind, values: ActionValues
) -> None:
    """To pass is to leave the move to an autopilot."""
    trial = scratch(Catan)
    base = values.of[Action.PASS] = search_turn(evaluator, sample, values)
    for action in each(legal):
        if KIND[action] in (Action.KNIGHT, Action.MONOPOLY):
            branch(sample, action, trial)
            robber.rob(evaluator, trial)
            values.of[action] = best_turn_value(evaluator, trial)
    if base < WON and sample.offers_made < sample.offers_per_turn:
        trades.evaluate_offers(evaluator, sample, legal, base, mind.opponents, values)
