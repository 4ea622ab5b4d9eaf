"""`search`: its choices in set scenes, its secrecy, and its games."""

import pickle
from itertools import permutations
from operator import or_

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.catan.search.bot import SEARCH, search_with
from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import Action
from catan_diplo_env.core.compiler import view
from catan_diplo_env.core.engine.layout import GameHeader
from support.catan.moves import MOVES, ORE, cards, monopoly, offer
from support.catan.scenes import choices, each, line, phase, play, scene

QUICK = "search(worlds=2, budget=30)"
NINE_POINTS = {"cities": [0, 4, 13], "settlements": [30], "cards": {"victory_point": 2}}
RIVALS = [{"settlements": pair} for pair in ([2, 18], [8, 32], [22, 39])]


def turn_of(game):
    """Let it play while it is the first seat's turn, and return the kinds of move that it made."""
    made = []
    while not game.over and game.seat == 0:
        made.append(MOVES[action := game.expert_action("search")][0])
        game.apply(action)
    return made


def test_it_finds_a_win_that_takes_a_card_and_three_exchanges():
    me = NINE_POINTS | {"hand": cards(wood=8, sheep=4)}
    me["cards"] = {"victory_point": 2, "year_of_plenty": 1}
    game = scene(me, *RIVALS, options={"trading": False})
    turn_of(game)
    assert game.returns[0] == 1


def test_it_lays_two_roads_for_the_longest_road_and_the_game():
    me = {"cities": [0, 4, 13], "settlements": [24], "roads": line(24, 25, 26, 27)}
    game = scene(me | {"hand": cards(wood=2, brick=2), "cards": {"victory_point": 1}}, *RIVALS)
    assert len(turn_of(game)) == 2
    assert game.returns[0] == 1


def test_it_monopolises_the_cards_that_it_has_counted_and_cannot_see_the_others():
    def choice(**hoard):
        me = {"settlements": [0, 4], "hand": cards(wheat=2), "cards": {"monopoly": 1}}
        rivals = [RIVALS[0] | hoard, RIVALS[1] | {"hand": cards(sheep=9)}, RIVALS[2]]
        return scene(me, *rivals, options={"trading": False}).expert_action("search", seed=0)

    assert choice(hand=cards(ore=9), known_to_all=cards(ore=9)) == monopoly(ORE)
    assert choice(hand=cards(wood=9), known_to_all=cards(wood=9)) != monopoly(ORE)


def test_it_asks_for_the_card_that_wins_and_takes_it():
    me = NINE_POINTS | {"hand": cards(wheat=2, ore=2, wood=1)}
    seller = RIVALS[0] | {"hand": cards(ore=1), "known_to_all": cards(ore=1)}
    game = scene(me, seller, *RIVALS[1:])
    assert game.expert_action("search") == offer(cards(wood=1), cards(ore=1))
    play(game, offer(cards(wood=1), cards(ore=1)), Action.ACCEPT, Action.REJECT, Action.REJECT)
    turn_of(game)
    assert game.returns[0] == 1


@pytest.mark.parametrize(("offerer", "accepted"), [({"settlements": [0, 4]}, True), (None, False)])
def test_it_sells_a_card_for_its_last_settlement_but_not_to_one_who_would_win_by_it(
    offerer, accepted
):
    hand = cards(wheat=2, ore=2, brick=1, wood=1)
    offerer = offerer or {"cities": [0, 4, 13], "settlements": [26, 30, 45]}
    me = {"cities": [2, 18], "settlements": [51, 53], "cards": {"victory_point": 3}}
    me |= {"hand": cards(ore=1, sheep=1, wheat=1), "roads": line(2, 1, 6)}
    game = scene(offerer | {"hand": hand, "known_to_all": hand}, me, *RIVALS[1:])
    play(game, offer(cards(wood=1, brick=1), cards(ore=1)))
    play(game, game.expert_action("search"), Action.REJECT, Action.REJECT)
    if Action.TRADE_WITH in game.legal_actions():
        game.apply(Action.TRADE_WITH)
    assert bool(choices(game, "city")) == accepted


def test_it_does_not_haggle_when_the_game_is_decided():
    city = cards(wheat=4, ore=5, wood=1)
    rich = [each | {"hand": [2] * 5} for each in RIVALS]
    assert turn_of(scene(NINE_POINTS | {"hand": city}, *rich)) == ["city"]
    leader = {"cities": [0, 4, 13], "settlements": [24, 30, 45], "hand": city, "known_to_all": city}
    game = play(scene(leader, *rich), offer(cards(wood=1), cards(sheep=1)))
    assert game.expert_action("search") == Action.REJECT


def test_it_asks_for_a_card_whose_holder_it_does_not_know():
    me = {"settlements": [0, 4], "hand": cards(wheat=2, ore=2, wood=1)}
    hands = [cards(ore=1), cards(wood=1), cards(wood=1)]
    rivals = [each | {"hand": hand} for each, hand in zip(RIVALS, hands, strict=True)]
    kind, (_, asked) = MOVES[scene(me, *rivals).expert_action("search(worlds=30)")]
    assert (kind, asked[ORE]) == ("offer", 1)


@pytest.mark.parametrize("facts", [{}, {"phase": "robber", "roll": 7}], ids=["main", "robber"])
def test_it_chooses_alike_however_the_unseen_cards_lie(facts):
    me = {"settlements": [0, 4], "hand": [1, 0, 1, 2, 1], "cards": {"monopoly": 1, "knight": 1}}
    hands = [cards(ore=4), cards(brick=3, sheep=1), cards(wood=2, wheat=2)]
    hidden, chosen = ["victory_point", "knight", "road_building"], set()
    for seed, order in enumerate(permutations(range(3))):
        secrets = [{"hand": hands[n], "cards": {hidden[n]: 1}} for n in order]
        game = scene(me, *map(or_, RIVALS, secrets), seed=seed, **facts)
        chosen.add(tuple(game.expert_action(QUICK, seed=own) for own in range(10)))
    assert len(chosen) == 1


def test_it_keeps_a_citys_cards_through_a_seven():
    me = NINE_POINTS | {"hand": cards(wheat=2, ore=3, sheep=5), "to_discard": 5}
    game = scene(me, *RIVALS, phase="discard", roll=7, current=3)
    turn_of(game)
    assert each(game, "hand")[0] == cards(wheat=2, ore=3)


@pytest.mark.slow
@pytest.mark.parametrize("compliance", ["always", "choice"])
def test_hidden_cards_and_coming_dice_change_none_of_its_choices(compliance):
    budgets = {"embargoes": 2, "blocks": 6, "force_accepts": 6, "compliance": compliance}
    game, phases, changed = catan_v0.game(seed=1, **budgets), set(), 0
    while not game.over:
        other = game.resample_hidden(game.seat, seed=len(phases) + changed)
        view(GameHeader, other._row).advice = view(
            GameHeader, game._row
        ).advice  # the bot's own dice
        action = game.expert_action("search")
        assert other.expert_action("search") == action
        changed += each(other, "hand") != each(game, "hand")
        phases.add(phase(game))
        game.apply(game.expert_action("planner+embargo(2)+block") if game.seat == 3 else action)
    assert changed > 20
    assert phases >= {"opening_road", "main", "answer", "choose", "robber", "steal", "discard"}


@pytest.mark.slow
def test_it_beats_planners_with_trade_and_without_and_its_games_repeat():
    results = arena.play("catan", [QUICK, "planner"], 100, threads=2)
    assert results.agents[0].win_rate > 0.55
    assert results.agents[0].stats["trades"] > 10
    assert results == arena.play("catan", [QUICK, "planner"], 100, threads=1)
    silent = arena.play("catan", [QUICK, "planner"], 400, options={"trading": False})
    assert silent.agents[0].win_rate > 0.35


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"players": 2}, {"players": 3}, {"points_to_win": 5}, {"points_to_win": 12}],
    ids=str,
)
def test_it_wins_other_games_than_the_default(options):
    results = arena.play("catan", [QUICK, "greedy"], 60, options=options)
    assert results.truncated == 0
    assert results.agents[0].win_rate > 1.2 / options.get("players", 4)


def test_it_finishes_a_game_that_it_cannot_lose():
    results = arena.play("catan", ["search(worlds=1, budget=1)", "random"], 40)
    assert results.agents[0].win_rate == 1
    assert results.agents[0].stats["turns"] < 100


@pytest.mark.slow
@pytest.mark.parametrize(("pilot", "talker"), [(QUICK, "planner"), ("planner", QUICK)])
def test_it_can_be_an_autopilot_or_talk_for_one(pilot, talker):
    batch, wins = catan_v0.batch(16, seed=0, opponents="greedy", autopilot=pilot), 0
    batch.reset()
    for _ in range(300):
        wins += batch.step(batch.expert_actions(talker)).rewards[:, 0].sum()
    assert wins > 10


def test_a_game_against_it_is_pickled_with_its_memory():
    env = catan_v0.gym_env(opponents=[QUICK, "greedy", "greedy"])
    observation, _ = env.reset(seed=0)
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(20):
        action = observation["action_mask"].argmax()
        observation = env.step(action)[0]
        np.testing.assert_equal(twin.step(action)[0], observation)


@pytest.mark.parametrize("spec", ["search(budget=0)", "search(budget=2001)", "search(worlds=0)"])
def test_a_budget_out_of_range_is_refused(spec):
    with pytest.raises(ValueError, match=f"parameters of {SEARCH.name}"):
        arena.play("catan", [spec, "planner"], 4)


def test_a_file_that_is_no_network_is_refused(tmp_path):
    np.save(other := tmp_path / "other.npy", np.zeros(3))
    (text := tmp_path / "text.npy").write_text("weights")
    with pytest.raises(ValueError, match=r"other\.npy was not written by"):
        search_with(other)
    with pytest.raises(ValueError, match=r"text\.npy is cut off, or is not a \.npy file"):
        search_with(text)
