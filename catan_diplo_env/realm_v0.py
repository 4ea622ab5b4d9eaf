"""The world of Ribeiro's Almansur: rulers over thousands of small agents, who react to their rule.

    from catan_diplo_env import realm_v0

    env = realm_v0.gym_env(opponents="steward")

`Options` lists the game's keyword arguments, `Action` and `ACTIONS` the actions, and `FIELDS` the
fields of an observation. `USUAL_MINDS` is the file to copy for `minds=`, and `SIZES` has the
thesis's scenarios. docs/reference/realm.md has the rules.
"""

from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.interfaces.face import Face
from catan_diplo_env.realm.agents.minds import USUAL_MINDS
from catan_diplo_env.realm.catalogue import Facility, Order, Troop
from catan_diplo_env.realm.definition import RULES
from catan_diplo_env.realm.options import Options
from catan_diplo_env.realm.rulers.actions import ACTION_NAMES as ACTIONS
from catan_diplo_env.realm.rulers.actions import Action
from catan_diplo_env.realm.scenarios.generator import SIZES
from catan_diplo_env.realm.scenarios.writing import write_scenario
from catan_diplo_env.realm.state.hexes import Direction

__all__ = [
    "ACTIONS",
    "FIELDS",
    "RULES",
    "SIZES",
    "USUAL_MINDS",
    "Action",
    "Direction",
    "Facility",
    "Options",
    "Order",
    "Stance",
    "Troop",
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
    "write_scenario",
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
