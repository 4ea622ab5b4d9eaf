"""What populations do: grow, pay, suffer, migrate, merge and revolt."""

from catan_diplo_env.core import events
from catan_diplo_env.core.compiler import compiled, members
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents import life
from catan_diplo_env.realm.agents.post import tell_territory
from catan_diplo_env.realm.agents.records import Cue, Delivery, Topic
from catan_diplo_env.realm.behaviours.enlistment import can_enlist, enlist
from catan_diplo_env.realm.behaviours.personalities import charisma_of, skilled
from catan_diplo_env.realm.behaviours.treasury import earn
from catan_diplo_env.realm.catalogue import (
    BLUEPRINTS,
    EDIBLE,
    FACILITIES,
    LIVING,
    TAX_PER_HEAD,
    USUAL_TAX,
    Cause,
    Facility,
    Resource,
    Skill,
    Troop,
    Ware,
)
from catan_diplo_env.realm.state.measures import clamped, people_in, toward
from catan_diplo_env.realm.state.records import Kind, Population, Territory
from catan_diplo_env.realm.state.relations import report
from catan_diplo_env.realm.state.world import World, home_of, populations_here, territory_at

GROWTH = 0.026  # in a turn, until a territory has half of those that it can feed
BARREN, FERTILE = 100_000, 400_000  # how many that is
RATION, DAYS_STORED, HARVEST_DAYS = 0.001, 60, 10  # a head's food in a day, and days of that
HERD_GROWTH, HERD_PER_HEAD = 0.03, 0.1
RESENTMENT = 2.0  # happiness lost for each point of tax above the usual
COMFORT, CHARM = 0.04, 0.1  # happiness for a level of church or mosque, and a governor's charisma
MOOD_SWING, TRUST, HABIT = 1 / 3, 0.2, 0.25  # the shares of the way that they go in a turn
RELIEF = 0.5  # happiness for each point of tax taken off
NEWS, FAMINE, CONQUERED = 0.1, 0.02, 0.6  # for a war or a peace; a hungry day; at the most
MIGRANTS, FEWEST = 0.1, 10  # a share of a population, and the heads worth an agent
PUT_DOWN = 0.1  # the share of the rebels who die in a failed revolt


@compiled
def reproduction(world: World, people: Population, cue: Cue) -> None:
    """Grow in number, more slowly as the territory fills."""
    home = home_of(world, people)
    crowding = people_in(world, home) / (BARREN + (FERTILE - BARREN) * home.fertility)
    people.quantity *= 1 + GROWTH * clamped(2 * (1 - crowding))


@compiled
def resource_reproduction(world: World, people: Population, cue: Cue) -> None:
    """Store grain, and breed the herds."""
    home = home_of(world, people)
    everyone, grain = max(1.0, people_in(world, home)), home.stored[Resource.GRAIN]
    harvest = people.quantity * RATION * HARVEST_DAYS
    home.stored[Resource.GRAIN] = max(grain, min(grain + harvest, everyone * RATION * DAYS_STORED))
    for resource in members(LIVING):
        if home.stored[resource] < HERD_PER_HEAD * everyone:
            home.stored[resource] *= 1 + HERD_GROWTH * people.quantity / everyone


@compiled
def commerce_of(territory: Territory) -> float:
    """Return the factor by which markets and cities raise a territory's taxes."""
    commerce = 1.0
    for facility in range(FACILITIES):
        commerce += BLUEPRINTS[facility].commerce * territory.facilities[facility]
    return commerce


@compiled
def pay_taxes(world: World, people: Population, cue: Cue) -> None:
    """Pay tax to its land. Only the `lawful` share of the people pays."""
    home = home_of(world, people)
    base = people.quantity * people.lawful * TAX_PER_HEAD[people.social_state] * commerce_of(home)
    collected = home.tax * base * skilled(world, home.commander, Skill.TAX_COLLECT, 1.0)
    earn(world, people.land, Ware.GOLD, collected)


@compiled
def update_mood(world: World, people: Population, cue: Cue) -> None:
    """Happiness follows the tax, loyalty follows happiness, and lawfulness follows loyalty."""
    home = home_of(world, people)
    comfort = COMFORT * (home.facilities[Facility.CHURCH] + home.facilities[Facility.MOSQUE])
    content = 1 - RESENTMENT * (home.tax - USUAL_TAX) + CHARM * charisma_of(world, home.commander)
    people.happiness = toward(people.happiness, clamped(content + comfort), MOOD_SWING)
    people.loyalty = toward(people.loyalty, people.happiness, TRUST)
    people.lawful = toward(people.lawful, people.loyalty, HABIT)


@compiled
def react_to_tax_change(world: World, people: Population, cue: Cue) -> None:
    """A rise cuts happiness and loyalty in proportion to net income. A cut adds happiness."""
    if cue.amount > 0:
        left = 1 - home_of(world, people).tax
        people.happiness *= left / (left + cue.amount)
        people.loyalty *= left / (left + cue.amount)
    else:
        people.happiness = clamped(people.happiness - RELIEF * cue.amount)


@compiled
def react_to_diplomatic_changes(world: World, people: Population, cue: Cue) -> None:
    """Lose happiness when its land's relation with another worsens, and gain it otherwise."""
    people.happiness = clamped(people.happiness + NEWS * cue.amount)


@compiled
def react_to_conquer(world: World, people: Population, cue: Cue) -> None:
    """Leave the fortress, and reset happiness and loyalty to 0.6."""
    people.in_fortress, people.happiness, people.loyalty = False, CONQUERED, CONQUERED


@compiled
def prepare_for_siege(world: World, people: Population, cue: Cue) -> None:
    """Flee behind the walls."""
    people.in_fortress = True


@compiled
def leave_fortress(world: World, people: Population, cue: Cue) -> None:
    """Come out from behind the walls."""
    people.in_fortress = False


@compiled
def process_siege_day(world: World, people: Population, cue: Cue) -> None:
    """Eat from the stores."""
    home, hunger = home_of(world, people), people.quantity * RATION
    for resource in members(EDIBLE):
        eaten = min(hunger, home.stored[resource])
        home.stored[resource] -= eaten
        hunger -= eaten
    people.happiness = clamped(people.happiness - FAMINE * (hunger > 0))


@compiled
def are_alike(people: Population, others: Population) -> bool:
    """Say whether two populations of one territory can become one."""
    same = people.race == others.race and people.social_state == others.social_state
    return same and people.in_fortress == others.in_fortress


@compiled
def merge(world: World, people: Population, cue: Cue) -> None:
    """Absorb like populations in its territory, averaging moods. The larger keeps its mind."""
    for others in populations_here(world, home_of(world, people).populations):
        if others.number != people.number and are_alike(people, others):
            people.mind = others.mind if others.quantity > people.quantity else people.mind
            people.quantity += others.quantity
            theirs = others.quantity / max(1.0, people.quantity)
            people.happiness = toward(people.happiness, others.happiness, theirs)
            people.loyalty = toward(people.loyalty, others.loyalty, theirs)
            people.lawful = toward(people.lawful, others.lawful, theirs)
            life.delete_population(world, others)


@compiled
def migrate(world: World, people: Population, cue: Cue) -> None:
    """Send a tenth of its people to the territory that the sensor `refuge` names."""
    migrants = MIGRANTS * people.quantity
    if cue.percept != NOBODY and migrants >= FEWEST and life.has_room(world, Kind.POPULATION):
        clone = life.clone_population(world, people, territory_at(world, int(cue.percept)))
        clone.quantity, clone.in_fortress = migrants, False
        people.quantity -= migrants
        home_of(world, people).emigrants += migrants
        tell_territory(world, Delivery.ASYNCHRONOUS, Topic.NEW_POPULATION, clone)


@compiled
def revolt(world: World, people: Population, cue: Cue) -> None:
    """Turn the share given by `rising` into a mob, unless the ruler's army puts it down."""
    home, rebels = home_of(world, people), abs(cue.percept) * people.quantity
    quelled = cue.percept < 0
    if people.land == NOBODY or rebels < FEWEST or not (quelled or can_enlist(world)):
        return
    if not home.rebels:
        report(world, events.Kind.LOSS, Cause.REVOLT, NOBODY, people.land).private = True
    home.rebels, home.quelled = home.rebels + rebels, home.quelled | quelled
    people.quantity -= PUT_DOWN * rebels if quelled else rebels
    if not quelled:
        enlist(world, home, NOBODY, Troop.MOB, people.race, rebels)
