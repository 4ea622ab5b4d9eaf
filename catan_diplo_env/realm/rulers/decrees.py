"""Carrying out the rulers' decrees, as a turn begins. Each happens whole or not at all."""

from catan_diplo_env.core import events
from catan_diplo_env.core.compiler import compiled, local
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents.post import on_day, send, tell, tell_territory
from catan_diplo_env.realm.agents.records import Delivery, Reach, Topic
from catan_diplo_env.realm.behaviours.armies import set_out
from catan_diplo_env.realm.behaviours.enlistment import can_enlist, enlist, give_order, send_home
from catan_diplo_env.realm.behaviours.personalities import asking_salary, skilled
from catan_diplo_env.realm.behaviours.treasury import pay
from catan_diplo_env.realm.catalogue import (
    BLUEPRINTS,
    COMPANY,
    DAYS,
    NOTHING,
    Cause,
    Cost,
    Facility,
    Job,
    Skill,
)
from catan_diplo_env.realm.rulers.actions import KINDS, PAY, TAX_RATES, Action
from catan_diplo_env.realm.rulers.permissions import levied, tax_to_come
from catan_diplo_env.realm.rulers.tour import add_cost_of
from catan_diplo_env.realm.state.measures import clamped
from catan_diplo_env.realm.state.records import Kind, Land, Territory, Unit
from catan_diplo_env.realm.state.relations import relation, report, tie_of
from catan_diplo_env.realm.state.world import (
    World,
    home_of,
    land_at,
    personality_at,
    population_at,
    territories_in_land,
    territory_at,
    units_in_land,
)

DRILLED = 0.05  # recruits' experience, for each level of recruitment center


@compiled
def carry_out(world: World) -> None:
    """Make all declarations at once, and then give each land's armies and territories theirs."""
    _declare(world)
    for number in range(world.lands):
        land = land_at(world, number)
        for unit in units_in_land(world, land.units):
            action, unit.decree = unit.decree, NOTHING
            if action != NOTHING:
                _command(world, land, unit, action)
        for territory in territories_in_land(world, land.territories):
            _govern(world, land, territory)
        land.decree = NOTHING


@compiled
def _declare(world: World) -> None:
    """Each is judged by the relation before any of them, so no seat has the last word."""
    for number in range(world.lands):
        land = land_at(world, number)
        if land.declaration != NOTHING:
            land.former_relation = relation(world, number, land.addressee)
    for number in range(world.lands):
        land = land_at(world, number)
        if land.declaration != NOTHING:
            tie_of(world, number, land.addressee).stance = land.declaration - Action.DECLARE
    for number in range(world.lands):
        land = land_at(world, number)
        if land.declaration != NOTHING:
            _make_known(world, land)
        land.declaration, land.addressee = NOTHING, NOBODY


@compiled
def _make_known(world: World, land: Land) -> None:
    before = land.former_relation
    seat, other, stance = land.number, land.addressee, land.declaration - Action.DECLARE
    cause = (Cause.PEACE, Cause.WAR, Cause.ALLIANCE)[stance]
    report(world, events.Kind.DECLARE, cause, seat, other)
    if stance != Stance.WAR:
        report(world, events.Kind.COOPERATE, cause, seat, other)
    elif before != Stance.WAR:
        report(world, events.Kind.DEFECT, cause, seat, other)
        land.wars_declared += 1
        if before == Stance.ALLIANCE:
            report(world, events.Kind.PROMISE_BROKEN, cause, seat, other)
            land.betrayals += 1
    news = _warmth(relation(world, seat, other)) - _warmth(before)
    if news and land_at(world, other).addressee != seat:  # or else the other's turn will tell it
        for side in (seat, other):
            message = send(world, Delivery.ASYNCHRONOUS, Topic.DIPLOMATIC_CHANGE, Reach.LAND, side)
            message.amount = news


@compiled
def _warmth(stance: int) -> int:
    return int(stance == Stance.ALLIANCE) - int(stance == Stance.WAR)


@compiled
def _command(world: World, land: Land, unit: Unit, action: int) -> None:
    kind = KINDS[action]
    if kind == Action.HIRE:
        _offer_job(world, land, Job.GENERAL, unit.number, PAY[action - kind])
    elif kind == Action.MARCH:
        set_out(world, unit, territory_at(world, home_of(world, unit).neighbours[action - kind]))
    elif kind == Action.ORDER:
        give_order(unit, action - kind)
    else:
        send_home(world, unit)


@compiled
def _offer_job(world: World, land: Land, job: int, post: int, pay_: float) -> None:
    """The candidate keeps the highest offer, and of equal ones the first."""
    person = personality_at(world, land.candidates[job])
    if pay_ * asking_salary(person) > person.offer:
        person.suitor, person.offer = land.number, pay_ * asking_salary(person)
        person.offered_job, person.offered_post = job, post


@compiled
def _govern(world: World, land: Land, territory: Territory) -> None:
    action, territory.decree = territory.decree, NOTHING
    kind = NOTHING if action == NOTHING else KINDS[action]
    tax = TAX_RATES[action - kind] if kind == Action.TAX else tax_to_come(land, territory)
    if tax != territory.tax:
        news = tell_territory(world, Delivery.ASYNCHRONOUS, Topic.TAX_CHANGE, territory)
        news.amount, territory.tax = tax - territory.tax, tax
    if kind == Action.HIRE:
        _offer_job(world, land, Job.GOVERNOR, territory.number, PAY[action - kind])
    elif kind == Action.BUILD and _afford(world, land, territory, action):
        pace = skilled(world, territory.commander, Skill.BUILD, 1.0)
        territory.works = action - kind
        territory.works_days = int(BLUEPRINTS[territory.works].days / pace)
    elif kind == Action.RECRUIT and can_enlist(world) and _afford(world, land, territory, action):
        _recruit(world, territory, action - kind)
    if territory.works != NOTHING:
        _work(world, territory)


@compiled
def _afford(world: World, land: Land, territory: Territory, action: int) -> bool:
    cost = local(Cost)
    add_cost_of(cost, territory, action)
    return pay(world, land, cost)


@compiled
def _recruit(world: World, territory: Territory, troop: int) -> None:
    people = population_at(world, levied(world, territory))
    people.quantity, territory.recruits = people.quantity - COMPANY, territory.recruits - COMPANY
    contingent = enlist(world, territory, territory.land, troop, people.race, float(COMPANY))
    drill = DRILLED * territory.facilities[Facility.RECRUITMENT_CENTER]
    drill += skilled(world, territory.commander, Skill.RECRUIT, 1.0) - 1
    contingent.experience = clamped(contingent.experience + drill * COMPANY / contingent.quantity)


@compiled
def _work(world: World, territory: Territory) -> None:
    """Put a facility that is finished in this turn into the calendar."""
    if territory.works_days <= DAYS:
        day = on_day(max(1, territory.works_days))
        tell(world, day, Topic.UPGRADE, Kind.TERRITORY, territory.number)
    territory.works_days = max(0, territory.works_days - DAYS)
