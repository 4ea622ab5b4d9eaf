"""The game agent: the lands' accounts, the market, and the fall of lands."""

from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents.post import send
from catan_diplo_env.realm.agents.records import Cue, Delivery, Reach, Topic
from catan_diplo_env.realm.behaviours import armies
from catan_diplo_env.realm.behaviours.personalities import skilled
from catan_diplo_env.realm.behaviours.treasury import earn
from catan_diplo_env.realm.catalogue import USUAL_PRICES, WARES, Skill, Ware
from catan_diplo_env.realm.state.records import Agent, Land
from catan_diplo_env.realm.state.world import World, land_at, territory_at, units_in_land

KEPT = 600.0  # the gold's worth of each ware that a land does not sell
SOLD, DISCOUNT = 0.5, 0.6  # the share of the rest that it sells, and of the price that it gets
DEPTH = 2000.0  # the gold's worth that each land has to buy for a price to double
STEADINESS = 0.75  # the share of a price that carries over to the next turn
WIDEST = 3.0  # the most by which demand multiplies or divides the usual price


@compiled
def process_start_turn(world: World, game: Agent, cue: Cue) -> None:
    """Reset each land's `income` and `upkeep` to 0."""
    for number in range(world.lands):
        land = land_at(world, number)
        land.income = land.upkeep = 0.0


@compiled
def process_market(world: World, game: Agent, cue: Cue) -> None:
    """Sell part of each land's surplus. The trade skill of its capital's governor adds gold."""
    for number in range(world.lands):
        land = land_at(world, number)
        if land.extent:
            _sell(world, land)


@compiled
def _sell(world: World, land: Land) -> None:
    haggling = skilled(world, territory_at(world, land.capital).commander, Skill.TRADE, 1.0)
    for ware in range(Ware.FOOD, WARES):
        sold = SOLD * max(0.0, land.wares[ware] - KEPT / USUAL_PRICES[ware])
        land.wares[ware] -= sold
        land.bought[ware] -= sold
        earn(world, land.number, Ware.GOLD, sold * world.prices[ware] * DISCOUNT * haggling)


@compiled
def process_end_of_turn(world: World, game: Agent, cue: Cue) -> None:
    """Set prices by demand, turn fallen lands' armies into rebels, and call for a census."""
    for ware in range(Ware.FOOD, WARES):
        _set_price(world, ware)
    for number in range(world.lands):
        land = land_at(world, number)
        if not land.extent:
            for unit in units_in_land(world, land.units):
                armies.revolt(world, unit, cue)
    send(world, Delivery.DELAYED, Topic.CENSUS, Reach.ALL, NOBODY)


@compiled
def _set_price(world: World, ware: int) -> None:
    demand = 0.0
    for number in range(world.lands):
        demand += land_at(world, number).bought[ware] * USUAL_PRICES[ware] / (DEPTH * world.lands)
    factor = min(WIDEST, 1 + abs(demand))
    fair = USUAL_PRICES[ware] * (factor if demand > 0 else 1 / factor)
    world.prices[ware] = STEADINESS * world.prices[ware] + (1 - STEADINESS) * fair
