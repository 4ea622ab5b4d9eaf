"""The game and its actions in words."""

import pytest

from catan_diplo_env.catan_v0 import ACTIONS, Action
from support.catan.moves import (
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
from support.catan.scenes import bound_toward, line, play, scene, start, written

SECRETIVE = {"settlements": [0], "hand": {"ore": 3}, "cards": {"victory_point": 2}}
WOOD_FOR_ORE = offer(cards(wood=2), cards(ore=1))


def market(*actions, **options):
    position = written({"hand": {"wood": 2}}, {"hand": {"ore": 2}}, seats=3)
    return play(start(position, **options), *actions)


def shown_to(game, words):
    """Return the viewers whose picture holds these words. None sees every secret."""
    return [viewer for viewer in (0, 1, 2, None) if words in game.render(viewer)]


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


def test_powers_and_bonds_are_shown_to_all():
    bonds = bound_toward(1, embargo="permanent", blocks={"ore": 1}, pledge=5)
    options = {"embargoes": [2, 0], "block_at_vp": 1, "force_accepts": ["unlimited", 0]}
    text = start(written({"bound": bonds}, seats=2), blocks=[1, 0], **options).render(1)
    assert text.split("player_0: ")[1].splitlines()[2:8] == [
        "    embargo: 2 left, for 2 turns, from 0 points",
        "    block: 1 left, for 1 turn, from 1 point",
        "    force-accept: unlimited, from 0 points",
        "    embargoes player_1 for good",
        "    keeps ore from player_1 for 1 turn",
        "    has pledged not to rob player_1 for 5 turns",
    ]


def test_an_offer_is_shown_with_its_pledge_and_its_force():
    game = market(Action.PLEDGE, Action.FORCE_ACCEPT, WOOD_FOR_ORE, force_accepts=1)
    assert "2 wood for 1 ore, with a pledge for 1 round, forced." in game.render(2)


def test_a_vote_and_the_draft_of_a_counter_offer_are_shown_to_their_author_and_the_full_view():
    game = market(WOOD_FOR_ORE, Action.BLOCK, blocks=1)
    assert shown_to(game, "player_1 votes yes on the block") == [1, None]
    game = market(Action.END_TURN, Action.PASS, embargoes=1)
    assert shown_to(game, "player_0 votes no on the embargo") == [0, None]
    game = market(WOOD_FOR_ORE, Action.PLEDGE, draft_give(ORE))
    assert shown_to(game, "player_1: draft, 1 ore for nothing, with a pledge") == [1, None]


def test_an_appeal_is_described_with_its_persuader_its_target_and_its_duration():
    game = market(WOOD_FOR_ORE, blocks=1, block_turns=[1, 2, 3], compliance="choice")
    assert game.describe(Action.BLOCK, 2) == "keep ore from player_0 for 3 turns"
    play(game, Action.BLOCK, Action.REJECT)
    assert game.describe(Action.DEFY) == (
        "defy player_1's appeal to keep ore from player_0 for 2 turns"
    )
    assert "The appeal is player_1's" in game.render(0)
    game = market(Action.END_TURN, embargoes=1, embargo_turns="permanent")
    assert game.describe(Action.EMBARGO) == "embargo player_1 for good"


def test_descriptions_say_whose_pledge_a_trade_would_start():
    game = market(Action.PLEDGE, WOOD_FOR_ORE)
    assert game.describe(Action.ACCEPT).endswith("2 wood, with player_0's pledge for 1 round")
    accepted = play(game.clone(), Action.ACCEPT, Action.REJECT)
    assert accepted.describe(trade_with(1)).endswith("1 ore, with a pledge for 1 round")
    play(game, Action.PLEDGE, Action.PLEDGE, offer(cards(ore=1), cards(wood=1)), Action.REJECT)
    assert game.describe(trade_with(1)).endswith("1 ore, with player_1's pledge for 2 rounds")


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
