"""The input features of the value network, for one player."""

from catan_diplo_baselines.catan.planner.economy import PRICE, Economy, read_economy, time_to
from catan_diplo_baselines.catan.planner.plans import knights_short, roads_short, settlement_cost
from catan_diplo_env.catan.constants import ANY_HARBOUR_RATE, MAX_SEATS, RESOURCES, Card, Item
from catan_diplo_env.catan.observe.reach import one_road_on
from catan_diplo_env.catan.observe.summary import HORIZON, PlayerSummary, summarise_player
from catan_diplo_env.catan.rules.building import free_edges, road_starts
from catan_diplo_env.catan.rules.hands import total
from catan_diplo_env.catan.state import Catan, Player, opponents_of, steps_to
from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    clear,
    compiled,
    compiled_apart,
    field,
    local,
    members,
    popcount,
)
from catan_diplo_env.core.compiler.packed import beyond, pack, packed_total

LONG_WAIT = 100.0  # rolls, from which all times are alike


class Features(PlayerSummary):
    """A player's summary, and how far it is from each thing that it could want."""

    wait: Array[Byte] = field(MAX_SEATS)  # the turns before its next roll, one-hot
    empty_seats: Byte
    trading: Byte
    deck: Byte
    rival_points_needed: Byte  # of the best opponent, by what is on the table

    knights_short: Byte  # of Largest Army, and so on
    knights_to_buy: Byte
    knights_spare: Byte
    roads_short: Byte
    roads_spare: Byte
    free_edges: Byte
    own_sites: Byte  # within a road, and touched by no opponent's

    pips: Byte
    income: Byte  # the same, weighted by what the bank gives for each
    cards_short: Array[Byte] = field(len(Item))  # a settlement's cost takes in the roads to it
    rolls_short: Array[Byte] = field(len(Item))


@compiled
def turns_to_wait(game: Catan, seat: int) -> int:
    """Return the turns before a seat rolls. A turn whose dice are thrown counts as over."""
    return (steps_to(game, game.current, seat) - game.rolled) % game.seats


@compiled_apart
def write_features(game: Catan, seat: int, own: Features) -> None:
    """Write a seat's features."""
    clear(own)
    summarise_player(game, seat, own)
    own.current, own.wait[turns_to_wait(game, seat)] = 0, 1
    own.empty_seats, own.trading = MAX_SEATS - game.seats, game.offers_per_turn > 0
    own.deck = total(game.deck)
    _write_races(game, seat, own)
    _write_purchases(game, seat, own)


@compiled
def _write_races(game: Catan, seat: int, own: Features) -> None:
    player, points, touched = game.players[seat], 0, 0
    for other in members(opponents_of(game, seat)):
        points = max(points, game.players[other].points)
        touched |= game.players[other].road_ends
    own.rival_points_needed = max(0, game.points_to_win - points)
    knights, roads = knights_short(game, seat), roads_short(game, seat)
    own.knights_short, own.knights_spare = max(0, knights), max(0, 1 - knights)
    own.knights_to_buy = max(0, knights - player.cards[Card.KNIGHT])
    own.roads_short, own.roads_spare = max(0, roads), max(0, 1 - roads)
    _write_room(game, player, touched, own)


@compiled
def _write_room(game: Catan, player: Player, touched: int, own: Features) -> None:
    low, high = free_edges(game, road_starts(game, player))
    own.free_edges = popcount(low) + popcount(high)
    reach = player.road_ends | one_road_on(game, player, player.road_ends)
    own.own_sites = popcount(reach & game.open_corners & ~touched)


@compiled
def _write_purchases(game: Catan, seat: int, own: Features) -> None:
    economy, hand, roads = local(Economy), pack(game.players[seat].hand), 0
    read_economy(game, seat, economy)
    for resource in range(RESOURCES):
        own.pips += economy.pips[resource]
        own.income += economy.pips[resource] * ANY_HARBOUR_RATE // economy.rates[resource]
    while roads < HORIZON and not own.sites[roads]:
        roads += 1
    for item in range(len(PRICE)):
        cost = settlement_cost(roads) if item == Item.SETTLEMENT else PRICE[item]
        own.cards_short[item] = packed_total(beyond(cost, hand))
        own.rolls_short[item] = round(min(LONG_WAIT, time_to(economy, hand, cost)))
