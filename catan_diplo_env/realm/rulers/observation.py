"""What a ruler sees: its land, a rival, the matter under its cursor, and the hexes around that."""

import math
from typing import Any

from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    Bytes,
    Record,
    clear,
    compiled,
    field,
    local,
    view,
)
from catan_diplo_env.core.outlook import PERCENT, Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents.whiteboards import know
from catan_diplo_env.realm.behaviours.armies import days_into
from catan_diplo_env.realm.behaviours.personalities import aptitude, asking_salary
from catan_diplo_env.realm.behaviours.territories import richness
from catan_diplo_env.realm.behaviours.treasury import bill
from catan_diplo_env.realm.catalogue import (
    FACILITIES,
    NOTHING,
    TOP_LEVEL,
    USUAL_PRICES,
    WARES,
    Job,
    Order,
    Plight,
    Troop,
    Ware,
)
from catan_diplo_env.realm.rulers.actions import Matter
from catan_diplo_env.realm.rulers.frontier import border_with, distance, nearest_front
from catan_diplo_env.realm.rulers.permissions import tax_to_come
from catan_diplo_env.realm.rulers.tour import next_rival, under_cursor
from catan_diplo_env.realm.state.hexes import SIDES
from catan_diplo_env.realm.state.measures import men_in, men_of, people_in, status_of, strength_of
from catan_diplo_env.realm.state.records import Land, Note, Territory, Unit
from catan_diplo_env.realm.state.relations import at_war, relation, tie_of
from catan_diplo_env.realm.state.world import (
    World,
    contingents_here,
    land_at,
    personality_at,
    populations_here,
    territory_at,
    unit_at,
    units_here,
)

MOST, FEW = 255, 20  # the highest roots and small counts
HEADS, PER_USUAL_PRICE = 4, 50  # people are counted in fours, and prices in fiftieths
AROUND = 1 + 3 * SIDES  # the hexes within two steps


def _root(doc: str, *shape: int) -> Any:
    return field(*shape, high=MOST, doc=f"{doc} (root)")


class Standing(Record):
    """What everyone knows of a land."""

    territories: Byte = field(high=MOST, doc="The land's number of territories")
    part: Byte = field(high=PERCENT, doc="Its territories, in percent of the largest land's")
    rumoured_men: Byte = _root("The public estimate of its soldiers, within 25%")
    rumoured_gold: Byte = _root("The public estimate of its gold, within 25%")
    wars_declared: Byte = field(high=FEW, doc="Wars that it has declared")
    betrayals: Byte = field(high=FEW, doc="Wars that it has declared on an ally")
    conquests: Byte = field(high=FEW, doc="Territories that it has taken from other lands")


class Rival(Standing):
    """The land under the cursor, or else the first in the hexes around it, or the first rival."""

    to_me: Array[Byte] = field(
        len(Stance), doc="Its stance toward the observer, one-hot: peace, war or alliance"
    )
    from_me: Array[Byte] = field(
        len(Stance), doc="The observer's stance toward it, in the same form"
    )
    border: Byte = field(
        high=FEW, doc="The observer's territories that touch it; 0 unless the cursor is on it"
    )


class Holding(Record):
    """The cursor's territory, if it is the observer's."""

    tax: Byte = field(
        high=PERCENT, doc="The tax rate in percent, after any pending decree for the whole land"
    )
    stability: Byte = field(high=PERCENT, doc="Its stability, in percent")
    happiness: Byte = field(high=PERCENT, doc="Its people's mean happiness, in percent")
    loyalty: Byte = field(high=PERCENT, doc="Its people's mean loyalty, in percent")
    lawful: Byte = field(high=PERCENT, doc="The percent of its people who pay tax")
    recruits: Byte = _root("Men-at-arms, who can be recruited and who defend its walls")
    building: Byte = field(doc="Whether something is being built")
    facilities: Array[Byte] = field(FACILITIES, high=TOP_LEVEL, doc="The level of each facility")
    richness: Array[Byte] = field(
        FACILITIES,
        high=PERCENT,
        doc="The percent of each facility's full output that local resources allow",
    )


class Army(Record):
    """The army under the cursor."""

    men: Array[Byte] = _root("Soldiers of each troop type", len(Troop))
    strength: Byte = _root("Its strength, where a rested, untrained spearman counts 1")
    status: Byte = field(high=PERCENT, doc="How rested its soldiers are, in percent")
    loyalty: Byte = field(high=PERCENT, doc="Its loyalty to its ruler, in percent")
    order: Array[Byte] = field(
        len(Order), doc="Its order, one-hot: defend, rest, train, scout, conquer, assault or march"
    )
    to_the_front: Array[Byte] = field(
        SIDES, doc="For each direction, whether it leads toward the nearest hex to conquer"
    )


class Officer(Record):
    """Who commands the cursor's army or territory, or else is the candidate for it."""

    employed: Byte = field(doc="1 for the officer in this post, 0 for a candidate")
    aptitude: Byte = field(
        high=MOST, doc="The sum of the officer's skills for this job, in percent"
    )
    salary: Byte = field(high=MOST, doc="The salary that the officer gets, or asks for")


class Hex(Record):
    """The cursor's hex, the six around it from the north, and the twelve around those."""

    days: Byte = field(
        high=MOST, doc="Days to march into the hex; 0 for the sea and beyond the map"
    )
    mine: Byte = field(doc="Whether it is the observer's")
    free: Byte = field(doc="Whether it is nobody's")
    relation: Array[Byte] = field(
        len(Stance), doc="If another land owns it, the relation, one-hot: peace, war or alliance"
    )
    capital: Byte = field(doc="Whether it is a land's capital")
    known: Byte = field(doc="Whether it is in sight, or on the whiteboard")
    age: Byte = field(high=FEW, doc="The turns since it was seen")
    people: Byte = _root("Its population, divided by 4")
    walls: Byte = field(high=FEW, doc="The strength of its walls")
    own_men: Byte = _root("The observer's soldiers there")
    enemy_men: Byte = _root("Foreign soldiers there, if their largest army is an enemy's")
    other_men: Byte = _root("Foreign soldiers there, if their largest army is not an enemy's")


class Observation(Record):
    """One ruler's view."""

    turns_left: Byte = field(high=PERCENT, doc="Turns left, in percent of the option `turns`")
    matter: Array[Byte] = field(
        len(Matter), doc="What the cursor is on, one-hot: court, rival, army, territory or done"
    )
    standing: Standing
    wares: Array[Byte] = _root("The treasury by ware, less what pending decrees reserve", WARES)
    income: Byte = _root("Gold received in the last turn")
    upkeep: Byte = _root("Gold paid to soldiers and officers in the last turn")
    men: Byte = _root("Soldiers in all of the observer's armies")
    prices: Array[Byte] = field(
        WARES, high=MOST, doc="Each ware's market price, scaled so that 50 is its usual price"
    )
    rival: Rival
    plight: Array[Byte] = field(
        len(Plight), doc="The state of the cursor's hex, one-hot: peace, conquest or siege"
    )
    subdued: Byte = field(high=PERCENT, doc="The progress of that hex's conquest, in percent")
    territory: Holding
    army: Army
    officer: Officer
    hexes: Array[Hex] = field(AROUND)


@compiled
def _rooted(number: float) -> int:
    return int(min(math.sqrt(max(0.0, number)), MOST))


@compiled
def _percent(share: float) -> int:
    return int(PERCENT * share + 0.5)


@compiled
def observe(world: World, seat: int, memory: Bytes) -> None:
    """Write a ruler's observation. One without a territory sees only how it stands."""
    seen, land = view(Observation, memory), land_at(world, seat)
    clear(seen)
    seen.turns_left = _percent(max(0, world.turns - world.turn) / world.turns)
    _see_standing(world, land, seen.standing)
    if land.extent:
        seen.matter[land.matter] = 1
        _see_treasury(world, land, seen)
        _see_matter(world, land, seen)
        _see_rival(world, land, _see_around(world, land, seen), seen.rival)


@compiled
def _see_standing(world: World, land: Land, seen: Standing) -> None:
    seen.territories = min(MOST, land.extent)
    seen.part = _percent(land.extent / max(1, world.largest))
    seen.rumoured_men, seen.rumoured_gold = _rooted(land.rumoured_men), _rooted(land.rumoured_gold)
    seen.wars_declared, seen.betrayals = min(FEW, land.wars_declared), min(FEW, land.betrayals)
    seen.conquests = min(FEW, land.conquests)


@compiled
def _see_treasury(world: World, land: Land, seen: Observation) -> None:
    for ware in range(WARES):
        seen.wares[ware] = _rooted(land.wares[ware] - land.reserved.wares[ware])
        seen.prices[ware] = int(
            min(MOST, PER_USUAL_PRICE * world.prices[ware] / USUAL_PRICES[ware])
        )
    seen.wares[Ware.GOLD] = _rooted(land.wares[Ware.GOLD] - bill(world, land, land.reserved))
    seen.income, seen.upkeep = _rooted(land.income), _rooted(land.upkeep)
    seen.men = _rooted(men_of(world, land))


@compiled
def _see_rival(world: World, land: Land, nearby: int, seen: Rival) -> None:
    other = land.cursor if land.matter == Matter.RIVAL else nearby
    other = next_rival(world, land, NOBODY) if other == NOBODY else other
    if other != NOBODY:
        _see_standing(world, land_at(world, other), seen)
        seen.to_me[tie_of(world, other, land.number).stance] = 1
        seen.from_me[tie_of(world, land.number, other).stance] = 1
        if land.matter == Matter.RIVAL:
            seen.border = min(FEW, border_with(world, land, other))


@compiled
def _see_matter(world: World, land: Land, seen: Observation) -> None:
    territory = under_cursor(world, land)
    seen.plight[territory.plight], seen.subdued = 1, _percent(territory.subdued)
    if territory.land == land.number:
        _see_holding(world, land, territory, seen.territory)
    if land.matter == Matter.ARMY:
        unit = unit_at(world, land.cursor)
        _see_army(world, unit, seen.army)
        _see_front(world, land, territory, seen.army)
        _see_officer(world, land, Job.GENERAL, unit.commander, seen.officer)
    elif land.matter == Matter.TERRITORY:
        _see_officer(world, land, Job.GOVERNOR, territory.commander, seen.officer)


@compiled
def _see_holding(world: World, land: Land, territory: Territory, seen: Holding) -> None:
    seen.tax, seen.stability = _percent(tax_to_come(land, territory)), _percent(territory.stability)
    seen.recruits, seen.building = _rooted(territory.recruits), territory.works != NOTHING
    happiness = loyalty = lawful = 0.0
    heads = max(1.0, people_in(world, territory))
    for people in populations_here(world, territory.populations):
        happiness += people.happiness * people.quantity / heads
        loyalty += people.loyalty * people.quantity / heads
        lawful += people.lawful * people.quantity / heads
    seen.happiness = _percent(happiness)
    seen.loyalty = _percent(loyalty)
    seen.lawful = _percent(lawful)
    for facility in range(FACILITIES):
        seen.facilities[facility] = min(TOP_LEVEL, territory.facilities[facility])
        seen.richness[facility] = _percent(richness(territory, facility))


@compiled
def _see_army(world: World, unit: Unit, seen: Army) -> None:
    for troop in range(len(seen.men)):
        men = 0.0
        for contingent in contingents_here(world, unit.contingents):
            men += contingent.quantity * (contingent.troop == troop)
        seen.men[troop] = _rooted(men)
    seen.strength, seen.order[unit.order] = _rooted(strength_of(world, unit)), 1
    seen.status, seen.loyalty = _percent(status_of(world, unit)), _percent(unit.loyalty)


@compiled
def _see_front(world: World, land: Land, home: Territory, seen: Army) -> None:
    number = nearest_front(world, land, home)
    for way, neighbour in enumerate(home.neighbours):
        if NOBODY not in (number, neighbour):
            front, step = territory_at(world, number), territory_at(world, neighbour)
            seen.to_the_front[way] = not step.sea and distance(step, front) < distance(home, front)


@compiled
def _see_officer(world: World, land: Land, job: int, commander: int, seen: Officer) -> None:
    number = land.candidates[job] if commander == NOBODY else commander
    if number != NOBODY:
        person = personality_at(world, number)
        seen.employed = commander != NOBODY
        seen.aptitude = min(MOST, _percent(aptitude(person, job)))
        seen.salary = int(min(MOST, person.salary or asking_salary(person)))


@compiled
def _see_around(world: World, land: Land, seen: Observation) -> int:
    """Return the first other land that owns one of the hexes, or NOBODY."""
    centre, nearby = under_cursor(world, land), NOBODY
    for place in range(AROUND):
        number = _around(world, centre, place)
        if number != NOBODY and not territory_at(world, number).sea:
            territory = territory_at(world, number)
            _see_hex(world, land.number, territory, seen.hexes[place])
            if nearby == NOBODY and territory.land != land.number:
                nearby = territory.land
    return nearby


@compiled
def _around(world: World, centre: Territory, place: int) -> int:
    """In the outer ring, each hex that lies straight out is followed by the next one clockwise."""
    if place <= SIDES:
        return centre.neighbours[place - 1] if place else centre.number
    way, turned = divmod(place - SIDES - 1, 2)
    step = centre.neighbours[way]
    return (
        NOBODY if step == NOBODY else territory_at(world, step).neighbours[(way + turned) % SIDES]
    )


@compiled
def _see_hex(world: World, seat: int, territory: Territory, seen: Hex) -> None:
    owner, note = territory.land, local(Note)
    seen.days, seen.mine, seen.free = int(days_into(territory)), owner == seat, owner == NOBODY
    if owner != NOBODY:
        seen.capital = land_at(world, owner).capital == territory.number
        seen.relation[relation(world, seat, owner)] = owner != seat
    if know(world, seat, territory, note):
        seen.known, seen.age = 1, max(0, min(FEW, world.turn - note.turn))
        seen.people, seen.walls = _rooted(note.people / HEADS), min(FEW, note.walls)
        hostile = at_war(world, seat, note.army)
        seen.enemy_men = _rooted(note.men * hostile)
        seen.other_men = _rooted(note.men * (not hostile))
    own = 0.0
    for unit in units_here(world, territory.units):
        own += men_in(world, unit) if unit.land == seat else 0.0
    seen.own_men = _rooted(own)
