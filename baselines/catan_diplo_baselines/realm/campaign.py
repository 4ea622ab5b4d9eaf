"""How `steward` weighs war and peace, and where it sends its armies."""

from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.candidates import Candidate, Candidates, add
from catan_diplo_env.core.compiler import bit, compiled, local
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents.whiteboards import know
from catan_diplo_env.realm.behaviours.hostilities import defence, resistance
from catan_diplo_env.realm.behaviours.territories import MEN_AT_ARMS
from catan_diplo_env.realm.catalogue import MUSTERS, Order, Troop
from catan_diplo_env.realm.rulers.actions import Action
from catan_diplo_env.realm.rulers.frontier import border_with, distance, nearest_front
from catan_diplo_env.realm.rulers.outlook import place_in_circle
from catan_diplo_env.realm.state.hexes import SIDES
from catan_diplo_env.realm.state.measures import men_of, status_of, strength_of
from catan_diplo_env.realm.state.records import Land, Note, Territory, Unit
from catan_diplo_env.realm.state.relations import at_war, tie_of
from catan_diplo_env.realm.state.world import World, home_of, land_at, territory_at, unit_at

# The values of its decrees, in rising order.
UNWANTED, PASS, IDLE, HIRING, GATHER = 0.1, 1.0, 1.2, 1.3, 1.5
WANTED, ADVANCE, RELIEVE, PRESS, RECOVER = 2.0, 2.0, 3.0, 4.0, 5.0
GENEROUS = Action.HIRE + 1  # an offer that no candidate refuses
BOLD, EVEN, OUTMATCHED = 1.5, 1.0, 0.7  # its men over a rival's rumoured ones
MARGIN = 1.3  # the strength that it wants, over what it expects to meet
PER_MAN = 1.1  # the strength that it expects of a land's soldier
WEARY, RESTED = 0.35, 0.7  # statuses
WORTH_A_GENERAL = 1000  # in strength


@compiled
def weigh_rival(world: World, land: Land, legal: ActionSet, candidates: Candidates) -> None:
    """List every declaration, so that a modifier can have one that it does not want itself."""
    place, wanted = place_in_circle(world, land, land.cursor), _stance_toward(world, land)
    for stance in (Stance.NEUTRALITY, Stance.WAR, Stance.ALLIANCE):
        if allows(legal, Action.DECLARE + stance):
            value = WANTED if stance == wanted else UNWANTED
            candidate = add(candidates, Action.DECLARE + stance, value)
            candidate.declares, candidate.addressee = stance, place
            if stance == Stance.WAR and place != NOBODY:
                candidate.harms = candidate.defects = bit(place)


@compiled
def _stance_toward(world: World, land: Land) -> int:
    """It attacks a far weaker neighbour or, with nothing else to take, any that is weaker."""
    rival = land_at(world, land.cursor)
    odds = men_of(world, land) / max(1.0, rival.rumoured_men)
    if tie_of(world, land.number, rival.number).stance == Stance.WAR:
        return Stance.WAR if odds > OUTMATCHED else Stance.NEUTRALITY
    offered = tie_of(world, rival.number, land.number).stance == Stance.ALLIANCE
    if offered and odds < BOLD and world.living > 2:
        return Stance.ALLIANCE
    idle = nearest_front(world, land, territory_at(world, land.capital)) == NOBODY
    tempted = odds > (EVEN if idle else BOLD) and border_with(world, land, rival.number) > 0
    return Stance.WAR if tempted else Stance.NEUTRALITY


@compiled
def weigh_army(world: World, land: Land, legal: ActionSet, candidates: Candidates) -> None:
    """It finishes what it can conquer, relieves its own, and goes on to what it can take."""
    unit = unit_at(world, land.cursor)
    home, strength = home_of(world, unit), strength_of(world, unit)
    status = status_of(world, unit)
    if status < (RESTED if unit.order == Order.REST else WEARY):
        _order(unit, Order.REST, RECOVER, candidates)
    elif at_war(world, land.number, home.land) and strength > _needed(world, land, home):
        storm = strength > MARGIN * _walls(world, land, home) > 0
        order = _order(unit, Order.ASSAULT if storm else Order.CONQUER, PRESS, candidates)
        _harms(world, land, home, order)
    elif unit.order != Order.MARCH:
        at_ease = status > RESTED and not _is_threatened(world, land, home)
        _order(unit, Order.TRAIN if at_ease else Order.DEFEND, IDLE, candidates)
        if strength > WORTH_A_GENERAL and allows(legal, GENEROUS):
            add(candidates, GENEROUS, HIRING)
    _weigh_marches(world, land, unit, legal, candidates)


@compiled
def _is_threatened(world: World, land: Land, home: Territory) -> bool:
    note = local(Note)
    for number in home.neighbours:
        known = number != NOBODY and know(world, land.number, territory_at(world, number), note)
        if known and note.men and at_war(world, land.number, note.army):
            return True
    return False


@compiled
def _order(unit: Unit, order: int, value: float, candidates: Candidates) -> Candidate:
    """To go on with an order is to pass."""
    return add(candidates, Action.NEXT if unit.order == order else Action.ORDER + order, value)


@compiled
def _weigh_marches(
    world: World, land: Land, unit: Unit, legal: ActionSet, candidates: Candidates
) -> None:
    home, strength = home_of(world, unit), strength_of(world, unit)
    front = nearest_front(world, land, home)
    for way in range(SIDES):
        if not allows(legal, Action.MARCH + way):
            continue
        goal = territory_at(world, home.neighbours[way])
        needed, hostile = _needed(world, land, goal), at_war(world, land.number, goal.land)
        if strength <= needed:
            continue
        if hostile:
            ease = 1 - needed / strength
            _harms(world, land, goal, add(candidates, Action.MARCH + way, ADVANCE + ease / 2))
        elif needed:
            add(candidates, Action.MARCH + way, RELIEVE)
        elif _leads_on(world, land, home, goal, front):
            add(candidates, Action.MARCH + way, GATHER)


@compiled
def _leads_on(world: World, land: Land, home: Territory, goal: Territory, front: int) -> bool:
    """Say whether a friendly hex is nearer the front, or the way out of a land."""
    if home.land != land.number:
        return goal.land == land.number
    return front != NOBODY and (
        distance(goal, territory_at(world, front)) < distance(home, territory_at(world, front))
    )


@compiled
def _needed(world: World, land: Land, territory: Territory) -> float:
    """Return the strength to beat the enemies in a hex and, if need be, to conquer it."""
    note = local(Note)
    know(world, land.number, territory, note)
    per_man = MUSTERS[Troop.MOB].strength if note.army == NOBODY else PER_MAN
    enemies = note.men * per_man * at_war(world, land.number, note.army)
    people = resistance(float(note.people)) * at_war(world, land.number, territory.land)
    return MARGIN * max(enemies, people)


@compiled
def _walls(world: World, land: Land, territory: Territory) -> float:
    note = local(Note)
    know(world, land.number, territory, note)
    return defence(note.walls, MEN_AT_ARMS * note.people, float(note.people)) * (note.walls > 0)


@compiled
def _harms(world: World, land: Land, territory: Territory, candidate: Candidate) -> None:
    place = place_in_circle(world, land, territory.land)
    if place != NOBODY:
        candidate.harms = candidate.defects = bit(place)
