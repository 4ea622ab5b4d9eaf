"""Determinization: sampling anew all that is hidden from one seat, to fit what it knows."""

from catan_diplo_env.catan.constants import AWARD_POINTS, CARDS, MAX_SEATS, RESOURCES, Card
from catan_diplo_env.catan.observe.counting import Count, count_cards, counted
from catan_diplo_env.catan.observe.visibility import draft_hidden
from catan_diplo_env.catan.rules.hands import total
from catan_diplo_env.catan.state import (
    EVERYONE,
    JOINING,
    OBSERVERS,
    Answer,
    Catan,
    Move,
    Phase,
    Player,
    Vote,
    appeal_at_issue,
    total_points,
)
from catan_diplo_env.catan.trade.negotiation import clear_offer, set_answer
from catan_diplo_env.catan.trade.persuasion import entitled
from catan_diplo_env.catan.trade.proposals import can_take, compelled
from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Record,
    clear,
    compiled,
    compiled_view,
    copy,
    field,
    has,
    local,
)
from catan_diplo_env.core.compiler.packed import pack, unpack
from catan_diplo_env.core.state import Status

_IN_DECK = MAX_SEATS


class _Pile(Record):
    counts: Array[Int8] = field(RESOURCES)


class _Deal(Record):
    """Face-down development cards, and the places that they go back to: hands and the deck."""

    cards: Array[Int8] = field(CARDS)
    places: Array[Int8] = field(MAX_SEATS + 1)
    open_places: Array[Int8] = field(MAX_SEATS + 1)


@compiled
def resample_hidden(game: Catan, observer: int) -> None:
    """Redraw the others' hands, development cards, and choices that are not yet shown."""
    _redeal_hands(game, observer)
    if game.status == Status.RUNNING:
        _redeal_cards(game, observer)
    if draft_hidden(game, observer):
        clear_offer(game)
    for seat in range(game.seats):
        player, decided = game.players[seat], not has(game.waiting, seat)
        if seat == observer:
            continue
        if game.phase == Phase.DISCARD:
            _redraw_discards(game, player, decided)
        elif game.phase == Phase.ANSWER and has(game.audience, seat):
            _redraw_answer(game, seat, decided)
        elif player.vote != Vote.NONE:
            _redraw_vote(game, seat)


@compiled
def _draw(game: Catan, pile: Array[int]) -> int:
    kind = rng.weighted(game.rng, pile)
    pile[kind] -= 1
    return kind


@compiled
def _redeal_hands(game: Catan, observer: int) -> None:
    count, pile = local(Count), local(_Pile)
    count_cards(game, observer, count)
    unpack(count.unplaced, pile.counts)
    for seat in range(game.seats):
        player = game.players[seat]
        if seat == observer:
            continue
        own_count, common_count = counted(player, observer), counted(player, EVERYONE)
        unpack(count.known[seat], player.hand)
        for _ in range(count.unknown[seat]):
            player.hand[_draw(game, pile.counts)] += 1
        # What the others learnt from their own thefts is a secret too.
        for other in range(OBSERVERS):
            known = own_count if other == observer else common_count
            unpack(pack(player.hand) - known, player.unseen[other])
        clear(player.unseen[seat])


@compiled
def _redeal_cards(game: Catan, observer: int) -> None:
    deal, current = local(_Deal), game.players[game.current]
    new = total(current.new_cards)
    for place in range(MAX_SEATS + 1):
        if place != observer:
            cards = _cards_at(game, place)
            deal.places[place] = total(cards)
            for card in range(CARDS):
                deal.cards[card] += cards[card]
            clear(cards)
    for _ in range(deal.cards[Card.VICTORY_POINT]):
        place = _place_for_point(game, deal)
        deal.places[place] -= 1
        _cards_at(game, place)[Card.VICTORY_POINT] += 1
    deal.cards[Card.VICTORY_POINT] = 0
    for place in range(MAX_SEATS + 1):
        for _ in range(deal.places[place]):
            _cards_at(game, place)[_draw(game, deal.cards)] += 1
    if game.current != observer:
        _draw_from(game, current.cards, new, current.new_cards)


@compiled_view
def _cards_at(game: Catan, place: int) -> Array[int]:
    return game.deck if place == _IN_DECK else game.players[place].cards


@compiled
def _place_for_point(game: Catan, deal: _Deal) -> int:
    """Draw a place for a victory point card that would not have ended the game already."""
    copy(deal.open_places, deal.places)
    for seat in range(game.seats):
        player = game.players[seat]
        points = total_points(player)
        if seat == game.longest_road and seat != game.current:
            points -= AWARD_POINTS  # which may have come since its turn
        if points + 1 >= game.points_to_win:
            deal.open_places[seat] = 0
    if not total(deal.open_places):  # a written position need not be one that play can reach
        copy(deal.open_places, deal.places)
        deal.open_places[game.current] *= total(deal.places) == deal.places[game.current]
    return rng.weighted(game.rng, deal.open_places)


@compiled
def _draw_from(game: Catan, source: Array[int], count: int, drawn: Array[int]) -> None:
    """Make `drawn` a random `count` of the cards in `source`, which keeps them."""
    pile = local(_Pile)
    copy(pile.counts, source)
    clear(drawn)
    for _ in range(count):
        drawn[_draw(game, pile.counts)] += 1


@compiled
def _redraw_discards(game: Catan, player: Player, decided: bool) -> None:
    owed = player.to_discard + total(player.discards)
    player.to_discard = 0 if decided else owed
    _draw_from(game, player.hand, owed - player.to_discard, player.discards)


@compiled
def _coin(game: Catan) -> bool:
    return rng.below(game.rng, 2) == 1


@compiled
def _redraw_vote(game: Catan, seat: int) -> None:
    free = game.phase in JOINING or entitled(game, seat, appeal_at_issue(game))
    game.players[seat].vote = Vote.YES if free and _coin(game) else Vote.NO


@compiled
def _redraw_answer(game: Catan, seat: int, decided: bool) -> None:
    player, proposer = game.players[seat], game.current
    player.vote = Vote.NONE
    if not decided:
        set_answer(game, player, Answer.NONE)
    elif compelled(game, seat, proposer) or (can_take(game, seat, proposer) and _coin(game)):
        set_answer(game, player, Answer.ACCEPT)
    else:
        set_answer(game, player, Answer.REJECT)
        if entitled(game, seat, Move.BLOCK) and _coin(game):
            player.vote = Vote.YES
