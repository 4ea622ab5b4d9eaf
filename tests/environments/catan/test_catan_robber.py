"""A roll of seven: discards, the robber and the theft."""

from itertools import permutations

import pytest

from support.catan.moves import BRICK, ORE, WOOD, cards, discard, robber, steal
from support.catan.scenes import DESERT, choices, each, hand, phase, play, rolled, scene, seen, view

NINE = {"hand": {"wood": 5, "ore": 4}}
EIGHT = {"hand": {"wood": 4, "brick": 4}}


def test_with_nine_cards_i_choose_four_to_discard():
    game = rolled(7, NINE)
    assert choices(game, "discard") == {WOOD, ORE}
    play(game, discard(ORE), discard(WOOD), discard(ORE), discard(ORE))
    assert (hand(game), phase(game)) == (cards(wood=4, ore=1), "robber")


def test_discards_return_to_the_bank():
    game = play(rolled(7, NINE), *[discard(ORE)] * 4)
    assert game.position()["bank"] == [14, 19, 19, 19, 19]


@pytest.mark.parametrize(("size", "owed"), [(0, 0), (7, 0), (8, 4), (9, 4), (19, 9)])
def test_more_than_seven_cards_lose_half_rounded_down(size, owed):
    game = rolled(7, {}, {"hand": {"wood": size}, "cards": {"knight": 3}})
    assert each(game, "to_discard") == [0, owed, 0, 0]


def test_a_hand_that_is_still_large_discards_only_once():
    game = play(rolled(7, {"hand": {"wood": 18}}), *[discard(WOOD)] * 9)
    assert (hand(game), phase(game)) == (cards(wood=9), "robber")


def test_a_card_cannot_be_chosen_twice():
    game = play(rolled(7, {"hand": {"wood": 8, "ore": 1}}), discard(ORE))
    assert choices(game, "discard") == {WOOD}


def test_all_discard_at_once_and_the_roller_then_moves_the_robber():
    game = rolled(7, NINE, {}, {}, EIGHT, current=1)
    assert game.acting == [0, 3]
    assert play(game, *[discard(WOOD)] * 4, seat=3).acting == [0]
    assert (play(game, *[discard(WOOD)] * 4).acting, phase(game)) == ([1], "robber")


def test_the_order_of_discards_does_not_matter():
    chosen, outcomes = {0: ORE, 1: BRICK, 2: WOOD}, []
    for order in permutations(chosen):
        for seats in (order * 4, [seat for seat in order for _ in range(4)]):
            game = rolled(7, NINE, EIGHT, NINE)
            for seat in seats:
                game.apply(discard(chosen[seat]), seat)
            outcomes.append((game.position(), [view(game, seat) for seat in range(4)]))
    assert all(outcome == outcomes[0] for outcome in outcomes)


def test_discards_stay_hidden_until_all_are_in():
    game = rolled(7, NINE, EIGHT)
    before = [view(game, seat) for seat in (1, 2, 3)]
    for _ in range(4):
        game.apply(discard(ORE), 0)
        assert [view(game, seat) for seat in (1, 2, 3)] == before
    assert seen(game, 0, "hand") == cards(wood=5)
    play(game, *[discard(BRICK)] * 4)
    assert seen(game, 2, "bank") == [10, 19, 19, 19, 19]


def test_the_robber_must_move_to_another_hex():
    assert choices(rolled(7), "robber") == set(range(19)) - {DESERT}


def test_the_robber_may_go_back_to_the_desert():
    assert DESERT in choices(rolled(7, robber=0), "robber")


def around_hex_0(*hands, **facts):
    """Players 1 to 3 sit around hex 0 with these hands, and player 0 moves the robber there."""
    others = [{"settlements": [2 * place], "hand": held} for place, held in enumerate(hands)]
    return play(scene({}, *others, phase="robber", roll=7, **facts), robber(0))


def test_the_thief_chooses_the_victim():
    game = around_hex_0({"wood": 1}, {"ore": 2}, {"brick": 1})
    assert choices(game, "steal") == {1, 2, 3}
    game.apply(steal(2))
    assert each(game, "hand") == [cards(ore=1), cards(wood=1), cards(ore=1), cards(brick=1)]
    assert phase(game) == "main"


def test_victims_are_counted_from_the_thiefs_seat():
    game = scene({"cities": [0], **NINE}, seats=3, current=2, phase="robber", roll=7)
    assert choices(play(game, robber(0)), "steal") == {1}


def test_an_empty_hand_is_no_victim():
    assert choices(around_hex_0({}, {"ore": 1}), "steal") == {2}


def test_neither_the_thief_nor_a_road_is_a_victim():
    game = rolled(7, {"cities": [0], "hand": {"ore": 1}}, {"roads": [[2, 3]], "hand": {"ore": 1}})
    assert phase(play(game, robber(0))) == "main"


def test_each_card_in_the_hand_is_as_likely_to_be_stolen():
    games = [around_hex_0({"wood": 3, "ore": 1}, seed=seed) for seed in range(300)]
    ore = sum(seen(play(game, steal(1)), 0, "hand")[ORE] for game in games)
    assert 45 < ore < 105
