"""How the lands stand between turns: rumours, candidates for jobs, and who has won."""

from catan_diplo_env.core.compiler import Array, Int64, Record, compiled, field, local
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.realm.behaviours.personalities import aptitude, deal
from catan_diplo_env.realm.catalogue import JOBS, Ware
from catan_diplo_env.realm.rules.chance import Chance, about, luck
from catan_diplo_env.realm.state.measures import men_of
from catan_diplo_env.realm.state.records import Kind
from catan_diplo_env.realm.state.world import World, land_at, numbers_of, personality_at

HEARSAY = 0.25  # the most by which a rumour is off


class _Shortlist(Record):
    candidates: Array[Int64] = field(JOBS)


@compiled
def reset(world: World) -> None:
    """Deal a new game's personalities, evenly over the lands' markets."""
    for number in numbers_of(world, Kind.PERSONALITY):
        deal(world.rng, personality_at(world, number), land_at(world, number % world.lands))
    for number in range(world.lands):
        land_at(world, number).first_extent = land_at(world, number).extent
    spread_rumours(world)
    take_stock(world)


@compiled
def spread_rumours(world: World) -> None:
    """Tell everyone roughly how many men and how much gold each land has."""
    for number in range(world.lands):
        land = land_at(world, number)
        men, gold = men_of(world, land), land.wares[Ware.GOLD]
        land.rumoured_men = about(men, HEARSAY, luck(world, Chance.RUMOUR_OF_MEN, number))
        land.rumoured_gold = about(gold, HEARSAY, luck(world, Chance.RUMOUR_OF_GOLD, number))


@compiled
def take_stock(world: World) -> None:
    """Find each land's candidates, rank the lands, and end the game if it is over."""
    find_candidates(world)
    world.first_undecided = world.living = world.largest = world.leaders = 0
    for number in range(world.lands):
        extent = land_at(world, number).extent
        world.living += extent > 0
        if extent > world.largest:
            world.largest, world.leaders = extent, 0
        world.leaders += extent == world.largest
    if world.living <= 1 or world.turn >= world.turns:
        world.status = Status.TERMINATED
    elif 0 < world.turn_limit <= world.turn:
        world.status = Status.TRUNCATED


@compiled
def find_candidates(world: World) -> None:
    """A land's candidate for a job is the most apt on its own market and the open one."""
    anybodys = local(_Shortlist).candidates
    for job in range(JOBS):
        anybodys[job] = NOBODY
        for number in range(world.lands):
            land_at(world, number).candidates[job] = NOBODY
    for number in numbers_of(world, Kind.PERSONALITY):
        person = personality_at(world, number)
        person.suitor, person.offer = NOBODY, 0.0
        for job in range(JOBS if person.land == NOBODY else 0):
            if person.market == NOBODY:
                anybodys[job] = _more_apt(world, job, anybodys[job], number)
            else:
                own = land_at(world, person.market).candidates
                own[job] = _more_apt(world, job, own[job], number)
    for number in range(world.lands):
        own = land_at(world, number).candidates
        for job in range(JOBS):
            own[job] = _more_apt(world, job, own[job], anybodys[job])


@compiled
def _more_apt(world: World, job: int, one: int, other: int) -> int:
    if NOBODY in (one, other):
        return max(one, other)
    lead = aptitude(personality_at(world, other), job) - aptitude(personality_at(world, one), job)
    return other if lead > 0 else one


@compiled
def result(world: World, seat: int) -> float:
    """The lands with the most territories share the win."""
    return (land_at(world, seat).extent == world.largest) / world.leaders


@compiled
def potential(world: World, seat: int) -> float:
    """Return the territories that a land has gained, as a share of two lands' equal parts."""
    land = land_at(world, seat)
    return (land.extent - land.first_extent) * world.lands / (2 * world.dry_land)
