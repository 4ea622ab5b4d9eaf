"""From options, and a scenario or a position, to the world with which every episode begins."""

import functools
from collections.abc import Mapping
from typing import Any

from catan_diplo_env.core.compiler import Bytes, Kernel, compiled, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.rules import OPENINGS_KEPT, Setup
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import validated
from catan_diplo_env.realm.agents import life, whiteboards
from catan_diplo_env.realm.agents.minds import Minds
from catan_diplo_env.realm.behaviours.hostilities import set_plight
from catan_diplo_env.realm.options import Options
from catan_diplo_env.realm.positions import checks
from catan_diplo_env.realm.positions.layout import laid_out
from catan_diplo_env.realm.positions.model import Position
from catan_diplo_env.realm.positions.naming import give_minds
from catan_diplo_env.realm.rules.standings import take_stock
from catan_diplo_env.realm.scenarios.choice import names_ours, scenario_for
from catan_diplo_env.realm.scenarios.founding import founded
from catan_diplo_env.realm.state.records import Kind
from catan_diplo_env.realm.state.world import (
    Block,
    World,
    contingent_at,
    home_of,
    land_at,
    numbers_of,
    personality_at,
    population_at,
    territory_at,
    unit_at,
)

_OF_SCENARIOS = ("scenario", "lands", "territories")


def setup(keywords: Mapping[str, Any], position: Any) -> Setup:
    """Return the starting world. Keyword options override those that a position carries."""
    if position is None:
        options = validated(Options, keywords, "options")
        unchanging = names_ours(options) and options.minds is None  # a user's files may be edited
        return _kept_opening(options) if unchanging else _opening(options)
    data = validated(Position, position, "position").model_dump(exclude_unset=True)
    options = validated(Options, {**data.get("options", {}), **keywords}, "options")
    if named := [name for name in _OF_SCENARIOS if getattr(options, name) is not None]:
        raise ValueError(f"Bad options: a position is a whole world, so it takes no {named[0]}")
    minds = Minds(data.get("minds"))
    minds = minds if options.minds is None else Minds(options.minds, minds.data)
    checks.check_rows(data, list(minds.entries))
    return _built(data, options, minds, dealt=True)


def _opening(options: Options) -> Setup:
    return _built(founded(scenario_for(options)), options, Minds(options.minds), dealt=False)


_kept_opening = functools.lru_cache(OPENINGS_KEPT)(_opening)


def _built(data: dict[str, Any], options: Options, minds: Minds, dealt: bool) -> Setup:
    realm = laid_out(data, options, minds)
    _link.run(realm.memory)
    if dealt:
        checks.check_decrees(realm)
    else:
        _look_round.run(realm.memory)
    if options.minds is not None:
        give_minds(realm, minds)
    log_size = int(realm.world.shelves[Block.LOG].room)
    return Setup(options, len(realm.lands), realm.memory, log_size, dealt)


@Kernel.taking(BYTES)
def _link(memory: Bytes) -> int:
    """Work out all that follows from the properties. Lists are built from their ends."""
    world = view(World, memory)
    for number in range(world.lands):
        land_at(world, number).territories = land_at(world, number).units = NOBODY
    _link_territories(world)
    _link_populations(world)
    _link_armies(world)
    for number in numbers_of(world, Kind.PERSONALITY):
        person = personality_at(world, number)
        if person.land != NOBODY:
            life.commanded(world, person.job, person.post).commander = number
    take_stock(world)
    return 0


@compiled
def _backwards(world: World, kind: int) -> range:
    return range(world.shelves[kind].used - 1, -1, -1)


@compiled
def _link_territories(world: World) -> None:
    for number in _backwards(world, Kind.TERRITORY):
        territory = territory_at(world, number)
        territory.units = territory.populations = NOBODY
        life.annex(world, territory)
        set_plight(world, territory, territory.plight)


@compiled
def _link_populations(world: World) -> None:
    for number in _backwards(world, Kind.POPULATION):
        people = population_at(world, number)
        if people.alive:
            home = home_of(world, people)
            people.land = home.land
            home.populations = life.join_here(world, home.populations, Kind.POPULATION, number)


@compiled
def _link_armies(world: World) -> None:
    for number in _backwards(world, Kind.UNIT):
        unit = unit_at(world, number)
        if unit.alive:
            home, unit.contingents = home_of(world, unit), NOBODY
            home.units = life.join_here(world, home.units, Kind.UNIT, number)
            if unit.land != NOBODY:
                land = land_at(world, unit.land)
                land.units = life.join_land(world, land.units, Kind.UNIT, number)
    for number in _backwards(world, Kind.CONTINGENT):
        contingent = contingent_at(world, number)
        if contingent.alive:
            life.attach(world, contingent, unit_at(world, contingent.unit))


@Kernel.taking(BYTES)
def _look_round(memory: Bytes) -> int:
    world = view(World, memory)
    for number in range(world.lands):
        whiteboards.look_round(world, land_at(world, number))
    return 0
