"""What the bank pays on a roll, and what it charges in trade."""

import pytest

from catan_diplo_env.catan_v0 import HARBOUR_CORNERS
from support.catan.moves import BRICK, ORE, SHEEP, WHEAT, WOOD, cards, exchange, robber, settlement
from support.catan.scenes import (
    BOARD,
    NOTHING,
    choices,
    each,
    hand,
    line,
    play,
    rolled,
    scene,
    seen,
)


def test_a_settlement_draws_one_card_and_a_city_two_from_each_hex_rolled():
    game = rolled(5, {"settlements": [0]}, {"cities": [2]}, {"settlements": [24]})
    assert each(game, "hand") == [cards(wood=1, wheat=1), cards(wood=2), NOTHING, NOTHING]
    assert game.position()["bank"] == [16, 19, 19, 18, 19]


def test_the_robber_stops_only_its_own_hex_on_a_roll():
    assert hand(rolled(5, {"settlements": [0]}, robber=0)) == cards(wheat=1)


def test_the_robber_stops_only_its_own_hex_in_the_production_features():
    game = scene({"settlements": [0]}, phase="robber", roll=7)
    assert seen(game, 0, "players.production")[0] == cards(wood=7, wheat=4)
    game.apply(robber(0))
    assert seen(game, 0, "players.production")[0] == cards(wood=3, wheat=4)
    assert seen(game, 0, "board.production")[0] == cards(wood=3, wheat=4)


def test_a_hex_produces_again_once_the_robber_has_left():
    game = play(scene({"cities": [0]}, phase="robber", roll=7, robber=0), robber(12))
    assert seen(game, 0, "players.production")[0] == cards(wood=14, wheat=8)


def wood_rolled_with(left, *players):
    return each(rolled(5, *players, {"hand": {"wood": 19 - left}}), "hand")[: len(players)]


def test_nobody_gets_a_short_resource_that_several_claim():
    assert wood_rolled_with(2, {"cities": [2]}, {"settlements": [4]}) == [NOTHING, NOTHING]


def test_a_sole_claimant_gets_what_is_left_of_a_short_resource():
    assert wood_rolled_with(3, {"cities": [2, 4]}) == [cards(wood=3)]


def test_everyone_is_paid_when_the_bank_has_just_enough():
    paid = wood_rolled_with(3, {"cities": [2]}, {"settlements": [4]})
    assert paid == [cards(wood=2), cards(wood=1)]


def test_a_shortage_of_one_resource_does_not_stop_another():
    assert wood_rolled_with(1, {"settlements": [0]}, {"cities": [2]}) == [cards(wheat=1), NOTHING]


def test_claims_on_two_hexes_of_one_resource_count_together():
    numbers = [5 if hex_ == 12 else number for hex_, number in enumerate(BOARD["numbers"])]
    players = {"settlements": [2]}, {"settlements": [38]}, {"hand": {"wood": 18}}
    game = rolled(5, *players, board={**BOARD, "numbers": numbers})
    assert each(game, "hand")[:2] == [NOTHING, NOTHING]


@pytest.mark.parametrize(
    ("pieces", "give", "rate"),
    [
        pytest.param({"settlements": [0]}, WOOD, 4, id="inland"),
        pytest.param({"roads": line(27, 28, 29)}, WOOD, 4, id="only a road at the harbour"),
        pytest.param({"settlements": [25]}, SHEEP, 3, id="any"),
        pytest.param({"settlements": [28]}, WOOD, 2, id="its own resource"),
        pytest.param({"cities": [29]}, WOOD, 2, id="a city"),
        pytest.param({"settlements": [28]}, BRICK, 4, id="another resource"),
        pytest.param({"settlements": [28, 35]}, WOOD, 2, id="the better of two"),
    ],
)
def test_the_bank_charges_the_best_rate_that_a_player_has(pieces, give, rate):
    def holding(count):
        return scene({**pieces, "hand": [count * (resource == give) for resource in range(5)]})

    assert not choices(holding(rate - 1), "bank")
    assert hand(play(holding(rate), exchange(give, ORE))) == cards(ore=1)


def test_both_corners_of_every_harbour_give_its_rate():
    for kind, corners in zip(BOARD["harbours"], HARBOUR_CORNERS.tolist(), strict=True):
        rates = [3] * 5 if kind == "any" else [4 - n for n in cards(**{kind: 2})]
        for corner in corners:
            assert seen(scene({"settlements": [corner]}), 0, "players.rates")[0] == rates


def test_a_new_harbour_works_at_once():
    game = scene({"roads": line(27, 28), "hand": [3, 1, 1, 1, 0]})
    assert hand(play(game, settlement(28), exchange(WOOD, ORE))) == cards(ore=1)


def test_the_robber_does_not_close_a_harbour():
    assert choices(scene({"settlements": [28], "hand": {"wood": 2}}, robber=8), "bank")


def test_the_bank_gives_neither_what_it_lacks_nor_like_for_like():
    game = scene({"hand": {"wood": 4}}, {"hand": {"ore": 19}})
    assert choices(game, "bank") == {(WOOD, BRICK), (WOOD, SHEEP), (WOOD, WHEAT)}
