"""The game's options."""

import json

import numpy as np
import pytest

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import Action
from support.catan.moves import cards, city, draft_give, offer
from support.catan.random_play import BUILDER, new_game, played
from support.catan.scenes import (
    BOARD,
    DESERT,
    each,
    kinds,
    play,
    rolled,
    scene,
    seen,
    start,
    written,
)

TRADER = {"hand": {"wood": 4}}
WOOD_FOR_ORE = offer(cards(wood=1), cards(ore=1))


def test_the_defaults_are_four_players_ten_points_and_trading():
    game = catan_v0.game(seed=0)
    options = game.position()["options"]
    assert (game.seats, options["points_to_win"], options["trading"]) == (4, 10, True)


def test_fewer_points_to_win_end_the_game_sooner():
    position = written({"settlements": [0, 2], "hand": cards(wheat=2, ore=3)})
    assert play(start(position, points_to_win=3), city(0)).returns.tolist() == [1, 0, 0, 0]
    assert not play(start(position, points_to_win=4), city(0)).over


def test_more_points_to_win_let_it_go_on():
    leader = {"cities": [24, 26, 28, 30], "settlements": [0, 2]}
    assert not start(written(leader), points_to_win=11).over


def test_the_turn_limit_truncates_the_game_with_no_winner():
    game = new_game(0, 3, turn_limit=5)
    actions = [action for _, action in played(game, 0, BUILDER)]
    assert (actions.count(Action.END_TURN), actions[-1]) == (5, Action.END_TURN)
    assert (game.truncated, game.returns.tolist()) == (True, [0, 0, 0])


@pytest.mark.parametrize("options", [{"trading": False}, {"offers_per_turn": 0}])
def test_without_trading_the_bank_is_still_open(options):
    assert kinds(start(written(TRADER), **options)) == {"end_turn", "bank"}


@pytest.mark.parametrize("limit", [1, 3, 100])
def test_offers_are_limited_in_each_turn(limit):
    game = start(written(TRADER, TRADER, seats=2), offers_per_turn=limit)
    play(game, *[WOOD_FOR_ORE, Action.REJECT] * limit)
    assert kinds(game) == {"end_turn", "bank"}
    assert play(game, Action.END_TURN).position()["offers_made"] == 0


def test_a_withdrawn_draft_uses_up_an_offer():
    game = play(start(written(TRADER), offers_per_turn=1), draft_give(0), Action.WITHDRAW)
    assert "offer" not in kinds(game)


def test_keywords_override_the_options_of_a_position():
    position = written(options={"points_to_win": 5, "turn_limit": 9})
    options = start(position, points_to_win=7).position()["options"]
    assert (options["points_to_win"], options["turn_limit"]) == (7, 9)


def test_a_given_board_is_used_whatever_the_seed():
    for seed in range(3):
        position = new_game(seed, 4, board=BOARD).position()
        assert (position["board"], position["robber"]) == (BOARD, DESERT)


def test_a_given_board_may_have_any_mix_of_tiles():
    board = {"terrain": ["ore"] * 18 + ["desert"], "numbers": [6] * 18 + [None]}
    game = rolled(6, {"cities": [0]}, board={**board, "harbours": ["ore"] * 9})
    assert each(game, "hand")[0] == cards(ore=6)


@pytest.mark.parametrize(
    "names",
    [
        {"wood": "Lumber", "sheep": " wool", "wheat": "GRAIN", "any": "3:1"},
        {"wood": "Forest", "brick": "Hills", "sheep": "Pasture", "wheat": "Fields"},
        {"ore": "Mountains", "desert": "Desert"},
    ],
)
def test_a_given_board_may_use_the_rule_books_names(names):
    board = {key: [names.get(each, each) for each in values] for key, values in BOARD.items()}
    assert new_game(0, 4, board=board).position()["board"] == BOARD


def test_forced_moves_are_played_unless_asked_for():
    position = written(TRADER, TRADER, seats=2)
    assert play(scene(TRADER, TRADER, seats=2), Action.END_TURN).legal_actions() == [Action.ROLL]
    assert play(catan_v0.game(seed=0, position=position), Action.END_TURN).position()["roll"]


def test_by_default_nobody_persuades_and_the_durations_are_a_round_and_a_turn():
    game = new_game(0, 3)
    shown = [seen(game, 0, f"players.powers.{name}")[:3] for name in ("left", "turns", "at_vp")]
    assert shown == [[[0, 0, 0]] * 3, [[3, 1, 0]] * 3, [[0, 0, 0]] * 3]


@pytest.mark.parametrize(
    ("value", "budgets"),
    [
        (2, [2, 2, 2]),
        (" 100 ", [100, 100, 100]),
        (" Unlimited ", [127, 127, 127]),
        (np.int8(2), [2, 2, 2]),
        (np.array([1.0, 2.0, 3.0]), [1, 2, 3]),
        (np.array(2), [2, 2, 2]),
        ([1, None, "UNLIMITED"], [1, 0, 127]),
        ((np.uint64(1), "2 ", 0), [1, 2, 0]),
        (np.array([1, 2, 3]), [1, 2, 3]),
        (range(3), [0, 1, 2]),
        ({"player_2": 4, "player_0": None}, [0, 0, 4]),
        ({}, [0, 0, 0]),
    ],
)
def test_a_budget_is_one_value_a_list_or_a_mapping_and_is_saved_as_json(value, budgets):
    game = new_game(0, 3, embargoes=value, blocks=value, force_accepts=value)
    for twin in (game, start(json.loads(json.dumps(game.position())))):
        assert seen(twin, 0, "players.powers.left")[:3] == [[budget] * 3 for budget in budgets]


def test_each_option_of_persuasion_sets_its_own_move_and_seat():
    budgets = {"embargoes": [1, 2], "blocks": [3, 4], "force_accepts": [5, 6]}
    turns = {"embargo_turns": [" Permanent", None], "block_turns": {"player_1": "7"}}
    points = {"embargo_at_vp": [8, 9], "block_at_vp": np.int64(22), "force_accept_at_vp": ["1", 0]}
    game = new_game(0, 2, **budgets, **turns, **points)
    assert seen(game, 0, "players.powers.left")[:2] == [[1, 3, 5], [2, 4, 6]]
    assert seen(game, 0, "players.powers.turns")[:2] == [[127, 1, 0], [2, 7, 0]]
    assert seen(game, 0, "players.powers.at_vp")[:2] == [[8, 22, 1], [9, 22, 0]]


@pytest.mark.parametrize("rounds", [" 2 ", np.int16(2)])
def test_compliance_and_the_longest_pledge_may_be_untidy(rounds):
    options = new_game(0, 2, compliance=" Choice ", pledge_rounds=rounds).position()["options"]
    assert json.dumps([options["compliance"], options["pledge_rounds"]]) == '["choice", 2]'


@pytest.mark.parametrize(("blocks", "left"), [(None, [3, 3]), (0, [0, 0]), ([4, None], [2, 3])])
def test_options_override_a_positions_budgets_but_not_what_was_spent(blocks, left):
    position = written(*[{"block": {"moves": 5, "made": 2}}] * 2, seats=2)
    shown = seen(start(position, blocks=blocks), 0, "players.powers.left")
    assert [budgets[1] for budgets in shown[:2]] == left


def board_with(name, place, value):
    return {**BOARD, name: [value if at == place else old for at, old in enumerate(BOARD[name])]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 1}, "players.* 2"),
        ({"players": 5}, "players.* 4"),
        ({"players": 2.5}, "players.*integer"),
        ({"points_to_win": 2}, "points_to_win.*above 2"),
        ({"points_to_win": 23}, "points_to_win.* 22"),
        ({"turn_limit": 0}, "turn_limit.* 1"),
        ({"turn_limit": 2**40}, "turn_limit"),
        ({"trading": "perhaps"}, "trading: must be true or false"),
        ({"offers_per_turn": -1}, "offers_per_turn.* 0"),
        ({"offers_per_turn": 128}, "offers_per_turn.* 100"),
        ({"pledge_rounds": 11}, "pledge_rounds: must be at least 0 and at most 10, not 11"),
        ({"compliance": "never"}, "compliance.*'always' or 'choice', not 'never'"),
        ({"embargoes": 101}, "embargoes: .* from 0 to 100, or unlimited, not 101"),
        ({"embargoes": -1}, "embargoes: .* from 0 to 100, or unlimited, not -1"),
        ({"embargoes": True}, "embargoes: True"),
        ({"blocks": "permanent"}, "blocks: .* or unlimited, not 'permanent'"),
        ({"blocks": 1.5}, "blocks: .*whole number.*not 1.5"),
        ({"blocks": ""}, "blocks: .*whole number.*not ''"),
        ({"blocks": {1, 2}}, "blocks: .*whole number"),
        ({"blocks": b"1234"}, "blocks: .*whole number"),
        ({"blocks": [1, 1, True, 1]}, "blocks: for player_2, .*not True"),
        ({"blocks": np.ones((4, 2), int)}, "blocks: for player_0, .*whole number"),
        ({"blocks": [np.ones(2, int)] * 4}, "blocks: for player_0, .*whole number"),
        ({"force_accepts": [1, 2]}, "force_accepts: .*each of 4 seats, not 2"),
        ({"force_accepts": {0: 1}}, "force_accepts: unknown seat 0.*player_0, player_1"),
        ({"force_accepts": {"player_2": 1}, "players": 2}, r"seat 'player_2'.*player_1, learner\)"),
        ({"force_accepts": [1, 2], "players": 1}, "players: [^;]*$"),
        ({"embargo_turns": 0}, "embargo_turns: .* from 1 to 100, or permanent, not 0"),
        ({"block_turns": {"player_1": 127}}, "block_turns: for player_1, .*permanent, not 127"),
        ({"embargo_at_vp": 23}, "embargo_at_vp: .* from 0 to 22, not 23"),
        ({"block_at_vp": "unlimited"}, "block_at_vp: .* from 0 to 22, not 'unlimited'"),
        ({"force_accept_at_vp": -1}, "force_accept_at_vp: .* from 0 to 22, not -1"),
        ({"player": 3}, "'player' is unknown.*players"),
        ({"board": "beginner"}, "board"),
        ({"board": {"terrain": BOARD["terrain"]}}, "board.numbers is missing"),
        ({"board": {**BOARD, "harbours": ["any"]}}, "board.harbours.* 9"),
        ({"board": board_with("terrain", 0, "gold")}, "board.terrain.0.*gold"),
        ({"board": board_with("terrain", DESERT, "ore")}, "needs a desert"),
        ({"board": board_with("numbers", 3, 7)}, "hex 3 needs a number"),
        ({"board": board_with("numbers", DESERT, 5)}, "hex 9 is a desert"),
    ],
)
def test_a_bad_option_gets_an_error_that_names_it(options, message):
    with pytest.raises(ValueError, match=message):
        catan_v0.game(seed=0, **options)
