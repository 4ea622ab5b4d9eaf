"""The planner's candidates in each phase, and the steps that turn the best one into actions."""

from pydantic import Field

from catan_diplo_baselines.catan.planner import bargaining, placement, robbery, spending
from catan_diplo_baselines.catan.planner.plans import Plan, SpeedUps, make_plan
from catan_diplo_baselines.catan.planner.values import DECLINE, UNWANTED, Priority
from catan_diplo_env.agents import Bot, Mind
from catan_diplo_env.catan.actions import KIND, Action
from catan_diplo_env.catan.state import MAX_PLEDGE_ROUNDS, Answer, Catan, Phase, steps_to
from catan_diplo_env.catan.trade.proposals import audience_of
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.candidates import Candidates, add, best, listed
from catan_diplo_env.core.compiler import Bool, Float64, Int64, bit, compiled, local, lowest
from catan_diplo_env.core.validation import Model


class Parameters(Model):
    """What a spec can set."""

    trades: bool = Field(True, description="Whether it trades with players at all")
    offers: bool = Field(True, description="Whether it makes offers and counter-offers")
    pledge: int = Field(
        0,
        ge=0,
        le=MAX_PLEDGE_ROUNDS,
        description="Rounds without robbing that each offer pledges",
    )
    gullibility: float = Field(
        0.0,
        ge=0,
        le=1,
        description="Its chance of complying, given a choice, against its judgement",
    )


class PlannerMind(Mind):
    """It remembers only what it could work out again."""

    trades: Bool
    offers: Bool
    pledge: Int64
    gullibility: Float64
    offer: Int64  # the action that it is leading up to, or 0
    audience: Int64
    speed_ups: SpeedUps


@compiled
def propose(
    game: Catan, seat: int, legal: ActionSet, candidates: Candidates, mind: PlannerMind
) -> None:
    """List the moves worth weighing now."""
    phase, player = game.phase, game.players[seat]
    if mind.offer:
        next_step = add(candidates, mind.offer, Priority.TRADE)
        next_step.helps, next_step.settled = mind.audience, True
    elif phase == Phase.ROLL:
        add(candidates, Action.ROLL, DECLINE)
        spending.propose_knight(game, seat, legal, candidates)
    elif phase == Phase.ROBBER:
        robbery.propose_hexes(game, seat, candidates)
    elif phase == Phase.STEAL:
        robbery.propose_thefts(game, seat, candidates)
    elif phase == Phase.OPENING_SETTLEMENT:
        placement.propose_settlements(game, player, candidates)
    elif phase == Phase.OPENING_ROAD:
        placement.propose_roads(game, player, legal, candidates)
    elif allows(legal, Action.COMPLY):
        _propose_compliance(game, seat, candidates, mind)
    elif allows(legal, Action.PASS):
        add(candidates, Action.PASS, DECLINE)
    else:
        _propose_by_plan(game, seat, legal, candidates, mind)
    _propose_persuasion(game, legal, candidates)


@compiled
def _propose_by_plan(
    game: Catan, seat: int, legal: ActionSet, candidates: Candidates, mind: PlannerMind
) -> None:
    phase, plan = game.phase, local(Plan)
    make_plan(game, seat, mind.speed_ups, plan)
    for action in (Action.END_TURN, Action.REJECT, Action.WITHDRAW):
        if allows(legal, action):
            add(candidates, action, DECLINE)
    if phase == Phase.DISCARD:
        spending.propose_discards(plan, legal, candidates)
    elif phase == Phase.CHOOSE:
        bargaining.propose_partners(game, seat, plan, legal, candidates, mind.rng)
    elif phase in (Phase.MAIN, Phase.ROAD_BUILDING):
        spending.propose_knight(game, seat, legal, candidates)
        spending.propose_cards(game, seat, plan, legal, candidates)
        spending.propose_exchanges(plan, legal, candidates)
        spending.propose_building(game, seat, plan, legal, candidates)
    elif mind.trades and allows(legal, Action.ACCEPT):
        persuaded = game.players[game.current].terms.forced > 0 and _persuaded(mind)
        bargaining.propose_acceptance(game, seat, plan, persuaded, candidates)
    if mind.trades and mind.offers:
        bargaining.propose_offers(game, seat, _addressees(game, seat), plan, legal, candidates)


@compiled
def _addressees(game: Catan, seat: int) -> int:
    return audience_of(game) if seat == game.current else bit(game.current)


@compiled
def _persuaded(mind: PlannerMind) -> bool:
    return rng.uniform(mind.rng) < mind.gullibility


@compiled
def _propose_compliance(game: Catan, seat: int, candidates: Candidates, mind: PlannerMind) -> None:
    """It joins in against a player who is ahead of it, unless that spoils a deal of its own."""
    player, target = game.players[seat], bit(game.current)
    dealing = player.answer in (Answer.ACCEPT, Answer.COUNTER)
    convinced = game.players[game.current].points > player.points and not dealing
    add(candidates, Action.DEFY, DECLINE)
    complying = add(
        candidates, Action.COMPLY, Priority.AGREE if convinced or _persuaded(mind) else UNWANTED
    )
    complying.helps, complying.harms, complying.defects = bit(game.persuader), target, target


@compiled
def _propose_persuasion(game: Catan, legal: ActionSet, candidates: Candidates) -> None:
    """It lists these for its modifiers to take up."""
    for action in (Action.EMBARGO, Action.BLOCK):
        if allows(legal, action):
            appeal = add(candidates, action, UNWANTED)
            appeal.harms = appeal.defects = bit(game.current)
    if allows(legal, Action.FORCE_ACCEPT):
        add(candidates, Action.FORCE_ACCEPT, UNWANTED)


@compiled
def choose(
    game: Catan, seat: int, legal: ActionSet, candidates: Candidates, mind: PlannerMind
) -> int:
    """Take the best candidate. An offer goes to all for whom it is listed and not vetoed."""
    chosen, mind.offer, mind.audience = best(candidates), 0, 0
    if KIND[chosen.action] != Action.OFFER:
        return chosen.action
    for candidate in listed(candidates):
        if candidate.action == chosen.action and candidate.vetoed == chosen.vetoed:
            mind.audience |= candidate.helps
    unwanted, mind.offer = _addressees(game, seat) & ~mind.audience, chosen.action
    if unwanted:
        return Action.LEAVE_OUT + steps_to(game, seat, lowest(unwanted)) - 1
    if game.players[seat].terms.pledge < mind.pledge and allows(legal, Action.PLEDGE):
        return Action.PLEDGE
    mind.offer = 0
    return chosen.action


PLANNER = Bot(
    "planner",
    1,
    "Plans the quickest purchase, and makes, counters and accepts offers that save it time.",
    choose,
    PlannerMind,
    Parameters,
    game="catan",
    propose=propose,
)
