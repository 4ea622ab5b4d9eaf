"""What contingents do: tire, recover, learn, draw their pay and go home."""

import numpy as np

from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents import life
from catan_diplo_env.realm.agents.records import Cue
from catan_diplo_env.realm.behaviours.enlistment import settle
from catan_diplo_env.realm.behaviours.personalities import skilled
from catan_diplo_env.realm.behaviours.treasury import claim
from catan_diplo_env.realm.catalogue import DAYS, MUSTERS, Order, Skill, Ware
from catan_diplo_env.realm.state.measures import clamped, toward
from catan_diplo_env.realm.state.records import Contingent
from catan_diplo_env.realm.state.world import World, home_of, unit_at

RECOVERY = np.array([0.005, 0.02, -0.004, -0.004, -0.008, -0.008, -0.01])  # in a day, by order
DRILL = 0.004  # the share of the way to full experience, in a day
EXHAUSTED, ATTRITION = 0.2, 0.005  # a status, and the share that then dies in a day abroad
FOOD_PER_MAN = 0.1
UNPAID, PAID, ADRIFT = -0.3, 0.1, -0.1  # loyalty in a turn; the last is a rebel's
HUNGRY, STARVED = 0.2, 0.05  # the status and the share of men lost in a turn without food


@compiled
def process_day(world: World, contingent: Contingent, cue: Cue) -> None:
    """Tire, recover or gain experience for one day, depending on its army's order."""
    unit = unit_at(world, contingent.unit)
    recovery = RECOVERY[unit.order]
    if unit.order == Order.REST:
        recovery *= skilled(world, unit.commander, Skill.REST, 1 / DAYS)
    elif unit.order == Order.TRAIN:
        drill = DRILL * skilled(world, unit.commander, Skill.TRAIN, 1 / DAYS)
        contingent.experience = toward(contingent.experience, 1.0, drill)
    contingent.status = clamped(contingent.status + recovery)
    if contingent.status < EXHAUSTED and home_of(world, unit).land != unit.land:
        lose(world, contingent, ATTRITION)


@compiled
def lose(world: World, contingent: Contingent, share: float) -> None:
    """Kill a share of a contingent, and delete it with its last man."""
    contingent.quantity *= 1 - share
    if contingent.quantity < 1:
        life.delete_contingent(world, contingent)


@compiled
def upkeep(world: World, contingent: Contingent, cue: Cue) -> None:
    """Draw wages, or lose loyalty. Rebels draw none, and lose it all in a free territory."""
    if contingent.land == NOBODY:
        free = home_of(world, contingent).land == NOBODY
        contingent.loyalty = 0.0 if free else clamped(contingent.loyalty + ADRIFT)
    else:
        wages = contingent.quantity * MUSTERS[contingent.troop].wage
        paid = claim(world, contingent.land, Ware.GOLD, wages)
        contingent.loyalty = clamped(contingent.loyalty + (PAID if paid else UNPAID))


@compiled
def eat(world: World, contingent: Contingent, cue: Cue) -> None:
    """Draw food from the treasury, or tire and lose men. Rebels need none."""
    food = contingent.quantity * FOOD_PER_MAN
    if contingent.land != NOBODY and not claim(world, contingent.land, Ware.FOOD, food):
        contingent.status = clamped(contingent.status - HUNGRY)
        lose(world, contingent, STARVED)


@compiled
def disband(world: World, contingent: Contingent, cue: Cue) -> None:
    """Leave the army, and become a free population of its territory."""
    settle(world, contingent)
