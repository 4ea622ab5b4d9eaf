"""What a seat knows, as bytes. Seats are counted from the observer: 0 is the observer itself."""

import numpy as np

from catan_diplo_env.catan.board import CORNERS, EDGES, HALF
from catan_diplo_env.catan.constants import (
    CARDS,
    DECK,
    FREE_ROADS,
    MAX_CITIES,
    MAX_KNIGHTS,
    MAX_POINTS,
    MAX_ROADS,
    MAX_ROLL,
    MAX_SEATS,
    MAX_SETTLEMENTS,
    RESOURCES,
    SUPPLY,
)
from catan_diplo_env.catan.observe.counting import Count, count_cards
from catan_diplo_env.catan.observe.visibility import draft_hidden, sees_terms, terms_public
from catan_diplo_env.catan.options import MAX_OFFERS_PER_TURN
from catan_diplo_env.catan.rules.building import count_roads
from catan_diplo_env.catan.rules.hands import total
from catan_diplo_env.catan.state import (
    MAX_PLEDGE_ROUNDS,
    Answer,
    Board,
    Catan,
    Conduct,
    Phase,
    Player,
    PublicPlayer,
    Restriction,
    Terms,
    total_points,
)
from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    Bytes,
    Record,
    behind,
    clear,
    compiled,
    copy,
    field,
    has,
    local,
    popcount,
    spread,
    view,
)
from catan_diplo_env.core.compiler.packed import pack, unpack

MAX_BYTE = 255
_ALL_CARDS = RESOURCES * SUPPLY
_DECK = int(DECK.sum())
_PUBLIC_BYTES = PublicPlayer.dtype.itemsize
# By the number of players and the observer: the seats in the order shown, with the empty ones last.
_ORDER = np.array(
    [
        [
            [(observer + step) % seats if step < seats else step for step in range(MAX_SEATS)]
            for observer in range(MAX_SEATS)
        ]
        for seats in range(MAX_SEATS + 1)
    ]
)


class PlayerView(PublicPlayer):
    """What the observer knows of one seat. An empty seat is all zeros."""

    settlements: Array[Byte] = field(CORNERS, doc="Its settlements, by corner")
    cities: Array[Byte] = field(CORNERS, doc="Its cities, by corner")
    roads: Array[Byte] = field(EDGES, doc="Its roads, by edge")
    seated: Byte = field(doc="Whether the seat is in use; 0 for the spare seats of a smaller game")
    current: Byte = field(doc="Whether it is this player's turn")
    longest_road: Byte = field(doc="Whether it holds Longest Road")
    largest_army: Byte = field(doc="Whether it holds Largest Army")
    roads_left: Byte = field(high=MAX_ROADS, doc="Its unbuilt roads")
    settlements_left: Byte = field(high=MAX_SETTLEMENTS, doc="Its unbuilt settlements")
    cities_left: Byte = field(high=MAX_CITIES, doc="Its unbuilt cities")
    hand_size: Byte = field(high=_ALL_CARDS, doc="The number of resource cards in its hand")
    known: Array[Byte] = field(
        RESOURCES, high=SUPPLY, doc="Cards of each resource that the observer knows it to hold"
    )
    unknown: Byte = field(
        high=_ALL_CARDS, doc="The number of its other cards, which thefts have hidden"
    )
    development_cards: Byte = field(high=_DECK, doc="Its unplayed development cards")
    addressed: Byte = field(doc="Whether the current offer is made to this player")
    answer: Array[Byte] = field(
        len(Answer) - 1, doc="Its answer once shown, one-hot: rejected, accepted or countered"
    )
    terms: Terms
    persuading: Byte = field(
        doc="Whether the others are deciding on its call for an embargo or block"
    )
    toward: Array[Conduct] = field(MAX_SEATS)
    bound: Array[Restriction] = field(MAX_SEATS)


class Observation(Record):
    """All that an attentive player knows."""

    board: Board
    open_corners: Array[Byte] = field(CORNERS, doc="Where the distance rule allows a settlement")
    players: Array[PlayerView] = field(MAX_SEATS)
    hand: Array[Byte] = field(
        RESOURCES, high=SUPPLY, doc="The observer's resource cards, less those chosen to discard"
    )
    cards: Array[Byte] = field(
        CARDS, high=MAX_KNIGHTS, doc="The observer's unplayed development cards, by kind"
    )
    new_cards: Array[Byte] = field(
        CARDS, high=MAX_KNIGHTS, doc="Those of `cards` that were bought this turn"
    )
    points_needed: Byte = field(
        high=MAX_POINTS,
        doc="Points that the observer still needs to win, counting its hidden cards",
    )
    to_discard: Byte = field(
        high=_ALL_CARDS // 2, doc="Cards that the observer still has to discard"
    )
    bank: Array[Byte] = field(RESOURCES, high=SUPPLY, doc="The bank's cards")
    unplaced: Array[Byte] = field(
        RESOURCES, high=SUPPLY, doc="All players' `unknown` cards together, by resource"
    )
    deck: Byte = field(high=_DECK, doc="Development cards left")
    offer_gives: Array[Byte] = field(
        RESOURCES, high=SUPPLY, doc="Cards that the current player offers"
    )
    offer_asks: Array[Byte] = field(
        RESOURCES, high=SUPPLY, doc="Cards that the current player asks for in return"
    )
    offer_pledge: Byte = field(
        high=MAX_PLEDGE_ROUNDS, doc="Rounds without robbing that the offer pledges"
    )
    offer_forced: Byte = field(doc="Whether a force-accept backs the offer")
    free_choice: Byte = field(doc="Whether the option `compliance` is `choice`")
    offers_left: Byte = field(high=MAX_OFFERS_PER_TURN, doc="Offers left this turn")
    phase: Array[Byte] = field(
        len(Phase), doc="The phase, one-hot. While another player drafts an offer, it shows `main`"
    )
    roll: Byte = field(high=MAX_ROLL, doc="This turn's roll, or 0")
    card_played: Byte = field(doc="Whether a development card was played this turn")
    free_roads: Byte = field(high=FREE_ROADS, doc="Roads left to place for Road Building")
    seat: Array[Byte] = field(MAX_SEATS, doc="Own place in the order of play, one-hot")
    turn: Byte = field(high=MAX_BYTE, doc="Turns finished, up to 255")
    turns_left: Byte = field(high=MAX_BYTE, doc="Turns until the limit, up to 255")


@compiled
def observe(game: Catan, seat: int, memory: Bytes) -> None:
    """Write a seat's observation."""
    seen, count = view(Observation, memory), local(Count)
    clear(seen)
    count_cards(game, seat, count)
    copy(seen.board, game.board)
    spread(game.open_corners, seen.open_corners, 0, CORNERS)
    copy(seen.bank, game.bank)
    unpack(count.unplaced, seen.unplaced)
    seen.deck = total(game.deck)
    seen.seat[seat] = 1
    _write_own(game, game.players[seat], seen)
    _write_turn(game, seat, seen)
    order = _ORDER[game.seats, seat]
    for steps in range(game.seats):
        other, shown = order[steps], seen.players[steps]
        player = game.players[other]
        _write_pieces(player, shown)
        _write_public(game, other, shown)
        unpack(count.known[other], shown.known)
        shown.unknown = count.unknown[other]
        if game.audience:
            _write_negotiation(game, seat, other, shown)
        for further in range(MAX_SEATS):
            copy(shown.toward[further], player.toward[order[further]])
        if game.bound:
            for further in range(MAX_SEATS):
                copy(shown.bound[further], player.bound[order[further]])


@compiled
def _write_own(game: Catan, player: Player, seen: Observation) -> None:
    unpack(pack(player.hand) - pack(player.discards), seen.hand)
    copy(seen.cards, player.cards)
    copy(seen.new_cards, player.new_cards)
    seen.points_needed = max(0, game.points_to_win - total_points(player))
    seen.to_discard = player.to_discard


@compiled
def _write_turn(game: Catan, seat: int, seen: Observation) -> None:
    seen.phase[Phase.MAIN if draft_hidden(game, seat) else game.phase] = 1
    seen.roll, seen.card_played, seen.free_roads = game.roll, game.card_played, game.free_roads
    seen.turn = min(game.turn, MAX_BYTE)
    seen.turns_left = max(0, min(game.turn_limit - game.turn, MAX_BYTE))
    seen.offers_left = game.offers_per_turn - game.offers_made
    seen.free_choice = game.free_choice
    if game.audience and terms_public(game, game.current):
        offer = game.players[game.current].terms
        copy(seen.offer_gives, offer.give)
        copy(seen.offer_asks, offer.get)
        seen.offer_pledge, seen.offer_forced = offer.pledge, offer.forced


@compiled
def _write_pieces(player: Player, shown: PlayerView) -> None:
    spread(player.settlements, shown.settlements, 0, CORNERS)
    spread(player.cities, shown.cities, 0, CORNERS)
    spread(player.roads[0], shown.roads, 0, HALF)
    spread(player.roads[1], shown.roads, HALF, HALF)
    shown.roads_left = MAX_ROADS - count_roads(player.roads)
    shown.settlements_left = MAX_SETTLEMENTS - popcount(player.settlements)
    shown.cities_left = MAX_CITIES - popcount(player.cities)


@compiled
def _write_public(game: Catan, seat: int, shown: PlayerView) -> None:
    player = game.players[seat]
    copy(shown, behind(player, 0, _PUBLIC_BYTES))
    shown.seated, shown.current = 1, seat == game.current
    shown.longest_road, shown.largest_army = seat == game.longest_road, seat == game.largest_army
    shown.hand_size, shown.development_cards = total(player.hand), total(player.cards)
    shown.persuading = seat == game.persuader


@compiled
def _write_negotiation(game: Catan, observer: int, seat: int, shown: PlayerView) -> None:
    player = game.players[seat]
    if not draft_hidden(game, observer):
        shown.addressed = has(game.audience, seat)
    if sees_terms(game, observer, seat):
        copy(shown.terms, player.terms)
        if player.answer != Answer.NONE:
            shown.answer[player.answer - 1] = 1
