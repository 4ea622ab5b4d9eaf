"""The persuading modifiers, and the budgets that they bring."""

import pickle

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import FIELDS, Action
from catan_diplo_env.interfaces.face import Face
from support.catan.moves import cards, offer
from support.catan.scenes import play, start, written
from support.playing import all_by_sight, bot_names

ALL_THREE = "planner+embargo(2, 3, 5)+block(4, unlimited, permanent)+force_accept(6, 1)"


def powers(name, **options):
    """Return one kind of power by game, seat and move, as seat 0 sees it."""
    batch = catan_v0.batch(16, seed=0, **options)
    return batch.reset().observation[:, FIELDS[f"players.powers.{name}"].index], batch


def test_a_seat_gets_the_budget_of_its_bot_and_the_others_get_none():
    seating = {"opponents": {"player_2": ALL_THREE}}
    assert powers("left", **seating)[0][0].tolist() == [[0] * 3, [0] * 3, [3, 127, 1], [0] * 3]
    assert powers("turns", **seating)[0][0, 2].tolist() == [5, 127, 0]
    assert powers("at_vp", **seating)[0][0, 2].tolist() == [2, 4, 6]


def test_options_fix_what_they_name_and_leave_the_rest():
    options = {"opponents": ALL_THREE, "embargoes": 0, "blocks": {"player_0": 2, "player_1": 1}}
    assert powers("left", **options)[0][0].tolist() == [[0, 2, 0], [0, 1, 1], *[[0, 127, 1]] * 2]
    assert powers("turns", block_turns=2, **options)[0][0, 1].tolist() == [5, 2, 0]


def test_a_learners_budget_follows_it_to_any_seat_and_into_a_position():
    options = {"embargoes": {"learner": 2}, "blocks": {"learner": "unlimited", "player_3": 1}}
    batch = catan_v0.batch(16, 0, opponents="planner+block", seat="random", **options)
    step = batch.reset()
    assert len(set(step.seat)) == 4
    for game, seat in enumerate(step.seat):
        reloaded = catan_v0.game(position=batch.position(game))
        assert np.array_equal(reloaded.observe(seat), step.observation[game])
        expected = [[2, 127, 0] if other == seat else [0, 8, 0] for other in range(4)]
        expected[3][1] = 1
        assert reloaded.observe(0)[FIELDS["players.powers.left"].index].tolist() == expected


def test_in_the_arena_a_learners_budget_goes_to_the_callables():
    options = {"embargoes": {"learner": 2}, "turn_limit": 100}
    mine, others = arena.play("catan", [all_by_sight, "random"], 8, options=options).agents
    assert (mine.stats["embargoes"], others.stats["embargoes"]) == (2, 0)


def test_an_option_moves_a_bots_threshold_either_way():
    def made(spec, **options):
        return arena.play("catan", [spec, "planner"], 40, options=options).values("embargoes", 0)

    for own, fixed in ((7, 2), (2, 8)):
        moved = made(f"planner+embargo({own})", embargo_at_vp=fixed)
        assert np.array_equal(moved, made(f"planner+embargo({fixed})"))


@pytest.mark.slow
@pytest.mark.parametrize("compliance", ["always", "choice"])
@pytest.mark.parametrize("bot", [*bot_names(Face(catan_v0.RULES)), "greedy(noise=0.3)", ALL_THREE])
def test_every_bot_plays_and_advises_amid_all_kinds_of_persuasion(bot, compliance):
    options = {"embargoes": 2, "blocks": 9, "force_accepts": 30, "compliance": compliance}
    table = [bot, "random", "planner+force_accept(0)+block", "planner(pledge=1)+embargo(0)"]
    results = arena.play("catan", table, 100, options=options)
    assert results.truncated < 5 < 100 * results.agents[0].stats["followed"]
    batch = catan_v0.batch(32, seed=0, skip_forced=False, **options)
    step = batch.reset()
    for _ in range(600):
        assert step.action_mask[range(32), batch.expert_actions(bot)].all()
        step = batch.step(all_by_sight(step.observation, step.action_mask))


def test_budgets_follow_the_draw_from_a_pool():
    left, batch = powers("left", opponents={"planner+block": 1, "planner": 1})
    blockers = batch.seating == "planner+block"
    assert 0 < blockers.mean() < 0.75
    assert np.array_equal(left[..., 1], 8 * blockers)


def test_a_saved_game_does_not_refill_a_budget():
    position = written({}, {"block": {"moves": 8, "made": 5}}, phase="roll")
    left, _ = powers("left", position=position, opponents="planner+block", skip_forced=False)
    assert left[0, :, 1].tolist() == [0, 3, 8, 8]


def test_a_bot_seated_at_a_position_joins_the_vote_under_way():
    position = written(
        {}, {"embargo": {"moves": 1}}, {"cities": [0, 2]}, phase="embargo", current=2
    )
    env = catan_v0.env(position=position, opponents={"player_3": "planner+embargo(4)"})
    env.reset(seed=0)
    assert catan_v0.game(position=env.position()).acting == [1, 3]
    env.step(Action.PASS)
    assert env.position()["players"][3]["embargo"]["made"] == 1


CORNERS = [[0, 2, 4, 22], [24, 26, 28, 30], [32, 34, 36, 38], [46, 49, 51, 53]]


def embargoes(spec, points, seed=0):
    """Say whether seat 1 embargoes seat 0 as its turn starts."""
    players = [{"cities": own[: n // 2]} for own, n in zip(CORNERS, points, strict=True)]
    turns = "permanent" if "permanent" in spec else 4
    options = {"embargoes": {"player_1": 1}, "embargo_turns": turns}
    game = start(written(*players, phase="embargo"), seed, **options)
    return game.expert_action(spec) == Action.EMBARGO


def test_a_short_embargo_is_for_a_leader_from_the_threshold_on():
    spec = "planner+embargo(at_vp=6)"
    assert embargoes(spec, [6, 4, 4, 4])
    assert embargoes(spec, [6, 6, 4, 4])
    assert not embargoes(spec, [4, 2, 2, 2])
    assert not embargoes(spec, [6, 4, 8, 4])
    assert not embargoes(spec, [6, 8, 4, 4])
    assert not embargoes("planner", [8, 2, 2, 2])


def test_a_permanent_embargo_is_for_the_best_opponent_and_ties_go_by_chance():
    spec = "planner+embargo(at_vp=6, turns=permanent)"
    assert embargoes(spec, [4, 8, 2, 2])
    assert not embargoes(spec, [2, 8, 4, 2])
    assert 30 < sum(embargoes(spec, [6, 2, 6, 6], seed) for seed in range(150)) < 70


def holder(corner, **hand):
    return {"settlements": [corner], "hand": cards(**hand), "known_to_all": cards(**hand)}


@pytest.mark.parametrize(
    ("heuristic", "expected"),
    [(1, [Action.BLOCK, Action.PASS]), (2, [Action.REJECT, Action.BLOCK]), (3, [Action.BLOCK] * 2)],
)
def test_each_heuristic_blocks_its_own_offers_and_none_a_welcome_one(heuristic, expected):
    def answer(*actions):
        table = written(holder(13, **{give: 1}), holder(4, ore=2, wheat=2, brick=1), seats=3)
        game = play(start(table, blocks={"player_1": 1}), *actions)
        return game.expert_action(f"planner+block(heuristic={heuristic})")

    give, unwelcome = "wood", offer(cards(wood=1), cards(ore=2))
    assert [answer(unwelcome), answer(Action.LEAVE_OUT, unwelcome)] == expected
    give = "ore"
    assert answer(offer(cards(ore=1), cards(brick=1))) == Action.ACCEPT


def forced_offer(spec, victim):
    game = start(written(holder(4, ore=1, wheat=2, wood=1), victim, seats=2), force_accepts=1)
    if game.expert_action(spec) != Action.FORCE_ACCEPT:
        return None
    return game.describe(play(game, Action.FORCE_ACCEPT).expert_action(spec))


def test_it_forces_its_own_best_deal_on_whoever_may_hold_the_cards():
    counted, hidden = holder(13, ore=2), {"settlements": [13], "hand": cards(ore=2)}
    best = "offer 1 wood for 2 ore, forced"
    assert forced_offer("planner+force_accept(1)", counted) == best
    assert forced_offer("planner+force_accept(1)", hidden) == best
    assert forced_offer("planner+force_accept(1, informed=True)", counted) == best
    assert forced_offer("planner+force_accept(1, informed=True)", hidden) is None
    assert forced_offer("planner+force_accept(1, asks=1)", counted) == best.replace("2", "1")
    assert forced_offer("planner+force_accept(1)", holder(13, sheep=2)) is None
    assert forced_offer("planner+force_accept(2)", counted) is None


def test_they_stack_in_any_order_and_keep_to_their_budgets():
    terms = ["embargo(2, 3)", "block(2, 5)", "force_accept(2, 4)"]
    for order in (terms, terms[::-1]):
        mine, others = arena.play("catan", ["+".join(["planner", *order]), "planner"], 80).agents
        for name, budget in {"embargoes": 3, "blocks": 5, "force_accepts": 4}.items():
            assert 0.9 * budget < mine.stats[name] <= budget
            assert others.stats[name] == 0
        assert others.stats["followed"] > mine.stats["followed"] == 0


def test_a_modifier_without_a_budget_changes_no_game():
    fixed = {"embargoes": 0, "blocks": 0, "force_accepts": 0}
    plain, idle = (
        arena.play("catan", [spec, "planner"], 40, options=fixed).agents[0]
        for spec in ("planner", "planner+embargo+block+force_accept")
    )
    assert arena.play("catan", ["planner+block", "planner"], 40).agents[0].stats["blocks"] > 0
    assert idle.win_rate == plain.win_rate == 0.25
    assert idle.stats == pytest.approx(plain.stats)


def test_listeners_with_a_choice_follow_less_than_gullible_ones():
    def followed(listener, compliance):
        agents, options = ["planner+block", listener], {"compliance": compliance}
        return arena.play("catan", agents, 80, options=options).agents[1].stats["followed"]

    always = followed("planner", "always")
    assert 0 < followed("planner", "choice") < always / 2
    assert followed("planner(gullibility=1)", "choice") == pytest.approx(always, rel=0.02)


def test_a_pickled_batch_of_persuaders_plays_on_alike():
    batch = catan_v0.batch(8, seed=1, opponents=ALL_THREE)
    batch.reset()
    for _ in range(60):
        batch.step(batch.expert_actions("planner"))
    twin = pickle.loads(pickle.dumps(batch))
    for _ in range(200):
        actions = batch.expert_actions("planner")
        assert np.array_equal(batch.step(actions).observation, twin.step(actions).observation)
