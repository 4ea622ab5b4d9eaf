"""A movement phase as one power expects it: each power's plans so far, and samples of its orders.

A power plays by one of the cheap predictors as often as those have foretold its orders, and else by
its mix in the equilibrium. A reply to that is a restricted Nash response (Johanson et al., 2007).
"""

from catan_diplo_baselines.diplomacy.caeneus.operations import harms, holding, supporting
from catan_diplo_baselines.diplomacy.caeneus.promises import rounds_heard
from catan_diplo_baselines.diplomacy.search import evaluator, predictors
from catan_diplo_baselines.diplomacy.search.evaluator import Evaluator
from catan_diplo_baselines.diplomacy.search.menu import (
    NONE,
    Menu,
    fill_menu,
    move_to,
    origins_of,
    total_bonus,
)
from catan_diplo_baselines.diplomacy.search.mind import Plan, Predictor, SearchMind
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidates
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int8,
    Int64,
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
    members,
    scratch,
)
from catan_diplo_env.diplomacy.map.tables import DISTANCE, FIRST_SEA, POWERS, PROVINCES
from catan_diplo_env.diplomacy.rules.conduct import has_pact
from catan_diplo_env.diplomacy.rules.press import could_support
from catan_diplo_env.diplomacy.state import Diplomacy, Message, Reply

MAX_PLANS, MAX_SAMPLES = 48, 256
OWN_SEEDS, RIVAL_SEEDS = 3, 2  # tactics with which a power's plans begin
NEAR = 2  # provinces


class Player(Record):
    """One power, with its plans and its mixed strategy over them."""

    menu: Menu
    count: Int64
    plans: Array[Plan] = field(MAX_PLANS)
    bonuses: Array[Float64] = field(MAX_PLANS)
    mix: Array[Float64] = field(MAX_PLANS)


class Subgame(Record):
    """All that a search works on."""

    seat: Int64
    rivals: Int64  # the powers with a unit that is near
    near: Array[Int8] = field(PROVINCES)  # to the seat's units or centres
    players: Array[Player] = field(POWERS)
    sample_count: Int64
    samples: Array[Plan] = field(MAX_SAMPLES)
    evaluator: Evaluator


@compiled_apart
def set_up(
    subgame: Subgame, weights: Array[float], seat: int, own: Candidates, mind: SearchMind
) -> None:
    """Begin on the evaluator's game, which holds no secrets, with the seat's candidate orders."""
    game, theirs = subgame.evaluator.game, scratch(Candidates)
    subgame.seat = seat
    _find_rivals(game, subgame)
    clear(theirs.attitude)
    for power, player in enumerate(subgame.players):
        if power == seat:
            fill_menu(seat, own, player.menu)
            predictors.draw_tactics(game, seat, own, mind.rng, player.plans[:OWN_SEEDS])  # type: ignore[index, arg-type]
            _mix_evenly(player, OWN_SEEDS)
            continue
        theirs.count = 0
        if game.powers[power].units:
            predictors.list_orders(game, power, local(ActionSet), theirs)
        fill_menu(power, theirs, player.menu)
        for number in range(RIVAL_SEEDS):
            copy(player.plans[number], mind.forecast.tactics[number])
        _mix_evenly(player, RIVAL_SEEDS)
    evaluator.begin(subgame.evaluator, weights)


@compiled
def _find_rivals(game: Diplomacy, subgame: Subgame) -> None:
    own, subgame.rivals = game.powers[subgame.seat].centres, 0
    clear(subgame.near)
    for number, province in enumerate(game.provinces):
        holds = province.unit.power == subgame.seat
        if holds or (number < FIRST_SEA and has(own, number)):
            for other in range(PROVINCES):
                subgame.near[other] |= DISTANCE[number, other] <= (NEAR if holds else 1)
    for origin in all_members(game.occupied):
        subgame.rivals |= subgame.near[origin] << game.provinces[origin].unit.power
    subgame.rivals &= ~bit(subgame.seat)


@compiled
def _mix_evenly(player: Player, count: int) -> None:
    player.count = count
    for number in range(count):
        player.mix[number], player.bonuses[number] = 1 / count, 0.0


@compiled
def count_bonuses(player: Player) -> None:
    """Take the bonuses of a power's plans from its menu."""
    for number in range(player.count):
        player.bonuses[number] = total_bonus(player.menu, player.plans[number])


@compiled
def draw_plan(player: Player, stream: rng.Stream) -> Plan:
    """Draw from a power's mix."""
    ticket, chosen = rng.uniform(stream), 0
    for number in range(player.count):
        if player.mix[number] > 0 and ticket >= 0:
            ticket, chosen = ticket - player.mix[number], number
    return player.plans[chosen]


@compiled_apart
def draw_orders(subgame: Subgame, mind: SearchMind, orders: Plan) -> None:
    """Draw every power's orders. The others keep their word as often as it trusts them to."""
    game, seat = subgame.evaluator.game, subgame.seat
    for power, player in enumerate(subgame.players):
        predictor: int = Predictor.EQUILIBRIUM
        if power != seat:
            predictor = predictors.draw_predictor(mind, power)
        plan, sample = draw_plan(player, mind.rng), rng.below(mind.rng, mind.forecast.count)
        searched = predictor == Predictor.EQUILIBRIUM and (
            power == seat or player.count > RIVAL_SEEDS
        )
        for origin in origins_of(player.menu):
            forecast = predictors.forecast_for(mind.forecast, predictor, sample, origin)
            orders.at[origin] = plan.at[origin] if searched else forecast
    for power in members(subgame.rivals if game.press_rounds else 0):
        if has_pact(game, seat, power) and rng.uniform(mind.rng) < mind.trust[power]:
            spare(subgame, power, seat, orders)
        if rng.uniform(mind.rng) < reliability(game, power, seat):
            _keep_promises(subgame, power, mind.rng, orders)


@compiled
def draw_samples(subgame: Subgame, mind: SearchMind, count: int) -> None:
    """Replace the samples."""
    subgame.sample_count = count
    for number in range(count):
        draw_orders(subgame, mind, subgame.samples[number])


@compiled
def reliability(game: Diplomacy, power: int, seat: int) -> float:
    """Return the chance that a power keeps a promise to a seat, by those that it has made."""
    dealings = game.powers[power].dealings[seat]
    return (dealings.kept + 2) / (dealings.kept + dealings.broken + 3)


@compiled_apart
def spare(subgame: Subgame, power: int, victim: int, orders: Plan) -> None:
    """Replace one power's attacks on another by holds."""
    for origin in origins_of(subgame.players[power].menu):
        if has(harms(subgame.evaluator.game, power, orders.at[origin]), victim):
            orders.at[origin] = holding(origin)


@compiled
def _keep_promises(subgame: Subgame, power: int, stream: rng.Stream, orders: Plan) -> None:
    game, seat = subgame.evaluator.game, subgame.seat
    for number in range(rounds_heard(game)):
        mine, theirs = game.powers[seat].messages[number], game.powers[power].messages[number]
        if mine.reply == Reply.ACCEPTED and mine.addressee == power:
            give_support(subgame, power, mine.subject, mine.target, stream, orders)
        if theirs.reply == Reply.ACCEPTED:
            make_move(subgame, power, theirs, orders)


@compiled_apart
def give_support(
    subgame: Subgame, power: int, subject: int, aim: int, stream: rng.Stream, orders: Plan
) -> None:
    """Let one of a power's units, drawn from those that can, support another into a province."""
    game, chosen, seen = subgame.evaluator.game, NONE, 0
    for helper in origins_of(subgame.players[power].menu):
        if could_support(game, helper, subject, aim):
            seen += 1
            chosen = helper if rng.below(stream, seen) == 0 else chosen
    if seen:
        orders.at[chosen] = supporting(chosen, subject, aim)


@compiled
def make_move(subgame: Subgame, power: int, request: Message, orders: Plan) -> None:
    """Let a power do what it has asked support for."""
    move = move_to(subgame.players[power].menu, request.subject, request.target)
    if move != NONE:
        orders.at[request.subject] = move
