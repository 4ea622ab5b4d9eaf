"""Personalities: their skills, their jobs and their behaviours."""

from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import clear, compiled, compiled_apart
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents.life import commanded, dismiss
from catan_diplo_env.realm.agents.records import Cue
from catan_diplo_env.realm.behaviours.treasury import claim
from catan_diplo_env.realm.catalogue import FIRST_GENERALS_SKILL, NOTHING, SKILLS, Job, Ware
from catan_diplo_env.realm.state.measures import clamped
from catan_diplo_env.realm.state.records import Land, Personality
from catan_diplo_env.realm.state.world import World, land_at, personality_at

FIRST_SKILLS, MOST_SKILLS = 3, 5
NOVICE, TALENTED = 0.1, 0.4  # the levels between which a first skill lies
EXPERIENCE_PER_SKILL = 0.45  # the mean level from which it learns another
MASTERY = 0.5  # the share that a skill adds at its highest level
LEARNING = 0.04  # the share of the way to that level, in each use
LEAST_SALARY, SALARY_PER_LEVEL = 10.0, 20.0
CHOOSINESS = 0.5  # the most that it adds to its demand for another race, and for the wrong job
UNPAID, PAID = -0.35, 0.1  # its loyalty, in a turn


@compiled
def deal(stream: rng.Stream, person: Personality, land: Land) -> None:
    """Make somebody new of a personality without a job, on a land's market."""
    person.market, person.race, person.land, person.job = land.number, land.race, NOBODY, NOTHING
    person.territory = person.birthplace = land.capital
    person.loyalty, person.turns_unemployed = 1.0, 0
    draw_traits(stream, person)
    clear(person.skills)
    while _skills_known(person) < FIRST_SKILLS:
        level = NOVICE + (TALENTED - NOVICE) * rng.uniform(stream)
        person.skills[rng.below(stream, SKILLS)] = level


@compiled
def draw_traits(stream: rng.Stream, person: Personality) -> None:
    """Draw what an employer learns only by hiring it."""
    person.aggressiveness, person.tolerance = rng.uniform(stream), rng.uniform(stream)
    person.charisma, person.militarism = rng.uniform(stream), rng.uniform(stream)


@compiled
def _skills_known(person: Personality) -> int:
    known = 0
    for level in person.skills:
        known += level > 0
    return known


@compiled
def aptitude(person: Personality, job: int) -> float:
    """Return the sum of the levels of the skills that a job can use."""
    total = 0.0
    for skill in range(SKILLS):
        total += person.skills[skill] * ((skill >= FIRST_GENERALS_SKILL) == (job == Job.GENERAL))
    return total


@compiled
def _experience(person: Personality) -> float:
    return aptitude(person, Job.GENERAL) + aptitude(person, Job.GOVERNOR)


@compiled
def asking_salary(person: Personality) -> float:
    """Return what it is known to ask. It may hold out for up to twice that."""
    return LEAST_SALARY + SALARY_PER_LEVEL * _experience(person)


@compiled
def skilled(world: World, commander: int, skill: int, use: float) -> float:
    """Return the factor that a commander, if any, brings to some work, at which it gets better."""
    return 1.0 if commander == NOBODY else _practise(personality_at(world, commander), skill, use)


@compiled_apart
def _practise(person: Personality, skill: int, use: float) -> float:
    level = person.skills[skill]
    if level > 0 or _is_ready_to_learn(person):
        person.skills[skill] = level + LEARNING * use * (1 - level) if level else NOVICE
    return 1 + MASTERY * level


@compiled
def _is_ready_to_learn(person: Personality) -> bool:
    known = _skills_known(person)
    return known < MOST_SKILLS and _experience(person) >= EXPERIENCE_PER_SKILL * known


@compiled
def charisma_of(world: World, commander: int) -> float:
    """Return a commander's charisma, or 0 for NOBODY."""
    return 0.0 if commander == NOBODY else personality_at(world, commander).charisma


@compiled
def upkeep(world: World, person: Personality, cue: Cue) -> None:
    """Ask for its salary. Unpaid, it loses loyalty, and with none left it resigns."""
    if person.land != NOBODY:
        paid = claim(world, person.land, Ware.GOLD, person.salary)
        person.loyalty = clamped(person.loyalty + (PAID if paid else UNPAID))
        if not person.loyalty:
            dismiss(world, person.number)


@compiled
def accept_job(world: World, person: Personality, cue: Cue) -> None:
    """Take the best offer if that meets its demand, and the post is still free."""
    if person.suitor == NOBODY or person.land != NOBODY:
        return
    post = commanded(world, person.offered_job, person.offered_post)
    free = post.alive and post.land == person.suitor and post.commander == NOBODY
    if free and person.offer >= _demand(world, person):
        person.land, person.job, person.post = person.suitor, person.offered_job, post.number
        person.salary, person.loyalty, person.territory = person.offer, 1.0, post.territory
        post.commander, person.turns_unemployed = person.number, 0


@compiled
def _demand(world: World, person: Personality) -> float:
    foreign = land_at(world, person.suitor).race != person.race
    dislike = 1 - person.militarism if person.offered_job == Job.GENERAL else person.militarism
    reluctance = max(0.0, foreign * (1 - person.tolerance) + 2 * dislike - 1)
    return asking_salary(person) * (1 + CHOOSINESS * reluctance)


@compiled
def look_for_work(world: World, person: Personality, cue: Cue) -> None:
    """Count another turn without a job."""
    person.turns_unemployed += 1


@compiled
def change_market(world: World, person: Personality, cue: Cue) -> None:
    """Move to the market on which every land can hire."""
    person.market = NOBODY
