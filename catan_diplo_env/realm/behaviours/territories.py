"""What territories do: produce, build, keep order and report."""

from catan_diplo_env.core.compiler import compiled, members
from catan_diplo_env.realm.agents import whiteboards
from catan_diplo_env.realm.agents.records import Cue
from catan_diplo_env.realm.behaviours.personalities import skilled
from catan_diplo_env.realm.behaviours.treasury import earn
from catan_diplo_env.realm.catalogue import (
    BLUEPRINTS,
    FACILITIES,
    LIVING,
    NOTHING,
    Facility,
    Plight,
    Skill,
)
from catan_diplo_env.realm.state.measures import clamped, toward
from catan_diplo_env.realm.state.records import MOST_LEVELS, Territory
from catan_diplo_env.realm.state.world import World

RICH, REGROWTH = 10_000, 0.03  # the wild resource for a full output, and its growth up to that
WORKFORCE = 2000  # the people for a full output
SETTLING = 0.45  # the share of the way that stability goes to loyalty in a turn
NEWS, UPHEAVAL = 0.05, 0.6  # stability for a war or a peace, and the share kept in a conquest
MEN_AT_ARMS, TRAINED = 0.04, 0.01  # shares of the people: at the most, and more in a turn
PER_CENTER = 0.25  # the share that a level of recruitment center adds to both
FORGETTING = 0.5  # the share of a broken-off conquest that is undone in a turn


@compiled
def richness(territory: Territory, facility: int) -> float:
    """Return the share of a facility's full output that the territory allows."""
    needs = BLUEPRINTS[facility].needs
    if facility == Facility.FARM:
        return territory.fertility
    return 1.0 if needs == NOTHING else min(1.0, territory.wild[needs] / RICH)


@compiled
def produce(world: World, territory: Territory, cue: Cue) -> None:
    """Send its facilities' output to its ruler. Unrest can halve it, and a siege stops it."""
    effort = min(1.0, cue.percept / WORKFORCE) * (1 + territory.stability) / 2
    if effort == 0 or territory.plight == Plight.SIEGE:
        return
    effort *= skilled(world, territory.commander, Skill.PRODUCE, 1.0)
    for facility in range(FACILITIES):
        plan, level = BLUEPRINTS[facility], territory.facilities[facility]
        if level and plan.output:
            output = plan.output * level * richness(territory, facility) * effort
            earn(world, territory.land, plan.ware, output)


@compiled
def resource_reproduction(world: World, territory: Territory, cue: Cue) -> None:
    """Grow the living resources in the wild."""
    for resource in members(LIVING):
        if territory.wild[resource] < RICH:
            territory.wild[resource] *= 1 + REGROWTH


@compiled
def react_to_diplomatic_changes(world: World, territory: Territory, cue: Cue) -> None:
    """Lose stability when its land's relation with another worsens, and gain it otherwise."""
    territory.stability = clamped(territory.stability + NEWS * cue.amount)


@compiled
def react_to_conquer(world: World, territory: Territory, cue: Cue) -> None:
    """Lose stability, and the men-at-arms."""
    territory.stability, territory.recruits = UPHEAVAL * territory.stability, 0.0


@compiled
def update_stability(world: World, territory: Territory, cue: Cue) -> None:
    """Move stability toward its people's mean loyalty."""
    territory.stability = toward(territory.stability, cue.percept, SETTLING)
    if territory.plight == Plight.PEACE:
        territory.subdued *= 1 - FORGETTING


@compiled
def most_recruits(territory: Territory, people: float) -> float:
    """Return the men-at-arms that so many people can have in a territory."""
    centers = territory.facilities[Facility.RECRUITMENT_CENTER]
    return MEN_AT_ARMS * (1 + PER_CENTER * centers) * people


@compiled
def update_available_emergency_recruits(world: World, territory: Territory, cue: Cue) -> None:
    """Train more men-at-arms, up to a share of its population."""
    most = most_recruits(territory, cue.percept)
    trained = most * TRAINED / MEN_AT_ARMS * territory.stability
    territory.recruits = min(most, territory.recruits + trained)


@compiled
def update_whiteboard(world: World, territory: Territory, cue: Cue) -> None:
    """Write what it holds, and what it sees across its borders, on its land's whiteboard."""
    whiteboards.write_around(world, territory.land, territory)


@compiled
def react_to_unit_arrival(world: World, territory: Territory, cue: Cue) -> None:
    """Note the armies in it on its land's whiteboard at once."""
    whiteboards.write(world, territory.land, territory)


@compiled
def upgrade_facility(world: World, territory: Territory, cue: Cue) -> None:
    """Add a level to the facility whose construction has finished."""
    if territory.works != NOTHING and not territory.works_days:
        level = territory.facilities[territory.works]
        territory.facilities[territory.works] = min(MOST_LEVELS, level + 1)
        territory.works = NOTHING


@compiled
def downgrade_facility(world: World, territory: Territory, cue: Cue) -> None:
    """Lose a level of the strongest kind of walls that it has."""
    for facility in (Facility.FORTRESS, Facility.FORTIFIED_VILLAGES, Facility.ENCAMPMENT):
        if territory.facilities[facility]:
            territory.facilities[facility] -= 1
            return
