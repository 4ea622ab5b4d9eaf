"""A decision: each action is weighed in several worlds, and the best on average is taken."""

from pydantic import Field

from catan_diplo_baselines.catan.search import deals, draft, robber
from catan_diplo_baselines.catan.search.best_first import MAX_BUDGET, best_end, weigh_moves
from catan_diplo_baselines.catan.search.evaluator import (
    NONE,
    WON,
    Judge,
    Worths,
    better,
    branch,
    chance,
    chance_of,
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
    opponents: deals.Opponents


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
    judge, fresh = scratch(Judge), local(ActionSet)
    judge.seat, judge.budget = seat, mind.budget
    copy(judge.network, weights)
    clear(judge.memories)
    copy(fresh, legal)
    drop(fresh, mind.offered)
    action = _best_on_average(judge, game, fresh, mind)
    if KIND[action] == Action.OFFER:
        allow(mind.offered, action)
    return action


@compiled
def _best_on_average(judge: Judge, game: Catan, legal: ActionSet, mind: SearchMind) -> int:
    """Where nothing makes a difference, it rejects."""
    world, totals = scratch(Catan), local(Worths)
    best = Action.REJECT if allows(legal, Action.REJECT) else NONE
    for _ in range(1 if game.phase in OPENING else mind.worlds):
        copy(world, game)
        rng.fork(mind.rng, world.rng)
        resample_hidden(world, judge.seat)
        worths = local(Worths)
        _weigh(judge, world, legal, mind, worths)
        for action in each(legal):
            totals.of[action] += worths.of[action]
    for action in each(legal):
        best = better(totals, action, best)
    return best


@compiled
def _weigh(judge: Judge, world: Catan, legal: ActionSet, mind: SearchMind, worths: Worths) -> None:
    phase = world.phase
    if phase in OPENING:
        draft.weigh_places(judge, world, worths)
    elif phase == Phase.DISCARD:
        robber.weigh_discards(judge, world, worths)
    elif phase == Phase.ROBBER:
        robber.weigh_hexes(judge, world, worths)
    elif phase == Phase.STEAL:
        robber.weigh_thefts(judge, world, worths)
    elif phase == Phase.ANSWER:
        deals.weigh_answers(judge, world, legal, mind.opponents, worths)
    elif phase == Phase.CHOOSE:
        deals.weigh_partners(judge, world, legal, worths)
    elif allows(legal, Action.COMPLY):  # it joins an appeal against one who is likelier to win
        worths.of[Action.COMPLY] = chance_of(judge, world, world.current)
        worths.of[Action.DEFY] = chance(judge, world)
    else:
        _weigh_turn(judge, world, legal, mind, worths)


@compiled
def _weigh_turn(
    judge: Judge, world: Catan, legal: ActionSet, mind: SearchMind, worths: Worths
) -> None:
    """To pass is to leave the move to an autopilot."""
    trial = scratch(Catan)
    base = worths.of[Action.PASS] = weigh_moves(judge, world, worths)
    for action in each(legal):
        if KIND[action] in (Action.KNIGHT, Action.MONOPOLY):
            branch(world, action, trial)
            robber.rob(judge, trial)
            worths.of[action] = best_end(judge, trial)
    if base < WON and world.offers_made < world.offers_per_turn:
        deals.weigh_offers(judge, world, legal, base, mind.opponents, worths)
