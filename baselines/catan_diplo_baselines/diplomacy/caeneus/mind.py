"""What a spec can set, and what the agent remembers."""

from pydantic import Field

from catan_diplo_env.agents import Mind
from catan_diplo_env.core.candidates import Attitude
from catan_diplo_env.core.compiler import Array, Bool, Float64, Int8, Int32, Int64, field
from catan_diplo_env.core.outlook import CIRCLE
from catan_diplo_env.core.validation import Model
from catan_diplo_env.diplomacy.map.tables import PROVINCES

MAX_TACTICS = 1000


class Parameters(Model):
    """What a spec can set."""

    max_tactics: int = Field(
        MAX_TACTICS, ge=1, le=MAX_TACTICS, description="The most tactics on a level of its tree"
    )
    noise: float = Field(
        0.05,
        ge=0,
        le=10,
        description="The most that chance adds to a tactic's value; a centre is worth about 1",
    )


class CaeneusMind(Mind):
    """Its view of the others, its goals, and what it is in the middle of saying or ordering."""

    max_tactics: Int64
    noise: Float64
    attitude: Attitude  # if a modifier has given one, it decides the relations
    briefed: Bool  # whether it has taken in what happened before it came
    regard: Array[Float64] = field(CIRCLE, doc="What it thinks of each power's recent deeds")
    relation: Array[Int8] = field(CIRCLE, doc="To each power: 0 neutral, 1 war, 2 friend")
    rival: Int64 = field(doc="Its long-term goal: the power at whose cost it is to grow, or -1")
    objective: Int64 = field(doc="Its short-term goal: the centre that it is to take next, or -1")
    tactics: Int64 = field(doc="How many complete tactics its last plan weighed")
    request: Int64  # the one that it is spelling out, or 0
    planned_for: Int64  # 1 + the number of the phase
    plan: Array[Int32] = field(PROVINCES)  # the operation of each of its units
