"""A 95% interval covers the long-run figure about 95% of the time.

CATAN_DIPLO_TEST_SCALE=5 with `-s` prints the table in docs/reference/arena.md.
"""

import dataclasses
import os

import numpy as np
import pytest
from scipy import stats

from catan_diplo_baselines import arena
from catan_diplo_baselines.arena.statistics.intervals import (
    difference_of,
    exact_share_of,
    mean_of,
    share_of,
)
from catan_diplo_baselines.catan.greedy import GREEDY
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import pick
from catan_diplo_env.core.compiler import compiled, copy, local

SCALE = float(os.environ.get("CATAN_DIPLO_TEST_SCALE", "1"))
SEEDS, SIZES = int(200 * SCALE), (20, 100, 1000) if SCALE > 1 else (40,)
LONG_RUN = SEEDS * max(SIZES) // 2
DEALS = np.arange(400) // 4
choose_greedily = GREEDY.choose


@compiled
def choose_with_rare_slips(game, seat, legal, mind):
    # The draw is from a copy of the stream, so that all other moves are exactly greedy's.
    stream = local(rng.Stream)
    copy(stream, mind.rng)
    if rng.below(stream, 4000) == 0:
        return pick(legal, mind.rng)
    return choose_greedily(game, seat, legal, mind)


TWIN = dataclasses.replace(GREEDY, name="twin", choose=choose_with_rare_slips)
RIVALS = {"even": "greedy(noise=0.02)", "lopsided": "greedy(noise=0.5)", "near twins": TWIN}


def estimates(rival, games, seed):
    comparison = arena.compare("catan", rival, "greedy", "greedy", games, seed, threads=1)
    match = comparison.first
    return {
        "win rate": match.mean("win", 0),
        "pooled": match.mean("win", 1),
        "score": match.mean("score", 0),
        "win lead": match.difference("win", 0, 1),
        "compared wins": comparison.difference("win"),
        "compared scores": comparison.difference("score"),
    }


def covers(estimate, truth):
    return estimate.ci[0] <= truth <= estimate.ci[1]


@pytest.mark.slow
@pytest.mark.parametrize("match", RIVALS)
def test_intervals_of_real_games_cover_the_long_run(match):
    truths = {name: e.mean for name, e in estimates(RIVALS[match], LONG_RUN, SEEDS).items()}
    print(f"\n{match}:", {name: round(truth, 4) for name, truth in truths.items()})
    for games in SIZES:
        runs = [estimates(RIVALS[match], games, seed) for seed in range(SEEDS)]
        rates = [np.mean([covers(run[name], truths[name]) for run in runs]) for name in truths]
        print(f"| {match} | {games:,} |", *(f"{rate:.1%} |" for rate in rates))
        assert min(rates) > 0.95 - 3.5 * np.sqrt(0.95 * 0.05 / SEEDS)


@pytest.mark.parametrize("luck_of_the_deal", [0.0, 0.25])
def test_intervals_are_no_wider_than_they_need_to_be(luck_of_the_deal):
    chance, covered = np.random.default_rng(0), []
    for _ in range(1500):
        odds = 0.3 + chance.choice([-luck_of_the_deal, luck_of_the_deal], 100)[DEALS]
        one, other = (chance.random((2, 400)) < odds).astype(float)
        found = share_of(one, DEALS), mean_of(one, DEALS), difference_of(one, other, DEALS, 1)
        covered.append(list(map(covers, found, (0.3, 0.3, 0))))
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 3, abs=0.018)


@pytest.mark.parametrize("differing_deals", [0.5, 2, 3.5, 6, 15])
def test_intervals_hold_when_few_deals_differ_and_all_one_way(differing_deals):
    even = (np.arange(400) % 4 == 0).astype(float)
    truth, covered = differing_deals / 400, np.zeros(2)
    for count in range(50):
        ahead = even + ((np.arange(400) % 4 == 1) & (count > DEALS))
        found = share_of(ahead, DEALS), difference_of(ahead, even, DEALS, 1)
        hits = list(map(covers, found, (0.25 + truth, truth)))
        covered += stats.binom.pmf(count, 100, differing_deals / 100) * np.array(hits)
    assert covered.min() > 0.94


def test_a_p_value_is_below_5_percent_just_when_the_interval_lacks_zero():
    chance, verdicts = np.random.default_rng(1), set()
    for _ in range(1000):
        games = chance.integers(1, 200)
        one, other = chance.poisson(chance.random((2, 1)) ** 4, (2, games)).astype(float)
        difference = difference_of(one, other, DEALS[:games], 1)
        verdicts.add((difference.p_value < 0.05, covers(difference, 0)))
    assert verdicts == {(True, False), (False, True)}


def test_with_much_evidence_a_difference_is_the_paired_t_test_of_the_deals():
    one, other = np.random.default_rng(2).normal([[0.05], [0]], 1, (2, 4000))
    difference = difference_of(one, other, np.arange(4000) // 4, 1)
    expected = stats.ttest_rel(*(values.reshape(-1, 4).mean(axis=1) for values in (one, other)))
    assert difference.ci == pytest.approx(tuple(expected.confidence_interval()), abs=2e-4)
    assert difference.p_value == pytest.approx(expected.pvalue, rel=0.05)


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 4), (0, 40), (400, 400)])
def test_with_one_deal_or_one_outcome_the_interval_is_wilsons(wins, games):
    interval = share_of((np.arange(games) < wins).astype(float), DEALS[:games]).ci
    assert interval == pytest.approx(stats.binomtest(wins, games).proportion_ci(method="wilson"))


@pytest.mark.parametrize("games", [1, 2, 5, 10, 20, 100])
def test_an_exact_interval_covers_any_win_rate_after_any_few_games(games):
    numbers, wins, rates = np.arange(games), np.arange(games + 1), np.linspace(0.001, 0.999, 999)
    found = [exact_share_of((numbers < each).astype(float), numbers) for each in wins]
    covered = [[covers(estimate, rate) for estimate in found] for rate in rates]
    assert (stats.binom.pmf(wins, games, rates[:, None]) * covered).sum(axis=1).min() >= 0.95
    assert found[0].ci == pytest.approx(stats.binomtest(0, games).proportion_ci(method="exact"))
