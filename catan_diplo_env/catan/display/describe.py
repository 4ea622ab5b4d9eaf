"""Actions in words: what each phase waits for, and what an action would do now."""

from catan_diplo_env.catan.actions import (
    ACTION_NAMES,
    EXCHANGES,
    KIND,
    Action,
    cards_in_words,
)
from catan_diplo_env.catan.board import EDGE_LIST, HEXES_AT
from catan_diplo_env.catan.constants import Resource
from catan_diplo_env.catan.options import TERRAIN_NAMES
from catan_diplo_env.catan.state import (
    ENDLESS,
    Answer,
    Catan,
    Move,
    Phase,
    Terms,
    appeal_at_issue,
    seat_after,
    total_points,
)
from catan_diplo_env.core.compiler import Bytes, members, view
from catan_diplo_env.core.display.presenter import listing
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.core.state import NOBODY, Status

AT_OPPONENT = (Action.STEAL, Action.LEAVE_OUT, Action.TRADE_WITH)
CARD_NAMES = ("Knight", "Road Building", "Year of Plenty", "Monopoly", "Victory Point")
TASKS = {  # what each phase waits for
    Phase.OPENING_SETTLEMENT: "place a settlement",
    Phase.OPENING_ROAD: "place a road",
    Phase.ROLL: "roll, or play a development card",
    Phase.DISCARD: "discard",
    Phase.ROBBER: "move the robber",
    Phase.STEAL: "choose a victim",
    Phase.MAIN: "build, trade or end the turn",
    Phase.ROAD_BUILDING: "place a free road",
    Phase.DRAFT: "finish or withdraw a draft",
    Phase.ANSWER: "answer the offer",
    Phase.CHOOSE: "choose a partner or withdraw",
    Phase.EMBARGO: "embargo the current player or pass",
    Phase.JOIN_EMBARGO: "comply with the embargo or defy it",
    Phase.JOIN_BLOCK: "comply with the block or defy it",
}


def terms_in_words(terms: Terms) -> str:
    """Return a trade as, say, "2 wood for 1 ore"."""
    return f"{cards_in_words(terms.give)} for {cards_in_words(terms.get)}{_extra_terms(terms)}"


def _extra_terms(terms: Terms, whose: str = "a") -> str:
    pledge = f", with {whose} pledge for {counted(terms.pledge, 'round')}" if terms.pledge else ""
    return pledge + (", forced" if terms.forced else "")


def counted(number: int, thing: str) -> str:
    """Return, say, "2 points"."""
    return f"{number} {thing}{'' if number == 1 else 's'}"


def lasting(turns: int) -> str:
    """Return a duration as, say, "for 4 turns"."""
    return "for good" if turns == ENDLESS else f"for {counted(turns, 'turn')}"


def hex_in_words(game: Catan, hex_: int) -> str:
    """Return a hex as, say, "wheat 6"."""
    return f"{TERRAIN_NAMES[game.layout.terrain[hex_]]} {game.layout.numbers[hex_] or ''}".strip()


def corner_in_words(game: Catan, corner: int) -> str:
    """Return the hexes around a corner."""
    return listing(hex_in_words(game, hex_) for hex_ in members(HEXES_AT[corner]))


def edge_in_words(game: Catan, edge: int) -> str:
    """Return the hexes on an edge's two sides."""
    first, second = EDGE_LIST[edge]
    sides = [hex_in_words(game, hex_) for hex_ in members(HEXES_AT[first] & HEXES_AT[second])]
    return listing([*sides, "the sea"][:2])


def describe(memory: Bytes, seat: int, action: int) -> str:
    """Say what an action would do now, in terms that the seat may know."""
    game, name = view(Catan, memory), ACTION_NAMES[action]
    player, kind = game.players[seat], Action(KIND[action])
    choice, answering = action - kind, game.phase == Phase.ANSWER and seat != game.current
    if kind in AT_OPPONENT and choice + 1 < game.seats:
        other = seat_after(game, seat, choice + 1)
        name = name.replace(f"opponent {choice + 1}", seat_name(other))
        answer = game.players[other].answer
        if kind == Action.TRADE_WITH and game.phase == Phase.CHOOSE:
            if answer == Answer.ACCEPT:
                return f"{name}: give {terms_in_words(game.players[game.current].terms)}"
            if answer == Answer.COUNTER:
                return f"{name}: {_from_the_other_side(game, other)}"
    elif kind == Action.BANK:
        return name.replace("bank ", f"bank {player.rates[EXCHANGES[choice, 0]]} ")
    elif kind == Action.ROBBER:
        return f"{name} ({hex_in_words(game, choice)})"
    elif kind == Action.OFFER:
        return f"{'counter-' if answering else ''}{name}{_extra_terms(player.terms)}"
    elif kind == Action.SEND and any(player.terms.give):
        return f"{name}: {terms_in_words(player.terms)}"
    elif kind == Action.ACCEPT and answering:
        return f"{name}: {_from_the_other_side(game, game.current)}"
    elif kind == Action.EMBARGO and game.phase == Phase.EMBARGO:
        return appeal_in_words(game, seat, Move.EMBARGO)
    elif kind == Action.BLOCK and answering:
        return appeal_in_words(game, seat, Move.BLOCK)
    elif kind in (Action.COMPLY, Action.DEFY) and game.persuader != NOBODY:
        call = appeal_in_words(game, game.persuader, appeal_at_issue(game))
        return name.replace("the appeal", f"{seat_name(game.persuader)}'s appeal to {call}")
    return name


def _from_the_other_side(game: Catan, proposer: int) -> str:
    terms = game.players[proposer].terms
    extras = _extra_terms(terms, f"{seat_name(proposer)}'s")
    return f"give {cards_in_words(terms.get)} for {cards_in_words(terms.give)}{extras}"


def appeal_in_words(game: Catan, persuader: int, move: int) -> str:
    """Return what a persuader calls for, as "embargo player_0 for 4 turns"."""
    target, turns = seat_name(game.current), lasting(game.players[persuader].powers.turns[move])
    if move == Move.EMBARGO:
        return f"embargo {target} {turns}"
    asked = game.players[game.current].terms.get
    return f"keep {' and '.join(r.label for r in Resource if asked[r])} from {target} {turns}"


def ending(game: Catan) -> str:
    """Say how the game has ended, if it has."""
    status = Status(game.status)
    if status != Status.TERMINATED:
        return f"The game was cut off after {game.turn} turns." if status else ""
    won = total_points(game.players[game.current]) >= game.points_to_win
    return f"{seat_name(game.current)} has won." if won else "The game was forfeited."
