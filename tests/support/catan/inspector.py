"""A compiled random bot that checks the invariants before it chooses.

It reads observations and its legal actions alone. A draft or an answer moves no card and no piece,
so there it checks only its own view; at every other decision it checks the whole table.
"""

import numpy as np

from catan_diplo_env.agents import Bot
from catan_diplo_env.catan_v0 import EDGE_CORNERS, RULES, Action
from catan_diplo_env.core.action_set import allows, pick
from catan_diplo_env.core.compiler import Array, Byte, Record, compiled, field, local, view
from support.catan.invariants import DECK, HIGH
from support.catan.reference_view import PHASES

Observation, observe = RULES.observation, RULES.observe
SIZE = len(HIGH)
DRAFT, ANSWER = PHASES.index("draft"), PHASES.index("answer")
EMBARGO, JOIN_EMBARGO, JOIN_BLOCK = map(PHASES.index, ("embargo", "join_embargo", "join_block"))
FIRST_ENDS, SECOND_ENDS = np.ascontiguousarray(EDGE_CORNERS.T, np.uint8)
POINTS_TO_WIN, OFFERS_PER_TURN, PLEDGE_ROUNDS = 10, 3, 3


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
def parted(own, a, b):
    return own.players[a].bound[b].embargo > 0 or own.players[b].bound[a].embargo > 0


@compiled
def can_swap(own, other, give, get):
    free = not parted(own, 0, other)
    for resource in range(5):
        free &= not (give[resource] and own.players[0].bound[other].blocks[resource])
        free &= not (get[resource] and own.players[other].bound[0].blocks[resource])
    return free


@compiled
def check_bonds(own, seats, current):
    targets = persuaders = 0
    for seat in range(4):
        player, embargoed = own.players[seat], False
        for other in range(4):
            bond = own.players[other].bound[seat]
            running = bond.embargo > 0 or bond.pledge > 0 or total(bond.blocks) > 0
            assert not running or (seat != other and max(seat, other) < seats), "bonds have ends"
            assert bond.pledge <= PLEDGE_ROUNDS * seats + 1, "the longest pledge"
            embargoed |= bond.embargo > 0
        targets += embargoed
        persuaders += player.persuading > 0
        assert not (player.addressed and parted(own, seat, current)), "no offer crosses an embargo"
        for count in player.declined:
            assert count <= OFFERS_PER_TURN + 1 - own.offers_left, "declined offers"
    assert targets + own.phase[EMBARGO] <= 1, "one embargo at a time"
    joining = own.phase[JOIN_EMBARGO] > 0 or own.phase[JOIN_BLOCK] > 0
    assert persuaders == joining, "an appeal has one persuader"
    assert own.free_choice or not joining, "listeners choose only if they may"


@compiled
def check_choices(own, legal, seats, current):
    leader, powers = 0, own.players[0].powers
    for player in own.players:
        leader = max(leader, np.int64(player.points))
    for move, action in enumerate((Action.EMBARGO, Action.BLOCK, Action.FORCE_ACCEPT)):
        entitled = powers.left[move] > 0 and leader >= powers.at_vp[move]
        assert entitled or not allows(legal, action), "budgets and thresholds"
    if allows(legal, Action.ACCEPT):
        assert can_swap(own, current, own.offer_asks, own.offer_gives), "bonds bar acceptance"
        assert own.free_choice or not own.offer_forced, "a forced offer leaves no choice"
    for other in range(1, seats):
        terms = own.players[other].terms
        if allows(legal, Action.TRADE_WITH + other - 1):
            assert can_swap(own, other, terms.get, terms.give), "bonds bar a trade"


@compiled
def choose(game, seat, legal, mind):
    assert legal.count > 0, "an acting seat has a legal action"
    own = look(game, seat, local(Sheet))
    seats, current = 2 + np.int64(own.players[2].seated + own.players[3].seated), 0
    while not own.players[current].current:
        current += 1
    check_bonds(own, seats, current)
    check_choices(own, legal, seats, current)
    if not own.phase[DRAFT] and not own.phase[ANSWER]:
        check_table(game, seats)
    return pick(legal, mind.rng)


INSPECTOR = Bot(
    "inspector", 1, "Checks the invariants, then plays at random.", choose, game="catan"
)
