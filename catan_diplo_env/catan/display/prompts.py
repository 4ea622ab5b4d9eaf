"""A seat's legal actions as places on the board, and as rows of buttons."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from catan_diplo_env.catan.actions import EXCHANGES, KIND, OFFERS, PLENTY, Action, cards_in_words
from catan_diplo_env.catan.board import EDGE_LIST
from catan_diplo_env.catan.constants import Resource
from catan_diplo_env.catan.display.describe import (
    TASKS,
    corner_in_words,
    counted,
    describe,
    edge_in_words,
    terms_in_words,
)
from catan_diplo_env.catan.display.island import CORNERS, outline_of, road_on
from catan_diplo_env.catan.state import Catan, Phase, seat_after
from catan_diplo_env.core.compiler import Bytes, has, view
from catan_diplo_env.core.display.picture import WHITE, Disc, Polygon
from catan_diplo_env.core.display.presenter import Choice, Prompt
from catan_diplo_env.core.engine.engine import seat_name

_BY_RESOURCE = {
    Action.DISCARD: "Discard",
    Action.MONOPOLY: "Monopoly on",
    Action.DRAFT_GIVE: "{offer}: give",
    Action.DRAFT_GET: "{offer}: ask for",
}
_EXTRA_TERMS = {
    Action.PLEDGE: "pledge not to rob",
    Action.FORCE_ACCEPT: "force it (choose this first)",
}


def prompt(memory: Bytes, seat: int, legal: Sequence[int]) -> Prompt:
    """Offers are drafted card by card, but for forced ones, which the rules take only whole."""
    game = view(Catan, memory)
    whole = game.players[seat].terms.forced
    actions = (action for action in legal if whole or KIND[action] != Action.OFFER)
    return Prompt(
        _question(game, seat, legal), [_choice(memory, seat, action) for action in actions]
    )


def _question(game: Catan, seat: int, legal: Sequence[int]) -> str:
    phase = Phase(game.phase)
    if phase == Phase.DISCARD:
        return f"Discard {counted(game.players[seat].to_discard, 'card')}."
    if phase == Phase.ANSWER:
        terms = terms_in_words(game.players[game.current].terms)
        aside = "" if has(game.audience, seat) else ", to others. You may spend a block on it"
        return f"{seat_name(game.current)} offers {terms}{aside}."
    if phase == Phase.MAIN and Action.END_TURN not in legal:
        return "Make an offer, or pass to let your autopilot make its next move."
    return f"{TASKS[phase].capitalize()}."


def _choice(memory: Bytes, seat: int, action: int) -> Choice:
    game: Any = view(Catan, memory)
    kind, words = Action(KIND[action]), describe(memory, seat, action)
    choice, offer = action - kind, "Offer" if seat == game.current else "Counter"
    if kind == Action.ROAD:
        words = f"{words}, between {edge_in_words(game, choice)}"
        return Choice(action, words, spot=Polygon(road_on(EDGE_LIST[choice], 7, 15), WHITE))
    if kind in (Action.SETTLEMENT, Action.CITY):
        radius, fill = (20, "") if kind == Action.CITY else (13, WHITE)
        words = f"{words}, by {corner_in_words(game, choice)}"
        return Choice(action, words, spot=Disc(CORNERS[choice], radius, fill))
    if kind == Action.ROBBER:
        return Choice(action, words, spot=Polygon(outline_of(choice), ""))
    if kind in _BY_RESOURCE:
        return Choice(action, Resource(choice).label, _BY_RESOURCE[kind].format(offer=offer))
    if kind in _EXTRA_TERMS:
        return Choice(action, _EXTRA_TERMS[kind], f"{offer}: and")
    if kind == Action.LEAVE_OUT:
        return Choice(action, seat_name(seat_after(game, seat, choice + 1)), "Offer: not to")
    if kind == Action.BANK:
        give, get = map(Resource, EXCHANGES[choice])
        return Choice(action, get.label, f"Bank: {game.players[seat].rates[give]} {give.label} for")
    if kind == Action.OFFER:
        given, asked = map(cards_in_words, OFFERS[choice])
        return Choice(action, asked, f"Force {given} for")
    if kind == Action.YEAR_OF_PLENTY:
        return Choice(action, cards_in_words(np.bincount(PLENTY[choice])), "Year of Plenty")
    return Choice(action, words)
