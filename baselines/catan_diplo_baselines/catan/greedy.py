"""`greedy`: saves for the piece that is fewest cards away, and scores each action by that goal."""

import numpy as np
from pydantic import Field

from catan_diplo_baselines.catan import sites
from catan_diplo_env.agents import Bot, Mind
from catan_diplo_env.catan.actions import EXCHANGES, KIND, PLENTY, Action
from catan_diplo_env.catan.board import ENDS
from catan_diplo_env.catan.constants import COST, MAX_SETTLEMENTS, RESOURCES, SAFE_HAND, Item
from catan_diplo_env.catan.observe.reach import corner_pips, one_road_on
from catan_diplo_env.catan.rules import building
from catan_diplo_env.catan.rules.hands import known_to, total
from catan_diplo_env.catan.state import Catan, Phase, Player, seat_after
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allows, each, pick
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int8,
    Int64,
    Named,
    Record,
    compiled,
    copy,
    field,
    local,
    popcount,
)
from catan_diplo_env.core.validation import Model

# A goal is chosen by its missing cards plus this, by item: road, settlement, city, card.
RELUCTANCE = np.array([1.5, 0.0, -0.5, 2.0])
NEAR_WIN = 2  # points from winning at which a player's offers are refused
MONOPOLY_HAUL = 3  # the fewest counted cards worth a Monopoly
TIE_BREAK = 0.01
RANK = 1000.0


class Priority(Named):
    """What comes first within a turn. A value within the kind of action is added to it."""

    NEVER = -1
    PASS = 0
    BANK = 1
    ROAD = 2
    BUY_CARD = 3
    SETTLEMENT = 4
    CITY = 5
    PLAY_CARD = 6


class Parameters(Model):
    """What a spec can set."""

    noise: float = Field(0.0, ge=0, le=1, description="The chance of a random action instead")


class GreedyMind(Mind):
    """It remembers nothing."""

    noise: Float64


class Goal(Record):
    """The next purchase, and the hand measured against it."""

    piece: Int64
    missing: Int64
    spare: Array[Int8] = field(RESOURCES)  # negative for the cards that are missing


@compiled
def choose(game: Catan, seat: int, legal: ActionSet, mind: GreedyMind) -> int:
    """Take the action with the highest score. It never offers, counters or persuades."""
    if mind.noise and rng.uniform(mind.rng) < mind.noise:
        return pick(legal, mind.rng)
    if allows(legal, Action.PASS):
        return Action.PASS
    if allows(legal, Action.COMPLY):
        return Action.COMPLY if _about_to_win(game) else Action.DEFY
    player, goal = game.players[seat], local(Goal)
    _set_goal(game, player, goal)
    if game.phase == Phase.ANSWER:
        accepts = allows(legal, Action.ACCEPT) and _offer_helps(game, goal)
        return Action.ACCEPT if accepts else Action.REJECT
    if game.phase in (Phase.DRAFT, Phase.CHOOSE):
        return Action.WITHDRAW if allows(legal, Action.WITHDRAW) else pick(legal, mind.rng)
    best, best_score = 0, -np.inf
    for action in each(legal):
        if action >= Action.OFFER:
            return best
        score = _score(game, seat, goal, action) + TIE_BREAK * rng.uniform(mind.rng)
        if score > best_score:
            best, best_score = action, score
    return best


@compiled
def _within_reach(game: Catan, player: Player, piece: int) -> bool:
    if piece == Item.CITY:
        return building.city_sites(player) != 0
    if piece == Item.CARD:
        return total(game.deck) > 0
    has_site = building.settlement_sites(game, player) != 0
    if piece == Item.SETTLEMENT:
        return has_site
    if has_site or popcount(player.settlements) == MAX_SETTLEMENTS:
        return False
    ahead = one_road_on(game, player, building.road_starts(game, player))
    return sites.best_site_near(game, player, ahead) > 0


@compiled
def _set_goal(game: Catan, player: Player, goal: Goal) -> None:
    """With nothing else to buy, it saves for roads, which may yet win Longest Road."""
    least = np.inf
    for piece in (Item.CITY, Item.SETTLEMENT, Item.ROAD, Item.CARD):
        _measure(player, piece, goal)
        effort = goal.missing + RELUCTANCE[piece]
        if effort < least and _within_reach(game, player, piece):
            goal.piece, least = piece, effort
    _measure(player, goal.piece, goal)


@compiled
def _measure(player: Player, piece: int, goal: Goal) -> None:
    goal.missing = 0
    for resource in range(RESOURCES):
        spare = player.hand[resource] - player.discards[resource] - COST[piece, resource]
        goal.spare[resource] = spare
        goal.missing += max(0, -spare)


@compiled
def _progress(goal: Goal, give: Array[int], get: Array[int]) -> int:
    """Return by how many cards an exchange would bring the goal nearer."""
    missing = 0
    for resource in range(RESOURCES):
        missing += max(0, give[resource] - get[resource] - goal.spare[resource])
    return goal.missing - missing


@compiled
def _offer_helps(game: Catan, goal: Goal) -> bool:
    """It pays at most two cards for one, and nothing to a player about to win."""
    offerer = game.players[game.current]
    give, get = offerer.terms.get, offerer.terms.give
    fair = total(give) <= 2 * total(get) and not _about_to_win(game)
    return fair and _progress(goal, give, get) > 0


@compiled
def _about_to_win(game: Catan) -> bool:
    return game.players[game.current].points + NEAR_WIN >= game.points_to_win


@compiled
def _can_spare(goal: Goal, piece: int) -> bool:
    for resource in range(RESOURCES):
        if COST[piece, resource] > max(0, goal.spare[resource]):
            return False
    return True


@compiled
def _score(game: Catan, seat: int, goal: Goal, action: int) -> float:
    player, kind = game.players[seat], KIND[action]
    choice, crowded = action - kind, total(player.hand) > SAFE_HAND
    if kind == Action.CITY:
        return _ranked(Priority.CITY, True, corner_pips(game, choice))
    if kind == Action.SETTLEMENT:
        return _ranked(Priority.SETTLEMENT, True, sites.site_value(game, player, choice))
    if kind == Action.ROAD:
        wanted = goal.piece == Item.ROAD or _can_spare(goal, Item.ROAD)
        return _ranked(Priority.ROAD, wanted, sites.best_site_near(game, player, ENDS[choice]))
    if kind == Action.BUY_CARD:
        wanted = goal.piece == Item.CARD or crowded or _can_spare(goal, Item.CARD)
        return _ranked(Priority.BUY_CARD, wanted, 0)
    if kind == Action.BANK:
        give, get = EXCHANGES[choice, 0], EXCHANGES[choice, 1]
        wanted = goal.spare[give] >= player.rates[give] and goal.spare[get] < 0
        return _ranked(Priority.BANK, wanted, -player.rates[give] - player.production[get])
    if kind == Action.DISCARD:
        return goal.spare[choice]
    if kind == Action.ROBBER:
        return sites.robbery_value(game, seat, choice)
    if kind == Action.STEAL:
        return game.players[seat_after(game, seat, choice + 1)].points
    if kind in (Action.ROLL, Action.END_TURN):
        return _ranked(Priority.PASS, True, 0)
    return _score_card(game, seat, goal, kind, choice)


@compiled
def _score_card(game: Catan, seat: int, goal: Goal, kind: int, choice: int) -> float:
    """Before the roll it only plays a knight, and only to free a hex of its own."""
    rolled = game.phase == Phase.MAIN
    if kind == Action.KNIGHT:
        return _ranked(Priority.PLAY_CARD, rolled or game.stakes[game.robber][seat] > 0, 0)
    if kind == Action.ROAD_BUILDING:
        return _ranked(Priority.PLAY_CARD, rolled, 0)
    if kind == Action.MONOPOLY:
        haul = 0
        for steps in range(1, game.seats):
            haul += known_to(game.players[seat_after(game, seat, steps)], seat, choice)
        return _ranked(Priority.PLAY_CARD, rolled and haul >= MONOPOLY_HAUL, haul)
    after = local(Goal)
    copy(after, goal)
    needed = 0
    for resource in PLENTY[choice]:
        needed += after.spare[resource] < 0
        after.spare[resource] += 1
    return _ranked(Priority.PLAY_CARD, rolled and 0 < goal.missing == needed, needed)


@compiled
def _ranked(priority: int, wanted: bool, value: float) -> float:
    return RANK * (priority if wanted else Priority.NEVER) + value


GREEDY = Bot(
    "greedy",
    1,
    "Builds what is fewest cards away, trades with the bank, and accepts offers that help it.",
    choose,
    GreedyMind,
    Parameters,
    game="catan",
)
