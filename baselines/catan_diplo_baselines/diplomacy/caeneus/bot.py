"""The agent's candidates at each step, and the steps that turn its choice into actions."""

from catan_diplo_baselines.diplomacy.caeneus import goals, press, relations
from catan_diplo_baselines.diplomacy.caeneus.adjustments import propose_adjustments
from catan_diplo_baselines.diplomacy.caeneus.listing import is_half_given, list_operations
from catan_diplo_baselines.diplomacy.caeneus.mind import CaeneusMind, Parameters
from catan_diplo_baselines.diplomacy.caeneus.operations import first_step, second_step
from catan_diplo_baselines.diplomacy.caeneus.options import gather
from catan_diplo_baselines.diplomacy.caeneus.tactics import make_plan
from catan_diplo_baselines.diplomacy.caeneus.tree import Options
from catan_diplo_baselines.diplomacy.caeneus.valuation import BASE, Survey, survey_board
from catan_diplo_env.agents import Bot
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidates, add, best
from catan_diplo_env.core.compiler import Array, compiled, compiled_apart, scratch
from catan_diplo_env.core.outlook import Outlook
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import NOWHERE
from catan_diplo_env.diplomacy.state import Diplomacy, Stage, is_request, moving


@compiled
def tick(game: Diplomacy, seat: int, outlook: Outlook, mind: CaeneusMind) -> None:
    """Review its relations and its goals."""
    _review(game, seat, mind)


@compiled_apart
def _review(game: Diplomacy, seat: int, mind: CaeneusMind) -> None:
    if mind.briefed:
        relations.forgive(mind)
    else:
        mind.briefed, mind.rival = True, NOBODY
        relations.catch_up(game, seat, mind)
    goals.set_goals(game, seat, mind)


@compiled
def propose(
    game: Diplomacy, seat: int, legal: ActionSet, candidates: Candidates, mind: CaeneusMind
) -> None:
    """List what there is to decide, or else the next step of what has been decided."""
    if not mind.briefed:
        _review(game, seat, mind)
    if gives_orders(game, seat) and has_plan(game, mind.planned_for):
        add(candidates, next_order(game, seat, mind.plan), BASE).settled = True
    elif is_asking(game, seat, mind.request):
        go_on_asking(game, seat, mind.request, candidates)
    else:
        _propose_afresh(game, seat, legal, candidates, mind)


@compiled
def _propose_afresh(
    game: Diplomacy, seat: int, legal: ActionSet, candidates: Candidates, mind: CaeneusMind
) -> None:
    if relations.take_attitude(candidates.attitude, mind):
        goals.set_goals(game, seat, mind)
    survey = scratch(Survey)
    survey_board(game, seat, mind, survey)
    if game.stage == Stage.SPEAK:
        press.propose_messages(game, legal, survey, candidates, mind)
    elif game.stage == Stage.ANSWER:
        press.propose_answers(game, survey, candidates, mind)
    elif gives_orders(game, seat):
        list_operations(game, legal, survey, candidates)
    else:
        propose_adjustments(game, legal, survey, candidates, mind)


@compiled
def choose(
    game: Diplomacy, seat: int, legal: ActionSet, candidates: Candidates, mind: CaeneusMind
) -> int:
    """Combine the orders into a plan, and begin on it. Of anything else, take the best."""
    if not gives_orders(game, seat) or has_plan(game, mind.planned_for):
        chosen = best(candidates)
        mind.request = chosen.detail
        return chosen.action
    options = scratch(Options)
    survey_board(game, seat, mind, options.survey)
    gather(game, candidates, options)
    make_plan(options, mind)
    mind.planned_for = 1 + game.phases
    return next_order(game, seat, mind.plan)


@compiled
def gives_orders(game: Diplomacy, seat: int) -> bool:
    """Say whether a power is to order its units in a movement phase."""
    return game.stage == Stage.ORDER and moving(game) and game.powers[seat].at_hand != NOWHERE


@compiled
def has_plan(game: Diplomacy, planned_for: int) -> bool:
    """Say whether a plan is for this phase, given one more than the number of its own."""
    return planned_for == 1 + game.phases


@compiled
def is_asking(game: Diplomacy, seat: int, request: int) -> bool:
    """Say whether a power is in the middle of spelling out a request that it has chosen."""
    speaking = game.stage == Stage.SPEAK and request != 0
    return speaking and is_request(game.powers[seat].messages[game.press_round])


@compiled
def go_on_asking(game: Diplomacy, seat: int, request: int, candidates: Candidates) -> None:
    """List the next step of a request."""
    next_step = add(candidates, press.next_step(game, seat, request), BASE)
    next_step.detail, next_step.settled = request, True


@compiled
def next_order(game: Diplomacy, seat: int, plan: Array[int]) -> int:
    """Return the next action of a plan, which has an operation for each unit's province."""
    origin = game.powers[seat].at_hand
    operation = plan[origin]
    return second_step(operation) if is_half_given(game, seat, origin) else first_step(operation)


CAENEUS = Bot(
    "caeneus",
    1,
    "Combines its units' orders into tactics, keeps friends and enemies, and trades supports.",
    choose,
    CaeneusMind,
    Parameters,
    notice=relations.notice,
    game="diplomacy",
    propose=propose,
    tick=tick,
)
