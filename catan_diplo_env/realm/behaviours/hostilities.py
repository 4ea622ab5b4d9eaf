"""The hostile action manager. Open country is subdued, and walls are starved out or stormed."""

from catan_diplo_env.core import events
from catan_diplo_env.core.compiler import all_members, bit, compiled, compiled_apart, members
from catan_diplo_env.core.compiler.bits import WORD
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents import life
from catan_diplo_env.realm.agents.post import send, tell, tell_territory
from catan_diplo_env.realm.agents.records import Cue, Delivery, Reach, Topic
from catan_diplo_env.realm.behaviours.battles import FORTUNE, plunder, wound
from catan_diplo_env.realm.behaviours.enlistment import give_order
from catan_diplo_env.realm.behaviours.personalities import skilled
from catan_diplo_env.realm.catalogue import (
    DAYS,
    EDIBLE,
    NOTHING,
    USUAL_TAX,
    Cause,
    Order,
    Plight,
    Skill,
)
from catan_diplo_env.realm.rules.chance import Chance, about, luck
from catan_diplo_env.realm.state.measures import (
    clamped,
    people_in,
    stands_for,
    strength_of,
    walls_of,
)
from catan_diplo_env.realm.state.records import Agent, Kind, Territory, Unit
from catan_diplo_env.realm.state.relations import at_war, report
from catan_diplo_env.realm.state.world import (
    World,
    contested,
    home_of,
    land_at,
    numbers_of,
    populations_here,
    territory_at,
    unit_at,
    units_here,
)

PEOPLE_PER_STRENGTH = 40  # whom an invader can keep down
DAYS_TO_SUBDUE = 40  # with just enough strength, and fewer with more
PER_WALL = 0.5  # the share that a point of walls adds to its defenders' strength
TOWNSFOLK = 0.01  # the share of the people who help the men-at-arms on the walls
PLUNDER = 0.005  # gold for each head that is conquered


@compiled
def resistance(people: float) -> float:
    """Return the strength that it takes to subdue or besiege so many."""
    return max(1.0, people / PEOPLE_PER_STRENGTH)


@compiled
def defence(walls: int, men_at_arms: float, people: float) -> float:
    """Return the strength that an assault has to beat."""
    return (men_at_arms + TOWNSFOLK * people) * (1 + PER_WALL * walls)


@compiled
def _presses(unit: Unit, land: int) -> bool:
    return stands_for(unit, land) and unit.order in (Order.CONQUER, Order.ASSAULT)


@compiled_apart
def _pressure(world: World, territory: Territory, land: int) -> float:
    """Return the strength with which a side is taking a territory, in times what that needs."""
    if not at_war(world, land, territory.land):
        return 0.0
    strength = 0.0
    for unit in units_here(world, territory.units):
        strength += strength_of(world, unit) if _presses(unit, land) else 0.0
    return strength / resistance(people_in(world, territory))


@compiled_apart
def _begin(world: World, plight: int) -> None:
    """Start conquests, or sieges, wherever an army is strong enough."""
    for number in numbers_of(world, Kind.UNIT):
        unit = unit_at(world, number)
        if unit.alive and _presses(unit, unit.land):
            territory = home_of(world, unit)
            open_ = territory.plight == Plight.PEACE and not territory.taken
            fits = open_ and (walls_of(territory) > 0) == (plight == Plight.SIEGE)
            if fits and _prevails(world, territory, unit.land):
                _contest(world, territory, unit.land, plight)


@compiled
def _prevails(world: World, territory: Territory, land: int) -> bool:
    """Of sides that would begin on one day, the strongest does, and of equals the luckiest."""
    own = _pressure(world, territory, land), luck(world, Chance.PRECEDENCE, land)
    for unit in units_here(world, territory.units):
        if unit.land != land and own < (
            _pressure(world, territory, unit.land),
            luck(world, Chance.PRECEDENCE, unit.land),
        ):
            return False
    return own[0] >= 1


@compiled
def _contest(world: World, territory: Territory, land: int, plight: int) -> None:
    territory.subdued *= territory.invader == land
    territory.invader = land
    set_plight(world, territory, plight)
    if plight == Plight.SIEGE:
        tell_territory(world, Delivery.SYNCHRONOUS, Topic.START_OF_SIEGE, territory)


@compiled
def set_plight(world: World, territory: Territory, plight: int) -> None:
    """Change what is being done to a territory. It is among the contested unless it has peace."""
    territory.plight = plight
    word, own = territory.number // WORD, bit(territory.number % WORD)
    others = contested(world)[word] & ~own
    contested(world)[word] = others if plight == Plight.PEACE else others | own


@compiled
def process_day_conquers(world: World, manager: Agent, cue: Cue) -> None:
    """Go on subduing open country. With too few men a conquest is suspended."""
    _begin(world, Plight.CONQUEST)
    for number in all_members(contested(world)):
        territory = territory_at(world, number)
        if territory.plight == Plight.CONQUEST:
            pressure = _pressure(world, territory, territory.invader)
            if pressure < 1:
                set_plight(world, territory, Plight.PEACE)
                continue
            pace = pressure * _led(world, territory, Skill.CONQUER, 1 / DAYS) / DAYS_TO_SUBDUE
            territory.subdued = clamped(territory.subdued + pace)
            if territory.subdued == 1:
                _conquer(world, territory)


@compiled
def _led(world: World, territory: Territory, skill: int, use: float) -> float:
    """Return what the invader's best general brings to some work."""
    best = 1.0
    for unit in units_here(world, territory.units):
        if _presses(unit, territory.invader):
            best = max(best, skilled(world, unit.commander, skill, use))
    return best


@compiled
def process_day_sieges(world: World, manager: Agent, cue: Cue) -> None:
    """Go on with sieges, until the food or the walls give out. With too few men one is lifted."""
    _begin(world, Plight.SIEGE)
    for number in all_members(contested(world)):
        territory = territory_at(world, number)
        if territory.plight != Plight.SIEGE:
            continue
        if _pressure(world, territory, territory.invader) < 1:
            set_plight(world, territory, Plight.PEACE)
            tell_territory(world, Delivery.SYNCHRONOUS, Topic.SIEGE_CANCELED, territory)
        elif _is_starved(world, territory):
            _conquer(world, territory)
        elif _storm(world, territory):
            tell(world, Delivery.SYNCHRONOUS, Topic.DOWNGRADE, Kind.TERRITORY, territory.number)
            _conquer(world, territory)
        else:
            tell_territory(world, Delivery.SYNCHRONOUS, Topic.UPDATE_SIEGE, territory)


@compiled
def _is_starved(world: World, territory: Territory) -> bool:
    food = 0.0
    for resource in members(EDIBLE):
        food += territory.stored[resource]
    return food <= 0 or people_in(world, territory) < 1


@compiled
def _storm(world: World, territory: Territory) -> bool:
    """Make any assault that is ordered, and say whether it carried the walls."""
    attack = 0.0
    for unit in units_here(world, territory.units):
        if stands_for(unit, territory.invader) and unit.order == Order.ASSAULT:
            attack += strength_of(world, unit)
            give_order(unit, Order.CONQUER)
    if not attack:
        return False
    attack *= _led(world, territory, Skill.ASSAULT, 1.0)
    held = defence(walls_of(territory), territory.recruits, people_in(world, territory))
    held *= skilled(world, territory.commander, Skill.GARRISON, 1.0)
    wound(world, territory, territory.invader, min(attack, held))
    territory.recruits *= clamped(1 - attack / max(1.0, 2 * held))
    return about(attack, FORTUNE, luck(world, Chance.ASSAULT, territory.number)) > held


@compiled_apart
def _conquer(world: World, territory: Territory) -> None:
    """Give a territory to its invader. Rebels set it free."""
    loser, winner = territory.land, territory.invader
    set_plight(world, territory, Plight.PEACE)
    life.dismiss(world, territory.commander)
    territory.taken, territory.subdued, territory.tax = True, 0.0, USUAL_TAX
    territory.works, territory.works_days = NOTHING, 0
    _change_owner(world, territory, winner)
    plunder(world, territory, winner, PLUNDER * people_in(world, territory))
    for unit in units_here(world, territory.units):
        if _presses(unit, winner):
            give_order(unit, Order.DEFEND)
    _report_conquest(world, winner, loser)
    tell_territory(world, Delivery.SYNCHRONOUS, Topic.CONQUER, territory)
    _keep_capital(world, loser)
    _keep_capital(world, winner)


@compiled
def _change_owner(world: World, territory: Territory, winner: int) -> None:
    if territory.land != NOBODY:
        old = land_at(world, territory.land)
        old.territories = life.leave_land(world, old.territories, Kind.TERRITORY, territory.number)
        old.extent -= 1
    territory.land = winner
    life.annex(world, territory)
    for people in populations_here(world, territory.populations):
        people.land = winner


@compiled
def _report_conquest(world: World, winner: int, loser: int) -> None:
    if winner != NOBODY:
        report(world, events.Kind.GAIN, Cause.CONQUEST, NOBODY, winner).major = True
    if loser != NOBODY:
        report(world, events.Kind.LOSS, Cause.CONQUEST, winner, loser).major = True
    if NOBODY not in (winner, loser):
        report(world, events.Kind.ATTACK, Cause.CONQUEST, winner, loser)
        land_at(world, winner).conquests += 1


@compiled
def _keep_capital(world: World, number: int) -> None:
    """A land that has lost its capital moves it to the first of its territories."""
    if number != NOBODY:
        land = land_at(world, number)
        if land.extent and territory_at(world, land.capital).land != number:
            land.capital = land.territories
            send(world, Delivery.ASYNCHRONOUS, Topic.NEW_CAPITAL, Reach.LAND, number)
