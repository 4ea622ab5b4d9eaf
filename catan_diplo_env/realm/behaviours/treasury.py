"""Paying, earning and the market. A payment is made whole or not at all."""

from catan_diplo_env.core.compiler import compiled, compiled_apart, compiled_or_plain, local
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.catalogue import BLUEPRINTS, WARES, Cost, Ware
from catan_diplo_env.realm.state.records import Land, Territory
from catan_diplo_env.realm.state.world import World, land_at


@compiled
def bill(world: World, land: Land, cost: Cost) -> float:
    """Return the gold that a cost takes, with what the land lacks bought on the market."""
    gold = cost.wares[Ware.GOLD]
    for ware in range(Ware.FOOD, WARES):
        gold += max(0.0, cost.wares[ware] - land.wares[ware]) * world.prices[ware]
    return gold


@compiled_or_plain
def value_of(world: World, cost: Cost) -> float:
    """Return what all of a cost is worth in gold."""
    gold = 0.0
    for ware in range(WARES):
        gold += cost.wares[ware] * world.prices[ware]
    return gold


@compiled_or_plain
def value_of_next_level(world: World, territory: Territory, facility: int) -> float:
    """Return what it takes to build a facility one level higher, in gold's worth."""
    return value_of(world, BLUEPRINTS[facility].cost) * (territory.facilities[facility] + 1)


@compiled
def add_cost(total: Cost, cost: Cost, times: float) -> None:
    """Add so many times a cost to another."""
    for ware in range(WARES):
        total.wares[ware] += times * cost.wares[ware]


@compiled_apart
def pay(world: World, land: Land, cost: Cost) -> bool:
    """Take a cost from a land's treasury, and say whether it could be met."""
    gold = bill(world, land, cost)
    if gold > land.wares[Ware.GOLD]:
        return False
    land.wares[Ware.GOLD] -= gold
    for ware in range(Ware.FOOD, WARES):
        land.bought[ware] += max(0.0, cost.wares[ware] - land.wares[ware])
        land.wares[ware] = max(0.0, land.wares[ware] - cost.wares[ware])
    return True


@compiled_apart
def claim(world: World, number: int, ware: int, quantity: float) -> bool:
    """Ask a land for upkeep, and say whether it was given. The first to ask is served first."""
    land, cost = land_at(world, number), local(Cost)
    cost.wares[ware], gold = quantity, land.wares[Ware.GOLD]
    paid = pay(world, land, cost)
    land.upkeep += gold - land.wares[Ware.GOLD]
    return paid


@compiled
def earn(world: World, number: int, ware: int, quantity: float) -> None:
    """Add to a land's treasury, unless that is NOBODY."""
    if number != NOBODY:
        land = land_at(world, number)
        land.wares[ware] += quantity
        land.income += quantity * (ware == Ware.GOLD)
