"""Matches, comparisons and the strength of the bots."""

import dataclasses

import numpy as np
import pytest
from scipy import stats

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0
from catan_diplo_env.agents import resolve
from support import commons
from support.playing import all_by_sight


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"trading": False}, {"players": 2}], ids=str)
def test_greedy_beats_a_table_of_random(options):
    greedy, _ = arena.play("catan", ["greedy", "random"], 400, options=options).agents
    assert greedy.win_rate_ci[0] > 0.9
    assert greedy.mean_score >= 9.5
    assert greedy.stats["offers"] == 0
    assert (greedy.stats["trades"] > 0) == options.get("trading", True)


def test_copies_of_an_agent_are_pooled_in_the_order_given():
    results = arena.play("catan", ["random", "greedy(0.2)", "Random", "greedy(noise=0.2)"], 200)
    assert [(a.spec, a.seats) for a in results.agents] == [("random", 2), ("greedy(noise=0.2)", 2)]
    assert [a.version for a in results.agents] == [
        resolve(spec, catan_v0.RULES).version for spec in ("random", "greedy")
    ]
    assert sum(a.win_rate * a.seats for a in results.agents) == pytest.approx(1)
    assert results.agents[1].win_rate > 0.45


@pytest.mark.slow
def test_rotation_cancels_the_advantage_of_a_seat():
    # Twins that play alike: each deal is then one game, seen from each of its four seats.
    def twin(observations, masks):
        return all_by_sight(observations, masks)

    options = {"trading": False, "points_to_win": 4}
    first, rest = arena.play("catan", [twin, all_by_sight], 40, options=options).agents
    assert first.win_rate == rest.win_rate == 0.25
    assert first.mean_score == pytest.approx(rest.mean_score)


def test_agents_that_compare_equal_or_not_at_all_are_still_two():
    @dataclasses.dataclass
    class Scorer:
        weights: np.ndarray

        def __call__(self, observations, masks):
            return (masks * self.weights).argmax(axis=1)

    agents = [Scorer(np.ones(len(catan_v0.ACTIONS))) for _ in range(2)]
    assert len(arena.play("catan", agents, 4, options={"turn_limit": 1}).agents) == 2


def test_games_that_are_cut_off_are_counted_and_won_by_nobody():
    results = arena.play("catan", ["greedy", "random"], 30, options={"turn_limit": 5})
    assert (results.games, results.truncated) == (30, 30)
    assert [agent.win_rate for agent in results.agents] == [0, 0]


@pytest.mark.slow
def test_the_arena_agrees_with_playing_through_the_batch():
    batch = catan_v0.batch(600, seed=5, opponents="greedy", seat="random")
    step, results = batch.reset(), np.full(600, np.nan)
    while np.isnan(results).any():
        seats, step = step.seat, batch.step(batch.expert_actions("greedy(noise=0.1)"))
        first = step.ended[np.isnan(results[step.ended])]
        results[first] = step.rewards[first, seats[first]]
    noisy, _ = arena.play("catan", ["greedy(noise=0.1)", "greedy"], 8000).agents
    assert stats.binomtest(int(results.sum()), 600, noisy.win_rate).pvalue > 0.001


@pytest.mark.slow
def test_any_game_plays_and_every_finished_game_is_won_once(face):
    results = arena.play(face.rules, [all_by_sight, "random"], 6)
    one, others = results.agents
    assert (one.seats, others.seats) == (1, results.records.seats - 1)
    wins = results.values("win", 0) + others.seats * results.values("win", 1)
    assert wins == pytest.approx(1 - results.records.truncated)
    assert results.columns == ["win", "score", *one.stats]


def test_ties_share_a_win():
    options = {"only_work": True, "rounds": 2}
    results = arena.play(commons.RULES, ["random"] * 40, 80, options=options)
    assert 0 < results.records.columns["win"].max() < 1
    assert results.agents[0].win_rate == pytest.approx(1 / 40)


def test_values_are_per_game_and_per_seat_and_agree_with_the_summary():
    results = arena.play("catan", ["greedy", "random"], 40)
    greedy, others = results.agents
    trades = results.values("trades", 1)
    assert trades == pytest.approx(results.records.columns["trades"][:, 1:].mean(axis=1))
    assert trades.mean() == pytest.approx(others.stats["trades"])
    assert results.mean("trades", 1).ci == others.stats_ci["trades"]
    assert results.mean("win", 0) == arena.Estimate(greedy.win_rate, greedy.win_rate_ci)
    lead = results.difference("score", 0, 1)
    assert lead.mean == pytest.approx(greedy.mean_score - others.mean_score)
    assert lead.ci[0] > 0
    assert lead.p_value < 0.001
    with pytest.raises(ValueError, match=r"Unknown column 'gold' .*trades"):
        results.values("gold", 0)
    with pytest.raises(ValueError, match="index must be from 0 to 1"):
        results.mean("win", 2)


def test_a_comparison_is_two_matches_on_the_same_deals():
    comparison = arena.compare("catan", "greedy(0.5)", "greedy", "greedy", 400, seed=3)
    assert comparison.first == arena.play("catan", ["greedy(0.5)", "greedy"], 400, seed=3)
    assert [(agent.spec, agent.seats) for agent in comparison.second.agents] == [
        ("greedy", 1),
        ("greedy", 3),
    ]
    noisy, plain = comparison.agents
    wins = comparison.difference("win")
    assert wins.mean == pytest.approx(noisy.win_rate - plain.win_rate)
    assert wins.ci[0] < wins.mean < wins.ci[1] < 0
    assert wins.p_value < 0.001


def test_an_agent_compared_with_itself_plays_the_same_games_yet_the_interval_has_width():
    opponents = ["random", "greedy", "greedy(0.1)"]
    comparison = arena.compare("catan", "greedy(0.2)", "greedy(0.2)", opponents, 100)
    assert comparison.first == comparison.second
    for column in comparison.first.columns:
        difference = comparison.difference(column)
        assert (difference.mean, difference.p_value) == (0, 1)
        assert difference.ci[1] > 3 / 100


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: arena.play("catan", "greedy"), ValueError, "4 seats"),
        (lambda: arena.play("catan", ["greedy", None]), TypeError, "a spec, a path"),
        (lambda: arena.play("catan", ["greedy"] * 2, threads=0), ValueError, "threads must"),
        (lambda: arena.play("catan", ["greedy"] * 2, executor=2), TypeError, "Executor"),
        (lambda: arena.compare("catan", "greedy", "random", []), ValueError, "one opponent"),
        (lambda: arena.compare("catan", "greedy", "random", [None]), TypeError, "a spec"),
        (lambda: arena.ladder("catan", "greedy"), ValueError, "at least two"),
        (lambda: arena.ladder("catan", ["greedy", "Greedy()"]), ValueError, "greedy is repeated"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_users_own_numbers_get_the_arenas_interval():
    results = arena.play("catan", ["greedy", "random"], 24)
    own = results.estimate(results.values("score", 0).tolist())
    assert own == results.mean("score", 0)
    with pytest.raises(ValueError, match="for each of 24 games"):
        results.estimate([1, 2])
