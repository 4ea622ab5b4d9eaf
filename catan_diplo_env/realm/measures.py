"""Sums over a territory or an army, relations between lands, and chance."""

from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import Named, compiled, local
from catan_diplo_env.core.events import Event, enter
from catan_diplo_env.core.outlook import Stance, relation_of
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.catalogue import BLUEPRINTS, FACILITIES, MUSTERS
from catan_diplo_env.realm.records import Contingent, Land, Territory, Tie, Unit
from catan_diplo_env.realm.world import (
    World,
    contingents_here,
    log_of,
    populations_here,
    tie_at,
    units_here,
    units_in_land,
)

WEARIEST = 0.5  # the share of its strength that a contingent keeps, however tired
VETERAN = 0.5  # the share that full experience adds


class Chance(Named):
    """What can turn on luck."""

    RUMOUR_OF_MEN, RUMOUR_OF_GOLD, DISCOVERY, ASSAULT, BATTLE = range(5)
    PRECEDENCE, MEETING, FLIGHT = range(5, 8)


@compiled
def luck(world: World, chance: int, who: int) -> float:
    """Return a number from 0 to 1 that follows from the seed, the date and who wants it for what.

    So it does not depend on who acts first, and a saved world has the same luck to come.
    """
    key = rng.stir(rng.stir(world.rng.key, world.turn), world.day)
    stream = local(rng.Stream)
    rng.begin(stream, rng.stir(rng.stir(key, chance), who))
    return rng.uniform(stream)


@compiled
def about(usual: float, spread: float, roll: float) -> float:
    """Return a number that is up to a share more or less than usual, by a roll from 0 to 1."""
    return usual * (1 + spread * (2 * roll - 1))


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


@compiled
def tie_of(world: World, land: int, other: int) -> Tie:
    """Return how one land has declared itself toward another."""
    return tie_at(world, land * world.lands + other)


@compiled
def relation(world: World, land: int, other: int) -> int:
    """Return how two sides stand. Rebels and the free are at war with all lands."""
    if land == other:
        return Stance.ALLIANCE
    if NOBODY in (land, other):
        return Stance.WAR
    return relation_of(tie_of(world, land, other).stance, tie_of(world, other, land).stance)


@compiled
def at_war(world: World, land: int, other: int) -> bool:
    """Say whether two sides fight when they meet."""
    return relation(world, land, other) == Stance.WAR


@compiled
def are_foes(world: World, unit: Unit, other: Unit) -> bool:
    """Say whether two armies fight when they meet. Scouts do not."""
    return not (unit.hidden or other.hidden) and at_war(world, unit.land, other.land)


@compiled
def has_foes_in(world: World, unit: Unit, territory: Territory) -> bool:
    """Say whether an army would have to fight in a territory."""
    for other in units_here(world, territory.units):
        if are_foes(world, unit, other):
            return True
    return False


@compiled
def may_enter(world: World, unit: Unit, origin: Territory, territory: Territory) -> bool:
    """An army keeps out of the sea, and of a neutral land unless it is there already."""
    neutral = relation(world, unit.land, territory.land) == Stance.NEUTRALITY
    return not territory.sea and (not neutral or origin.land == territory.land)


@compiled
def report(world: World, kind: int, cause: int, actor: int, target: int) -> Event:
    """Add a social event that everyone sees, and return it."""
    return enter(world, log_of(world), kind, cause, actor, target)
