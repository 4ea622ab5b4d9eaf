"""Drawing anew all that a ruler cannot know.

It knows its own land, all that is public, and the people, facilities, taxes and troops in sight.
Other people and walls are drawn around its notes or the scenario, and armies around the rumours.
"""

from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import clear, compiled, copy, local
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents import life, whiteboards
from catan_diplo_env.realm.behaviours import hostilities, personalities
from catan_diplo_env.realm.behaviours.enlistment import can_enlist, enlist, take_stand
from catan_diplo_env.realm.behaviours.government import KEPT
from catan_diplo_env.realm.behaviours.populations import DAYS_STORED, RATION
from catan_diplo_env.realm.behaviours.territories import most_recruits
from catan_diplo_env.realm.catalogue import (
    NOTHING,
    USUAL_PRICES,
    USUAL_TAX,
    WARES,
    Facility,
    Plight,
    Resource,
    Troop,
    Ware,
)
from catan_diplo_env.realm.rulers.actions import Action, Matter
from catan_diplo_env.realm.rulers.permissions import Refusal, on_army
from catan_diplo_env.realm.rulers.traces import erase_traces
from catan_diplo_env.realm.rules.chance import about
from catan_diplo_env.realm.rules.standings import HEARSAY, find_candidates
from catan_diplo_env.realm.state.measures import men_of, people_in, walls_of
from catan_diplo_env.realm.state.records import MOST_LEVELS, Kind, Land, Note, Territory, Unit
from catan_diplo_env.realm.state.world import (
    World,
    contingents_here,
    land_at,
    numbers_of,
    personality_at,
    populations_here,
    territories_in_land,
    territory_at,
    units_here,
    units_in_land,
)

GLOOMIEST = 0.6  # the lowest mood that is drawn


@compiled
def resample_hidden(world: World, seat: int) -> None:
    """Forget first, and then draw, so that nothing of the secrets decides what is drawn."""
    _redraw_personalities(world, seat)
    for number in numbers_of(world, Kind.TERRITORY):
        _forget(world, seat, territory_at(world, number))
    for number in numbers_of(world, Kind.TERRITORY):
        territory = territory_at(world, number)
        if not territory.sea:
            _redraw_territory(world, seat, territory)
    for number in range(world.lands):
        if number != seat:
            _redraw_land(world, seat, land_at(world, number))
    find_candidates(world)
    for number in range(world.lands):
        if number != seat:
            _redraw_knowledge(world, land_at(world, number))
    erase_traces(world)


@compiled
def _redraw_personalities(world: World, seat: int) -> None:
    """It knows its officers, and all but the traits of those whom it could hire."""
    for number in numbers_of(world, Kind.PERSONALITY):
        person = personality_at(world, number)
        if person.land == NOBODY and person.market in (seat, NOBODY):
            personalities.draw_traits(world.rng, person)
        elif person.land != seat:
            life.dismiss(world, NOBODY if person.land == NOBODY else number)
            other = (seat + 1 + rng.below(world.rng, world.lands - 1)) % world.lands
            personalities.deal(world.rng, person, land_at(world, other))


@compiled
def _forget(world: World, seat: int, territory: Territory) -> None:
    in_sight = whiteboards.sees(world, seat, territory)
    for unit in units_here(world, territory.units):
        if unit.land != seat and (unit.hidden or not in_sight):
            life.delete_unit(world, unit)
    if not in_sight:
        for people in populations_here(world, territory.populations):
            life.delete_population(world, people)
        hostilities.set_plight(world, territory, Plight.PEACE)
        copy(territory.facilities, territory.first_facilities)
        territory.tax, territory.invader, territory.subdued = USUAL_TAX, NOBODY, 0.0
        territory.emigrants = territory.rebels = 0.0
        territory.quelled = territory.fought = False


@compiled
def _mood(world: World) -> float:
    return GLOOMIEST + (1 - GLOOMIEST) * rng.uniform(world.rng)


@compiled
def _roughly(world: World, usual: float) -> float:
    return about(usual, HEARSAY, rng.uniform(world.rng))


@compiled
def _redraw_territory(world: World, seat: int, territory: Territory) -> None:
    for unit in units_here(world, territory.units):
        if unit.land != seat:
            _redraw_army(world, unit)
    if territory.land == seat:
        return
    if not whiteboards.sees(world, seat, territory):
        _repeople(world, seat, territory)
    for people in populations_here(world, territory.populations):
        people.happiness, people.loyalty, people.lawful = _mood(world), _mood(world), _mood(world)
    heads = people_in(world, territory)
    territory.stability = _mood(world)
    territory.recruits = most_recruits(territory, heads) * _mood(world)
    territory.works, territory.works_days, territory.decree = NOTHING, 0, NOTHING
    clear(territory.stored)
    territory.stored[Resource.GRAIN] = heads * RATION * DAYS_STORED * _mood(world)


@compiled
def _repeople(world: World, seat: int, territory: Territory) -> None:
    note = local(Note)
    noted = whiteboards.read(world, seat, territory, note)
    raised = max(0, note.walls - walls_of(territory)) + territory.facilities[Facility.ENCAMPMENT]
    territory.facilities[Facility.ENCAMPMENT] = min(MOST_LEVELS, raised)
    heads = _roughly(world, note.people if noted else territory.first_people)
    if heads >= 1 and life.has_room(world, Kind.POPULATION):
        people = life.new_population(world, territory)
        people.race, people.quantity = territory.race, heads


@compiled
def _redraw_army(world: World, unit: Unit) -> None:
    take_stand(world, unit)
    unit.loyalty, unit.loot, unit.decree = _mood(world), 0.0, NOTHING
    for contingent in contingents_here(world, unit.contingents):
        contingent.status, contingent.loyalty = _mood(world), unit.loyalty
        contingent.experience = 1 - _mood(world)


@compiled
def _redraw_land(world: World, seat: int, land: Land) -> None:
    """The men that it is rumoured to have beyond those in sight stand in one unseen territory."""
    for ware in range(WARES):
        land.wares[ware] = KEPT / USUAL_PRICES[ware] * rng.uniform(world.rng)
    land.wares[Ware.GOLD] = _roughly(world, land.rumoured_gold)
    land.income = land.upkeep = 0.0
    clear(land.reserved)
    land.matter, land.cursor = Matter.DONE if land.matter == Matter.DONE else Matter.COURT, 0
    land.decree, land.declaration, land.addressee = NOTHING, NOTHING, NOBODY
    men, camp, unseen = _roughly(world, land.rumoured_men) - men_of(world, land), NOBODY, 0
    for territory in territories_in_land(world, land.territories):
        if not whiteboards.sees(world, seat, territory):
            unseen += 1
            camp = camp if rng.below(world.rng, unseen) else territory.number
    if men >= 1 and camp != NOBODY and can_enlist(world):
        troop = rng.below(world.rng, Troop.MOB)
        enlist(world, territory_at(world, camp), land.number, troop, land.race, men)


@compiled
def _redraw_knowledge(world: World, land: Land) -> None:
    """Its whiteboard has what it would see. If it has ended its turn, its armies may march."""
    whiteboards.wipe(world, land.number)
    whiteboards.look_round(world, land)
    for unit in units_in_land(world, land.units):
        action = Action.MARCH + rng.below(world.rng, Action.ORDER - Action.MARCH)
        if land.matter == Matter.DONE and on_army(world, land, unit, action) == Refusal.NONE:
            unit.decree = action
