"""Recording what players do to each other: as social events, and as running tallies."""

from catan_diplo_env.catan.state import MAX_TALLY, Catan
from catan_diplo_env.core import events
from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.core.events import Event, Kind


@compiled
def report(game: Catan, kind: int, cause: int, actor: int, target: int, amount: int) -> Event:
    """Log an event that everyone sees, and return it."""
    event = events.append(game, game.log)
    event.kind, event.cause, event.amount = kind, cause, amount
    event.actor, event.target, event.private = actor, target, False
    return event


@compiled
def tallied(count: int) -> int:
    """Return a tally after one more."""
    return count + (count < MAX_TALLY)


@compiled
def attack(game: Catan, cause: int, actor: int, target: int, amount: int) -> None:
    """Record an attack, which also answers those that the target has made."""
    report(game, Kind.ATTACK, cause, actor, target, amount)
    conduct = game.players[actor].toward[target]
    conduct.attacks = tallied(conduct.attacks)
    conduct.streak = tallied(conduct.streak)
    game.players[target].toward[actor].streak = 0


@compiled
def score(game: Catan, cause: int, seat: int, points: int) -> None:
    """Change a player's points on the table, through a move of the current player."""
    game.players[seat].points += points
    report(game, Kind.GAIN if points > 0 else Kind.LOSS, cause, game.current, seat, abs(points))
