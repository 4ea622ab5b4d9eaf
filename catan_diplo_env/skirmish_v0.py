"""The battle of Campisi and Caudell's Extended DETT: two teams, in which each soldier is a seat.

    from catan_diplo_env import skirmish_v0

    env = skirmish_v0.parallel_env(opponents="obedient+dett")

`Options` lists the game's keyword arguments, `Action`, `Order` and `ACTIONS` the actions, and
`FIELDS` the fields of an observation. docs/reference/skirmish.md has the rules.
"""

from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.interfaces.face import Face
from catan_diplo_env.skirmish.actions import ACTION_NAMES as ACTIONS
from catan_diplo_env.skirmish.actions import Action, Order
from catan_diplo_env.skirmish.definition import RULES
from catan_diplo_env.skirmish.options import Options

__all__ = [
    "ACTIONS",
    "FIELDS",
    "RULES",
    "Action",
    "Options",
    "Order",
    "batch",
    "env",
    "fields",
    "game",
    "gym_env",
    "parallel_env",
    "raw_env",
    "sb3_vec_env",
    "searcher",
    "vector_env",
]

FIELDS = fields_of(RULES.observation)

_face = Face(RULES)
game = _face.game
batch = _face.batch
env = raw_env = _face.env
parallel_env = _face.parallel_env
gym_env = _face.gym_env
vector_env = _face.vector_env
sb3_vec_env = _face.sb3_vec_env
searcher = _face.searcher
fields = _face.fields
