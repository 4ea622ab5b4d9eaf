"""Round robins and their ratings."""

import collections
import csv
import itertools

import numpy as np
import pytest
from openskill.models import BradleyTerryFull
from scipy.special import expit

from catan_diplo_baselines import arena
from catan_diplo_baselines.arena.statistics.ratings import rate
from support import commons

SPECS = ["greedy(noise=0.4)", "random", "greedy"]
SCALE = 2**0.5 * BradleyTerryFull().beta  # a lead of this much gives odds of e to 1


def worker(observations, masks):
    return masks.argmax(axis=1)


def taker(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


@pytest.mark.parametrize("seats", [2, 3, 7, 40])
def test_every_agent_has_every_seat_equally_often(seats, tmp_path):
    options = {"players": seats, "rounds": 2}
    ladder = arena.ladder(commons.RULES, [worker, taker, "random"], 9, options=options)
    ladder.write_csv(tmp_path / "games.csv")
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    seated = collections.Counter(
        (row["deal"], seat, row[f"player_{seat}_agent"]) for row in rows for seat in range(seats)
    )
    assert len(rows) >= 3 * 9
    assert len(seated) == len({row["deal"] for row in rows}) * seats * 3
    assert len(set(seated.values())) == 1
    for one, other in itertools.combinations(range(3), 2):
        assert ladder.shares[one, other].mean + ladder.shares[other, one].mean == pytest.approx(1)


@pytest.mark.parametrize("players", [3, 4])
def test_ratings_rank_by_strength_whatever_the_order_of_the_agents(players):
    ladder = arena.ladder("catan", SPECS, 120, options={"players": players})
    assert ladder.ranking == [2, 0, 1]
    backwards = arena.ladder("catan", SPECS[::-1], 120, options={"players": players})
    assert backwards.shares[0, 2].mean == ladder.shares[2, 0].mean > 0.5
    for one, same in zip(ladder.agents, backwards.agents[::-1], strict=True):
        assert (one.mu, one.sigma) == pytest.approx((same.mu, same.sigma))


def test_games_that_nobody_won_are_draws():
    ladder = arena.ladder("catan", SPECS, 8, options={"turn_limit": 1})
    assert [(agent.mu, agent.win_share) for agent in ladder.agents] == [(pytest.approx(25), 0)] * 3
    assert [pair["truncated"] for pair in ladder.as_dict()["pairs"]] == [8, 8, 8]


def test_ratings_recover_true_strengths_and_sigma_is_their_error():
    chance, truth, games = np.random.default_rng(0), np.array([19.0, 23, 26, 27, 30]), 200
    errors = []
    for _ in range(150):
        won = np.triu(chance.binomial(games, expit((truth[:, None] - truth) / SCALE)) / games, 1)
        mu, sigma = np.array(rate(won + np.tril(1 - won.T, -1), games)).T
        errors.append((mu - truth) / sigma)
    assert np.abs(np.mean(errors, axis=0)).max() < 0.3
    assert 0.7 < np.std(errors) < 1


@pytest.mark.parametrize("games", [2, 1000, 100_000_000])
def test_agents_that_win_or_lose_everything_get_finite_ratings_in_order(games):
    mu, sigma = np.array(rate(np.tri(6, k=-1), games)).T
    assert (np.diff(mu) > 1).all()
    assert mu.mean() == pytest.approx(25, abs=0.01)
    assert ((sigma > 0.5) & (sigma < 25 / 3)).all()
