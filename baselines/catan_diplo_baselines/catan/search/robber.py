"""Discards, the robber and thefts."""

from catan_diplo_baselines.catan.search.evaluator import (
    NONE,
    ActionValues,
    Evaluator,
    better,
    branch,
    play,
    win_probability,
)
from catan_diplo_env.catan.actions import Action
from catan_diplo_env.catan.board import ALL_HEXES
from catan_diplo_env.catan.constants import RESOURCES
from catan_diplo_env.catan.rules.hands import hand_over, kinds_in, pay, total
from catan_diplo_env.catan.rules.robber import victims
from catan_diplo_env.catan.state import Catan, Phase, steps_to
from catan_diplo_env.core.compiler import (
    bit,
    compiled,
    compiled_apart,
    copy,
    local,
    members,
    scratch,
)


@compiled_apart
def evaluate_hexes(evaluator: Evaluator, game: Catan, values: ActionValues) -> int:
    """Evaluate each hex, with the best theft there, and return the best move."""
    trial, thefts, best = scratch(Catan), scratch(ActionValues), NONE
    for hex_ in members(ALL_HEXES & ~bit(game.robber)):
        action = Action.ROBBER + hex_
        branch(game, action, trial)
        if trial.phase == Phase.STEAL:
            values.of[action] = thefts.of[evaluate_thefts(evaluator, trial, thefts)]
        else:
            values.of[action] = win_probability(evaluator, trial)
        best = better(values, action, best)
    return best


@compiled_apart
def evaluate_thefts(evaluator: Evaluator, game: Catan, values: ActionValues) -> int:
    """Evaluate each victim by the mean over its cards, and return the best move."""
    trial, best = scratch(Catan), NONE
    for other in members(victims(game)):
        action = Action.STEAL + steps_to(game, game.current, other) - 1
        hand, chances = game.players[other].hand, 0.0
        for resource in members(kinds_in(hand)):
            copy(trial, game)
            hand_over(trial.players[other], trial.players[game.current], resource, 1)
            chances += hand[resource] * win_probability(evaluator, trial)
        values.of[action] = chances / total(hand)
        best = better(values, action, best)
    return best


@compiled
def rob(evaluator: Evaluator, game: Catan) -> None:
    """Make the robber's best move, and steal whatever card chance gives."""
    if game.phase == Phase.ROBBER:
        play(game, evaluate_hexes(evaluator, game, local(ActionValues)))
    if game.phase == Phase.STEAL:
        play(game, evaluate_thefts(evaluator, game, local(ActionValues)))


@compiled
def evaluate_discards(evaluator: Evaluator, game: Catan, values: ActionValues) -> None:
    """Evaluate each card by the hand that is left once the least missed ones have followed it."""
    trial = scratch(Catan)
    for resource in range(RESOURCES):
        copy(trial, game)
        player = trial.players[evaluator.seat]
        pay(trial, player, player.discards)
        if player.hand[resource]:
            player.hand[resource] -= 1
            for _ in range(player.to_discard - 1):
                player.hand[_least_missed(evaluator, trial)] -= 1
            values.of[Action.DISCARD + resource] = win_probability(evaluator, trial)


@compiled
def _least_missed(evaluator: Evaluator, game: Catan) -> int:
    hand, best, most = game.players[evaluator.seat].hand, 0, -1.0
    for resource in members(kinds_in(hand)):
        hand[resource] -= 1
        worth = win_probability(evaluator, game)
        hand[resource] += 1
        if worth > most:
            best, most = resource, worth
    return best
