"""Who may see a draft, an offer or an answer.

Observations, determinizations, loaded positions, text and pictures all ask here. The compiled
functions take a seat. Those for display take a viewer, which may be None, who sees everything.
"""

from catan_diplo_env.catan.state import ANSWERED, Answer, Catan, Phase, total_points
from catan_diplo_env.core.compiler import compiled_or_plain, has
from catan_diplo_env.core.state import Status

DRAFT = "draft"


@compiled_or_plain
def draft_hidden(game: Catan, observer: int) -> bool:
    """Say whether another seat is drafting an offer, which looks like the main phase."""
    return game.phase == Phase.DRAFT and observer != game.current


@compiled_or_plain
def terms_public(game: Catan, seat: int) -> bool:
    """Say whether all see a seat's terms: an offer once it is sent, an answer once all are in."""
    return game.phase in ANSWERED or (game.phase == Phase.ANSWER and seat == game.current)


@compiled_or_plain
def sees_terms(game: Catan, observer: int, seat: int) -> bool:
    """Say whether an observer sees a seat's terms and its answer."""
    return observer == seat or terms_public(game, seat)


def is_open(seat: int, viewer: int | None) -> bool:
    """Say whether the viewer sees a seat's cards and its vote."""
    return viewer is None or viewer == seat


def phase_seen(game: Catan, viewer: int | None) -> Phase:
    """Return the phase as it looks to the viewer."""
    hidden = viewer is not None and draft_hidden(game, viewer)
    return Phase.MAIN if hidden else Phase(game.phase)


def points_seen(game: Catan, seat: int, viewer: int | None) -> int:
    """Return a seat's points. Victory point cards are shown at the end."""
    shown = is_open(seat, viewer) or int(game.status) != Status.RUNNING
    return int(total_points(game.players[seat]) if shown else game.players[seat].points)


def answer_seen(game: Catan, seat: int, viewer: int | None) -> str:
    """Return an addressee's answer, or `DRAFT` if it is drafting one, or else nothing."""
    if not has(game.audience, seat) or not (viewer is None or sees_terms(game, viewer, seat)):
        return ""
    player = game.players[seat]
    if answer := Answer(player.answer):
        return answer.label
    terms = player.terms
    return DRAFT if any(terms.give) or any(terms.get) or terms.pledge or terms.forced else ""
