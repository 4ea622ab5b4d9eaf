"""Build plans: what to save for next."""

import math

from catan_diplo_baselines.catan.planner.economy import (
    PRICE,
    Economy,
    add_building,
    read_economy,
    slowness,
    time_to,
)
from catan_diplo_env.catan.board import CORNERS, ENDS, HALF, HALVES
from catan_diplo_env.catan.constants import (
    AWARD_POINTS,
    MAX_ROADS,
    MAX_SETTLEMENTS,
    MIN_LARGEST_ARMY,
    MIN_LONGEST_ROAD,
    RESOURCES,
    Card,
    Item,
)
from catan_diplo_env.catan.observe.counting import counted
from catan_diplo_env.catan.observe.reach import one_road_on
from catan_diplo_env.catan.rules.awards import measure_road
from catan_diplo_env.catan.rules.building import city_sites, count_roads, free_edges, road_starts
from catan_diplo_env.catan.rules.hands import total
from catan_diplo_env.catan.state import Catan, Player, opponents_of, total_points
from catan_diplo_env.core.compiler import (
    Array,
    Float32,
    Float64,
    Int64,
    Record,
    bit,
    compiled,
    compiled_apart,
    copy,
    field,
    has,
    local,
    lowest,
    members,
    popcount,
)
from catan_diplo_env.core.compiler.packed import count_at, pack

SITE_HORIZON = 2  # roads to a site, unless there is none so near
AWARD_HORIZON = 4  # roads or knights that an award is worth chasing over
SPEED_UP_WEIGHT = 0.2
CARD_RELUCTANCE = 6.0  # a lone development card's time counts this many times
ARMY_DELAY = 4.0  # rolls, because knights are played one a turn
ROAD_LEAD = 5.0  # rolls, because the first to take Longest Road keeps it in a tie
PER_POINT = 1 / AWARD_POINTS  # what the time to an award counts for
NO_GOAL = -1


class Plan(Record):
    """A purchase and the roads that lead to it, measured against a player's hand."""

    economy: Economy
    hand: Int64
    goal: Int64  # what it is for: roads alone are for Longest Road
    roads: Int64  # to build first
    places: Int64  # the corners where it would build; for Longest Road, the next edge's ends
    cost: Int64
    time: Float64
    rank: Float64  # the lower the better


class SpeedUps(Record):
    """The speed-up of a building at each corner, which holds until the player next builds one."""

    settlements: Int64
    cities: Int64
    slowness: Float64
    known: Int64  # corners
    at: Array[Float32] = field(CORNERS)


@compiled_apart
def make_plan(game: Catan, seat: int, speed_ups: SpeedUps, plan: Plan) -> None:
    """Choose the quickest purchase, with a discount for what it would speed up afterwards."""
    player = game.players[seat]
    _begin(game, seat, pack(player.hand) - pack(player.discards), plan)
    _consider_buildings(game, player, speed_ups, plan)
    if total(game.deck):
        _consider(plan, Item.CARD, 0, 0, PRICE[Item.CARD], CARD_RELUCTANCE, 0.0)
    if awards_matter(game, total_points(player)) or plan.goal == NO_GOAL:
        _consider_army(game, seat, plan)
        _consider_longest_road(game, seat, plan)


@compiled_apart
def guess_plan(game: Catan, observer: int, seat: int, plan: Plan) -> None:
    """Guess an opponent's plan from its counted cards: a city, or else its nearest settlement."""
    player = game.players[seat]
    _begin(game, seat, counted(player, observer), plan)
    if city_sites(player):
        _consider(plan, Item.CITY, 0, player.settlements, PRICE[Item.CITY], 1.0, 0.0)
    roads, sites = nearest_sites(game, player, game.open_corners)
    if sites and popcount(player.settlements) < MAX_SETTLEMENTS:
        _consider(plan, Item.SETTLEMENT, roads, sites, settlement_cost(roads), 1.0, 0.0)
    if plan.goal == NO_GOAL:
        _consider(plan, Item.CARD, 0, 0, PRICE[Item.CARD], 1.0, 0.0)


@compiled
def _begin(game: Catan, seat: int, hand: int, plan: Plan) -> None:
    read_economy(game, seat, plan.economy)
    plan.hand, plan.goal, plan.rank = hand, NO_GOAL, math.inf


@compiled
def _consider(
    plan: Plan, goal: int, roads: int, places: int, cost: int, weight: float, delay: float
) -> None:
    """Adopt a purchase if its time, weighted and then delayed, is the least so far."""
    time = time_to(plan.economy, plan.hand, cost)
    if weight * time + delay < plan.rank:
        plan.goal, plan.roads, plan.places, plan.cost = goal, roads, places, cost
        plan.time, plan.rank = time, weight * time + delay


@compiled
def settlement_cost(roads: int) -> int:
    """Return the cost of a settlement and the roads to it."""
    return int(PRICE[Item.SETTLEMENT] + roads * PRICE[Item.ROAD])


@compiled
def roads_left(player: Player) -> int:
    """Return a player's unbuilt roads."""
    return MAX_ROADS - count_roads(player.roads)


@compiled_apart
def nearest_sites(game: Catan, player: Player, open_corners: int) -> tuple[int, int]:
    """Return the fewest roads that reach any of these corners, and those that they reach."""
    roads, reach = 0, player.road_ends | player.settlements | player.cities
    while not reach & open_corners and roads < roads_left(player):
        further = one_road_on(game, player, reach) & ~reach
        if not further:
            break
        roads, reach = roads + 1, reach | further
    return roads, reach & open_corners


@compiled
def _consider_buildings(game: Catan, player: Player, speed_ups: SpeedUps, plan: Plan) -> None:
    if (speed_ups.settlements, speed_ups.cities) != (player.settlements, player.cities):
        speed_ups.settlements, speed_ups.cities = player.settlements, player.cities
        speed_ups.slowness, speed_ups.known = slowness(plan.economy), 0
    unseen, roads = game.open_corners, 0
    while roads < SITE_HORIZON and popcount(player.settlements) < MAX_SETTLEMENTS:
        roads, sites = nearest_sites(game, player, unseen)
        if not sites or (roads > SITE_HORIZON and plan.goal != NO_GOAL):
            break
        site = _best_site(game, plan.economy, sites, speed_ups)
        lead = SPEED_UP_WEIGHT * speed_ups.at[site]
        _consider(plan, Item.SETTLEMENT, roads, bit(site), settlement_cost(roads), 1.0, -lead)
        unseen &= ~sites
    if city_sites(player):
        site = _best_site(game, plan.economy, player.settlements, speed_ups)
        lead = SPEED_UP_WEIGHT * speed_ups.at[site]
        _consider(plan, Item.CITY, 0, bit(site), PRICE[Item.CITY], 1.0, -lead)


@compiled_apart
def _best_site(game: Catan, economy: Economy, sites: int, speed_ups: SpeedUps) -> int:
    """Return the site where a building saves most time on later purchases."""
    best, after = lowest(sites), local(Economy)
    for site in members(sites):
        if not has(speed_ups.known, site):
            copy(after, economy)
            add_building(game, after, site)
            speed_ups.at[site] = speed_ups.slowness - slowness(after)
            speed_ups.known |= bit(site)
        if speed_ups.at[site] > speed_ups.at[best]:
            best = site
    return best


@compiled
def awards_matter(game: Catan, points: int) -> bool:
    """Say whether a player with these points is half way, from where it chases the awards."""
    return 2 * points >= game.points_to_win


@compiled
def knights_short(game: Catan, seat: int) -> int:
    """Return how many more knights a seat must play to take Largest Army."""
    needed = MIN_LARGEST_ARMY
    for other in members(opponents_of(game, seat)):
        needed = max(needed, game.players[other].played[Card.KNIGHT] + 1)
    return needed - game.players[seat].played[Card.KNIGHT]


@compiled
def roads_short(game: Catan, seat: int) -> int:
    """Return by how many roads a seat must lengthen its longest to take the award."""
    needed = MIN_LONGEST_ROAD
    for other in members(opponents_of(game, seat)):
        needed = max(needed, game.players[other].road_length + 1)
    return needed - game.players[seat].road_length


@compiled
def _consider_army(game: Catan, seat: int, plan: Plan) -> None:
    cards = knights_short(game, seat) - game.players[seat].cards[Card.KNIGHT]
    if seat != game.largest_army and 0 < cards <= min(AWARD_HORIZON, total(game.deck)):
        _consider(plan, Item.CARD, 0, 0, cards * PRICE[Item.CARD], PER_POINT, ARMY_DELAY)


@compiled
def _consider_longest_road(game: Catan, seat: int, plan: Plan) -> None:
    player, roads = game.players[seat], roads_short(game, seat)
    if seat == game.longest_road or roads > roads_left(player):
        return
    if roads > AWARD_HORIZON and plan.goal != NO_GOAL:
        return
    soonest = time_to(plan.economy, plan.hand, roads * PRICE[Item.ROAD])
    if PER_POINT * soonest - ROAD_LEAD >= plan.rank:
        return
    edges, trial = free_edges(game, road_starts(game, player)), local(Player)
    copy(trial, player)
    for half in range(HALVES):
        for offset in members(edges[half]):
            ends = ENDS[half * HALF + offset]
            trial.roads[half] = player.roads[half] | bit(offset)
            trial.road_ends = player.road_ends | ends
            gained = measure_road(game, trial) - player.road_length
            after = max(0, roads - gained)
            if gained and _has_room(game, player, ends & ~player.road_ends, after):
                cost = (1 + after) * PRICE[Item.ROAD]
                _consider(plan, Item.ROAD, 1 + after, ends, cost, PER_POINT, -ROAD_LEAD)
        trial.roads[half] = player.roads[half]


@compiled
def _has_room(game: Catan, player: Player, tip: int, roads: int) -> bool:
    """Say whether a new end of a road leaves room for some more."""
    seen = player.road_ends
    for _ in range(roads):
        seen |= tip
        tip = one_road_on(game, player, tip) & ~seen
    return tip != 0 or roads == 0


@compiled
def is_next_road(game: Catan, player: Player, plan: Plan, edge: int) -> bool:
    """Say whether a road that the player may build is a first step of its plan."""
    if plan.goal == Item.ROAD or not plan.roads:
        return bool(ENDS[edge] == plan.places)
    reach = ENDS[edge] & ~player.road_ends
    for _ in range(plan.roads - 1):
        reach = one_road_on(game, player, reach)
    return bool(reach & plan.places)


@compiled
def site_of(plan: Plan) -> int:
    """Return the corner of a planned settlement or city."""
    return lowest(plan.places)


@compiled
def lacking(plan: Plan) -> int:
    """Return the resources of which the hand has too few."""
    kinds = 0
    for resource in range(RESOURCES):
        kinds |= (count_at(plan.hand, resource) < count_at(plan.cost, resource)) << resource
    return kinds
