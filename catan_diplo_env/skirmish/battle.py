"""The rules. In each tick all choose at once; then all shots are fired, and the living move."""

import math

from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allow_each
from catan_diplo_env.core.compiler import bit, clear, compiled, compiled_or_plain
from catan_diplo_env.core.events import Kind, enter
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.skirmish.actions import ORDERS, SIGNALS, STEPS, Order
from catan_diplo_env.skirmish.neighbours import find_neighbours
from catan_diplo_env.skirmish.state import (
    EARSHOT,
    FAR_FROM_THE_LINE,
    NEAR_THE_LINE,
    POINT_BLANK,
    RANGE,
    UNDECIDED,
    Cause,
    Fate,
    Head,
    Skirmish,
    Soldier,
    Team,
    comrades_of,
    facing,
    squared_distance,
    target_of,
    team_of,
)

FIRST_RANK, SPACING = 30, 4  # metres: from the line, and between neighbours


@compiled
def line_up(game: Skirmish) -> None:
    """Draw both teams up in ranks, each soldier within a metre of its place."""
    head, files = game.head, game.head.width // SPACING - 1
    for seat, soldier in enumerate(game.soldiers):
        rank, file = divmod(seat % head.team_size, files)
        soldier.x = soldier.last_x = SPACING * (file + 1) + rng.below(head.rng, 3) - 1
        depth = FIRST_RANK + SPACING * rank + rng.below(head.rng, 3) - 1
        soldier.y = soldier.last_y = -facing(game, seat) * depth
        soldier.shot_at, soldier.action = NOBODY, UNDECIDED
    take_stock(game)


@compiled
def acting(game: Skirmish, first: int) -> int:
    """Return the lowest seat from `first` up that is fighting and has yet to choose."""
    for seat in range(max(first, game.head.first_undecided), len(game.soldiers)):
        if game.soldiers[seat].fate == Fate.FIGHTING and game.soldiers[seat].action == UNDECIDED:
            return seat
    return NOBODY


@compiled_or_plain
def hit_chance(game: Skirmish, soldier: Soldier) -> float:
    """Return the chance that a shot kills the nearest enemy."""
    if target_of(soldier) == NOBODY:
        return 0.0
    distance = math.sqrt(squared_distance(soldier, game.soldiers[target_of(soldier)]))
    return POINT_BLANK * max(0.0, 1 - distance / RANGE)


@compiled
def legal(game: Skirmish, seat: int, actions: ActionSet) -> None:
    """A soldier may fire at an enemy in range, and move anywhere but off the field's sides."""
    soldier, orders = game.soldiers[seat], bit(Order.WAIT)
    orders |= (hit_chance(game, soldier) > 0) << Order.FIRE
    for order in range(Order.AHEAD, ORDERS):
        x = soldier.x + facing(game, seat) * STEPS[order, 0]
        orders |= (0 <= x <= game.head.width) << order
    for show in range(len(SIGNALS)):
        allow_each(actions, show * ORDERS, orders)


@compiled
def apply(game: Skirmish, seat: int, action: int) -> None:
    """Note an action in secret. After the last, play the tick."""
    game.soldiers[seat].action = action
    undecided = acting(game, 0)
    if undecided != NOBODY:
        game.head.first_undecided = undecided
        return
    _shoot(game)
    _move(game)
    game.head.turn += 1
    take_stock(game)


@compiled
def _shoot(game: Skirmish) -> None:
    """One who is hit still fires. Of several who hit one enemy, the first has the kill."""
    for soldier in game.soldiers:
        soldier.just_fell, soldier.shot_at = False, NOBODY
    for seat, soldier in enumerate(game.soldiers):
        if soldier.action == UNDECIDED or soldier.action % ORDERS != Order.FIRE:
            continue
        soldier.shot_at = target_of(soldier)
        enemy = game.soldiers[soldier.shot_at]
        if rng.uniform(game.head.rng) < hit_chance(game, soldier) and enemy.fate != Fate.DEAD:
            enemy.fate, enemy.just_fell = Fate.DEAD, True
            soldier.kills += 1
            for kind in (Kind.ATTACK, Kind.LOSS):
                enter(game.head, game.log, kind, Cause.SHOT, seat, soldier.shot_at).major = True


@compiled
def _move(game: Skirmish) -> None:
    for seat, soldier in enumerate(game.soldiers):
        soldier.last_x, soldier.last_y, soldier.signal = soldier.x, soldier.y, 0
        if soldier.fate == Fate.FIGHTING:
            show, order = divmod(soldier.action, ORDERS)
            soldier.signal = SIGNALS[show]
            soldier.x += facing(game, seat) * STEPS[order, 0]
            soldier.y += facing(game, seat) * STEPS[order, 1]
            if abs(soldier.y) > FAR_FROM_THE_LINE:
                soldier.fate = Fate.DISENGAGED
        if not soldier.felt:
            clear(soldier.feeling)
        soldier.action, soldier.felt = UNDECIDED, False


@compiled
def take_stock(game: Skirmish) -> None:
    """Count the teams, let each soldier look round, and end the game if it is over."""
    head = game.head
    head.first_undecided = 0
    clear(head.fighting)
    clear(head.holding)
    for seat, soldier in enumerate(game.soldiers):
        soldier.fallen = 0
        if soldier.fate == Fate.FIGHTING:
            head.fighting[team_of(game, seat)] += 1
            head.holding[team_of(game, seat)] += abs(soldier.y) <= NEAR_THE_LINE
    for seat, soldier in enumerate(game.soldiers):
        if soldier.fate == Fate.DEAD:
            _be_seen(game, seat)
    find_neighbours(game)
    for team in range(len(head.shares)):
        head.shares[team] = _share_of(head, team)
    if not (head.fighting[Team.RED] and head.fighting[Team.BLUE]) or head.turn >= head.ticks:
        head.status = Status.TERMINATED
    elif 0 < head.turn_limit <= head.turn:
        head.status = Status.TRUNCATED


@compiled
def _be_seen(game: Skirmish, seat: int) -> None:
    """A body is seen by comrades in earshot as it falls, and by those who then come so near."""
    body = game.soldiers[seat]
    for other in comrades_of(game, seat):
        comrade = game.soldiers[other]
        before = (body.x - comrade.last_x) ** 2 + (body.y - comrade.last_y) ** 2
        new = body.just_fell | (before > EARSHOT**2)
        comrade.fallen += new & (squared_distance(comrade, body) <= EARSHOT**2)


@compiled
def _share_of(head: Head, team: int) -> float:
    """The field is held by the team with more at the line, or else by that with more fighting."""
    lead = head.holding[team] - head.holding[1 - team]
    lead = lead or head.fighting[team] - head.fighting[1 - team]
    return 1.0 if lead > 0 else 0.0 if lead < 0 else 0.5


@compiled
def result(game: Skirmish, seat: int) -> float:
    """A team's soldiers share its result, the dead included."""
    survived = game.soldiers[seat].fate != Fate.DEAD
    own = game.head.shares[team_of(game, seat)] + game.head.survival_reward * survived
    return own / game.head.team_size


@compiled
def potential(game: Skirmish, seat: int) -> float:
    """Return its share of the team's lead in soldiers, and as much for its own part in that."""
    head, soldier, team = game.head, game.soldiers[seat], team_of(game, seat)
    lead = (head.fighting[team] - head.fighting[1 - team]) / head.team_size
    return (lead + soldier.kills - (soldier.fate != Fate.FIGHTING)) / (2 * head.team_size)
