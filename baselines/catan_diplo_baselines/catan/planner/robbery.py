"""Estimated time to win, and robbing whoever has the least."""

import math

from catan_diplo_baselines.catan.planner.economy import (
    PRICE,
    Economy,
    add_building,
    add_hex,
    read_economy,
    slowness,
    time_to,
)
from catan_diplo_baselines.catan.planner.plans import (
    awards_matter,
    knights_short,
    nearest_sites,
    roads_left,
    roads_short,
    settlement_cost,
)
from catan_diplo_baselines.catan.sites import richest_corner
from catan_diplo_env.catan.actions import Action
from catan_diplo_env.catan.board import ALL_HEXES, NEIGHBOURS
from catan_diplo_env.catan.constants import (
    AWARD_POINTS,
    DECK,
    MAX_CITIES,
    MAX_SEATS,
    MAX_SETTLEMENTS,
    Card,
    Item,
)
from catan_diplo_env.catan.rules.robber import empty_hex_open, victims
from catan_diplo_env.catan.state import Catan, Player, opponents_of, steps_to
from catan_diplo_env.core.candidates import Candidates, add
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int64,
    Record,
    bit,
    compiled,
    compiled_apart,
    copy,
    field,
    local,
    members,
    popcount,
)

CARDS_PER_POINT = int(DECK.sum() // DECK[Card.VICTORY_POINT])
CARDS_PER_KNIGHT = float(DECK.sum() / DECK[Card.KNIGHT])
BYSTANDER = 0.25  # what slowing another opponent counts for, against 1 for the nearest to winning
LAST_RESORT = 1e-3  # the worth left of a hex of its own, or of one that would break a pledge


class _Forecast(Record):
    """A player's pieces, some points from now."""

    economy: Economy
    points: Int64
    time: Float64
    settlements: Int64
    cities_left: Int64
    open_corners: Int64
    knights: Int64  # short of Largest Army; 0 once it is won or out of reach
    roads: Int64  # the same for Longest Road


class _Rivals(Record):
    """By seat."""

    economies: Array[Economy] = field(MAX_SEATS)
    slowness: Array[Float64] = field(MAX_SEATS)
    urgency: Array[Float64] = field(MAX_SEATS)


@compiled_apart
def time_to_win(game: Catan, seat: int) -> float:
    """Return the rolls that a seat needs, from what is on the table, if nobody hinders it."""
    player, forecast = game.players[seat], local(_Forecast)
    read_economy(game, seat, forecast.economy)
    forecast.points, forecast.settlements = player.points, player.settlements
    forecast.cities_left = MAX_CITIES - popcount(player.cities)
    forecast.open_corners = game.open_corners
    if seat != game.largest_army:
        forecast.knights = knights_short(game, seat)
    if seat != game.longest_road and roads_short(game, seat) <= roads_left(player):
        forecast.roads = roads_short(game, seat)
    while forecast.points < game.points_to_win:
        _gain_quickest_points(game, player, forecast)
    return forecast.time


@compiled
def _gain_quickest_points(game: Catan, player: Player, forecast: _Forecast) -> None:
    """Times are per point. Victory point cards, bought on the off chance, are the last resort."""
    economy, late = forecast.economy, awards_matter(game, forecast.points)
    card = time_to(economy, 0, PRICE[Item.CARD])
    city = settlement = army = road = math.inf
    roads, sites = nearest_sites(game, player, forecast.open_corners)
    if forecast.settlements and forecast.cities_left:
        city = time_to(economy, 0, PRICE[Item.CITY])
    if sites and popcount(forecast.settlements) < MAX_SETTLEMENTS:
        settlement = time_to(economy, 0, settlement_cost(roads))
    if late and forecast.knights:
        army = forecast.knights * CARDS_PER_KNIGHT * card / AWARD_POINTS
    if late and forecast.roads:
        road = forecast.roads * time_to(economy, 0, PRICE[Item.ROAD]) / AWARD_POINTS
    quickest, points = min(city, settlement, army, road, CARDS_PER_POINT * card), 1
    if quickest == city:
        site = richest_corner(game, forecast.settlements)
        forecast.settlements &= ~bit(site)
        forecast.cities_left -= 1
        add_building(game, economy, site)
    elif quickest == settlement:
        site = richest_corner(game, sites)
        forecast.settlements |= bit(site)
        forecast.open_corners &= ~(bit(site) | NEIGHBOURS[site])
        add_building(game, economy, site)
    elif quickest == army:
        forecast.knights, points = 0, AWARD_POINTS
    elif quickest == road:
        forecast.roads, points = 0, AWARD_POINTS
    forecast.time += points * quickest
    forecast.points += points


@compiled
def propose_hexes(game: Catan, seat: int, candidates: Candidates) -> None:
    """List each hex by how much the robber would slow the opponents there."""
    rivals, had_choice = local(_Rivals), empty_hex_open(game)
    _rate_rivals(game, seat, rivals)
    for hex_ in members(ALL_HEXES & ~bit(game.robber)):
        value, hit, pledged = 1.0, 0, 0
        for other in members(opponents_of(game, seat)):
            if game.stakes[hex_][other]:
                value += rivals.urgency[other] * _setback(game, rivals, other, hex_)
                hit |= bit(other)
                pledged |= (game.players[seat].bound[other].pledge > 0) << other
        last_resort = pledged or game.stakes[hex_][seat]
        candidate = add(
            candidates, Action.ROBBER + hex_, value * (LAST_RESORT if last_resort else 1)
        )
        candidate.harms, candidate.defects = hit, hit if had_choice else 0
        candidate.dilemma, candidate.breaks = Action.ROBBER, pledged


@compiled
def _rate_rivals(game: Catan, seat: int, rivals: _Rivals) -> None:
    nearest, least = seat, 0.0
    for other in members(opponents_of(game, seat)):
        read_economy(game, other, rivals.economies[other])
        rivals.slowness[other] = slowness(rivals.economies[other])
        rivals.urgency[other] = BYSTANDER
        time = time_to_win(game, other)
        if nearest == seat or time < least:
            nearest, least = other, time
    rivals.urgency[nearest] = 1.0


@compiled
def _setback(game: Catan, rivals: _Rivals, seat: int, hex_: int) -> float:
    """Return by what share of its present times the robber would slow a seat's purchases."""
    robbed = local(Economy)
    copy(robbed, rivals.economies[seat])
    add_hex(game, robbed, hex_, -game.stakes[hex_][seat])
    return slowness(robbed) / rivals.slowness[seat] - 1


@compiled
def propose_thefts(game: Catan, seat: int, candidates: Candidates) -> None:
    """List each victim by how near it is to winning."""
    for other in members(victims(game)):
        action = Action.STEAL + steps_to(game, seat, other) - 1
        add(candidates, action, 1 / (1 + time_to_win(game, other))).harms = bit(other)
