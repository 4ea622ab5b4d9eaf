"""Seeded random games that reach the rare corners of the rules."""

import copy
import math
import os
import random
from collections import defaultdict
from itertools import count, permutations

from catan_diplo_env import catan_v0
from support.catan import reference_board as board
from support.catan.moves import KNIGHT, MOVES, RESOURCES, VICTORY_POINT, settlement
from support.catan.scenes import BOARD, start

SCALE = float(os.environ.get("CATAN_DIPLO_TEST_SCALE", "1"))
DECK = (14, 2, 2, 2, 5)

# A taste is a weight for each kind of move, 1 unless it is given here.
ANYTHING = {}
BUILDER = {
    **dict.fromkeys(("settlement", "city"), 100),
    **dict.fromkeys(("road", "buy_card", "road_building", "year_of_plenty", "monopoly"), 8),
    **dict.fromkeys(("knight", "accept", "reject", "send", "trade_with"), 3),
    **dict.fromkeys(("offer", "draft_give", "draft_get", "leave_out", "pledge"), 0.03),
    "bank": 2,
}
HOARDER = {"end_turn": 60, "roll": 3, "reject": 20}
TRADER = {**BUILDER, "offer": 1, "draft_give": 1, "draft_get": 1, "leave_out": 0.5, "pledge": 0.5}
DIPLOMAT = {
    **dict.fromkeys(("accept", "trade_with"), 16),
    **dict.fromkeys(("offer", "send", "knight"), 4),
    **dict.fromkeys(("force_accept", "pledge", "end_turn", "pass", "block"), 2),
    **dict.fromkeys(("road", "bank", "buy_card"), 0.3),
}


def scaled(games):
    """Return a number of games, multiplied by CATAN_DIPLO_TEST_SCALE."""
    return math.ceil(games * SCALE)


def choose(game, chance, taste):
    """Return any acting seat and one of its actions."""
    seat, by_kind = chance.choice(game.acting), defaultdict(list)
    for action in game.legal_actions(seat):
        by_kind[MOVES[action][0]].append(action)
    (kind,) = chance.choices(list(by_kind), [taste.get(kind, 1) for kind in by_kind])
    return seat, chance.choice(by_kind[kind])


def played(game, seed, taste, limit=None):
    """Play until the end or for `limit` moves, yielding each seat and action once it is played."""
    chance = random.Random(seed)
    for _ in count() if limit is None else range(limit):
        if game.over:
            return
        seat, action = choose(game, chance, taste)
        game.apply(action, seat)
        yield seat, action


def new_game(seed, players, **options):
    return catan_v0.game(seed=seed, players=players, skip_forced=False, **options)


def late_game(seed, players, bank=8, **options):
    """Return a game with tangled roads, big hands and at most `bank` of each resource left."""
    chance = random.Random(seed)
    position = {
        "board": new_game(seed, players).position()["board"],
        "current": chance.randrange(players),
        "players": [_newcomer() for _ in range(players)],
    }
    _lay_pieces(position, chance, lengths=(4, 5, 6, 7, 9, 14, 14))
    _deal_cards(position["players"], chance, bank)
    return start(position, seed, **{"points_to_win": 18, **options})


def persuasive_options(seed, players):
    """Return budgets, durations and thresholds that differ from seat to seat, and a compliance."""
    chance = random.Random(seed)
    budgets, thresholds = (None, 0, 1, 2, 5, "unlimited", "unlimited"), (None, 0, 2, 2, 5, 9)
    choices = {
        **dict.fromkeys(("embargoes", "blocks", "force_accepts"), budgets),
        **dict.fromkeys(("embargo_at_vp", "block_at_vp", "force_accept_at_vp"), thresholds),
        "embargo_turns": (None, 1, 1, 2, 2, 3, 5, "permanent"),
        "block_turns": (None, 1, 2, 5, 9, 100, "permanent"),
    }
    options = {name: chance.choices(values, k=players) for name, values in choices.items()}
    options["pledge_rounds"] = chance.choice((0, 1, 1, 3, 10))
    return options | {"compliance": ("always", "choice")[seed % 2]}


def _newcomer():
    pieces = {"settlements": [], "cities": [], "roads": []}
    return pieces | {name: [0] * 5 for name in ("hand", "cards", "played")}


def _lay_pieces(position, chance, lengths):
    players = position["players"]
    for player in players:
        inland = [corner for corner in board.open_corners(position) if corner < 24]
        tip = chance.choice(inland)
        player["settlements"].append(tip)
        for _ in range(chance.choice(lengths)):
            sites = board.road_sites(position, player)
            if sites:
                edge = chance.choice([edge for edge in sites if tip in edge] or sites)
                player["roads"].append(edge)
                tip = sum(edge) - tip if tip in edge else chance.choice(edge)
    for player in players:
        for kind, most in (("cities", 4), ("settlements", 4)):
            for _ in range(chance.choice((0, 0, 1, most))):
                others = set().union(*(board.road_ends(p) for p in players))
                sites = [corner for corner in board.open_corners(position) if corner not in others]
                player[kind] += chance.sample(sites, min(1, len(sites)))


def _deal_cards(players, chance, bank):
    for resource in RESOURCES:
        for _ in range(19 - chance.randint(0, bank)):
            chance.choice(players)["hand"][resource] += 1
    dealt = chance.choice((0.5, 0.95))
    for card, copies in enumerate(DECK):
        for _ in range(copies):
            if chance.random() < dealt:
                face_up = card != VICTORY_POINT and chance.random() < (card == KNIGHT) / 2
                chance.choice(players)["played" if face_up else "cards"][card] += 1


def with_a_short_bank(position, seed):
    """Return a position in which all but a card or two of each resource have been dealt."""
    position, chance = copy.deepcopy(position), random.Random(seed)
    for resource, left in enumerate(position.pop("bank")):
        for _ in range(left - chance.randint(1, 2)):
            chance.choice(position["players"])["hand"][resource] += 1
    return position


def contested_game(seed, players):
    """Return a late game with a close race for Largest Army, and a move that cuts Longest Road."""
    chance = random.Random(seed)
    while True:
        position = {"board": BOARD, "largest_army": 0}
        position["players"] = [_newcomer() for _ in range(players)]
        _lay_pieces(position, chance, lengths=(5, 6, 7))
        for player, knights in zip(position["players"], (3, 3, 2, 2), strict=False):
            player.update(hand=[2, 2, 1, 1, 1], cards={"knight": 1}, played={"knight": knights})
        lengths = [board.road_length(position, player) for player in position["players"]]
        holder = lengths.index(max(lengths))
        for seat, player in enumerate(position["players"]):
            in_the_way = board.road_ends(position["players"][holder]) if seat != holder else set()
            for corner in in_the_way.intersection(board.settlement_sites(position, player)):
                position.update(phase="main", roll=2, current=seat, longest_road=holder)
                return start(position, seed, points_to_win=18), settlement(corner)


def _beginning_with(action, game, moves):
    seat = game.seat
    game.apply(action)
    yield seat, action
    yield from moves


def entangled(game, seed):
    """Return the same game with pledges and blocks running between many of its players."""
    position, chance = game.position(), random.Random(seed)
    for seat, other in permutations(range(game.seats), 2):
        bond = position["players"][seat]["bound"][other]
        bond["pledge"] = chance.choice((0, 1, 3, 20))
        bond["blocks"] = chance.choices((0, 2, 12), (chance.choice((1, 8)), 1, 1), k=5)
    return start(position, seed)


def persuasive_games(whole, late, moves=120):
    """Yield games with persuasion, as `assorted_games` does."""
    for seed in range(scaled(whole)):
        players = 4 - seed % 3
        game = new_game(seed, players, turn_limit=40, **persuasive_options(seed, players))
        yield f"whole persuasive game {seed}", game, played(game, seed, DIPLOMAT)
    for seed in range(scaled(late)):
        players, offers = (4, 3, 4, 2, 3)[seed % 5], (3, 5, 1, 2, 3, 8, 0)[seed % 7]
        options = persuasive_options(seed, players) | {"offers_per_turn": offers}
        game = late_game(seed, players, (16, 24, 80)[seed % 3], **options)
        game = entangled(game, seed) if seed % 4 > 1 else game
        yield f"late persuasive game {seed}", game, played(game, seed, DIPLOMAT, moves)


def assorted_games(whole, late, contested=0, persuasive=0, moves=60):
    """Yield (name, game, moves as they are played): whole games, then stretches of late ones."""
    for seed in range(scaled(whole)):
        players, taste = 2 + seed % 3, TRADER if seed % 4 == 3 else BUILDER
        game = new_game(seed, players, trading=seed % 5 != 1, turn_limit=60 if seed == 3 else 1000)
        yield f"whole game {seed}", game, played(game, seed, taste)
    for seed in range(scaled(late)):
        taste, bank = ((BUILDER, 8), (HOARDER, 2), (BUILDER, 3), (TRADER, 12))[seed % 4]
        game = late_game(seed, 2 + seed % 3, bank, offers_per_turn=1 + seed % 5)
        yield f"late game {seed}", game, played(game, seed, taste, moves)
    for seed in range(scaled(contested)):
        game, cut = contested_game(seed, 2 + seed % 3)
        rest = played(game, seed, BUILDER, limit=20)
        yield f"contested game {seed}", game, _beginning_with(cut, game, rest)
    yield from persuasive_games(whole=0, late=persuasive)
