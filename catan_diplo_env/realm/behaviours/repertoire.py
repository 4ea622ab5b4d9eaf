"""Every sensor and behaviour, by the name under which a mind has it."""

from collections.abc import Callable
from typing import Any

from catan_diplo_env.core.compiler import compiled, compiled_apart, menu, switch
from catan_diplo_env.realm.agents.records import Cue
from catan_diplo_env.realm.behaviours import (
    armies,
    battles,
    contingents,
    government,
    hostilities,
    personalities,
    populations,
    sensors,
    territories,
)
from catan_diplo_env.realm.state.records import Agent, Kind
from catan_diplo_env.realm.state.world import (
    World,
    contingent_at,
    personality_at,
    population_at,
    territory_at,
    unit_at,
)

Sensor = Callable[[World, Agent], float]
Behaviour = Callable[[World, Any, Cue], None]

_ON_THE_MAP = tuple(kind for kind in Kind if kind < Kind.BATTLE_MANAGER)

# Each with the kinds of agent that have it.
SENSORS: dict[Sensor, tuple[Kind, ...]] = {
    sensors.turn: tuple(Kind),
    sensors.day: tuple(Kind),
    sensors.treasury: _ON_THE_MAP,
    sensors.stability: _ON_THE_MAP,
    sensors.tax: _ON_THE_MAP,
    sensors.walls: _ON_THE_MAP,
    sensors.people: _ON_THE_MAP,
    sensors.mean_loyalty: _ON_THE_MAP,
    sensors.known_friendly_armies_size: _ON_THE_MAP,
    sensors.known_enemy_armies_size: _ON_THE_MAP,
    sensors.refuge: _ON_THE_MAP,
    sensors.rising: _ON_THE_MAP,
    sensors.populations_by_race_and_state_size: (Kind.POPULATION,),
    sensors.status: (Kind.UNIT,),
    sensors.status_plus_risk_taking: (Kind.UNIT,),
}

# An agent considers those of one event in this order.
BEHAVIOURS: dict[Kind, tuple[Behaviour, ...]] = {
    Kind.TERRITORY: (
        territories.produce,
        territories.resource_reproduction,
        territories.react_to_diplomatic_changes,
        territories.react_to_conquer,
        territories.update_stability,
        territories.update_available_emergency_recruits,
        territories.update_whiteboard,
        territories.react_to_unit_arrival,
        territories.upgrade_facility,
        territories.downgrade_facility,
    ),
    Kind.POPULATION: (
        populations.reproduction,
        populations.resource_reproduction,
        populations.pay_taxes,
        populations.update_mood,
        populations.merge,
        populations.revolt,
        populations.migrate,
        populations.react_to_tax_change,
        populations.react_to_diplomatic_changes,
        populations.react_to_conquer,
        populations.prepare_for_siege,
        populations.process_siege_day,
        populations.leave_fortress,
    ),
    Kind.UNIT: (
        armies.process_day,
        armies.arrival,
        armies.identify_scouts,
        armies.force_rest,
        armies.resume,
        armies.upkeep,
        armies.eat,
        armies.send_to_land,
        armies.revolt,
        armies.update_whiteboard,
    ),
    Kind.CONTINGENT: (
        contingents.process_day,
        contingents.upkeep,
        contingents.eat,
        contingents.disband,
    ),
    Kind.PERSONALITY: (
        personalities.upkeep,
        personalities.accept_job,
        personalities.look_for_work,
        personalities.change_market,
    ),
    Kind.BATTLE_MANAGER: (battles.process_day_battles,),
    Kind.HOSTILE_ACTION_MANAGER: (hostilities.process_day_conquers, hostilities.process_day_sieges),
    Kind.GAME: (
        government.process_start_turn,
        government.process_market,
        government.process_end_of_turn,
    ),
}

# What a behaviour senses of others. It gets that as its cue's percept, from the first phase.
PERCEPTS: dict[Behaviour, Sensor] = {
    territories.produce: sensors.people,
    territories.update_stability: sensors.mean_loyalty,
    territories.update_available_emergency_recruits: sensors.people,
    populations.revolt: sensors.rising,
    populations.migrate: sensors.refuge,
}

_SENSORS = menu(SENSORS)
_TERRITORY, _POPULATION, _UNIT, _CONTINGENT, _PERSONALITY, _BATTLES, _HOSTILITIES, _GAME = (
    menu(BEHAVIOURS[kind]) for kind in Kind
)


@compiled_apart
def sense(world: World, agent: Agent, sensor: int) -> float:
    """Read a sensor, by its number."""
    return switch(_SENSORS, sensor, (world, agent))


@compiled
def act(world: World, agent: Agent, behaviour: int, cue: Cue) -> None:
    """Carry out a behaviour, by its number among those of the agent's kind."""
    kind, number = agent.kind, agent.number
    if kind == Kind.CONTINGENT:
        switch(_CONTINGENT, behaviour, (world, contingent_at(world, number), cue))
    elif kind == Kind.TERRITORY:
        switch(_TERRITORY, behaviour, (world, territory_at(world, number), cue))
    elif kind == Kind.POPULATION:
        switch(_POPULATION, behaviour, (world, population_at(world, number), cue))
    elif kind == Kind.UNIT:
        switch(_UNIT, behaviour, (world, unit_at(world, number), cue))
    elif kind == Kind.PERSONALITY:
        switch(_PERSONALITY, behaviour, (world, personality_at(world, number), cue))
    elif kind == Kind.BATTLE_MANAGER:
        switch(_BATTLES, behaviour, (world, agent, cue))
    elif kind == Kind.HOSTILE_ACTION_MANAGER:
        switch(_HOSTILITIES, behaviour, (world, agent, cue))
    else:
        switch(_GAME, behaviour, (world, agent, cue))
