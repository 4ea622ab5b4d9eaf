"""What a viewer can see of the turn under way. A viewer of None sees everything."""

from catan_diplo_env.catan.state import ANSWERED, Answer, Catan, Phase, total_points
from catan_diplo_env.core.compiler import has
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.core.state import Status

DRAFT = "draft"


def is_open(seat: int, viewer: int | None) -> bool:
    """Say whether the viewer sees a seat's secrets."""
    return viewer is None or viewer == seat


def phase_seen(game: Catan, viewer: int | None) -> Phase:
    """Return the phase. A draft is private."""
    hidden = int(game.phase) == Phase.DRAFT and not is_open(game.current, viewer)
    return Phase.MAIN if hidden else Phase(game.phase)


def points_seen(game: Catan, seat: int, viewer: int | None) -> int:
    """Return a seat's points. Victory point cards are shown at the end."""
    shown = is_open(seat, viewer) or int(game.status) != Status.RUNNING
    return int(total_points(game.players[seat]) if shown else game.players[seat].points)


def answer_seen(game: Catan, seat: int, viewer: int | None) -> str:
    """Return an addressee's answer, or `DRAFT` if it is making one up, or else nothing."""
    if not has(game.audience, seat) or not (is_open(seat, viewer) or game.phase in ANSWERED):
        return ""
    player = game.players[seat]
    if answer := Answer(player.answer):
        return answer.label
    terms = player.terms
    return DRAFT if any(terms.give) or any(terms.get) or terms.pledge or terms.forced else ""


def ending(game: Catan) -> str:
    """Say how the game has ended, if it has."""
    status = Status(game.status)
    if status != Status.TERMINATED:
        return f"The game was cut off after {game.turn} turns." if status else ""
    won = points_seen(game, game.current, None) >= game.points_to_win
    return f"{seat_name(game.current)} has won." if won else "The game was forfeited."
