"""Discards, the robber and thefts."""

from catan_diplo_baselines.catan.search.evaluator import (
    NONE,
    Judge,
    Worths,
    better,
    branch,
    chance,
    play,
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
def weigh_hexes(judge: Judge, game: Catan, worths: Worths) -> int:
    """Weigh each hex, with the best theft there, and return the best move."""
    trial, thefts, best = scratch(Catan), scratch(Worths), NONE
    for hex_ in members(ALL_HEXES & ~bit(game.robber)):
        action = Action.ROBBER + hex_
        branch(game, action, trial)
        if trial.phase == Phase.STEAL:
            worths.of[action] = thefts.of[weigh_thefts(judge, trial, thefts)]
        else:
            worths.of[action] = chance(judge, trial)
        best = better(worths, action, best)
    return best


@compiled_apart
def weigh_thefts(judge: Judge, game: Catan, worths: Worths) -> int:
    """Weigh each victim by the mean over its cards, and return the best move."""
    trial, best = scratch(Catan), NONE
    for other in members(victims(game)):
        action = Action.STEAL + steps_to(game, game.current, other) - 1
        hand, chances = game.players[other].hand, 0.0
        for resource in members(kinds_in(hand)):
            copy(trial, game)
            hand_over(trial.players[other], trial.players[game.current], resource, 1)
            chances += hand[resource] * chance(judge, trial)
        worths.of[action] = chances / total(hand)
        best = better(worths, action, best)
    return best


@compiled
def rob(judge: Judge, game: Catan) -> None:
    """Make the robber's best move, and steal whatever card chance gives."""
    if game.phase == Phase.ROBBER:
        play(game, weigh_hexes(judge, game, local(Worths)))
    if game.phase == Phase.STEAL:
        play(game, weigh_thefts(judge, game, local(Worths)))


@compiled
def weigh_discards(judge: Judge, game: Catan, worths: Worths) -> None:
    """Weigh each card by the hand that is left once the least missed ones have followed it."""
    trial = scratch(Catan)
    for resource in range(RESOURCES):
        copy(trial, game)
        player = trial.players[judge.seat]
        pay(trial, player, player.discards)
        if player.hand[resource]:
            player.hand[resource] -= 1
            for _ in range(player.to_discard - 1):
                player.hand[_least_missed(judge, trial)] -= 1
            worths.of[Action.DISCARD + resource] = chance(judge, trial)


@compiled
def _least_missed(judge: Judge, game: Catan) -> int:
    hand, best, most = game.players[judge.seat].hand, 0, -1.0
    for resource in members(kinds_in(hand)):
        hand[resource] -= 1
        worth = chance(judge, game)
        hand[resource] += 1
        if worth > most:
            best, most = resource, worth
    return best
