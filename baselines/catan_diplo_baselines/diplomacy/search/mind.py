"""What a spec can set, and what the agent remembers."""

from pydantic import Field

from catan_diplo_env.agents import Mind
from catan_diplo_env.core.compiler import Array, Float64, Int32, Int64, Named, Record, field
from catan_diplo_env.core.outlook import CIRCLE
from catan_diplo_env.core.validation import Model
from catan_diplo_env.diplomacy.map.tables import POWERS, PROVINCES

# With much less, a dozen units hardly leave their first plan, and a trained policy exploits that.
MIN_BUDGET, MAX_BUDGET = 2000, 10_000_000
MAX_FORECASTS = 12


class Parameters(Model):
    """What a spec can set. A decision's work grows with it, and never with the clock."""

    budget: int = Field(
        6000,
        ge=MIN_BUDGET,
        le=MAX_BUDGET,
        description="Sets of orders that it adjudicates to choose those of a movement phase",
    )


class Predictor(Named):
    """The ways in which it guesses another power's orders."""

    TACTICS = 0  # as `caeneus` plans them
    UPHILL = 1  # as `dumbbot` does
    HABIT = 2  # as in the last phase
    EQUILIBRIUM = 3  # as the search would


PREDICTORS = len(Predictor)


class Plan(Record):
    """By province, the operation of its unit: for one power's units, or for all."""

    at: Array[Int32] = field(PROVINCES)


class Forecast(Record):
    """What the predictors expect of the other powers in one movement phase, before any press."""

    turn: Int64  # 1 + the game's
    count: Int64
    tactics: Array[Plan] = field(MAX_FORECASTS)
    uphill: Array[Plan] = field(MAX_FORECASTS)
    habits: Plan  # the last order of such a unit in that place, or 0
    menacing: Int64  # the powers that are forecast to attack it


class SearchMind(Mind):
    """Its model of the others, and what it is in the middle of saying or ordering."""

    budget: Int64
    forecast: Forecast
    credit: Array[Array[Float64]] = field(POWERS, PREDICTORS)  # the orders that each foretold
    attackers: Int64  # the powers that have attacked it in this turn
    pacts_kept: Array[Float64] = field(POWERS)  # phases in which one spared it, as an ally
    pacts_broken: Array[Float64] = field(POWERS)
    predictability: Array[Float64] = field(
        CIRCLE, doc="The chance that it gives that power of playing as forecast"
    )
    trust: Array[Float64] = field(
        CIRCLE, doc="The chance that it gives that power of keeping a pact"
    )
    request: Int64  # the one that it is spelling out, or 0
    planned_for: Int64  # 1 + the number of the phase
    plan: Plan
