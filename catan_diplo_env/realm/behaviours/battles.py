"""The battle manager. Enemies in one territory fight, and the weaker side leaves."""

from catan_diplo_env.core import events
from catan_diplo_env.core.compiler import compiled, compiled_apart
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents import life
from catan_diplo_env.realm.agents.records import Cue
from catan_diplo_env.realm.behaviours.contingents import lose
from catan_diplo_env.realm.behaviours.enlistment import make_camp, send_home
from catan_diplo_env.realm.behaviours.personalities import skilled
from catan_diplo_env.realm.catalogue import MUSTERS, Cause, Order, Phase, Plight, Skill
from catan_diplo_env.realm.rules.chance import Chance, about, luck
from catan_diplo_env.realm.state.hexes import SIDES
from catan_diplo_env.realm.state.measures import clamped, might_of, stands_for, strength_in, toward
from catan_diplo_env.realm.state.records import Agent, Kind, Territory, Unit
from catan_diplo_env.realm.state.relations import are_foes, has_foes_in, relation, report
from catan_diplo_env.realm.state.world import (
    World,
    contingents_here,
    home_of,
    numbers_of,
    territory_at,
    unit_at,
    units_here,
)

LETHALITY, FORTUNE = 0.15, 0.25  # the strength that a blow kills, and how far luck moves that
MOST_KILLED = 0.5  # of a side, by one phase
DUG_IN, IN_SIEGE_LINES = 1.25, 0.8  # factors on an army's blows
TIRING, HARDENING = 0.03, 0.015  # status lost and the share of experience gained, in a phase
SPOILS = 0.2  # gold for each strength of the enemy's that is destroyed
PHASES = len(Phase)


@compiled
def process_day_battles(world: World, manager: Agent, cue: Cue) -> None:
    """Let each army that shares its territory with an enemy fight that side."""
    for number in numbers_of(world, Kind.UNIT):
        unit = unit_at(world, number)
        if unit.alive:
            for other in units_here(world, unit.next_here):
                if are_foes(world, unit, other):
                    _fight(world, home_of(world, unit), unit.land, other.land)
                    break


@compiled_apart
def _fight(world: World, territory: Territory, one: int, other: int) -> None:
    """Both strike at once in four phases. The side that is stronger then pursues the other."""
    attacker, defender = (other, one) if one == territory.land else (one, other)
    if not territory.fought:
        report(world, events.Kind.ATTACK, Cause.BATTLE, attacker, defender).private = True
    territory.fought = True
    strengths = strength_in(world, territory, attacker), strength_in(world, territory, defender)
    for phase in range(Phase.PURSUIT):
        attack = _blows(world, territory, attacker, phase)
        wound(world, territory, attacker, _blows(world, territory, defender, phase))
        wound(world, territory, defender, attack)
    won = strength_in(world, territory, attacker) > strength_in(world, territory, defender)
    winner, loser = (attacker, defender) if won else (defender, attacker)
    wound(world, territory, loser, _blows(world, territory, winner, Phase.PURSUIT))
    destroyed = strengths[int(won)] - strength_in(world, territory, loser)
    plunder(world, territory, winner, SPOILS * max(0.0, destroyed))
    for unit in units_here(world, territory.units):
        if stands_for(unit, loser):
            _retreat(world, unit, territory)


@compiled_apart
def _blows(world: World, territory: Territory, land: int, phase: int) -> float:
    total = 0.0
    for unit in units_here(world, territory.units):
        if stands_for(unit, land):
            skill = skilled(world, unit.commander, Skill.RANGE + phase, 1.0)
            roll = luck(world, Chance.BATTLE, unit.number * PHASES + phase)
            factor = about(skill * _footing(world, unit, territory), FORTUNE, roll)
            for contingent in contingents_here(world, unit.contingents):
                total += factor * might_of(contingent) * MUSTERS[contingent.troop].blows[phase]
    return total


@compiled
def _footing(world: World, unit: Unit, territory: Territory) -> float:
    if unit.order == Order.DEFEND:
        return DUG_IN * skilled(world, unit.commander, Skill.DEFEND, 1 / PHASES)
    if territory.plight == Plight.SIEGE and territory.invader == unit.land:
        return IN_SIEGE_LINES * skilled(world, unit.commander, Skill.SIEGE, 1 / PHASES)
    return skilled(world, unit.commander, Skill.ATTACK, 1 / PHASES)


@compiled_apart
def wound(world: World, territory: Territory, land: int, blows: float) -> None:
    """Spread blows evenly over a side. Those who live are wearier and wiser."""
    share = min(MOST_KILLED, LETHALITY * blows / max(1.0, strength_in(world, territory, land)))
    for unit in units_here(world, territory.units):
        if stands_for(unit, land):
            for contingent in contingents_here(world, unit.contingents):
                contingent.status = clamped(contingent.status - TIRING)
                contingent.experience = toward(contingent.experience, 1.0, HARDENING)
                lose(world, contingent, share)


@compiled
def plunder(world: World, territory: Territory, land: int, gold: float) -> None:
    """Give loot to a side's first army in a territory."""
    for unit in units_here(world, territory.units):
        if stands_for(unit, land):
            unit.loot += gold
            return


@compiled
def _retreat(world: World, unit: Unit, territory: Territory) -> None:
    """It flees to a friendly hex without enemies. With none, or as rebels, it disbands."""
    first = int(SIDES * luck(world, Chance.FLIGHT, unit.number))
    for way in range(first, first + SIDES):
        number = territory.neighbours[way % SIDES]
        if NOBODY not in (number, unit.land) and _is_safe(world, unit, territory_at(world, number)):
            life.move_unit(world, unit, number)
            make_camp(world, unit)
            return
    send_home(world, unit)


@compiled
def _is_safe(world: World, unit: Unit, territory: Territory) -> bool:
    friendly = relation(world, unit.land, territory.land) == Stance.ALLIANCE
    return friendly and not has_foes_in(world, unit, territory)
