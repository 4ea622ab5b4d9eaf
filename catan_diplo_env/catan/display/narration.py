"""What happened in one action, in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from catan_diplo_env.catan.actions import KIND, OFFERS, Action, cards_in_words
from catan_diplo_env.catan.constants import Resource
from catan_diplo_env.catan.display.describe import (
    CARD_NAMES,
    appeal_in_words,
    corner_in_words,
    counted,
    edge_in_words,
    ending,
    hex_in_words,
    terms_in_words,
)
from catan_diplo_env.catan.state import JOINING, Answer, Catan, Move, Phase, Vote
from catan_diplo_env.core.compiler import Bytes, members, view
from catan_diplo_env.core.display.presenter import PROMISES, Remark, listing, written_since
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.state import NOBODY

_PHRASES = {
    Action.END_TURN: "ends the turn",
    Action.KNIGHT: "plays Knight",
    Action.ROAD_BUILDING: "plays Road Building",
}
_AWARDS = {"longest_road": "Longest Road", "largest_army": "Largest Army"}
_DRAFTING = (Action.DRAFT_GIVE, Action.DRAFT_GET, Action.PLEDGE, Action.FORCE_ACCEPT)
_ANSWERS = {
    **dict.fromkeys((Action.OFFER, Action.SEND), Answer.COUNTER),
    **dict.fromkeys((Action.REJECT, Action.BLOCK), Answer.REJECT),
    Action.ACCEPT: Answer.ACCEPT,
}


def narrate(earlier: Bytes, later: Bytes, seat: int, action: int) -> Iterator[Remark]:
    """Say what an action did. Choices made at once are told when the last is in."""
    before, after, kind = view(Catan, earlier), view(Catan, later), Action(KIND[action])
    if kind < Action.OFFER:
        yield from _move(before, after, seat, kind, action - kind)
    elif not before.waiting:
        yield from _negotiation(before, after, seat, kind)
    elif list(members(before.waiting)) == [seat] and kind not in _DRAFTING:
        yield from _simultaneous_choices(_with_choice(earlier, seat, kind, action - kind), after)
    for event in written_since(before, after, after.log):
        if verb := PROMISES.get(Kind(event.kind)):
            parties = seat_name(event.actor), seat_name(event.target)
            yield Remark("{} {verb} its pledge not to rob {}.".format(*parties, verb=verb))
    for award, name in _AWARDS.items():
        if (holder := getattr(after, award)) != getattr(before, award):
            who = "Nobody" if holder == NOBODY else seat_name(holder)
            yield Remark(f"{who} now has {name}.")
    if words := ending(after):
        yield Remark(words)


def _move(before: Any, after: Any, seat: int, kind: Action, choice: int) -> Iterator[Remark]:
    who, gains = seat_name(seat), after.players["hand"] - before.players["hand"]
    if kind == Action.BUY_CARD:
        card = CARD_NAMES[(after.players["cards"] - before.players["cards"])[seat].argmax()]
        bought = f"{who} buys a development card"
        yield Remark(f"{bought}: {card}.", (seat,), f"{bought}.")
    elif kind == Action.STEAL:
        victim, stolen = int(gains.min(axis=1).argmin()), cards_in_words(gains[seat])
        theft = f"{who} steals {{}} from {seat_name(victim)}."
        yield Remark(theft.format(stolen), (seat, victim), theft.format("a card"))
    elif kind == Action.DISCARD:
        yield from _changes(-gains, "discards")
    else:
        yield Remark(f"{who} {_phrase(after, kind, choice, gains[seat])}.")
        if kind in (Action.ROLL, Action.SETTLEMENT):
            yield from _changes(gains, "gets")


def _phrase(after: Catan, kind: Action, choice: int, gains: Any) -> str:
    if kind == Action.ROLL:
        return f"rolls {after.roll}"
    if kind in (Action.SETTLEMENT, Action.CITY):
        return f"builds a {kind.label} by {corner_in_words(after, choice)}"
    if kind == Action.ROAD:
        return f"builds a road between {edge_in_words(after, choice)}"
    if kind == Action.ROBBER:
        return f"moves the robber to {hex_in_words(after, choice)}"
    if kind == Action.YEAR_OF_PLENTY:
        return f"plays Year of Plenty for {cards_in_words(gains)}"
    if kind == Action.MONOPOLY:
        return f"plays Monopoly, and takes {gains[choice]} {Resource(choice).label}"
    if kind == Action.BANK:
        return f"gives the bank {_exchange(gains)}"
    return _PHRASES[kind]


def _exchange(gains: Any) -> str:
    return f"{cards_in_words(np.maximum(-gains, 0))} for {cards_in_words(np.maximum(gains, 0))}"


def _changes(counts: Any, verb: str) -> Iterator[Remark]:
    for seat in (counts > 0).any(axis=1).nonzero()[0]:
        yield Remark(f"{seat_name(seat)} {verb} {cards_in_words(counts[seat])}.")


def _negotiation(before: Any, after: Any, seat: int, kind: Action) -> Iterator[Remark]:
    who = seat_name(seat)
    if kind in (Action.OFFER, Action.SEND):
        everyone = int(after.audience).bit_count() == after.seats - 1
        to = "" if everyone else f", to {listing(map(seat_name, members(after.audience)))}"
        yield Remark(f"{who} offers {terms_in_words(after.players[seat].terms)}{to}.")
    elif kind == Action.TRADE_WITH:
        gains = after.players["hand"] - before.players["hand"]
        (partner,) = set(gains.any(axis=1).nonzero()[0]) - {seat}
        yield Remark(f"{who} trades with {seat_name(partner)}: {_exchange(gains[seat])}.")
        countered = before.players[partner].answer == Answer.COUNTER
        giver, taker = (partner, seat) if countered else (seat, partner)
        if rounds := before.players[giver].terms.pledge:
            pledge = f"not to rob {seat_name(taker)} for {counted(rounds, 'round')}"
            yield Remark(f"{seat_name(giver)} pledges {pledge}.")
    elif kind == Action.WITHDRAW and before.phase == Phase.DRAFT:
        yield Remark(f"{who} drops a draft.", (seat,))
    elif kind == Action.WITHDRAW:
        yield Remark(f"{who} withdraws the offer.")


def _with_choice(memory: Bytes, seat: int, kind: Action, choice: int) -> Catan:
    """Return the game with the last choice noted. The rules may clear them all at once."""
    game: Any = view(Catan, memory.copy())
    player = game.players[seat]
    player.answer = _ANSWERS.get(kind, Answer.NONE)
    player.vote = Vote.YES if kind == Action.COMPLY else Vote.NO
    if kind == Action.OFFER:
        player.terms.give[:], player.terms.get[:] = OFFERS[choice]
    return game  # type: ignore[no-any-return]


def _simultaneous_choices(game: Any, after: Any) -> Iterator[Remark]:
    for seat, player in enumerate(game.players):
        who = seat_name(seat)
        if game.phase in JOINING and player.vote != Vote.NONE:
            yield Remark(f"{who} {'joins' if player.vote == Vote.YES else 'defies'} the appeal.")
        elif game.phase == Phase.ANSWER and seat in members(game.audience):
            answer = Answer(player.answer)
            countered = f"counters with {terms_in_words(player.terms)}"
            yield Remark(f"{who} {countered if answer == Answer.COUNTER else answer.label + 's'}.")
    for seat, move in np.argwhere(after.players["made"] != game.players["made"]):
        if move != Move.FORCE_ACCEPT:
            appeal = appeal_in_words(game, seat, move)
            yield Remark(f"{seat_name(seat)} calls on the others to {appeal}.")
