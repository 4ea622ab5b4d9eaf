"""`obedient`: it marches to the line and holds it. It lists what each tendency would do instead."""

import numpy as np

from catan_diplo_env.agents import Bot, Mind
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.candidates import Candidates, add, best
from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.core.outlook import Tendency
from catan_diplo_env.skirmish.actions import ORDERS, STEPS, Order
from catan_diplo_env.skirmish.battle import hit_chance
from catan_diplo_env.skirmish.state import POINT_BLANK, Skirmish, facing, target_of

ORDERED, IMPULSIVE = 2.0, 1.0  # the values of its orders, and of all else
ON_THE_LINE = 3  # metres
# By tendency: the chance that it stops to fire, at the end of its range and at point blank.
FIRE = np.array([(0.3, 0.9), (0.0, 0.0), (0.4, 0.6), (1.0, 1.0), (0.1, 0.8), (0.0, 1.0)])


@compiled
def propose(
    game: Skirmish, seat: int, legal: ActionSet, candidates: Candidates, mind: Mind
) -> None:
    """All but its orders are about the nearest enemy. The nearer that is, the likelier a shot."""
    soldier, way = game.soldiers[seat], facing(game, seat)
    enemy, nearness = game.soldiers[target_of(soldier)], hit_chance(game, soldier) / POINT_BLANK
    right, ahead = way * (enemy.x - soldier.x), way * (enemy.y - soldier.y)
    toward, away = _heading(legal, right, ahead), _heading(legal, -right, -ahead)
    moves = (_orders(game, seat, legal, right), away, away, Order.WAIT, toward, toward)
    urge = rng.uniform(mind.rng)
    for tendency, move in enumerate(moves):
        far, near = FIRE[tendency]
        fires = allows(legal, Order.FIRE) and urge < far + (near - far) * nearness
        value = ORDERED if tendency == Tendency.OBEY else IMPULSIVE
        add(candidates, Order.FIRE if fires else move, value).tendency = tendency


@compiled
def _orders(game: Skirmish, seat: int, legal: ActionSet, enemy_to_the_right: int) -> int:
    """On the line it fires if it can, and otherwise goes along it toward the enemy."""
    beyond = facing(game, seat) * game.soldiers[seat].y
    if abs(beyond) > ON_THE_LINE:
        return Order.AHEAD if beyond < 0 else Order.BACK
    if allows(legal, Order.FIRE):
        return Order.FIRE
    return _heading(legal, enemy_to_the_right * (abs(enemy_to_the_right) > ON_THE_LINE), 0)


@compiled
def _heading(legal: ActionSet, right: int, ahead: int) -> int:
    """Return the legal move that leads furthest in a direction, if any does."""
    chosen, furthest = int(Order.WAIT), 0
    for order in range(Order.AHEAD, ORDERS):
        progress = right * STEPS[order, 0] + ahead * STEPS[order, 1]
        if progress > furthest and allows(legal, order):
            chosen, furthest = order, progress
    return chosen


@compiled
def choose(game: Skirmish, seat: int, legal: ActionSet, candidates: Candidates, mind: Mind) -> int:
    """Take the best."""
    return best(candidates).action


OBEDIENT = Bot(
    "obedient",
    1,
    "Marches to the line and holds it, firing at the nearest enemy.",
    choose,
    game="skirmish",
    propose=propose,
)
