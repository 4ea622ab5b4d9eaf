"""A compact view of the full state, hidden cards included, for a privileged critic."""

from catan_diplo_env.catan.board import CORNERS
from catan_diplo_env.catan.constants import (
    BANK_RATE,
    CARDS,
    DECK,
    MAX_CITIES,
    MAX_KNIGHTS,
    MAX_POINTS,
    MAX_PRODUCTION,
    MAX_ROADS,
    MAX_SEATS,
    MAX_SETTLEMENTS,
    PIPS,
    RED_PIPS,
    RESOURCES,
    SUPPLY,
    Card,
)
from catan_diplo_env.catan.observe.reach import corner_pips, one_road_on
from catan_diplo_env.catan.rules.building import count_roads
from catan_diplo_env.catan.rules.hands import total
from catan_diplo_env.catan.state import Catan, Player, seat_after, total_points
from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    Bytes,
    Record,
    clear,
    compiled,
    copy,
    field,
    members,
    popcount,
    view,
)

HORIZON = 3  # sites count at no road, one and two
_RICHEST = 3 * RED_PIPS


class PlayerSummary(Record):
    """What one player has. An empty seat is all zeros."""

    current: Byte = field(doc="Whether it is its turn")
    points_needed: Byte = field(high=MAX_POINTS, doc="Its points short of a win, cards counted")
    hand: Array[Byte] = field(RESOURCES, high=SUPPLY, doc="Its resource cards")
    hand_size: Byte = field(high=RESOURCES * SUPPLY, doc="Their number")
    cards: Array[Byte] = field(CARDS, high=MAX_KNIGHTS, doc="Its unplayed development cards")
    knights: Byte = field(high=MAX_KNIGHTS, doc="Its played knights")
    production: Array[Byte] = field(RESOURCES, high=MAX_PRODUCTION, doc="Pips, less the robber's")
    robbed: Byte = field(high=MAX_PRODUCTION, doc="The pips that the robber stops")
    discounts: Array[Byte] = field(RESOURCES, high=BANK_RATE, doc="What its harbours save it")
    road_length: Byte = field(high=MAX_ROADS, doc="Its longest road")
    roads: Byte = field(high=MAX_ROADS, doc="Its roads")
    settlements: Byte = field(high=MAX_SETTLEMENTS, doc="Its settlements")
    cities: Byte = field(high=MAX_CITIES, doc="Its cities")
    longest_road: Byte = field(doc="Whether it holds Longest Road")
    largest_army: Byte = field(doc="Whether it holds Largest Army")
    richest_settlement: Byte = field(high=_RICHEST, doc="The pips that a city would add")
    sites: Array[Byte] = field(HORIZON, high=CORNERS, doc="Open corners within so many roads")
    richest_site: Array[Byte] = field(HORIZON, high=_RICHEST, doc="The most pips among them")


class Summary(Record):
    """Seats are counted from the one whose value is estimated."""

    players: Array[PlayerSummary] = field(MAX_SEATS)
    deck: Byte = field(high=int(DECK.sum()), doc="Development cards left")


@compiled
def summarise(game: Catan, seat: int, memory: Bytes) -> None:
    """Write the summary for a seat."""
    summary = view(Summary, memory)
    clear(summary)
    summary.deck = total(game.deck)
    for steps in range(game.seats):
        summarise_player(game, seat_after(game, seat, steps), summary.players[steps])


@compiled
def summarise_player(game: Catan, seat: int, own: PlayerSummary) -> None:
    """Fill in one player's part, which starts zeroed."""
    _write_holdings(game, seat, own)
    _write_sites(game, game.players[seat], own)


@compiled
def _write_holdings(game: Catan, seat: int, own: PlayerSummary) -> None:
    player = game.players[seat]
    own.current = seat == game.current
    own.points_needed = max(0, game.points_to_win - total_points(player))
    copy(own.hand, player.hand)
    copy(own.cards, player.cards)
    copy(own.production, player.production)
    own.hand_size, own.knights = total(player.hand), player.played[Card.KNIGHT]
    own.robbed = game.stakes[game.robber][seat] * PIPS[game.layout.numbers[game.robber]]
    for resource in range(RESOURCES):
        own.discounts[resource] = BANK_RATE - player.rates[resource]
    own.road_length, own.roads = player.road_length, count_roads(player.roads)
    own.settlements, own.cities = popcount(player.settlements), popcount(player.cities)
    own.longest_road, own.largest_army = seat == game.longest_road, seat == game.largest_army


@compiled
def _write_sites(game: Catan, player: Player, own: PlayerSummary) -> None:
    own.richest_settlement = _most_pips(game, player.settlements)
    reach = player.road_ends
    for roads in range(HORIZON):
        if roads:
            reach |= one_road_on(game, player, reach)
        own.sites[roads] = popcount(reach & game.open_corners)
        own.richest_site[roads] = _most_pips(game, reach & game.open_corners)


@compiled
def _most_pips(game: Catan, corners: int) -> int:
    most = 0
    for corner in members(corners):
        most = max(most, corner_pips(game, corner))
    return most
