"""Random games in lockstep with Catanatron, compared wherever it follows the rule book.

That leaves out Longest Road, when cards may be played, and when the game is won.
"""

from collections import Counter

import pytest

from support.catan.catanatron_twin import Twin
from support.catan.moves import MOVES, robber
from support.catan.random_play import (
    ANYTHING,
    BUILDER,
    HOARDER,
    new_game,
    played,
    scaled,
    with_a_short_bank,
)
from support.catan.scenes import choices, play, start

# Catanatron moves the robber and steals in one action, and has no talk between players.
BETWEEN_ITS_MOVES = ("steal", "draft", "answer", "choose")


def our_table(position, theirs):
    table = {name: position[name] for name in theirs}
    table["players"] = [
        {name: player[name] for name in theirs["players"][seat]}
        | {"points": player["points"] - 2 * (seat == position["longest_road"])}
        for seat, player in enumerate(position["players"])
    ]
    return table


def our_choices(game, kinds):
    robberies = set()
    for hex_ in choices(game, "robber"):
        steps = choices(play(game.clone(), robber(hex_)), "steal")
        victims = [(game.seat + step) % game.seats for step in steps]
        robberies |= {(hex_, victim) for victim in victims or [None]}
    return {kind: choices(game, kind) for kind in kinds} | {"robber": robberies}


def keep_step(game, twin, moves, name):
    """Compare after each of the moves, and return how many there were of each kind."""
    position, kinds = game.position(), Counter()
    for number, (seat, action) in enumerate(moves):
        before, position = position, game.position()
        twin.follow(seat, MOVES[action], before, position)
        kinds[MOVES[action][0]] += 1
        if position["phase"] in BETWEEN_ITS_MOVES:
            continue
        where, table = f"{name}, move {number}: {MOVES[action]}", twin.table()
        assert our_table(position, table) == table, where
        if not game.over:
            theirs = twin.choices()
            assert our_choices(game, theirs) == theirs, where
    return kinds


@pytest.mark.slow
def test_every_move_of_whole_games_agrees_with_catanatron():
    kinds = Counter()
    for seed in range(scaled(9)):
        game = new_game(seed, 2 + seed % 3, trading=seed % 4 != 3)
        moves = played(game, seed, ANYTHING if seed % 4 == 3 else BUILDER)
        kinds += keep_step(game, Twin(game.position()), moves, f"game {seed}")
    print(f"{kinds.total()} moves")
    cards = ("buy_card", "knight", "road_building", "year_of_plenty", "monopoly")
    assert {*cards, "city", "bank", "discard", "steal", "trade_with"} <= set(kinds)


@pytest.mark.slow
def test_every_move_on_a_short_bank_agrees_with_catanatron():
    kinds, shortages = Counter(), 0
    for seed in range(scaled(24)):
        game, name = new_game(seed, 2 + seed % 3, trading=False), f"game {seed}"
        twin = Twin(game.position())
        kinds += keep_step(game, twin, played(game, seed, BUILDER, 4 * game.seats), name)
        opened, game = game.position(), start(with_a_short_bank(game.position(), seed), seed)
        twin.deal(opened, game.position())
        kinds += keep_step(game, twin, played(game, seed, HOARDER, limit=40), name)
        shortages += twin.shortages
    print(f"{kinds.total()} moves, {shortages} sole claimants")
    assert shortages
