"""What an agent can find out about its surroundings. Each sensor gives one number."""

from catan_diplo_env.core.compiler import compiled, local
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents import whiteboards
from catan_diplo_env.realm.behaviours.populations import are_alike
from catan_diplo_env.realm.catalogue import MUSTERS, Plight, Troop, Ware
from catan_diplo_env.realm.state.measures import (
    clamped,
    men_in,
    people_in,
    stands_for,
    status_of,
    strength_in,
    walls_of,
)
from catan_diplo_env.realm.state.records import Agent, Kind, Note, Territory
from catan_diplo_env.realm.state.relations import at_war
from catan_diplo_env.realm.state.world import (
    World,
    home_of,
    land_at,
    personality_at,
    population_at,
    populations_here,
    territory_at,
    unit_at,
    units_here,
)

LAWLESS, WORTH_MOVING = 0.9, 0.05  # a free territory's share of its appeal, and the least gain
CALM, FURY = 0.6, 0.3  # the stabilities at which the fewest rise, and the most
FEWEST_REBELS, MOST_REBELS = 0.05, 0.96
CAUTIOUS, RECKLESS = 0.2, 0.7  # risk-taking without aggressiveness, and with the most


@compiled
def turn(world: World, agent: Agent) -> float:
    """The number of this turn, from 1."""
    return float(world.turn + 1)


@compiled
def day(world: World, agent: Agent) -> float:
    """The day of the turn, from 1. It is 0 before the first."""
    return float(world.day)


@compiled
def treasury(world: World, agent: Agent) -> float:
    """Its land's gold."""
    return 0.0 if agent.land == NOBODY else land_at(world, agent.land).wares[Ware.GOLD]


@compiled
def stability(world: World, agent: Agent) -> float:
    """Its territory's stability."""
    return home_of(world, agent).stability


@compiled
def tax(world: World, agent: Agent) -> float:
    """Its territory's tax."""
    return home_of(world, agent).tax


@compiled
def walls(world: World, agent: Agent) -> float:
    """The strength of its territory's walls."""
    return float(walls_of(home_of(world, agent)))


@compiled
def people(world: World, agent: Agent) -> float:
    """How many live in its territory."""
    return people_in(world, home_of(world, agent))


@compiled
def mean_loyalty(world: World, agent: Agent) -> float:
    """The mean loyalty of its territory's people, or 1 if there are none."""
    heads = loyal = 0.0
    for each in populations_here(world, home_of(world, agent).populations):
        heads, loyal = heads + each.quantity, loyal + each.quantity * each.loyalty
    return clamped(loyal / heads) if heads else 1.0


@compiled
def known_friendly_armies_size(world: World, agent: Agent) -> float:
    """The soldiers of its land's armies in its territory. An army does not count itself."""
    men = 0.0
    for unit in units_here(world, home_of(world, agent).units):
        itself = agent.kind == Kind.UNIT and agent.number == unit.number
        men += men_in(world, unit) if stands_for(unit, agent.land) and not itself else 0.0
    return men


@compiled
def known_enemy_armies_size(world: World, agent: Agent) -> float:
    """The enemy soldiers in and beside its territory, according to its land's whiteboard."""
    home = home_of(world, agent)
    men = _noted_enemies(world, agent.land, home)
    for number in home.neighbours:
        if number != NOBODY:
            men += _noted_enemies(world, agent.land, territory_at(world, number))
    return men


@compiled
def _noted_enemies(world: World, land: int, territory: Territory) -> float:
    note = local(Note)
    known = whiteboards.read(world, land, territory, note)
    return float(note.men) if known and at_war(world, land, note.army) else 0.0


@compiled
def refuge(world: World, agent: Agent) -> float:
    """The number of the best neighbour by tax and stability, or -1 if none beats its own hex."""
    home = home_of(world, agent)
    best, appeal = NOBODY, _appeal(home) + WORTH_MOVING
    for number in home.neighbours:
        if number != NOBODY and _appeal(territory_at(world, number)) > appeal:
            best, appeal = number, _appeal(territory_at(world, number))
    return float(best)


@compiled
def _appeal(territory: Territory) -> float:
    if territory.sea or territory.plight == Plight.SIEGE:
        return 0.0
    return (1 - territory.tax) * territory.stability * (LAWLESS if territory.land == NOBODY else 1)


@compiled
def rising(world: World, agent: Agent) -> float:
    """The share of people who would revolt, negated if the ruler's army there is stronger."""
    home = home_of(world, agent)
    share = max(FEWEST_REBELS, min(MOST_REBELS, (CALM - home.stability) / (CALM - FURY)))
    mob = share * people_in(world, home) * MUSTERS[Troop.MOB].strength
    return -share if strength_in(world, home, home.land) >= mob else share


@compiled
def populations_by_race_and_state_size(world: World, agent: Agent) -> float:
    """How many populations in its territory it could merge with, counting itself."""
    own, alike = population_at(world, agent.number), 0
    for others in populations_here(world, home_of(world, agent).populations):
        alike += are_alike(own, others)
    return float(alike)


@compiled
def status(world: World, agent: Agent) -> float:
    """How rested a unit's soldiers are, from 0 (exhausted) to 1."""
    return status_of(world, unit_at(world, agent.number))


@compiled
def status_plus_risk_taking(world: World, agent: Agent) -> float:
    """`status` plus 0.2 to 0.7, rising with its general's aggressiveness."""
    general = agent.commander
    daring = 0.0 if general == NOBODY else personality_at(world, general).aggressiveness
    return status(world, agent) + CAUTIOUS + (RECKLESS - CAUTIOUS) * daring
