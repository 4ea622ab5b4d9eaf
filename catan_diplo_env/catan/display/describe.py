"""Actions in words: what each phase waits for, and what an action would do now."""

from catan_diplo_env.catan.actions import (
    ACTION_NAMES,
    EXCHANGES,
    KIND,
    Action,
    cards_in_words,
)
from catan_diplo_env.catan.board import EDGE_LIST, HEXES_AT
from catan_diplo_env.catan.constants import Card, Item, Resource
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
_PROPOSALS = (
    *(Action.OFFER, Action.DRAFT_GIVE, Action.DRAFT_GET, Action.SEND),
    *(Action.PLEDGE, Action.FORCE_ACCEPT),
)
PURCHASES = {
    Action.ROAD: Item.ROAD,
    Action.SETTLEMENT: Item.SETTLEMENT,
    Action.CITY: Item.CITY,
    Action.BUY_CARD: Item.CARD,
}
PLAYS = {
    Action.KNIGHT: Card.KNIGHT,
    Action.ROAD_BUILDING: Card.ROAD_BUILDING,
    Action.YEAR_OF_PLENTY: Card.YEAR_OF_PLENTY,
    Action.MONOPOLY: Card.MONOPOLY,
}
CARD_NAMES = ("Knight", "Road Building", "Year of Plenty", "Monopoly", "Victory Point")
# For each phase, what it waits for and the kinds of action that can belong to it.
TASKS: dict[Phase, tuple[str, tuple[Action, ...]]] = {
    Phase.OPENING_SETTLEMENT: ("place a settlement", (Action.SETTLEMENT,)),
    Phase.OPENING_ROAD: ("place a road", (Action.ROAD,)),
    Phase.ROLL: ("roll, or play a development card", (Action.ROLL, *PLAYS)),
    Phase.DISCARD: ("discard", (Action.DISCARD,)),
    Phase.ROBBER: ("move the robber", (Action.ROBBER,)),
    Phase.STEAL: ("choose a victim", (Action.STEAL,)),
    Phase.MAIN: (
        "build, trade or end the turn",
        (Action.END_TURN, Action.BANK, Action.LEAVE_OUT, *PURCHASES, *PLAYS, *_PROPOSALS),
    ),
    Phase.ROAD_BUILDING: ("place a free road", (Action.ROAD,)),
    Phase.DRAFT: ("finish or withdraw a draft", (Action.WITHDRAW, Action.LEAVE_OUT, *_PROPOSALS)),
    Phase.ANSWER: (
        "answer the offer",
        (Action.ACCEPT, Action.REJECT, Action.PASS, Action.BLOCK, *_PROPOSALS),
    ),
    Phase.CHOOSE: ("choose a partner or withdraw", (Action.WITHDRAW, Action.TRADE_WITH)),
    Phase.EMBARGO: ("embargo the current player or pass", (Action.EMBARGO, Action.PASS)),
    Phase.JOIN_EMBARGO: ("comply with the embargo or defy it", (Action.COMPLY, Action.DEFY)),
    Phase.JOIN_BLOCK: ("comply with the block or defy it", (Action.COMPLY, Action.DEFY)),
}


def terms_in_words(terms: Terms) -> str:
    """Return a trade as, say, "2 wood for 1 ore"."""
    return f"{cards_in_words(terms.give)} for {cards_in_words(terms.get)}{_riders(terms)}"


def _riders(terms: Terms, whose: str = "a") -> str:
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
        return f"{'counter-' if answering else ''}{name}{_riders(player.terms)}"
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
    riders = _riders(terms, f"{seat_name(proposer)}'s")
    return f"give {cards_in_words(terms.get)} for {cards_in_words(terms.give)}{riders}"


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
