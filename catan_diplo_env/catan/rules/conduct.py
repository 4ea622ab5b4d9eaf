"""Recording what players do to each other: as social events, and as running tallies."""

from catan_diplo_env.catan.state import Catan
from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.core.dilemma import Payoff
from catan_diplo_env.core.events import Kind, report, tallied


@compiled
def attack(game: Catan, cause: int, actor: int, target: int, amount: int) -> None:
    """Record an attack, which also answers those that the target has made."""
    report(game, Kind.ATTACK, cause, actor, target, amount)
    conduct = game.players[actor].toward[target]
    conduct.attacks = tallied(conduct.attacks)
    conduct.streak = tallied(conduct.streak)
    game.players[target].toward[actor].streak = 0


@compiled
def defect(game: Catan, cause: int, seat: int, other: int) -> None:
    """Record a harm that a player could have left undone."""
    report(game, Kind.DEFECT, cause, seat, other, 1)
    game.players[seat].defections += 1
    game.players[seat].dilemma_score += Payoff.TEMPTATION


@compiled
def cooperate(game: Catan, cause: int, seat: int, other: int) -> None:
    """Record that a player has passed up a chance to harm another."""
    report(game, Kind.COOPERATE, cause, seat, other, 1)
    game.players[seat].cooperations += 1
    game.players[seat].dilemma_score += Payoff.REWARD
    game.players[other].dilemma_score += Payoff.REWARD


@compiled
def score(game: Catan, cause: int, seat: int, points: int) -> None:
    """Change a player's points on the table, through a move of the current player."""
    game.players[seat].points += points
    kind = Kind.GAIN if points > 0 else Kind.LOSS
    report(game, kind, cause, game.current, seat, abs(points)).major = True
