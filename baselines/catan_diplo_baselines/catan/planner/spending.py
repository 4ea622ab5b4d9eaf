"""Carrying out a plan: building, trading with the bank, playing cards, and giving cards up."""

import numpy as np

from catan_diplo_baselines.catan.planner.bargaining import saving, scarcity
from catan_diplo_baselines.catan.planner.economy import cards_left, period, time_to
from catan_diplo_baselines.catan.planner.plans import (
    NO_GOAL,
    Plan,
    is_next_road,
    knights_short,
    lacking,
    site_of,
)
from catan_diplo_baselines.catan.planner.values import UNWANTED, Priority, priority_value
from catan_diplo_baselines.catan.sites import best_site_near
from catan_diplo_env.catan.actions import EXCHANGES, PLENTY, Action
from catan_diplo_env.catan.board import ENDS, HALF, HALVES
from catan_diplo_env.catan.constants import RESOURCES, Card, Item
from catan_diplo_env.catan.observe.counting import counted
from catan_diplo_env.catan.state import Catan, Phase, Player, opponents_of
from catan_diplo_env.core.action_set import ActionSet, allows, offsets_in
from catan_diplo_env.core.candidates import Candidates, add
from catan_diplo_env.core.compiler import bit, compiled, has, members
from catan_diplo_env.core.compiler.packed import count_at, packed_of

MONOPOLY_HAUL = 5  # counted cards that are worth a Monopoly, whatever the plan
ONE = np.array([packed_of(card) for card in np.eye(RESOURCES, dtype=np.int8)])  # by resource


@compiled
def propose_building(
    game: Catan, seat: int, plan: Plan, legal: ActionSet, candidates: Candidates
) -> None:
    """List the plan's next piece, if it can be had. A free road has to go somewhere."""
    if plan.roads or game.phase == Phase.ROAD_BUILDING:
        for half in range(HALVES):
            for offset in members(offsets_in(legal, Action.ROAD + half * HALF, HALF)):
                _propose_road(game, game.players[seat], plan, half * HALF + offset, candidates)
    elif plan.goal != NO_GOAL:
        first = Action.CITY if plan.goal == Item.CITY else Action.SETTLEMENT
        action = Action.BUY_CARD if plan.goal == Item.CARD else first + site_of(plan)
        if allows(legal, action):
            add(candidates, action, Priority.BUILD)


@compiled
def _propose_road(
    game: Catan, player: Player, plan: Plan, edge: int, candidates: Candidates
) -> None:
    planned = is_next_road(game, player, plan, edge)
    if planned or game.phase == Phase.ROAD_BUILDING:
        merit = best_site_near(game, player, ENDS[edge])
        priority = Priority.BUILD if planned else Priority.FALLBACK
        add(candidates, Action.ROAD + edge, priority_value(priority, merit))


@compiled
def propose_exchanges(plan: Plan, legal: ActionSet, candidates: Candidates) -> None:
    """List the trades with the bank for a missing card that do not set the plan back."""
    wanted = lacking(plan)
    for number in members(offsets_in(legal, Action.BANK, len(EXCHANGES))):
        sold, bought = EXCHANGES[number, 0], EXCHANGES[number, 1]
        if has(wanted, bought):
            give, get = plan.economy.rates[sold] * ONE[sold], ONE[bought]
            if time_to(plan.economy, plan.hand - give + get, plan.cost) <= plan.time:
                cheapness = 1 / (plan.economy.rates[sold] * period(plan.economy, sold))
                merit = period(plan.economy, bought) + cheapness
                add(candidates, Action.BANK + number, priority_value(Priority.BANK, merit))


@compiled
def propose_discards(plan: Plan, legal: ActionSet, candidates: Candidates) -> None:
    """List each card by how little the plan would miss it."""
    for resource in members(offsets_in(legal, Action.DISCARD, RESOURCES)):
        loss = -saving(plan, ONE[resource], 0) - scarcity(plan, ONE[resource], 0)
        add(candidates, Action.DISCARD + resource, 1 / (1 + loss))


@compiled
def propose_knight(game: Catan, seat: int, legal: ActionSet, candidates: Candidates) -> None:
    """A knight frees a hex of its own or, after the roll, makes for Largest Army."""
    if allows(legal, Action.KNIGHT):
        within_reach = 0 < knights_short(game, seat) <= game.players[seat].cards[Card.KNIGHT]
        wanted = game.stakes[game.robber][seat] > 0 or (game.rolled and within_reach)
        add(candidates, Action.KNIGHT, Priority.PLAY_CARD if wanted else UNWANTED)


@compiled
def propose_cards(
    game: Catan, seat: int, plan: Plan, legal: ActionSet, candidates: Candidates
) -> None:
    """List the other development cards that would bring the plan nearer."""
    if plan.roads and allows(legal, Action.ROAD_BUILDING):
        add(candidates, Action.ROAD_BUILDING, Priority.PLAY_CARD)
    for pair in members(offsets_in(legal, Action.YEAR_OF_PLENTY, len(PLENTY))):
        cards = ONE[PLENTY[pair, 0]] + ONE[PLENTY[pair, 1]]
        if _completes(plan, cards):
            left = cards_left(plan.economy, plan.hand + cards, plan.cost)
            merit = left + scarcity(plan, 0, cards)
            add(candidates, Action.YEAR_OF_PLENTY + pair, priority_value(Priority.PLAY_CARD, merit))
    for resource in members(offsets_in(legal, Action.MONOPOLY, RESOURCES)):
        haul = holders = 0
        for other in members(opponents_of(game, seat)):
            cards = count_at(counted(game.players[other], seat), resource)
            haul, holders = haul + cards, holders | (cards > 0) * bit(other)
        if haul >= MONOPOLY_HAUL or (haul > 1 and _completes(plan, haul * ONE[resource])):
            value = priority_value(Priority.PLAY_CARD, haul)
            add(candidates, Action.MONOPOLY + resource, value).harms = holders


@compiled
def _completes(plan: Plan, cards: int) -> bool:
    return plan.time > 0 and time_to(plan.economy, plan.hand + cards, plan.cost) == 0
