"""The picture around the board: the turn, the bank, each player, and the offer."""

import functools
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from catan_diplo_env.catan.constants import Card, Resource
from catan_diplo_env.catan.display.describe import CARD_NAMES, TASKS, counted, ending, lasting
from catan_diplo_env.catan.display.palette import (
    ALARM,
    COLOURS,
    HEIGHT,
    RULE,
    SEA_WIDTH,
    TERRAIN_COLOURS,
    WIDTH,
)
from catan_diplo_env.catan.observe.visibility import DRAFT, answer_seen, is_open, phase_seen
from catan_diplo_env.catan.state import ENDLESS, NEGOTIATING, Move, Phase
from catan_diplo_env.core.compiler import members
from catan_diplo_env.core.display.picture import (
    FAINT,
    INK,
    LAYERS_KEPT,
    WHITE,
    Disc,
    Layer,
    Point,
    Shape,
    Text,
    beside,
    box,
    ink_on,
    layer,
)
from catan_diplo_env.core.display.presenter import listing
from catan_diplo_env.core.engine.engine import seat_name

Counts = tuple[int, ...]

MARGIN, PADDING, CARD_HEIGHT, LINE, ROW = 8, 10, 128, 16, 36
LEFT, CARD_WIDTH = SEA_WIDTH + MARGIN, WIDTH - SEA_WIDTH - 2 * MARGIN
TABLE = (LEFT, MARGIN + len(COLOURS) * (CARD_HEIGHT + 6))
LETTERS, RESTRICTION_LINES = 52, 2  # in a line of notes, and in a player's card
_POWER_NAMES = ("embargoes", "blocks", "forces")
_VERBS = {"accept": "accepts", "reject": "rejects"}


def layers(game: Any, viewer: int | None, caption: str, points: Counts) -> Iterator[Layer]:
    """Yield all but the board."""
    current, players = int(game.current), game.players[: game.seats]
    awards = int(game.longest_road), int(game.largest_army)
    yield _turn(caption, int(game.roll))
    yield _bank(tuple(game.bank.tolist()), sum(game.deck.tolist()))
    for seat, player in enumerate(players):
        yield _card(seat, seat == current, points[seat])
        yield _awards(seat, int(player["road_length"]), int(player["played"][Card.KNIGHT]), *awards)
        hand, cards = player["hand"], tuple(player["cards"].tolist())
        if is_open(seat, viewer):
            yield _hand(seat, tuple((hand - player["discards"]).tolist()), cards)
        else:
            yield _closed_hand(seat, sum(hand.tolist()), sum(cards))
        yield _persuasion_notes(
            seat,
            _restrictions(players, seat) if game.bound else "",
            *player["powers"]["left"].tolist(),
        )
    yield from _table(game, viewer)


def _in_card(seat: int, right: float, down: float) -> Point:
    return LEFT + right, MARGIN + seat * (CARD_HEIGHT + 6) + down


def _badge(seat: int, place: Point) -> Iterator[Shape]:
    yield Disc(place, 11, COLOURS[seat], INK)
    yield Text(place, str(seat), 14, ink_on(COLOURS[seat]), bold=True)


def _chip(corner: Point, resource: int, count: int, width: float = 60) -> Iterator[Shape]:
    """A count of one resource. A narrow one has its name below it."""
    yield box(corner, width, 30, TERRAIN_COLOURS[resource] if count else WHITE, RULE)
    colour = INK if count else FAINT
    yield Text(beside(corner, width / 2, 9), str(count), 15, colour, bool(count))
    yield Text(
        beside(corner, width / 2, 22), Resource(resource).label, min(12, width / 3.3), colour
    )


@layer
def _turn(caption: str, roll: int) -> Iterator[Shape]:
    yield Text((14, 24), caption, 20, bold=True, anchor="start")
    if roll:
        yield box((14, 44), 40, 40, WHITE, INK)
        yield Text((34, 64), str(roll), 22, bold=True)


@layer
def _bank(bank: Counts, deck: int) -> Iterator[Shape]:
    yield Text((10, HEIGHT - 50), "Bank", 14, bold=True, anchor="start")
    for resource, count in enumerate(bank):
        yield from _chip((10 + 41 * resource, HEIGHT - 38), resource, count, 39)
    words = f"{counted(deck, 'development card')} left"
    yield Text((SEA_WIDTH - 10, HEIGHT - 16), words, 13, anchor="end")


@layer
def _card(seat: int, current: bool, points: int) -> Iterator[Shape]:
    card = box(_in_card(seat, 0, 0), CARD_WIDTH, CARD_HEIGHT, WHITE, INK if current else RULE)
    yield card._replace(width=2.5 if current else 1)
    yield from _badge(seat, _in_card(seat, PADDING + 11, 19))
    yield Text(_in_card(seat, 40, 19), seat_name(seat), 15, bold=True, anchor="start")
    yield Text(_in_card(seat, CARD_WIDTH - 30, 19), str(points), 20, bold=True, anchor="end")
    yield Text(_in_card(seat, CARD_WIDTH - PADDING, 22), "VP", 12, FAINT, anchor="end")


@layer
def _awards(seat: int, road: int, knights: int, longest: int, largest: int) -> Iterator[Shape]:
    counts = (
        (f"road {road}", "Longest Road", seat == longest),
        (counted(knights, "knight"), "Largest Army", seat == largest),
    )
    for row, (words, award, held) in enumerate(counts):
        text = f"{words}, {award}" if held else words
        yield Text(
            _in_card(seat, 124, 12 + 14 * row), text, 12, INK if held else FAINT, held, "start"
        )


@layer
def _hand(seat: int, hand: Counts, cards: Counts) -> Iterator[Shape]:
    for resource, count in enumerate(hand):
        yield from _chip(_in_card(seat, PADDING + 66 * resource, 38), resource, count)
    held = ", ".join(f"{n} {name}" for n, name in zip(cards, CARD_NAMES, strict=True) if n)
    yield Text(
        _in_card(seat, PADDING, 81), held, 12 * LETTERS / max(LETTERS, len(held)), anchor="start"
    )


@layer
def _closed_hand(seat: int, hand: int, cards: int) -> Iterator[Shape]:
    yield Text(_in_card(seat, PADDING, 53), counted(hand, "card"), 15, bold=True, anchor="start")
    for card in range(hand):
        step = min(18, 200 / hand)
        yield box(_in_card(seat, 104 + step * card, 39), 22, 28, RULE, FAINT)
    words = counted(cards, "development card") if cards else ""
    yield Text(_in_card(seat, PADDING, 81), words, 12, anchor="start")


def _restrictions(players: Any, seat: int) -> str:
    """Say who keeps what from a player, and whom it has pledged to spare."""
    toward = players["bound"][:, seat]
    embargoes, blocks = toward["embargo"], toward["blocks"]
    pledges = players["bound"]["pledge"][seat]
    kept = [Resource(kind).label for kind in blocks.any(axis=0).nonzero()[0]]
    parts = (
        ("Embargo by", embargoes),
        (f"No {', '.join(kept)} from", blocks.max(axis=1)),
        ("Spares", pledges),
    )
    return " ".join(
        f"{words} {listing(turns.nonzero()[0])} {lasting(turns.max())}."
        for words, turns in parts
        if turns.any()
    )


@layer
def _persuasion_notes(seat: int, restrictions: str, *powers: int) -> Iterator[Shape]:
    lines = _wrapped(restrictions, RESTRICTION_LINES)
    for row, line in enumerate(lines):
        yield Text(_in_card(seat, PADDING, 99 + LINE * row), line, 12, ALARM, anchor="start")
    if any(powers) and len(lines) < RESTRICTION_LINES:
        left = ["∞" if each == ENDLESS else each for each in powers]
        words = ", ".join(f"{_POWER_NAMES[move]} {left[move]}" for move in Move if powers[move])
        yield Text(_in_card(seat, PADDING, 99 + LINE), f"Left: {words}", 12, FAINT, anchor="start")


@functools.lru_cache(LAYERS_KEPT)
def _wrapped(text: str, most: int, letters: int = LETTERS) -> Sequence[str]:
    return textwrap.wrap(text, letters, max_lines=most, placeholder=" …")


def _table(game: Any, viewer: int | None) -> Iterator[Layer]:
    phase, current = phase_seen(game, viewer), int(game.current)
    if (over := ending(game)) or phase not in NEGOTIATING:
        yield _heading(over or f"Next: {TASKS[phase]}.")
        return
    drafting = phase == Phase.DRAFT
    yield _heading(f"{'Draft for' if drafting else 'Offer to'} {listing(members(game.audience))}")
    others = ((seat, answer_seen(game, seat, viewer)) for seat in members(game.audience))
    said = [(current, DRAFT if drafting else "counter"), *(pair for pair in others if pair[1])]
    for row, (seat, answer) in enumerate(said):
        give, get, *extras = game.players[seat].terms.tolist()
        terms = (tuple(give.tolist()), tuple(get.tolist())) if answer in (DRAFT, "counter") else ()
        yield _proposal(row, seat, answer, terms, *extras)


@layer
def _heading(words: str) -> Iterator[Shape]:
    yield box(TABLE, CARD_WIDTH, HEIGHT - MARGIN - TABLE[1], WHITE, RULE)
    for row, line in enumerate(_wrapped(words, 2, 38)):
        yield Text(beside(TABLE, PADDING, 14 + 20 * row), line, 14, bold=True, anchor="start")


@layer
def _proposal(
    row: int, seat: int, answer: str, terms: tuple[Counts, ...], pledge: int, forced: int
) -> Iterator[Shape]:
    place = beside(TABLE, PADDING + 11, 44 + (ROW - 1) * row)
    yield from _badge(seat, place)
    right = 17
    if not terms:
        yield Text(beside(place, right, 0), _VERBS[answer], 14, anchor="start")
    for words, width, counts in zip(("gives", "for"), (40, 25), terms, strict=False):
        yield Text(beside(place, right, 0), words, 13, anchor="start")
        right += width
        for resource, count in enumerate(counts):
            if count:
                yield from _chip(beside(place, right, -15), resource, count, 38)
                right += 40
        right += 4 if any(counts) else 24
    extras = [f"pledge {pledge}"] * bool(pledge) + ["forced"] * forced
    for line, extra in enumerate(extras):
        at = LEFT + CARD_WIDTH - 4, place[1] + 14 * line - 7 * (len(extras) - 1)
        yield Text(at, extra, 12, ALARM, anchor="end")
