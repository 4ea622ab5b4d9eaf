"""The picture, narration and prompts, put together for the viewer."""

from catan_diplo_env.catan.display import island, narration, panel, prompts
from catan_diplo_env.catan.display.palette import COLOURS, SIZE
from catan_diplo_env.catan.observe.visibility import points_seen
from catan_diplo_env.catan.state import OPENING, Catan
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.display.picture import Picture
from catan_diplo_env.core.display.presenter import Presenter


def picture(memory: Bytes, viewer: int | None) -> Picture:
    """Draw the board, and beside it the players and the offer on the table."""
    game = view(Catan, memory)
    caption = "Opening" if int(game.phase) in OPENING else f"Turn {game.turn + 1}"
    scores = tuple(points_seen(game, seat, viewer) for seat in range(game.seats))
    layers = *island.layers(game), *panel.layers(game, viewer, caption, scores)
    return Picture(SIZE, layers, caption, scores)


PRESENTER = Presenter(COLOURS, picture, narration.narrate, prompts.prompt)
