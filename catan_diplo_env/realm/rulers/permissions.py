"""Which decrees a ruler may give, and why it may not give the others."""

from catan_diplo_env.core.action_set import ActionSet, allow
from catan_diplo_env.core.compiler import Named, compiled, compiled_apart
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.behaviours.territories import richness
from catan_diplo_env.realm.catalogue import COMPANY, NOTHING, TOP_LEVEL, Job, Order, Plight, Ware
from catan_diplo_env.realm.rulers.actions import DECREES, KINDS, TAX_RATES, Action, Matter
from catan_diplo_env.realm.rulers.tour import bill_with
from catan_diplo_env.realm.state.measures import men_in, walls_of
from catan_diplo_env.realm.state.records import Land, Territory, Unit
from catan_diplo_env.realm.state.relations import at_war, may_enter, tie_of
from catan_diplo_env.realm.state.world import (
    World,
    home_of,
    land_at,
    populations_here,
    territory_at,
    unit_at,
)

MOST_SCOUTS = 2 * COMPANY


class Refusal(Named):
    """Why an action is not legal."""

    NONE, OTHER_MATTER, SO_ALREADY, TOO_DEAR, INVADED, BUSY, TOP_LEVEL, NO_RESOURCE = range(8)
    NO_RECRUITS, POST_TAKEN, NO_CANDIDATE, NO_WAY, NEUTRAL, NO_ENEMY, NO_WALLS = range(8, 15)
    TOO_MANY = 15


@compiled
def legal(world: World, seat: int, actions: ActionSet) -> None:
    """A ruler may always pass, or end its turn."""
    land = land_at(world, seat)
    allow(actions, Action.END_TURN)
    allow(actions, Action.NEXT)
    for action in range(DECREES[land.matter, 0], DECREES[land.matter, 1]):
        if refusal_of(world, land, action) == Refusal.NONE:
            allow(actions, action)


@compiled
def refusal_of(world: World, land: Land, action: int) -> int:
    """Return why a ruler may not give a decree on the matter under its cursor."""
    if not DECREES[land.matter, 0] <= action < DECREES[land.matter, 1]:
        return Refusal.OTHER_MATTER
    if land.matter == Matter.TERRITORY:
        return on_territory(world, land, territory_at(world, land.cursor), action)
    if land.matter == Matter.ARMY:
        return on_army(world, land, unit_at(world, land.cursor), action)
    if land.matter == Matter.RIVAL:
        declared = tie_of(world, land.number, land.cursor).stance == action - Action.DECLARE
        return Refusal.SO_ALREADY if declared else Refusal.NONE
    return Refusal.NONE


@compiled
def on_territory(world: World, land: Land, territory: Territory, action: int) -> int:
    """Return why a ruler may not give one of a territory's decrees."""
    kind = KINDS[action]
    if kind == Action.TAX:
        same = TAX_RATES[action - kind] == tax_to_come(land, territory)
        return Refusal.SO_ALREADY if same else Refusal.NONE
    if kind == Action.HIRE:
        return _on_hiring(land, Job.GOVERNOR, territory.commander)
    if territory.plight != Plight.PEACE:
        return Refusal.INVADED
    if kind == Action.BUILD:
        refusal = _on_building(territory, action - kind)
    else:
        refusal = Refusal.NONE if can_recruit(world, territory) else Refusal.NO_RECRUITS
    return refusal or _on_paying(world, land, territory, action)


@compiled
def tax_to_come(land: Land, territory: Territory) -> float:
    """Return a territory's tax, or the one that its ruler has decreed for all."""
    return territory.tax if land.decree == NOTHING else float(TAX_RATES[land.decree - Action.TAX])


@compiled
def _on_building(territory: Territory, facility: int) -> int:
    if territory.works != NOTHING:
        return Refusal.BUSY
    if territory.facilities[facility] >= TOP_LEVEL:
        return Refusal.TOP_LEVEL
    return Refusal.NONE if richness(territory, facility) else Refusal.NO_RESOURCE


@compiled
def can_recruit(world: World, territory: Territory) -> bool:
    """Say whether a territory has the men-at-arms for a company, and a population to spare it."""
    return territory.recruits >= COMPANY and levied(world, territory) != NOBODY


@compiled
def levied(world: World, territory: Territory) -> int:
    """Return a territory's largest population, if that has more heads than a company."""
    largest, heads = NOBODY, float(COMPANY)
    for people in populations_here(world, territory.populations):
        if people.quantity > heads:
            largest, heads = people.number, people.quantity
    return largest


@compiled
def _on_paying(world: World, land: Land, territory: Territory, action: int) -> int:
    dear = bill_with(world, land, territory, action) > land.wares[Ware.GOLD]
    return Refusal.TOO_DEAR if dear else Refusal.NONE


@compiled
def _on_hiring(land: Land, job: int, commander: int) -> int:
    if commander != NOBODY:
        return Refusal.POST_TAKEN
    return Refusal.NO_CANDIDATE if land.candidates[job] == NOBODY else Refusal.NONE


@compiled_apart
def on_army(world: World, land: Land, unit: Unit, action: int) -> int:
    """Return why a ruler may not give one of an army's decrees."""
    kind, home = KINDS[action], home_of(world, unit)
    if kind == Action.HIRE:
        return _on_hiring(land, Job.GENERAL, unit.commander)
    if kind == Action.MARCH:
        return _on_marching(world, unit, home, home.neighbours[action - kind])
    return _on_order(world, unit, home, action - kind) if kind == Action.ORDER else Refusal.NONE


@compiled
def _on_marching(world: World, unit: Unit, home: Territory, number: int) -> int:
    if number == NOBODY or territory_at(world, number).sea:
        return Refusal.NO_WAY
    if not may_enter(world, unit, home, territory_at(world, number)):
        return Refusal.NEUTRAL
    return Refusal.SO_ALREADY if unit.destination == number else Refusal.NONE


@compiled
def _on_order(world: World, unit: Unit, home: Territory, order: int) -> int:
    if order == unit.order:
        return Refusal.SO_ALREADY
    if order in (Order.CONQUER, Order.ASSAULT) and not at_war(world, unit.land, home.land):
        return Refusal.NO_ENEMY
    if order == Order.ASSAULT and not walls_of(home):
        return Refusal.NO_WALLS
    many = order == Order.SCOUT and men_in(world, unit) > MOST_SCOUTS
    return Refusal.TOO_MANY if many else Refusal.NONE
