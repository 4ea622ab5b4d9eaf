"""A compiled random bot that checks the invariants before it chooses.

It reads observations alone. A draft or an answer moves no card and no piece, so there it checks
only its own view's bounds; at every other decision it checks the whole table.
"""

import numpy as np

from catan.invariants import DECK, HIGH
from catan.reference_view import PHASES
from catan_diplo_env.agents import Bot
from catan_diplo_env.catan_v0 import EDGE_CORNERS, RULES
from catan_diplo_env.core.action_set import pick
from catan_diplo_env.core.compiler import Array, Byte, Record, compiled, field, local, view

Observation, observe = RULES.observation, RULES.observe
SIZE = len(HIGH)
DRAFT, ANSWER = PHASES.index("draft"), PHASES.index("answer")
FIRST_ENDS, SECOND_ENDS = np.ascontiguousarray(EDGE_CORNERS.T, np.uint8)
POINTS_TO_WIN = 10


class Sheet(Record):
    octets: Array[Byte] = field(SIZE)


class Sheets(Record):
    by_seat: Array[Sheet] = field(4)
    built: Array[Byte] = field(54)


@compiled
def total(counts):
    result = 0
    for place in range(len(counts)):
        result += counts[place]
    return result


@compiled
def look(game, seat, sheet):
    observe(game, seat, sheet.octets)
    beyond = False
    for place in range(SIZE):
        beyond |= sheet.octets[place] > HIGH[place]
    assert not beyond, "observations within bounds"
    return view(Observation, sheet.octets)


@compiled
def check_cards(sheets, seats):
    table, all_cards = view(Observation, sheets.by_seat[0].octets), 0
    for kind in range(5):
        resources, cards = np.int64(table.bank[kind]), 0
        for seat in range(seats):
            own = view(Observation, sheets.by_seat[seat].octets)
            held = own.players[0].known[kind]
            resources += held
            cards += np.int64(own.cards[kind] + table.players[seat].played[kind])
            for steps in range(1, seats):
                observer = view(Observation, sheets.by_seat[(seat + seats - steps) % seats].octets)
                assert observer.players[steps].known[kind] <= held, "counted cards within the hand"
        assert resources == 19, "19 of each resource"
        assert cards <= DECK[kind], "development cards by kind"
        all_cards += cards
    assert all_cards + table.deck == 25, "25 development cards"


@compiled
def check_player(own):
    player = own.players[0]
    settlements, cities, roads = (
        total(player.settlements),
        total(player.cities),
        total(player.roads),
    )
    assert total(player.known) == player.hand_size, "hand sizes"
    assert roads + player.roads_left == 15, "15 roads"
    assert settlements + player.settlements_left == 5, "5 settlements"
    assert cities + player.cities_left == 4, "4 cities"
    assert player.road_length <= roads, "road lengths"
    points = settlements + 2 * cities + 2 * np.int64(player.longest_road + player.largest_army)
    assert points == player.points, "points on the table"
    assert own.points_needed == max(0, POINTS_TO_WIN - points - own.cards[4]), "points needed"
    assert own.points_needed or not player.current, "a game goes on after it is won"


@compiled
def check_places(table, built):
    for seat in range(4):
        for corner in range(54):
            built[corner] += table.players[seat].settlements[corner]
            built[corner] += table.players[seat].cities[corner]
    for edge in range(72):
        roads = 0
        for seat in range(4):
            roads += table.players[seat].roads[edge]
        assert roads <= 1, "one road to an edge"
        assert built[FIRST_ENDS[edge]] + built[SECOND_ENDS[edge]] <= 1, "the distance rule"


@compiled
def is_rightly_held(table, by_road):
    best, leaders, holders, held_with = 5 if by_road else 3, 0, 0, 0
    for seat in range(4):
        player = table.players[seat]
        feat = np.int64(player.road_length if by_road else player.played[0])
        if feat > best:
            best, leaders = feat, 0
        leaders += feat == best
        if player.longest_road if by_road else player.largest_army:
            holders, held_with = holders + 1, feat
    return holders == 1 and held_with == best if holders else leaders != 1


@compiled
def check_table(game, seats):
    sheets = local(Sheets)
    for seat in range(seats):
        check_player(look(game, seat, sheets.by_seat[seat]))
    table = view(Observation, sheets.by_seat[0].octets)
    check_cards(sheets, seats)
    check_places(table, sheets.built)
    assert is_rightly_held(table, True), "Longest Road"
    assert is_rightly_held(table, False), "Largest Army"


@compiled
def choose(game, seat, legal, mind):
    assert legal.count > 0, "an acting seat has a legal action"
    own = look(game, seat, local(Sheet))
    if not own.phase[DRAFT] and not own.phase[ANSWER]:
        check_table(game, 2 + np.int64(own.players[2].seated + own.players[3].seated))
    return pick(legal, mind.rng)


INSPECTOR = Bot(
    "inspector", 1, "Checks the invariants, then plays at random.", choose, game="catan"
)
