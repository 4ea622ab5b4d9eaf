"""`dumbbot`, after David Norman's DumbBot: it values the board, and moves each unit uphill."""

from catan_diplo_baselines.diplomacy.common import keep_quiet, neighbours, ordered_into
from catan_diplo_baselines.diplomacy.valuation import Values, appraise
from catan_diplo_env.agents import Bot, Mind
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allows, each, pick
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int8,
    Int16,
    Int64,
    Record,
    compiled,
    copy,
    field,
    local,
    scratch,
)
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.map.tables import BUILDS, NOWHERE, PROVINCE, PROVINCES
from catan_diplo_env.diplomacy.rules.orders import needs_target
from catan_diplo_env.diplomacy.state import (
    MAX_UNITS,
    Diplomacy,
    Order,
    Season,
    Stage,
    Verb,
    moving,
)

STEP_CHANCE, GAP_WEIGHT = 0.5, 5.0  # of passing over a choice for the next best
SEASONS = len(Season)


class DumbMind(Mind):
    """Its orders for one movement phase, which it makes together and gives one by one."""

    planned_for: Int64
    orders: Array[Order] = field(PROVINCES)


class _Choices(Record):
    """Places or actions, the best first."""

    count: Int64
    entries: Array[Int16] = field(MAX_UNITS)
    values: Array[Float64] = field(MAX_UNITS)


class _Plan(Record):
    values: Values
    entering: Array[Int8] = field(PROVINCES)  # 1 + the province of its unit that moves there
    waiting: Array[Int8] = field(PROVINCES)  # whether its unit waits for another to choose first
    queue: Array[Int8] = field(MAX_UNITS)
    stack: Array[Int8] = field(MAX_UNITS)


@compiled
def choose(game: Diplomacy, seat: int, legal: ActionSet, mind: DumbMind) -> int:
    """Give the next step of its plan. It never convoys, speaks or helps another power."""
    if game.stage != Stage.ORDER:
        return keep_quiet(game)
    if not moving(game):
        return _retreat_or_adjust(game, seat, legal, mind.rng)
    if mind.planned_for != game.year * SEASONS + game.season:
        mind.planned_for = game.year * SEASONS + game.season
        plan_moves(game, seat, mind)
    at_hand = game.powers[seat].at_hand
    order = mind.orders[at_hand]
    if needs_target(game.provinces[at_hand].order):
        action = _second_step(mind.orders[game.provinces[at_hand].order.subject])
        return action if allows(legal, action) else pick(legal, mind.rng)
    if order.verb == Verb.MOVE:
        return Action.MOVE + order.target
    # As an adviser it may find a convoy ordered, which the only fleet for it cannot support.
    supports = order.verb == Verb.SUPPORT and allows(legal, Action.SUPPORT + order.subject)
    return Action.SUPPORT + order.subject if supports else Action.HOLD


@compiled
def _second_step(supported: Order) -> int:
    return Action.TO + supported.target if supported.verb == Verb.MOVE else Action.IN_PLACE


@compiled
def _offer(choices: _Choices, entry: int, value: float) -> None:
    rank, entries, values = choices.count, choices.entries, choices.values
    while rank and values[rank - 1] < value:
        entries[rank], values[rank] = entries[rank - 1], values[rank - 1]
        rank -= 1
    entries[rank], values[rank] = entry, value
    choices.count += 1


@compiled
def _draw(choices: _Choices, stream: rng.Stream) -> int:
    """Take out a choice: the best, or by chance one that is nearly as good."""
    rank, entries, values = 0, choices.entries, choices.values
    while rank + 1 < choices.count:
        value = values[rank]
        gap = (value - values[rank + 1]) / abs(value) if value else 1.0
        if rng.uniform(stream) >= STEP_CHANCE * (1 - GAP_WEIGHT * gap):
            break
        rank += 1
    entry = entries[rank]
    choices.count -= 1
    for later in range(rank, choices.count):  # a function shared with `_offer` slows games by 12%
        entries[later], values[later] = entries[later + 1], values[later + 1]
    return entry


@compiled
def plan_moves(game: Diplomacy, seat: int, mind: DumbMind) -> None:
    """Units choose in random order, around any orders that have been given already."""
    plan, count = local(_Plan), 0
    appraise(game, seat, plan.values)
    for number, province in enumerate(game.provinces):
        order = mind.orders[number]
        order.verb = Verb.NONE
        if province.unit.power != seat:
            continue
        copy(order, province.order)
        if order.verb == Verb.NONE:
            plan.queue[count], count = number, count + 1
        elif order.verb in (Verb.MOVE, Verb.VIA):
            order.verb, plan.entering[PROVINCE[order.target]] = Verb.MOVE, 1 + number
    units = plan.queue[:count]  # type: ignore[index]
    rng.shuffle(mind.rng, units)  # type: ignore[arg-type]
    for number in range(count):
        if mind.orders[plan.queue[number]].verb == Verb.NONE:
            _order_with_others(game, plan.queue[number], plan, mind)
    for number in range(count):
        if mind.orders[plan.queue[number]].verb == Verb.HOLD:
            _make_useful(game, plan.queue[number], plan, mind)


@compiled
def _order_with_others(game: Diplomacy, province: int, plan: _Plan, mind: DumbMind) -> None:
    """Order a unit, and before it those that stand in its way."""
    plan.stack[0], depth = province, 1
    while depth:
        province = plan.stack[depth - 1]
        plan.waiting[province] = True
        first = _order(game, province, plan, mind)
        if first == NOWHERE:
            plan.waiting[province], depth = False, depth - 1
        else:
            plan.stack[depth], depth = first, depth + 1


@compiled
def _order(game: Diplomacy, province: int, plan: _Plan, mind: DumbMind) -> int:
    """Order a unit and return NOWHERE, or return the unit of its own that has to choose first."""
    unit, order, choices = game.provinces[province].unit, mind.orders[province], local(_Choices)
    _offer(choices, unit.place, plan.values.worth.at[unit.arm][unit.place] + 1)
    for place in neighbours(unit.arm, unit.place):
        _offer(choices, place, plan.values.worth.at[unit.arm][place])
    order.verb = Verb.NONE
    while order.verb == Verb.NONE:
        place = _draw(choices, mind.rng)
        target = PROVINCE[place]
        if target == province:
            order.verb = Verb.HOLD
        elif (
            game.provinces[target].unit.power == unit.power
            and mind.orders[target].verb == Verb.NONE
        ):
            if not plan.waiting[target]:
                return int(target)
        elif _friend_at(game, unit.power, target, plan, mind) == NOWHERE:
            order.verb, order.target, plan.entering[target] = Verb.MOVE, place, 1 + province
        elif _needs_support(target, plan):
            order.subject = _friend_at(game, unit.power, target, plan, mind)
            order.verb = Verb.SUPPORT
    return NOWHERE


@compiled
def _friend_at(game: Diplomacy, seat: int, target: int, plan: _Plan, mind: DumbMind) -> int:
    """Return the unit of its own that moves to a province or stays there, or NOWHERE."""
    stays = game.provinces[target].unit.power == seat and mind.orders[target].verb != Verb.MOVE
    return target if stays else plan.entering[target] - 1


@compiled
def _needs_support(target: int, plan: _Plan) -> bool:
    """One rival is enough to stop a move, and it takes two to dislodge."""
    return plan.values.competition[target] > (0 if plan.entering[target] else 1)


@compiled
def _make_useful(game: Diplomacy, province: int, plan: _Plan, mind: DumbMind) -> None:
    """Let a holding unit support the most valuable neighbour that needs it."""
    unit, order, most = game.provinces[province].unit, mind.orders[province], 0.0
    for place in neighbours(unit.arm, unit.place):
        friend = _friend_at(game, unit.power, PROVINCE[place], plan, mind)
        value = plan.values.worth.at[unit.arm][place]
        if friend != NOWHERE and _needs_support(PROVINCE[place], plan) and value > most:
            order.verb, order.subject, most = Verb.SUPPORT, friend, value


@compiled
def _retreat_or_adjust(game: Diplomacy, seat: int, legal: ActionSet, stream: rng.Stream) -> int:
    values, choices, last_resort = scratch(Values), local(_Choices), 0
    appraise(game, seat, values)
    for action in each(legal):
        kind, choice = KIND[action], action - KIND[action]
        if kind == Action.BUILD:
            _offer(choices, action, values.worth.at[BUILDS[choice, 0]][BUILDS[choice, 1]])
        elif game.season == Season.WINTER and kind == Action.DISBAND:
            unit = game.provinces[choice].unit
            _offer(choices, action, -values.worth.at[unit.arm][unit.place])
        elif kind != Action.MOVE:
            last_resort = action
        elif not ordered_into(game, seat, PROVINCE[choice]):
            arm = game.provinces[game.powers[seat].at_hand].dislodged.arm
            _offer(choices, action, values.worth.at[arm][choice])
    return _draw(choices, stream) if choices.count else last_resort


DUMBBOT = Bot(
    "dumbbot",
    1,
    "Values the board by the centres near each place, and moves and supports its units uphill.",
    choose,
    DumbMind,
    game="diplomacy",
)
