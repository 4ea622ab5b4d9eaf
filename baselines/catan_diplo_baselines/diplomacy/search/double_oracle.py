"""The search of a movement phase: a double oracle (McMahan et al., 2003).

In each round the seat and the powers near it add a best response to their plans, and regret
matching then finds each one's mix of those.
"""

import math

from catan_diplo_baselines.diplomacy.search.best_response import improve
from catan_diplo_baselines.diplomacy.search.evaluator import value_after
from catan_diplo_baselines.diplomacy.search.menu import origins_of, total_bonus
from catan_diplo_baselines.diplomacy.search.mind import Plan, SearchMind
from catan_diplo_baselines.diplomacy.search.subgame import (
    MAX_PLANS,
    MAX_SAMPLES,
    OWN_SEEDS,
    Player,
    Subgame,
    count_bonuses,
    draw_orders,
    draw_plan,
    draw_samples,
)
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Record,
    bit,
    compiled,
    compiled_apart,
    copy,
    field,
    local,
    members,
    scratch,
)
from catan_diplo_env.diplomacy.map.tables import POWERS

# The rounds and the samples both grow with the square root of the budget.
ROUNDS_PER_ROOT, SAMPLES_PER_ROOT, FEWEST_SAMPLES = 0.02, 0.25, 4
RIVALS_SHARE, MATCHING_SHARE = 0.3, 0.2  # of the budget. The rest is for the seat's own responses


class _Regrets(Record):
    of: Array[Array[Float64]] = field(POWERS, MAX_PLANS)


class _Values(Record):
    of: Array[Float64] = field(MAX_PLANS)


@compiled_apart
def solve(subgame: Subgame, budget: int, mind: SearchMind, plan: Plan) -> None:
    """Search, and draw a plan from the seat's mix."""
    own = subgame.players[subgame.seat]
    rounds = min(MAX_PLANS - OWN_SEEDS, 1 + int(ROUNDS_PER_ROOT * math.sqrt(budget)))
    samples, share = samples_for(budget), budget / rounds
    count_bonuses(own)
    for done in range(1, rounds + 1):
        draw_samples(subgame, mind, samples // 2)
        _answer_as_rivals(subgame, RIVALS_SHARE * share, mind)
        draw_samples(subgame, mind, samples)
        left = (done - MATCHING_SHARE) * share - subgame.evaluator.work
        _add_response(subgame, subgame.seat, int(left), mind)
        _match_regrets(subgame, int(done * share), mind)
    copy(plan, draw_plan(own, mind.rng))


@compiled
def samples_for(budget: int) -> int:
    """Return the number of samples against which a response is worked out."""
    return min(MAX_SAMPLES, FEWEST_SAMPLES + int(SAMPLES_PER_ROOT * math.sqrt(budget)))


@compiled
def _answer_as_rivals(subgame: Subgame, budget: float, mind: SearchMind) -> None:
    """Each gets work by its units near the seat, and by how much its mix counts."""
    units = 0
    for power in members(subgame.rivals):
        units += _units_near(subgame, subgame.players[power])
    for power in members(subgame.rivals):
        share = _units_near(subgame, subgame.players[power]) / units
        work = int(budget * share * min(1.0, 2 * (1 - mind.predictability[power])))
        if work > 2 * subgame.sample_count:
            _add_response(subgame, power, work, mind)


@compiled
def _units_near(subgame: Subgame, player: Player) -> int:
    units = 0
    for origin in origins_of(player.menu):
        units += subgame.near[origin]
    return units


@compiled_apart
def _add_response(subgame: Subgame, power: int, budget: int, mind: SearchMind) -> None:
    """It begins from a plan of the mix, and gets half of the mix until regrets say otherwise."""
    player = subgame.players[power]
    plan = player.plans[player.count]
    copy(plan, draw_plan(player, mind.rng))
    improve(subgame, power, plan, budget, mind)
    for number in range(player.count):
        player.mix[number] /= 2
    player.mix[player.count] = 0.5
    player.bonuses[player.count] = total_bonus(player.menu, plan) if power == subgame.seat else 0.0
    player.count += 1


@compiled_apart
def _match_regrets(subgame: Subgame, limit: int, mind: SearchMind) -> None:
    """Linear regret matching with sampled opponents. It leaves each mix at its last iterate."""
    regrets, orders, iteration = local(_Regrets), scratch(Plan), 0
    while not iteration or subgame.evaluator.work < limit:
        iteration += 1
        draw_orders(subgame, mind, orders)
        for power in members(subgame.rivals | bit(subgame.seat)):
            _add_regrets(subgame, power, orders, iteration, regrets.of[power])


@compiled
def _add_regrets(
    subgame: Subgame, power: int, orders: Plan, weight: int, regrets: Array[float]
) -> None:
    player, values, mean, total = subgame.players[power], scratch(_Values).of, 0.0, 0.0
    for number in range(player.count):
        values[number] = value_after(subgame.evaluator, power, player.plans[number], orders)
        values[number] += player.bonuses[number]
        mean += player.mix[number] * values[number]
    for number in range(player.count):
        regrets[number] += weight * (values[number] - mean)
        total += max(0.0, regrets[number])
    for number in range(player.count if total > 0 else 0):
        player.mix[number] = max(0.0, regrets[number]) / total
