"""A sampled best response (Anthony et al., 2020), by first-choice hill climbing over local edits.

An edit races against the plan so far on the same samples, and drops out once it falls behind.
"""

from catan_diplo_baselines.diplomacy.caeneus.operations import origin_of
from catan_diplo_baselines.diplomacy.search.edits import edit
from catan_diplo_baselines.diplomacy.search.evaluator import value_after
from catan_diplo_baselines.diplomacy.search.menu import VETOED, Menu, total_bonus
from catan_diplo_baselines.diplomacy.search.mind import Plan, SearchMind
from catan_diplo_baselines.diplomacy.search.subgame import MAX_SAMPLES, Subgame
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import MAX_ACTIONS
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int32,
    Int64,
    Record,
    compiled,
    compiled_apart,
    copy,
    field,
    scratch,
)

FIRST_HURDLE = 2  # samples, from which an edit has to be ahead


class _Entrant(Record):
    """A plan in the race."""

    plan: Plan
    bonus: Float64
    values: Array[Float64] = field(MAX_SAMPLES)


class _Agenda(Record):
    count: Int64
    operations: Array[Int32] = field(MAX_ACTIONS)


@compiled_apart
def improve(subgame: Subgame, power: int, plan: Plan, budget: int, mind: SearchMind) -> float:
    """Edit a power's plan against the samples. Return its mean value, with its bonus."""
    menu, evaluator = subgame.players[power].menu, subgame.evaluator
    best, trial, agenda = scratch(_Entrant), scratch(_Entrant), scratch(_Agenda)
    limit, count = evaluator.work + budget, subgame.sample_count
    copy(best.plan, plan)
    best.bonus = total_bonus(menu, plan)
    for number in range(count):
        best.values[number] = value_after(evaluator, power, plan, subgame.samples[number])
    _list_edits(subgame, menu, agenda)
    for tried in range(budget if agenda.count else 0):
        if evaluator.work >= limit:
            break
        if tried % agenda.count == 0:
            rng.shuffle(mind.rng, agenda.operations[: agenda.count])  # type: ignore[index, arg-type]
        copy(trial.plan, best.plan)
        edit(menu, trial.plan, agenda.operations[tried % agenda.count], mind.rng)
        if _differ(menu, trial.plan, best.plan) and _wins(subgame, menu, trial, best, mind):
            copy(best, trial)
    copy(plan, best.plan)
    total = 0.0
    for number in range(count):
        total += best.values[number]
    return best.bonus + total / count


@compiled
def _list_edits(subgame: Subgame, menu: Menu, agenda: _Agenda) -> None:
    """Of another power, only the units near the seat matter."""
    agenda.count = 0
    for number in range(menu.count):
        item = menu.items[number]
        if subgame.near[origin_of(item.operation)] and item.bonus > VETOED / 2:
            agenda.operations[agenda.count] = item.operation
            agenda.count += 1


@compiled
def _differ(menu: Menu, plan: Plan, other: Plan) -> bool:
    for number in range(menu.unit_count):
        if plan.at[menu.origins[number]] != other.at[menu.origins[number]]:
            return True
    return False


@compiled
def _wins(subgame: Subgame, menu: Menu, trial: _Entrant, best: _Entrant, mind: SearchMind) -> bool:
    trial.bonus, count = total_bonus(menu, trial.plan), subgame.sample_count
    if trial.bonus - best.bonus < VETOED / 2:
        return False
    lead, first = 0.0, rng.below(mind.rng, count)
    for done in range(1, count + 1):
        number = (first + done) % count
        value = value_after(subgame.evaluator, menu.power, trial.plan, subgame.samples[number])
        trial.values[number] = value
        lead += value - best.values[number] + trial.bonus - best.bonus
        if lead <= 0 and done >= FIRST_HURDLE:
            return False
    return True
