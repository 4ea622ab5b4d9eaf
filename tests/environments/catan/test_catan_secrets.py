"""Secrets that really differ, by chance or by edit, without the help of `resample_hidden`."""

import numpy as np

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import Action
from support.catan.moves import MOVES
from support.catan.scenes import each, kinds, play, scene, seed_rolling, view, written


def all_that_reaches(game, seat):
    advice = game.expert_action("greedy") if game.seat == seat else None
    return view(game, seat), game.events(seat), advice


def test_a_bystander_cannot_tell_which_card_was_stolen():
    thief, victim = {"hand": {"ore": 1}}, {"hand": [1, 1, 1, 1, 1], "settlements": [0]}
    bystander = {"hand": {"wood": 2}, "settlements": [30], "cards": {"monopoly": 1}}
    hands, views = set(), []
    for seed in range(12):
        game = scene(thief, victim, bystander, phase="steal", robber=0, roll=7, seed=seed)
        play(game, Action.STEAL)
        hands.add(tuple(each(game, "hand")[0]))
        views.append([all_that_reaches(game, seat) for seat in (2, 3)])
    assert len(hands) > 3
    assert all(seen == views[0] for seen in views)


def test_nobody_else_can_tell_which_development_card_was_bought():
    cards, views = set(), []
    for seed in range(30):
        game = play(scene({"hand": [0, 0, 1, 1, 1]}, seed=seed), Action.BUY_CARD)
        cards.add(tuple(each(game, "cards")[0]))
        bought = [all_that_reaches(game, seat) for seat in (1, 2, 3)]
        views.append([bought, all_that_reaches(play(game, Action.END_TURN), 1)])
    assert len(cards) > 3
    assert all(seen == views[0] for seen in views)


def test_greedy_plays_monopoly_on_counted_cards_and_not_on_hidden_ones():
    me, hoard, other = {"cards": {"monopoly": 1}}, {"hand": {"ore": 4}}, {"hand": [1, 1, 1, 1, 0]}
    hidden = scene(me, hoard, other)
    counted = scene(me, {**hoard, "known_to_all": {"ore": 4}}, other)
    assert "monopoly" in kinds(hidden)
    assert hidden.expert_action("greedy") == Action.END_TURN
    assert MOVES[counted.expert_action("greedy")] == ("monopoly", 4)


def test_a_waiting_agent_cannot_tell_that_anothers_roll_was_forced():
    views = []
    for card in ("knight", "victory_point"):
        env = catan_v0.env(
            position=written({"hand": {"ore": 1}}, {"cards": {card: 1}, "hand": {"ore": 1}})
        )
        env.reset(seed=seed_rolling(4))
        env.step(Action.END_TURN)
        assert env.agent_selection == "player_1"
        assert (env.position()["phase"] == "roll") == (card == "knight")
        views.append([env.observe(f"player_{seat}") for seat in (0, 2, 3)])
    np.testing.assert_equal(*views)


def test_after_a_monopoly_everyone_knows_where_that_resource_is():
    game = scene({"cards": {"monopoly": 1}, "hand": [1, 1, 0, 0, 2]}, {"hand": [1, 1, 1, 0, 1]})
    play(game, Action.MONOPOLY + 4)
    for seed in range(20):
        hands = each(game.resample_hidden(2, seed), "hand")
        assert [hand[4] for hand in hands] == [3, 0, 0, 0]
