"""The game and its actions in words."""

import pytest

from catan.moves import (
    ORE,
    WOOD,
    cards,
    draft_get,
    draft_give,
    exchange,
    leave_out,
    offer,
    robber,
    steal,
    trade_with,
)
from catan.scenes import line, play, scene, start, written
from catan_diplo_env.catan_v0 import ACTIONS, Action

SECRETIVE = {"settlements": [0], "hand": {"ore": 3}, "cards": {"victory_point": 2}}
WOOD_FOR_ORE = offer(cards(wood=2), cards(ore=1))


def market(*actions):
    return play(scene({"hand": {"wood": 2}}, {"hand": {"ore": 2}}, seats=3), *actions)


def test_every_action_has_a_name_of_its_own():
    assert len(set(ACTIONS)) == len(ACTIONS)


def test_the_picture_shows_the_tiles_the_robber_and_the_pieces():
    game = scene({}, {"settlements": [0], "roads": line(0, 1, 2)}, {"cities": [30]})
    island = game.render().split("S0 settlement")[0]
    assert all(f"hex {hex_} " in island.replace("\n", " ") for hex_ in range(19))
    marks = ("brick 12", "ROBBER", "S1", "C2", "=1=", "(3:1)", "(ore)")
    assert [island.count(mark) for mark in marks] == [1, 1, 1, 1, 2, 4, 1]


@pytest.mark.parametrize("viewer", [0, None])
def test_a_seat_and_the_full_view_see_its_secrets(viewer):
    text = scene(SECRETIVE).render(viewer)
    assert all(part in text for part in ("player_0: 3 points", "holds 3 ore", "2 victory_point"))


def test_another_seat_sees_only_how_many_cards_there_are():
    text = scene(SECRETIVE).render(1)
    assert "player_0: 1 point" in text
    assert "holds 3 cards; development cards: 2" in text
    assert not any(secret in text for secret in ("3 ore", "victory_point"))


def test_an_offer_is_shown_to_all_and_its_answers_once_they_are_in():
    game = market(WOOD_FOR_ORE, offer(cards(ore=1), cards(wood=1)))
    assert "Offer to player_1, player_2: 2 wood for 1 ore" in game.render(2)
    assert ["counter" in game.render(seat) for seat in range(3)] == [False, True, False]
    assert "player_1: counter, 1 ore for 1 wood" in play(game, Action.REJECT).render(2)


def test_a_draft_is_shown_to_its_author_alone():
    game = market(draft_give(WOOD))
    assert ["Draft" in game.render(seat) for seat in range(3)] == [True, False, False]


def test_the_end_is_announced():
    assert "player_0 has won" in start(written(SECRETIVE), points_to_win=3).render(1)
    assert "cut off" in play(start(written(), turn_limit=1), Action.END_TURN).render(1)


def test_descriptions_name_the_rate_the_tile_and_the_opponent():
    game = scene({}, {}, {}, {"settlements": [28]}, current=3)
    assert game.describe(exchange(WOOD, ORE)) == "give the bank 2 wood for 1 ore"
    assert game.describe(robber(4)) == "move the robber to hex 4 (ore 8)"
    assert game.describe(steal(1)) == "steal from player_0"
    assert game.describe(leave_out(2)) == "draft: leave out player_1"


def test_descriptions_give_the_terms_from_the_actors_side():
    assert "1 wood for 1 ore" in market(draft_give(WOOD), draft_get(ORE)).describe(Action.SEND)
    game = market(WOOD_FOR_ORE)
    assert "give 1 ore for 2 wood" in game.describe(Action.ACCEPT)
    assert "give 2 wood for 1 ore" in play(game, Action.ACCEPT, Action.REJECT).describe(
        trade_with(1)
    )
