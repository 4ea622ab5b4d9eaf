"""Turning people into soldiers, and soldiers into people."""

from catan_diplo_env.core.compiler import compiled, compiled_apart
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents import life
from catan_diplo_env.realm.agents.post import tell_territory
from catan_diplo_env.realm.agents.records import Delivery, Topic
from catan_diplo_env.realm.catalogue import NOTHING, Estate, Order
from catan_diplo_env.realm.state.measures import stands_for, toward
from catan_diplo_env.realm.state.records import Contingent, Kind, Territory, Unit
from catan_diplo_env.realm.state.relations import at_war
from catan_diplo_env.realm.state.world import World, contingents_here, home_of, unit_at, units_here

SETTLERS_MOOD = 0.7


@compiled
def can_enlist(world: World) -> bool:
    """Say whether the world has room for another army and another contingent."""
    return life.has_room(world, Kind.UNIT) and life.has_room(world, Kind.CONTINGENT)


@compiled_apart
def enlist(
    world: World, territory: Territory, land: int, troop: int, race: int, men: float
) -> Contingent:
    """Add men to a side's army that stays in a territory, or to a new one. There must be room."""
    unit = _army_for(world, territory, land)
    for contingent in contingents_here(world, unit.contingents):
        if contingent.troop == troop and contingent.race == race:
            contingent.experience *= contingent.quantity / max(1.0, contingent.quantity + men)
            contingent.quantity += men
            return contingent
    contingent = life.new_contingent(world, unit, troop, race)
    contingent.quantity = men
    return contingent


@compiled
def _army_for(world: World, territory: Territory, land: int) -> Unit:
    for unit in units_here(world, territory.units):
        if stands_for(unit, land) and unit.order != Order.MARCH:
            return unit
    unit = life.new_unit(world, territory, land)
    take_stand(world, unit)
    return unit


@compiled
def take_stand(world: World, unit: Unit) -> None:
    """An army with no other orders conquers where it is at war, and otherwise defends."""
    hostile = at_war(world, unit.land, home_of(world, unit).land)
    order = Order.CONQUER if hostile else Order.DEFEND
    give_order(unit, Order.SCOUT if unit.hidden else order)


@compiled
def give_order(unit: Unit, order: int) -> None:
    """Replace all that an army was doing. Scouts stay unseen only while they scout or march."""
    unit.order, unit.next_order, unit.destination, unit.days = order, NOTHING, NOBODY, 0
    unit.hidden = order == Order.SCOUT or (unit.hidden and order == Order.MARCH)


@compiled_apart
def make_camp(world: World, unit: Unit) -> None:
    """Let an army that has just come take its stand, and take in those of its side that stay."""
    take_stand(world, unit)
    for other in units_here(world, home_of(world, unit).units):
        joins = stands_for(other, unit.land) and other.order != Order.MARCH and not unit.hidden
        if joins and other.number != unit.number:
            _absorb(world, unit, other)


@compiled
def _absorb(world: World, unit: Unit, other: Unit) -> None:
    """Make one army of two. It keeps its general, or else takes the other's."""
    for contingent in contingents_here(world, other.contingents):
        life.attach(world, contingent, unit)
        _fold_in(world, contingent)
    other.contingents, unit.loot = NOBODY, unit.loot + other.loot
    if unit.commander == NOBODY and other.commander != NOBODY:
        life.hand_command(world, other, unit)
    life.delete_unit(world, other)


@compiled
def _fold_in(world: World, newcomers: Contingent) -> None:
    for old in contingents_here(world, unit_at(world, newcomers.unit).contingents):
        alike = old.troop == newcomers.troop and old.race == newcomers.race
        if alike and old.number != newcomers.number and old.mind == newcomers.mind:
            old.quantity += newcomers.quantity
            theirs = newcomers.quantity / max(1.0, old.quantity)
            old.status = toward(old.status, newcomers.status, theirs)
            old.experience = toward(old.experience, newcomers.experience, theirs)
            old.loyalty = toward(old.loyalty, newcomers.loyalty, theirs)
            life.delete_contingent(world, newcomers)
            return


@compiled_apart
def settle(world: World, contingent: Contingent) -> None:
    """Turn a contingent into free people where it is, if the world has room for them."""
    if life.has_room(world, Kind.POPULATION):
        settlers = life.new_population(world, home_of(world, contingent))
        settlers.race, settlers.social_state = contingent.race, Estate.FREE
        settlers.quantity = contingent.quantity
        settlers.happiness = settlers.loyalty = settlers.lawful = SETTLERS_MOOD
        tell_territory(world, Delivery.ASYNCHRONOUS, Topic.NEW_POPULATION, settlers)
        life.delete_contingent(world, contingent)


@compiled
def send_home(world: World, unit: Unit) -> None:
    """Settle all of an army."""
    for contingent in contingents_here(world, unit.contingents):
        settle(world, contingent)
