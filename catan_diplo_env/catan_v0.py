"""Catan for two to four players, with trade between them.

    from catan_diplo_env import catan_v0

    game = catan_v0.game(seed=0)
    while not game.over:
        game.apply(game.expert_action("greedy"))

`Options` lists the game's keyword arguments, `Action` and `ACTIONS` the actions, and `FIELDS` the
fields of an observation. docs/reference/catan.md has the rules.
"""

from catan_diplo_env.catan import board
from catan_diplo_env.catan.actions import ACTION_NAMES as ACTIONS
from catan_diplo_env.catan.actions import Action
from catan_diplo_env.catan.definition import RULES
from catan_diplo_env.catan.options import Options
from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.interfaces.face import Face

__all__ = [
    "ACTIONS",
    "EDGE_CORNERS",
    "FIELDS",
    "HARBOUR_CORNERS",
    "HEX_CORNERS",
    "RULES",
    "Action",
    "Options",
    "batch",
    "env",
    "fields",
    "game",
    "gym_env",
    "raw_env",
    "sb3_vec_env",
    "searcher",
    "vector_env",
]

FIELDS = fields_of(RULES.observation)
# Copies, so that changing one cannot change the rules.
HEX_CORNERS = board.HEX_CORNERS.copy()
EDGE_CORNERS = board.EDGE_CORNERS.copy()
HARBOUR_CORNERS = board.HARBOUR_CORNERS.copy()

_face = Face(RULES)
game = _face.game
batch = _face.batch
env = raw_env = _face.env
gym_env = _face.gym_env
vector_env = _face.vector_env
sb3_vec_env = _face.sb3_vec_env
searcher = _face.searcher
fields = _face.fields
