"""Diplomacy's `Presenter`, which gives the viewer its picture, narration and prompts."""

import numpy as np

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.display.picture import Picture
from catan_diplo_env.core.display.presenter import Presenter
from catan_diplo_env.diplomacy.display import board, marks, narration, prompts
from catan_diplo_env.diplomacy.display.describe import phase_in_words
from catan_diplo_env.diplomacy.display.europe import COLOURS, europe
from catan_diplo_env.diplomacy.state import Diplomacy


def picture(memory: Bytes, viewer: int | None) -> Picture:
    """Draw the map, with the pending orders that the viewer knows of, or else the last phase's."""
    game = view(Diplomacy, memory)
    caption = phase_in_words(game)
    centres = tuple(np.asarray(game.powers)["centres"].tolist())
    note, orders = marks.orders_seen(game, viewer)
    layers = (
        *board.territories(game, centres),
        marks.arrows(orders),
        *board.units(game),
        marks.verdicts(orders),
        board.legend(caption, note, centres),
    )
    return Picture(europe().size, layers, caption, tuple(own.bit_count() for own in centres))


PRESENTER = Presenter(COLOURS, picture, narration.narrate, prompts.prompt)
