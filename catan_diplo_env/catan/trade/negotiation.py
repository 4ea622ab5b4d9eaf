"""Trade between players.

The current player makes an offer, those addressed all answer at once, and the current player then
picks one of those who accepted or countered, or withdraws. A common offer is one action. Any other
is drafted in private, card by card. A draft only grows and each offer counts toward the turn's
limit, sent or not, so negotiation always ends.
"""

from catan_diplo_env.catan.actions import OFFERS, Action
from catan_diplo_env.catan.constants import RESOURCES
from catan_diplo_env.catan.rules.hands import hand_over, kinds_in, reveal, total
from catan_diplo_env.catan.state import Answer, Catan, Cause, Move, Phase, Player, Terms, seat_after
from catan_diplo_env.catan.trade import persuasion
from catan_diplo_env.catan.trade.proposals import audience_of, unblocked
from catan_diplo_env.catan.trade.restrictions import pledge
from catan_diplo_env.core.compiler import bit, clear, compiled, copy, has, members
from catan_diplo_env.core.events import Kind, report, tallied
from catan_diplo_env.core.state import NOBODY


@compiled
def negotiate(game: Catan, seat: int, kind: int, choice: int) -> None:
    """Play one of the actions from `Action.OFFER` on, after the roll."""
    if game.phase == Phase.MAIN:
        game.audience, game.phase = audience_of(game), Phase.DRAFT
    if kind == Action.TRADE_WITH:
        partner = seat_after(game, seat, choice + 1)
        _answer_counter_offers(game, partner)
        _trade(game, seat, partner)
        _close(game)
    elif kind == Action.WITHDRAW:
        _answer_counter_offers(game, NOBODY)
        _close(game)
    elif kind == Action.ACCEPT:
        _answer(game, seat, Answer.ACCEPT)
    elif kind == Action.REJECT:
        _answer(game, seat, Answer.REJECT)
    elif kind >= Action.PASS:
        _vote_on_block(game, seat, kind)
    else:
        _propose(game, seat, kind, choice)


@compiled
def _propose(game: Catan, seat: int, kind: int, choice: int) -> None:
    terms = game.players[seat].terms
    if kind == Action.OFFER:
        copy(terms, OFFERS[choice])
        _send(game, seat)
    elif kind == Action.SEND:
        _send(game, seat)
    elif kind == Action.DRAFT_GIVE:
        terms.give[choice] += 1
    elif kind == Action.DRAFT_GET:
        terms.get[choice] += 1
    elif kind == Action.PLEDGE:
        terms.pledge += 1
    elif kind == Action.FORCE_ACCEPT:
        terms.forced = 1
    else:
        game.audience &= ~bit(seat_after(game, seat, choice + 1))


@compiled
def _send(game: Catan, seat: int) -> None:
    if seat != game.current:
        _answer(game, seat, Answer.COUNTER)
        return
    _announce(game, seat, game.audience)
    game.waiting = game.audience | persuasion.able_to_appeal(game, Move.BLOCK)
    game.phase = Phase.ANSWER


@compiled
def _announce(game: Catan, seat: int, addressees: int) -> None:
    """Put an offer or a counter-offer before everyone."""
    player = game.players[seat]
    reveal(player, player.terms.give)
    player.offers += 1
    for other in members(addressees):
        report(game, Kind.OFFER, Cause.TRADE, seat, other, _profit(player.terms))
    if player.terms.forced:
        persuasion.force(game, seat, addressees)


@compiled
def _profit(terms: Terms) -> int:
    return total(terms.get) - total(terms.give)


@compiled
def _answer_counter_offers(game: Catan, partner: int) -> None:
    """To choose a partner, or none, is to refuse every other counter-offer."""
    for other in members(game.audience):
        player = game.players[other]
        if player.answer == Answer.COUNTER:
            kind = Kind.ACCEPT if other == partner else Kind.REFUSE
            report(game, kind, Cause.TRADE, game.current, other, _profit(player.terms))


@compiled
def set_answer(game: Catan, player: Player, answer: int) -> None:
    """Note an answer, with the terms that it stands for."""
    player.answer = answer
    if answer != Answer.COUNTER:
        clear(player.terms)
    if answer == Answer.ACCEPT:
        offer = game.players[game.current].terms
        copy(player.terms.give, offer.get)
        copy(player.terms.get, offer.give)


@compiled
def _answer(game: Catan, seat: int, answer: int) -> None:
    set_answer(game, game.players[seat], answer)
    game.waiting &= ~bit(seat)
    _resolve_answers(game)


@compiled
def _vote_on_block(game: Catan, seat: int, action: int) -> None:
    """An addressee who blocks the offer rejects it too."""
    if action == Action.BLOCK and has(game.audience, seat):
        set_answer(game, game.players[seat], Answer.REJECT)
    persuasion.vote(game, seat, action)
    _resolve_answers(game)


@compiled
def _resolve_answers(game: Catan) -> None:
    """Answers stay secret until the last one is in. Any block then comes before the choice."""
    if game.waiting:
        return
    if game.phase == Phase.ANSWER:
        for other in members(game.audience):
            _announce_answer(game, other)
    persuasion.count_votes(game, Move.BLOCK)
    if game.waiting:
        return
    for other in members(game.audience):
        if game.players[other].answer != Answer.REJECT and unblocked(game, other, game.current):
            game.phase = Phase.CHOOSE
            return
    _close(game)


@compiled
def _announce_answer(game: Catan, seat: int) -> None:
    player, offer = game.players[seat], game.players[game.current].terms
    if player.answer == Answer.ACCEPT:
        reveal(player, player.terms.give)
        player.followed += offer.forced
        report(game, Kind.ACCEPT, Cause.TRADE, seat, game.current, _profit(offer))
        return
    for resource in members(kinds_in(offer.get)):
        player.declined[resource] = tallied(player.declined[resource])
    if player.answer == Answer.COUNTER:
        _announce(game, seat, bit(game.current))
    else:
        player.toward[game.current].refusals = tallied(player.toward[game.current].refusals)
        report(game, Kind.REFUSE, Cause.TRADE, seat, game.current, _profit(offer))


@compiled
def _trade(game: Catan, seat: int, other: int) -> None:
    """Trade on the terms of the partner's answer. A pledge is given by whoever set the terms."""
    player, partner, terms = game.players[seat], game.players[other], game.players[other].terms
    for resource in range(RESOURCES):
        hand_over(partner, player, resource, terms.give[resource])
        hand_over(player, partner, resource, terms.get[resource])
    _record_trade(game, other, seat, total(terms.give))
    _record_trade(game, seat, other, total(terms.get))
    player.followed += terms.forced
    if partner.answer == Answer.COUNTER:
        pledge(game, other, seat, terms.pledge)
    else:
        pledge(game, seat, other, player.terms.pledge)


@compiled
def _record_trade(game: Catan, giver: int, receiver: int, cards: int) -> None:
    player = game.players[giver]
    player.trades += 1
    player.toward[receiver].trades = tallied(player.toward[receiver].trades)
    game.players[receiver].received += cards
    report(game, Kind.HELP, Cause.TRADE, giver, receiver, cards)


@compiled
def _close(game: Catan) -> None:
    clear_offer(game)
    game.offers_made += 1


@compiled
def clear_offer(game: Catan) -> None:
    """Forget the offer or draft and its answers, and go back to the turn."""
    for seat in range(game.seats):
        set_answer(game, game.players[seat], Answer.NONE)
    game.audience, game.phase = 0, Phase.MAIN
