"""What units do: march, scout, rest, draw their pay and mutiny."""

from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents import life, whiteboards
from catan_diplo_env.realm.agents.post import tell
from catan_diplo_env.realm.agents.records import Cue, Delivery, Topic
from catan_diplo_env.realm.behaviours.enlistment import give_order, make_camp, take_stand
from catan_diplo_env.realm.behaviours.personalities import charisma_of, skilled
from catan_diplo_env.realm.behaviours.treasury import claim, earn
from catan_diplo_env.realm.catalogue import NOTHING, Facility, Order, Skill, Ware
from catan_diplo_env.realm.rules.chance import Chance, luck
from catan_diplo_env.realm.state.measures import clamped
from catan_diplo_env.realm.state.records import Kind, Territory, Unit
from catan_diplo_env.realm.state.relations import are_foes, at_war, has_foes_in, may_enter
from catan_diplo_env.realm.state.world import (
    World,
    contingents_here,
    home_of,
    territory_at,
    units_here,
)

PLAIN, ROUGH = 8, 10  # days to enter a hex, and more for the most relief or swamp
PER_ROAD = 0.15  # the share that a level of roads, where it starts, adds to its speed
OFFICERS_PAY, BAGGAGE_FOOD = 10.0, 5.0  # in a turn
UNPAID, PAID, HUNGRY = -0.25, 0.1, 0.1  # loyalty and status, in a turn
EVEN = 0.5
DISCOVERY = 0.6  # the chance that an army finds scouts as it comes


@compiled
def days_into(territory: Territory) -> float:
    """Return how long it takes to march into a territory."""
    return PLAIN + ROUGH * (territory.relief + territory.swampness)


@compiled
def set_out(world: World, unit: Unit, destination: Territory) -> None:
    """Begin a march to the next hex. The army stays where it is until it arrives."""
    speed = 1 + PER_ROAD * home_of(world, unit).facilities[Facility.ROADS]
    speed *= skilled(world, unit.commander, Skill.MARCH, 1.0)
    give_order(unit, Order.MARCH)
    unit.destination, unit.days = destination.number, max(1, int(days_into(destination) / speed))


@compiled
def process_day(world: World, unit: Unit, cue: Cue) -> None:
    """Advance its march by one day."""
    if unit.order == Order.MARCH:
        unit.days = max(0, unit.days - 1)
        if not unit.days:
            tell(world, Delivery.SYNCHRONOUS, Topic.ARRIVAL, Kind.UNIT, unit.number)


@compiled
def arrival(world: World, unit: Unit, cue: Cue) -> None:
    """Enter the destination, unless an enemy or a peace prevents it, and merge with own armies."""
    if unit.destination == NOBODY or _is_held_back(world, unit):
        return
    territory = territory_at(world, unit.destination)
    if may_enter(world, unit, home_of(world, unit), territory):
        life.move_unit(world, unit, territory.number)
        tell(world, Delivery.SYNCHRONOUS, Topic.ARRIVAL, Kind.TERRITORY, territory.number)
    make_camp(world, unit)


@compiled
def _is_held_back(world: World, unit: Unit) -> bool:
    """Enemies cannot pass each other. If both would arrive on one day, luck decides who waits."""
    lower = min(unit.territory, unit.destination)
    waits = (luck(world, Chance.MEETING, lower) < EVEN) == (lower == unit.territory)
    for other in units_here(world, territory_at(world, unit.destination).units):
        oncoming = other.destination == unit.territory and other.days <= 1
        if waits and oncoming and are_foes(world, unit, other):
            return True
    return has_foes_in(world, unit, home_of(world, unit))


@compiled
def identify_scouts(world: World, unit: Unit, cue: Cue) -> None:
    """Look for the enemy's scouts in its territory. Those that it finds have to fight."""
    for other in units_here(world, home_of(world, unit).units):
        if other.hidden and at_war(world, unit.land, other.land):
            chance = DISCOVERY / skilled(world, other.commander, Skill.SCOUT, 1.0)
            if luck(world, Chance.DISCOVERY, other.number) < chance:
                give_order(other, Order.DEFEND)


@compiled
def force_rest(world: World, unit: Unit, cue: Cue) -> None:
    """Suspend its order, and rest."""
    if unit.order not in (Order.REST, Order.MARCH):
        order = unit.order
        give_order(unit, Order.REST)
        unit.next_order = order


@compiled
def resume(world: World, unit: Unit, cue: Cue) -> None:
    """Resume the order that `force_rest` suspended."""
    if unit.next_order != NOTHING:
        give_order(unit, unit.next_order)


@compiled
def update_whiteboard(world: World, unit: Unit, cue: Cue) -> None:
    """Write what it sees on its land's whiteboard. Scouts and spies see a hex further."""
    home = home_of(world, unit)
    whiteboards.write_around(world, unit.land, home)
    if unit.hidden or skilled(world, unit.commander, Skill.ESPIONAGE, 1.0) > 1:
        for number in home.neighbours:
            if number != NOBODY:
                whiteboards.write_around(world, unit.land, territory_at(world, number))


@compiled
def upkeep(world: World, unit: Unit, cue: Cue) -> None:
    """Draw its officers' pay, or lose loyalty. A charismatic general adds loyalty."""
    if unit.land != NOBODY:
        paid = claim(world, unit.land, Ware.GOLD, OFFICERS_PAY)
        change = (PAID if paid else UNPAID) + PAID * charisma_of(world, unit.commander)
        unit.loyalty = clamped(unit.loyalty + change)


@compiled
def eat(world: World, unit: Unit, cue: Cue) -> None:
    """Draw food for its baggage train. Without it, all of its soldiers tire."""
    if unit.land != NOBODY and not claim(world, unit.land, Ware.FOOD, BAGGAGE_FOOD):
        for contingent in contingents_here(world, unit.contingents):
            contingent.status = clamped(contingent.status - HUNGRY)


@compiled
def revolt(world: World, unit: Unit, cue: Cue) -> None:
    """Become rebels."""
    life.change_sides(world, unit, NOBODY)
    unit.hidden = False
    take_stand(world, unit)


@compiled
def send_to_land(world: World, unit: Unit, cue: Cue) -> None:
    """Send its loot to the treasury."""
    earn(world, unit.land, Ware.GOLD, unit.loot)
    unit.loot = 0.0
