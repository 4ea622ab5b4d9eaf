"""The opening: each of the planner's best places is rolled out with its placement policy."""

from catan_diplo_baselines.catan.planner import placement
from catan_diplo_baselines.catan.search.evaluator import (
    ActionValues,
    Evaluator,
    branch,
    play,
    win_probability,
)
from catan_diplo_env.catan.rules import turn
from catan_diplo_env.catan.state import OPENING, Catan, Phase
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidates, best
from catan_diplo_env.core.compiler import compiled, compiled_apart, local, scratch

ROLLOUT_COST = 8  # in positions of the budget


@compiled
def evaluate_places(evaluator: Evaluator, game: Catan, values: ActionValues) -> None:
    """Evaluate as many settlements, or roads, as the budget allows."""
    places, replies, trial = scratch(Candidates), scratch(Candidates), scratch(Catan)
    _list_places(game, places)
    for _ in range(min(places.count, 1 + evaluator.budget // ROLLOUT_COST)):
        place = best(places)
        place.vetoed = True
        branch(game, place.action, trial)
        while trial.phase in OPENING:
            _list_places(trial, replies)
            play(trial, best(replies).action)
        values.of[place.action] = win_probability(evaluator, trial)


@compiled_apart
def _list_places(game: Catan, places: Candidates) -> None:
    places.count, player, legal = 0, game.players[game.current], local(ActionSet)
    if game.phase == Phase.OPENING_SETTLEMENT:
        placement.propose_settlements(game, player, places)
    else:
        turn.legal(game, game.current, legal)
        placement.propose_roads(game, player, legal, places)
