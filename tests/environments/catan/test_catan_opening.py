"""The island and the opening draft."""

from collections import Counter
from itertools import combinations

import pytest

from catan_diplo_env.catan_v0 import HEX_CORNERS, Action
from support.catan.moves import cards, road, settlement
from support.catan.random_play import BUILDER, new_game, played
from support.catan.scenes import (
    BOARD,
    DESERT,
    NOTHING,
    choices,
    each,
    hand,
    kinds,
    phase,
    play,
    scene,
    seen,
)


def boards(count):
    return [new_game(seed, 4).position()["board"] for seed in range(count)]


def test_a_random_board_has_the_tiles_tokens_and_harbours_of_the_box():
    for board in boards(20):
        terrain = {"wood": 4, "brick": 3, "sheep": 4, "wheat": 4, "ore": 3, "desert": 1}
        assert Counter(board["terrain"]) == terrain
        assert sorted(board["numbers"]) == sorted([0, 2, 12, *[3, 4, 5, 6, 8, 9, 10, 11] * 2])
        assert board["numbers"].index(0) == board["terrain"].index("desert")
        assert sorted(board["harbours"]) == [*["any"] * 4, "brick", "ore", "sheep", "wheat", "wood"]


def test_6_and_8_are_never_neighbours_on_a_random_board():
    for board in boards(300):
        red = [hex_ for hex_, number in enumerate(board["numbers"]) if number in (6, 8)]
        assert all(set(HEX_CORNERS[a]).isdisjoint(HEX_CORNERS[b]) for a, b in combinations(red, 2))


def test_the_robber_starts_on_the_desert_wherever_that_lies():
    positions = [new_game(seed, 4).position() for seed in range(200)]
    assert all(p["board"]["terrain"][p["robber"]] == "desert" for p in positions)
    assert {position["robber"] for position in positions} == set(range(19))


def test_the_same_seed_gives_the_same_board():
    assert boards(5) == boards(5)


def test_other_seeds_give_other_boards():
    assert len({str(board) for board in boards(20)}) == 20


def test_the_same_seed_gives_the_same_seats_and_chance():
    def history():
        game = new_game(7, 4)
        return list(played(game, 0, BUILDER)), game.position()

    assert history() == history()


def test_a_seed_rolls_the_same_dice_whatever_the_players_do():
    def rolls(choices_seed):
        game = new_game(7, 4, turn_limit=30)
        moves = played(game, choices_seed, BUILDER)
        return [game.position()["roll"] for _, action in moves if action == Action.ROLL]

    assert rolls(1) == rolls(2)


def test_rolls_fall_like_two_dice():
    game, rolls = scene(phase="roll"), Counter()
    for seed in range(3600):
        rolls[seen(play(game.resample_hidden(0, seed), Action.ROLL), 0, "roll")] += 1
    expected = {number: 100 * (6 - abs(7 - number)) for number in range(2, 13)}
    assert set(rolls) == set(expected)
    assert sum((rolls[n] - mean) ** 2 / mean for n, mean in expected.items()) < 35  # chi-squared


@pytest.mark.parametrize("order", [[0, 1, 1, 0], [0, 1, 2, 2, 1, 0], [0, 1, 2, 3, 3, 2, 1, 0]])
def test_the_draft_goes_round_the_table_and_back(order):
    game = new_game(0, len(order) // 2)
    for seat in order:
        for piece in ("settlement", "road"):
            assert (game.acting, kinds(game)) == ([seat], {piece})
            game.apply(game.legal_actions()[0])
    assert (game.acting, game.legal_actions()) == ([0], [Action.ROLL])


def opening(*actions):
    return play(new_game(0, 2, board=BOARD), *actions)


FIRST_THREE = (
    settlement(0),
    road(0, 1),
    settlement(36),
    road(36, 37),
    settlement(50),
    road(50, 51),
)


def test_the_first_settlement_may_go_anywhere():
    assert choices(opening(), "settlement") == set(range(54))


def test_the_distance_rule_holds_in_the_opening():
    game = opening(settlement(0), road(0, 1))
    assert set(range(54)) - choices(game, "settlement") == {0, 1, 5, 20}


def test_the_second_road_must_touch_the_second_settlement():
    assert choices(opening(*FIRST_THREE, settlement(4)), "road") == {(3, 4), (4, 5), (4, 15)}


def test_the_first_settlement_yields_nothing():
    assert hand(opening(settlement(0), road(0, 1))) == NOTHING


@pytest.mark.parametrize(
    ("corner", "expected"),
    [(4, cards(wood=1, wheat=1, ore=1)), (11, cards(sheep=1, brick=1)), (30, NOTHING)],
    ids=["inland", "beside the desert", "only the desert"],
)
def test_the_second_settlement_yields_a_card_for_each_hex(corner, expected):
    game = opening(*FIRST_THREE, settlement(corner))
    assert hand(game) == expected
    assert game.position()["robber"] == DESERT


def test_opening_pieces_are_free_and_worth_two_points():
    game = opening(*FIRST_THREE, settlement(2), road(2, 3))
    assert hand(game) == cards(wood=1, brick=1, sheep=1)
    assert (phase(game), each(game, "points")) == ("roll", [2, 2])
