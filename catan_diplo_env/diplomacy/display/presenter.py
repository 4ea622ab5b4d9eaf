"""Diplomacy's `Presenter`, which gives the viewer its picture, narration and prompts."""

import numpy as np

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.display.picture import Picture
from catan_diplo_env.core.display.presenter import Presenter
from catan_diplo_env.diplomacy.display import board, marks, narration, prompts
from catan_diplo_env.diplomacy.display.describe import phase_in_words
from catan_diplo_env.diplomacy.display.europe import COLOURS, europe
from catan_diplo_env.diplomacy.state import Diplomacy, country_of


def picture(memory: Bytes, viewer: int | None) -> Picture:
    """Draw the map, with the pending orders that the viewer knows of, or else the last phase's."""
    game = view(Diplomacy, memory)
    caption = phase_in_words(game)
    countries = tuple(country_of(game, seat) for seat in range(game.seats))
    centres = tuple(np.asarray(game.powers)["centres"][: game.seats].tolist())
    note, orders = marks.orders_seen(game, viewer)
    layers = (
        *board.territories(game, countries, centres),
        marks.arrows(orders, countries),
        *board.units(game, countries),
        marks.verdicts(orders, countries),
        board.legend(caption, note, countries, centres),
    )
    return Picture(europe().size, layers, caption, tuple(own.bit_count() for own in centres))


PRESENTER = Presenter(COLOURS, picture, narration.narrate, prompts.prompt)
