"""Shares, and sums over a territory, an army or a land."""

from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.realm.catalogue import BLUEPRINTS, FACILITIES, MUSTERS
from catan_diplo_env.realm.state.records import Contingent, Land, Territory, Unit
from catan_diplo_env.realm.state.world import (
    World,
    contingents_here,
    populations_here,
    units_here,
    units_in_land,
)

WEARIEST = 0.5  # the share of its strength that a contingent keeps, however tired
VETERAN = 0.5  # the share that full experience adds


@compiled
def clamped(share: float) -> float:
    """Return the nearest number from 0 to 1."""
    return max(0.0, min(1.0, share))


@compiled
def toward(value: float, goal: float, share: float) -> float:
    """Return a number from 0 to 1 after it has gone a share of the way to another."""
    return clamped(value + share * (goal - value))


@compiled
def people_in(world: World, territory: Territory) -> float:
    """Return how many live in a territory."""
    total = 0.0
    for people in populations_here(world, territory.populations):
        total += people.quantity
    return total


@compiled
def walls_of(territory: Territory) -> int:
    """Return the strength of a territory's walls."""
    walls = 0
    for facility in range(FACILITIES):
        walls += BLUEPRINTS[facility].walls * territory.facilities[facility]
    return walls


@compiled
def men_in(world: World, unit: Unit) -> float:
    """Return how many are in an army."""
    total = 0.0
    for contingent in contingents_here(world, unit.contingents):
        total += contingent.quantity
    return total


@compiled
def status_of(world: World, unit: Unit) -> float:
    """Return how fresh an army's men are."""
    fresh = 0.0
    for contingent in contingents_here(world, unit.contingents):
        fresh += contingent.quantity * contingent.status
    return clamped(fresh / max(1.0, men_in(world, unit)))


@compiled
def men_of(world: World, land: Land) -> float:
    """Return how many are in a land's armies."""
    total = 0.0
    for unit in units_in_land(world, land.units):
        total += men_in(world, unit)
    return total


@compiled
def might_of(contingent: Contingent) -> float:
    """Return a contingent's strength, in fresh and untrained spearmen."""
    fitness = (WEARIEST + (1 - WEARIEST) * contingent.status) * (
        1 + VETERAN * contingent.experience
    )
    return contingent.quantity * MUSTERS[contingent.troop].strength * fitness


@compiled
def strength_of(world: World, unit: Unit) -> float:
    """Return an army's strength."""
    total = 0.0
    for contingent in contingents_here(world, unit.contingents):
        total += might_of(contingent)
    return total


@compiled
def stands_for(unit: Unit, land: int) -> bool:
    """Say whether an army fights for a land, or for the rebels. Scouts do not."""
    return unit.land == land and not unit.hidden


@compiled
def strength_in(world: World, territory: Territory, land: int) -> float:
    """Return the strength of a land's armies in a territory."""
    total = 0.0
    for unit in units_here(world, territory.units):
        if stands_for(unit, land):
            total += strength_of(world, unit)
    return total
