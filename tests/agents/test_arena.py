"""The arena and the strength of the bots."""

import dataclasses

import numpy as np
import pytest
from scipy import stats

from catan_diplo_baselines import arena
from catan_diplo_baselines.arena.intervals import share_interval
from catan_diplo_env import catan_v0
from playing import all_by_sight


@pytest.mark.parametrize("options", [{}, {"trading": False}, {"players": 2}], ids=str)
def test_greedy_beats_a_table_of_random(options):
    greedy, _ = arena.play("catan", ["greedy", "random"], 400, options=options).agents
    assert greedy.win_rate_ci[0] > 0.9
    assert greedy.mean_score >= 9.5
    assert greedy.stats["offers"] == 0
    assert (greedy.stats["trades"] > 0) == options.get("trading", True)


def test_copies_of_an_agent_are_pooled_in_the_order_given():
    results = arena.play("catan", ["random", "greedy(0.2)", "Random", "greedy(noise=0.2)"], 200)
    assert [(a.spec, a.seats, a.version) for a in results.agents] == [
        ("random", 2, 1),
        ("greedy(noise=0.2)", 2, 1),
    ]
    assert sum(a.win_rate * a.seats for a in results.agents) == pytest.approx(1)
    assert results.agents[1].win_rate > 0.45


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


def test_results_repeat_whatever_the_threads_and_differ_by_seed():
    def match(seed, threads):
        return arena.play("catan", ["greedy(0.1)", "greedy"], 2500, seed, threads=threads)

    assert match(1, 1) == match(1, 2)
    assert match(1, 2).agents != match(2, 2).agents


def test_games_that_are_cut_off_are_counted_and_won_by_nobody():
    results = arena.play("catan", ["greedy", "random"], 30, options={"turn_limit": 5})
    assert (results.games, results.truncated) == (30, 30)
    assert [agent.win_rate for agent in results.agents] == [0, 0]


def test_the_arena_agrees_with_playing_through_the_batch():
    batch = catan_v0.batch(600, seed=5, opponents="greedy", seat="random")
    step, results = batch.reset(), np.full(600, np.nan)
    while np.isnan(results).any():
        seats, step = step.seat, batch.step(batch.expert_actions("greedy(noise=0.1)"))
        first = step.ended[np.isnan(results[step.ended])]
        results[first] = step.rewards[first, seats[first]]
    noisy, _ = arena.play("catan", ["greedy(noise=0.1)", "greedy"], 8000).agents
    assert stats.binomtest(int(results.sum()), 600, noisy.win_rate).pvalue > 0.001


@pytest.mark.parametrize("luck_of_the_deal", [0.0, 0.25])
def test_intervals_cover_the_truth_95_times_in_100(luck_of_the_deal):
    chance, deals, covered = np.random.default_rng(0), np.arange(400) // 4, 0
    for _ in range(2000):
        odds = 0.3 + chance.choice([-luck_of_the_deal, luck_of_the_deal], 100)
        low, high = share_interval((chance.random(400) < odds[deals]).astype(float), deals)
        covered += low <= 0.3 <= high
    assert covered / 2000 == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (3, 10), (400, 400)])
def test_with_few_games_or_no_losses_the_interval_is_wilsons(wins, games):
    interval = share_interval((np.arange(games) < wins).astype(float), np.arange(games) // 4)
    assert interval == pytest.approx(stats.binomtest(wins, games).proportion_ci(method="wilson"))
