"""The opponent model: a mixture of predictors for each power, with weights learned by online EM.

When a movement phase is over, each of a power's orders is credited to the predictors by how likely
they made it. What none of the cheap ones foretold goes to the search's own equilibrium.
"""

from catan_diplo_baselines.diplomacy import dumbbot
from catan_diplo_baselines.diplomacy.caeneus import goals, relations
from catan_diplo_baselines.diplomacy.caeneus.listing import list_operations
from catan_diplo_baselines.diplomacy.caeneus.mind import CaeneusMind
from catan_diplo_baselines.diplomacy.caeneus.operations import (
    aim_of,
    end_of,
    harms,
    heading,
    holding,
    operation_of,
    supporting,
    verb_of,
)
from catan_diplo_baselines.diplomacy.caeneus.options import gather
from catan_diplo_baselines.diplomacy.caeneus.tactics import make_plan
from catan_diplo_baselines.diplomacy.caeneus.tree import Options
from catan_diplo_baselines.diplomacy.caeneus.valuation import Survey, survey_board
from catan_diplo_baselines.diplomacy.search.mind import (
    MAX_FORECASTS,
    PREDICTORS,
    Forecast,
    Plan,
    Predictor,
    SearchMind,
)
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Attitude, Candidates
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Record,
    all_members,
    bit,
    clear,
    compiled,
    compiled_apart,
    copy,
    field,
    has,
    local,
    scratch,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import POWERS, PROVINCE, PROVINCES
from catan_diplo_env.diplomacy.observe.determinization import forget_press
from catan_diplo_env.diplomacy.rules.conduct import has_pact
from catan_diplo_env.diplomacy.state import Diplomacy, Report, Verb

BUDGET_PER_FORECAST = 300
BEAM, JITTER = 60, 0.2  # of a tactic: its search's width, and the noise on each order's value
PRIOR = (1.5, 0.7, 0.5, 2.0)  # by predictor, in orders
CHANCE_OF_ANY = 0.15  # stands in for the likelihood of any order under the equilibrium
MEMORY = 0.85  # the share of the evidence that outlasts a movement phase


class _Likelihoods(Record):
    of: Array[Float64] = field(PREDICTORS)


@compiled_apart
def known_to(game: Diplomacy, seat: int, known: Diplomacy) -> None:
    """Copy a game without the others' pending orders, or the press that a seat has not heard."""
    copy(known, game)
    forget_press(known, seat)
    for province in known.provinces:
        if province.unit.power != seat:
            clear(province.order)


@compiled_apart
def size_up(
    game: Diplomacy, power: int, attitude: Attitude, model: CaeneusMind, survey: Survey
) -> None:
    """Fill in a blank mind and a survey, as `caeneus` would have them in a power's seat."""
    model.rival, model.max_tactics = NOBODY, BEAM
    relations.catch_up(game, power, model)
    relations.take_attitude(attitude, model)
    goals.set_goals(game, power, model)
    survey_board(game, power, model, survey)


@compiled_apart
def list_orders(game: Diplomacy, power: int, legal: ActionSet, candidates: Candidates) -> None:
    """List the orders of all of a power's units, given the candidates' attitude."""
    survey, candidates.count = scratch(Survey), 0
    size_up(game, power, candidates.attitude, local(CaeneusMind), survey)
    list_operations(game, legal, survey, candidates)


@compiled_apart
def draw_tactics(
    game: Diplomacy, power: int, candidates: Candidates, stream: rng.Stream, plans: Array[Plan]
) -> None:
    """Write a power's part of each plan: `caeneus`'s tactic, with noise on the orders' values."""
    if not candidates.count:
        return
    options, jittered, model = scratch(Options), scratch(Options), local(CaeneusMind)
    size_up(game, power, candidates.attitude, model, options.survey)
    gather(game, candidates, options)
    rng.fork(stream, model.rng)
    for plan in plans:
        copy(jittered, options)
        for number in range(candidates.count):
            jittered.entries[number].worth += JITTER * (rng.uniform(stream) - 0.5)
        make_plan(jittered, model)
        for unit in range(options.unit_count):
            plan.at[options.units[unit].origin] = model.plan[options.units[unit].origin]


@compiled_apart
def _draw_uphill(game: Diplomacy, power: int, stream: rng.Stream, plan: Plan) -> None:
    model = scratch(dumbbot.DumbMind)
    rng.fork(stream, model.rng)
    dumbbot.plan_moves(game, power, model)
    for origin, order in enumerate(model.orders):
        if order.verb == Verb.SUPPORT:
            helped = model.orders[order.subject]
            aim = PROVINCE[helped.target] if helped.verb == Verb.MOVE else order.subject
            plan.at[origin] = supporting(origin, order.subject, aim)
        elif order.verb != Verb.NONE:
            moves = order.verb == Verb.MOVE
            plan.at[origin] = heading(origin, order.target) if moves else holding(origin)


@compiled_apart
def update(game: Diplomacy, seat: int, mind: SearchMind) -> None:
    """Once in a movement phase, learn from the last one, and forecast this one."""
    forecast = mind.forecast
    if forecast.turn == 1 + game.turn:
        return
    if forecast.turn and forecast.turn == game.turn:
        _learn(game, seat, mind)
    for power in range(POWERS):
        rational = _weight(mind, power, Predictor.EQUILIBRIUM)
        mind.predictability[power] = (power != seat) * (1 - rational / _total_weight(mind, power))
        kept, broken = mind.pacts_kept[power], mind.pacts_broken[power]
        mind.trust[power] = (power != seat) * (kept + 1) / (kept + broken + 2)
    known = scratch(Diplomacy)
    known_to(game, seat, known)
    forecast.turn, mind.attackers = 1 + game.turn, 0
    forecast.count = min(MAX_FORECASTS, 2 + mind.budget // BUDGET_PER_FORECAST)
    _forecast(known, seat, mind.rng, forecast)


@compiled
def _forecast(game: Diplomacy, seat: int, stream: rng.Stream, forecast: Forecast) -> None:
    candidates, forecast.menacing = scratch(Candidates), 0
    clear(candidates.attitude)
    clear(forecast.habits)
    for power in range(POWERS):
        if power != seat and game.powers[power].units:
            list_orders(game, power, local(ActionSet), candidates)
            draw_tactics(game, power, candidates, stream, forecast.tactics[: forecast.count])  # type: ignore[index, arg-type]
            for number in range(forecast.count):
                _draw_uphill(game, power, stream, forecast.uphill[number])
    for origin in all_members(game.occupied):
        unit, report = game.provinces[origin].unit, game.last_moves[origin]
        last = report.unit
        if (unit.power, unit.arm, unit.place) == (last.power, last.arm, last.place):
            forecast.habits.at[origin] = _as_operation(origin, report)
        if unit.power != seat and has(
            harms(game, unit.power, forecast.tactics[0].at[origin]), seat
        ):
            forecast.menacing |= bit(unit.power)


@compiled
def _as_operation(origin: int, report: Report) -> int:
    return operation_of(origin, report.order.verb, report.order.subject, report.order.target)


@compiled
def _learn(game: Diplomacy, seat: int, mind: SearchMind) -> None:
    for power in range(POWERS):
        for predictor in range(PREDICTORS):
            mind.credit[power][predictor] *= MEMORY
        if has_pact(game, seat, power) and has(mind.forecast.menacing | mind.attackers, power):
            broke = has(mind.attackers, power)
            mind.pacts_kept[power] = MEMORY * mind.pacts_kept[power] + (not broke)
            mind.pacts_broken[power] = MEMORY * mind.pacts_broken[power] + broke
    for origin in range(PROVINCES):
        report = game.last_moves[origin]
        if report.unit.power not in (NOBODY, seat):
            _credit(mind, report.unit.power, origin, _as_operation(origin, report))


@compiled
def _credit(mind: SearchMind, power: int, origin: int, operation: int) -> None:
    forecast, odds, total = mind.forecast, local(_Likelihoods).of, 0.0
    for number in range(forecast.count):
        odds[Predictor.TACTICS] += _is_alike(forecast.tactics[number].at[origin], operation)
        odds[Predictor.UPHILL] += _is_alike(forecast.uphill[number].at[origin], operation)
    habit = forecast.habits.at[origin]
    repeated = forecast.count * _is_alike(habit, operation)
    odds[Predictor.HABIT] = repeated if habit else odds[Predictor.TACTICS]
    odds[Predictor.EQUILIBRIUM] = forecast.count * CHANCE_OF_ANY
    for predictor in range(PREDICTORS):
        odds[predictor] *= _weight(mind, power, predictor)
        total += odds[predictor]
    for predictor in range(PREDICTORS):
        mind.credit[power][predictor] += odds[predictor] / total


@compiled
def _is_alike(operation: int, other: int) -> bool:
    """Say whether two orders leave a unit in the same province, and support into the same one."""
    if verb_of(operation) == verb_of(other) == Verb.SUPPORT:
        return aim_of(operation) == aim_of(other)
    return verb_of(operation) == verb_of(other) and end_of(operation) == end_of(other)


@compiled
def _weight(mind: SearchMind, power: int, predictor: int) -> float:
    return PRIOR[predictor] + mind.credit[power][predictor]


@compiled
def _total_weight(mind: SearchMind, power: int) -> float:
    total = 0.0
    for predictor in range(PREDICTORS):
        total += _weight(mind, power, predictor)
    return total


@compiled
def draw_predictor(mind: SearchMind, power: int) -> int:
    """Draw a predictor for a power, by their weights."""
    ticket = rng.uniform(mind.rng) * _total_weight(mind, power)
    for predictor in range(Predictor.EQUILIBRIUM):
        ticket -= _weight(mind, power, predictor)
        if ticket < 0:
            return predictor
    return Predictor.EQUILIBRIUM


@compiled
def forecast_for(forecast: Forecast, predictor: int, sample: int, origin: int) -> int:
    """Return a unit's order by a predictor other than the equilibrium."""
    if predictor == Predictor.HABIT and forecast.habits.at[origin]:
        return forecast.habits.at[origin]
    if predictor == Predictor.UPHILL:
        return forecast.uphill[sample].at[origin]
    return forecast.tactics[sample].at[origin]
