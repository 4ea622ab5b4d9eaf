"""Diplomacy on the standard map, for seven powers or two, with press.

    from catan_diplo_env import diplomacy_v0

    game = diplomacy_v0.game()
    game.play_orders({"FRANCE": ["A PAR - BUR"]})

`Options` lists the game's keyword arguments, `Action` and `ACTIONS` the actions, and `FIELDS` the
fields of an observation. docs/reference/diplomacy.md has the rules.
"""

from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.diplomacy.actions import ACTION_NAMES as ACTIONS
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.definition import RULES
from catan_diplo_env.diplomacy.game import DiplomacyGame
from catan_diplo_env.diplomacy.map import tables
from catan_diplo_env.diplomacy.map.tables import PLACE_NAMES as PLACES
from catan_diplo_env.diplomacy.map.tables import POWER_NAMES as POWERS
from catan_diplo_env.diplomacy.options import Options
from catan_diplo_env.diplomacy.saved_games.replaying import demonstrations, replay
from catan_diplo_env.diplomacy.saved_games.saving import saved_game
from catan_diplo_env.interfaces.face import Face

__all__ = [
    "ACTIONS",
    "ADJACENCY",
    "FIELDS",
    "PLACES",
    "POWERS",
    "RULES",
    "Action",
    "Options",
    "batch",
    "demonstrations",
    "env",
    "fields",
    "game",
    "gym_env",
    "parallel_env",
    "raw_env",
    "replay",
    "saved_game",
    "sb3_vec_env",
    "searcher",
    "vector_env",
]

FIELDS = fields_of(RULES.observation)
ADJACENCY = tables.BORDERS.astype(bool)  # by army or fleet, from a place, to a place


def game(seed: int | None = None, **options: object) -> DiplomacyGame:
    """Return one game, to play every power by actions or by whole orders.

    This is the forward model: it is cheap to clone, for search, analysis and tests.

    Args:
        seed: Seeds the bots' choices in `expert_action`. The rules themselves have no chance.
        **options: Any field of `Options`, such as `press=False` or `last_year=1910`, and the
            options that all games share. `position` starts the game from a board of your own.

    Returns:
        The game, before its first decision.

    Raises:
        ValueError: An option is unknown or out of range, or the position is not valid.

    Example:
        ```python
        from catan_diplo_env import diplomacy_v0

        position = {"phase": "F1903M", "units": {"FRANCE": ["A BUR"]}}
        game = diplomacy_v0.game(press=False, position=position)
        game.play_orders({"FRANCE": ["A BUR - BEL"]})
        assert "BEL" in game.board()["centers"]["FRANCE"]
        ```
    """
    return DiplomacyGame(RULES, seed, **options)


_face = Face(RULES, DiplomacyGame)
batch = _face.batch
env = raw_env = _face.env
parallel_env = _face.parallel_env
gym_env = _face.gym_env
vector_env = _face.vector_env
sb3_vec_env = _face.sb3_vec_env
searcher = _face.searcher
fields = _face.fields
