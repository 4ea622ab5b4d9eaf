"""Roads, settlements and cities, and the end of the game."""

import pytest

from catan_diplo_env.catan_v0 import Action
from support.catan.moves import cards, city, road, settlement
from support.catan.scenes import COAST, NOTHING, choices, each, hand, kinds, line, play, scene

RICH = [4, 4, 4, 4, 4]
FOUR_CITIES = [24, 26, 28, 30]
PRICES = [
    (road(2, 3), cards(wood=1, brick=1)),
    (settlement(2), cards(wood=1, brick=1, sheep=1, wheat=1)),
    (city(0), cards(wheat=2, ore=3)),
    (Action.BUY_CARD, cards(sheep=1, wheat=1, ore=1)),
]


def builder(hand=RICH, **more):
    return {"settlements": [0], "roads": line(0, 1, 2), "hand": hand, **more}


@pytest.mark.parametrize(("action", "price"), PRICES)
def test_the_price_goes_to_the_bank(action, price):
    game = play(scene(builder(price)), action)
    assert (hand(game), game.position()["bank"]) == (NOTHING, [19] * 5)


@pytest.mark.parametrize(("action", "price"), PRICES)
def test_one_card_short_buys_nothing(action, price):
    for lacking in (resource for resource in range(5) if price[resource]):
        short = [price[r] - 1 if r == lacking else 9 for r in range(5)]
        assert action not in scene(builder(short)).legal_actions()


def test_nothing_is_built_or_traded_before_the_roll():
    assert scene(builder(), phase="roll").legal_actions() == [Action.ROLL]


def test_a_road_joins_my_own_roads_or_buildings():
    game = scene(builder(), {"roads": line(2, 9)})
    assert choices(game, "road") == {(0, 5), (0, 20), (1, 6), (2, 3)}


def test_i_cannot_build_on_through_a_corner_where_an_opponent_has_settled():
    game = scene(builder(), {"roads": line(9, 2), "hand": RICH}, current=1)
    play(game, settlement(2))
    game = scene(*game.position()["players"])
    assert choices(game, "road") == {(0, 5), (0, 20), (1, 6)}


def test_i_can_build_up_to_an_opponents_settlement():
    assert (2, 3) in choices(scene(builder(), {"settlements": [3]}), "road")


def test_roads_beyond_an_opponents_settlement_can_still_grow():
    game = scene(builder(roads=line(0, 1, 2, 3)), {"settlements": [2]})
    assert {(3, 4), (3, 12)} <= choices(game, "road")
    assert (2, 9) not in choices(game, "road")


def test_a_settlement_needs_my_road_and_room_around_it():
    game = scene(builder(roads=line(0, 1, 2, 9, 10)), {"cities": [11], "roads": line(11, 12, 13)})
    assert choices(game, "settlement") == {2, 9}


def test_a_city_replaces_one_of_my_own_settlements():
    game = scene(builder(cities=[30]), {"settlements": [4]})
    assert choices(game, "city") == {0}
    game.apply(city(0))
    assert (each(game, "settlements")[0], each(game, "cities")[0]) == ([], [0, 30])
    assert each(game, "points")[0] == 4


def test_there_are_15_roads():
    game = play(scene({"roads": line(*COAST[:15]), "hand": RICH}), road(*COAST[14:16]))
    assert "road" not in kinds(game)


def test_there_are_5_settlements_and_a_city_gives_one_back():
    game = scene(builder(settlements=[0, *FOUR_CITIES]))
    assert "settlement" not in kinds(game)
    assert choices(play(game, city(0)), "settlement") == {2}


def test_there_are_4_cities():
    game = scene(builder([0, 0, 0, 4, 6], settlements=[0, 4], cities=FOUR_CITIES[:3]))
    assert "city" not in kinds(play(game, city(0)))


def test_ten_points_on_my_own_turn_win_at_once():
    game = play(scene({}, builder(cities=FOUR_CITIES), current=1), settlement(2))
    assert (game.over, game.truncated, game.acting) == (True, False, [])
    assert game.returns.tolist() == [0, 1, 0, 0]


def test_nine_points_do_not_win():
    game = scene(builder(cities=FOUR_CITIES))
    assert (each(game, "points")[0], game.over, game.returns.any()) == (9, False, False)


def handed_ten_points_off_turn():
    """Player 0 cuts player 2's road, which hands Longest Road and a tenth point to player 1."""
    cutter = {"roads": line(12, 3), "hand": RICH}
    heir = {"cities": FOUR_CITIES, "roads": line(*COAST[:6])}
    holder = {"roads": line(0, 1, 2, 3, 4, 5, 16)}
    return play(scene(cutter, heir, holder), settlement(3))


def test_ten_points_on_another_players_turn_do_not_win():
    game = handed_ten_points_off_turn()
    assert (each(game, "points")[1], game.over) == (10, False)


def test_ten_points_from_another_players_turn_win_as_my_own_begins():
    assert play(handed_ten_points_off_turn(), Action.END_TURN).returns.tolist() == [0, 1, 0, 0]
