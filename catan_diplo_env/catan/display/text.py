"""The game drawn in characters."""

from collections.abc import Iterator

import numpy as np

from catan_diplo_env.catan.actions import cards_in_words
from catan_diplo_env.catan.board import (
    CORNER_PLACES,
    EDGE_LIST,
    HARBOUR_CORNERS,
    HEX_PLACES,
    edges_in,
)
from catan_diplo_env.catan.constants import Card, Resource
from catan_diplo_env.catan.display.describe import (
    TASKS,
    counted,
    ending,
    hex_in_words,
    lasting,
    terms_in_words,
)
from catan_diplo_env.catan.observe.visibility import (
    DRAFT,
    answer_seen,
    is_open,
    phase_seen,
    points_seen,
)
from catan_diplo_env.catan.options import HARBOUR_NAMES
from catan_diplo_env.catan.state import (
    ENDLESS,
    NEGOTIATING,
    Answer,
    Catan,
    Move,
    Phase,
    Powers,
    Vote,
    appeal_at_issue,
)
from catan_diplo_env.core.compiler import Bytes, has, members, view
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.core.state import NOBODY

_SCALE = np.array([6, 2])  # columns and rows for one step of the board's coordinates
_CENTRE = np.array([41, 17])
_HARBOUR_OFFSET = np.array([7, 1])
_LEGEND = "S0 settlement, C0 city, =0= road of player_0; a bare number is an open corner"


def render(memory: Bytes, viewer: int | None) -> str:
    """Draw the board, the players and the state of the turn, with the secrets of `viewer`."""
    game = view(Catan, memory)
    stock = f"Bank: {cards_in_words(game.bank)}. Development cards: {sum(game.deck)}."
    players = [line for seat in range(game.seats) for line in _player(game, seat, viewer)]
    return "\n".join([_board(game), _LEGEND, "", *players, stock, *_turn(game, viewer)])


def _board(game: Catan) -> str:
    canvas = np.full(2 * _CENTRE[::-1] + 1, " ")
    corners = np.array(CORNER_PLACES) * _SCALE + _CENTRE

    def write(place: np.ndarray, text: str) -> None:
        column, row = place.astype(int)
        start = column - len(text) // 2
        canvas[row, start : start + len(text)] = list(text)

    for hex_, place in enumerate(np.array(HEX_PLACES) * _SCALE + _CENTRE):
        write(place - (0, 1), f"hex {hex_}")
        write(place, hex_in_words(game, hex_))
        if hex_ == game.robber:
            write(np.add(place, (0, 1)), "ROBBER")
    for a, b in EDGE_LIST:
        write((corners[a] + corners[b]) // 2, "|\\/"[np.sign(np.prod(corners[a] - corners[b]))])
    for corner, place in enumerate(corners):
        write(place, str(corner) if has(game.open_corners, corner) else ".")
    for kind, ends in zip(game.layout.harbours, HARBOUR_CORNERS, strict=True):
        middle, name = corners[ends].mean(axis=0), HARBOUR_NAMES[kind]
        upright = corners[ends[0], 0] == corners[ends[1], 0]
        outwards = np.sign(middle - _CENTRE) * _HARBOUR_OFFSET * (1, not upright)
        write(middle + outwards, "(3:1)" if name == "any" else f"({name})")
    for seat in range(game.seats):
        player = game.players[seat]
        for a, b in edges_in(player.roads):
            write((corners[a] + corners[b]) // 2, f"={seat}=")
        for letter, buildings in (("S", player.settlements), ("C", player.cities)):
            for corner in members(buildings):
                write(corners[corner], f"{letter}{seat}")
    return "\n".join("".join(row).rstrip() for row in canvas).strip("\n")


def _player(game: Catan, seat: int, viewer: int | None) -> list[str]:
    player, open_hand = game.players[seat], is_open(seat, viewer)
    facts = [
        counted(points_seen(game, seat, viewer), "point"),
        f"road {player.road_length}",
        counted(player.played[Card.KNIGHT], "knight"),
    ]
    facts += ["Longest Road"] * (seat == int(game.longest_road))
    facts += ["Largest Army"] * (seat == int(game.largest_army))
    if open_hand:
        cards = [f"{player.cards[card]} {card.label}" for card in Card if player.cards[card]]
        holdings = f"{cards_in_words(player.hand)}; development cards: {', '.join(cards) or 0}"
    else:
        holdings = f"{counted(sum(player.hand), 'card')}; development cards: {sum(player.cards)}"
    details = [f"holds {holdings}", *_persuasion(game, seat)]
    return [f"{seat_name(seat)}: {', '.join(facts)}", *(f"    {line}" for line in details)]


def _persuasion(game: Catan, seat: int) -> Iterator[str]:
    player = game.players[seat]
    yield from (_power(player.powers, move) for move in Move if player.powers.left[move])
    for other in range(game.seats):
        restriction, name = player.bound[other], seat_name(other)
        if restriction.embargo:
            yield f"embargoes {name} {lasting(restriction.embargo)}"
        for resource in Resource:
            if restriction.blocks[resource]:
                yield f"keeps {resource.label} from {name} {lasting(restriction.blocks[resource])}"
        if restriction.pledge:
            yield f"has pledged not to rob {name} {lasting(restriction.pledge)}"


def _power(powers: Powers, move: Move) -> str:
    facts = ["unlimited" if powers.left[move] == ENDLESS else f"{powers.left[move]} left"]
    facts += [lasting(powers.turns[move])] * (move != Move.FORCE_ACCEPT)
    facts += [f"from {counted(powers.at_vp[move], 'point')}"]
    return f"{move.label.replace('_', '-')}: {', '.join(facts)}"


def _turn(game: Catan, viewer: int | None) -> list[str]:
    current, phase = int(game.current), phase_seen(game, viewer)
    if over := ending(game):
        return [over]
    roll = f", rolled {game.roll}" if game.roll else ""
    lines = [f"Turn {game.turn}, {seat_name(current)}{roll}. Next: {TASKS[phase]}."]
    if phase in NEGOTIATING:
        audience = ", ".join(map(seat_name, members(game.audience)))
        offer = terms_in_words(game.players[current].terms)
        lines.append(f"{'Draft' if phase == Phase.DRAFT else 'Offer'} to {audience}: {offer}.")
    for seat in range(game.seats):
        lines += [f"    {line}" for line in _choices(game, seat, viewer)]
    if game.persuader != NOBODY:
        lines.append(f"The appeal is {seat_name(game.persuader)}'s.")
    return lines


def _choices(game: Catan, seat: int, viewer: int | None) -> Iterator[str]:
    player, name = game.players[seat], seat_name(seat)
    if answer := answer_seen(game, seat, viewer):
        own_terms = answer in (DRAFT, Answer.COUNTER.label)
        yield f"{name}: {answer}" + f", {terms_in_words(player.terms)}" * own_terms
    if is_open(seat, viewer) and player.vote != Vote.NONE:
        appeal = Move(appeal_at_issue(game))
        yield f"{name} votes {Vote(player.vote).label} on the {appeal.label}"
