"""Tables whose order is drawn anew for each deal."""

import csv
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

from catan_diplo_baselines.arena.running import shuffling
from catan_diplo_baselines.arena.running.match_runner import MatchRunner
from catan_diplo_env.interfaces.replay import read_replays

TABLE = ["greedy", "greedy", "random", "planner"]


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def play(table, games, game="catan", options=None, threads=1, executor=None, record=None):
    runner = MatchRunner(game, 5, options, threads, executor, record)
    tables = [runner.resolve_agents(table)]
    return runner.play(tables, games, lambda games: None, focal=2, shuffle=True)[0]


def test_every_order_of_six_is_as_likely_and_orders_do_not_come_round_again():
    positions = shuffling._positions(1, range(36_000), 7)
    orders, numbers, counts = np.unique(positions, axis=0, return_inverse=True, return_counts=True)
    assert len(orders) == 720
    assert not positions[:, 0].any()
    assert stats.chisquare(counts).pvalue > 0.01
    assert max(np.mean(numbers[lag:] == numbers[:-lag]) for lag in range(1, 1500)) < 0.01
    assert (shuffling._positions(1, range(700, 710), 7) == positions[700:710]).all()
    assert (shuffling._positions(2, range(10), 7) != positions[:10]).any()


@pytest.mark.parametrize(
    ("game", "table", "options"),
    [
        ("catan", TABLE, {"turn_limit": 40}),
        ("diplomacy", ["greedy"] * 2 + ["random"] * 3 + ["dumbbot"] * 2, {"last_year": 1902}),
    ],
)
def test_figures_go_to_the_agents_that_really_sat_there(game, table, options, tmp_path):
    match = play(table, 3 * len(table), game, options, record=tmp_path / "games.replay")
    replays = list(read_replays(tmp_path / "games.replay"))
    specs = np.array([[player.spec for player in each.players] for each in replays])
    scores = np.array([each.scores for each in replays])
    for number, agent in enumerate(match.agents):
        own = specs == agent.spec
        assert match.values("score", number) == pytest.approx(scores.mean(axis=1, where=own))
        for role, result in zip(range(len(table)), agent.roles.values(), strict=False):
            assert result.mean_score == pytest.approx(scores[own[:, role], role].mean())
    match.write_csv(tmp_path / "games.csv")
    rows = csv.DictReader((tmp_path / "games.csv").read_text().splitlines())
    assert [row["player_1_agent"] for row in rows] == specs[:, 1].tolist()
    by_deal = specs.reshape(3, len(table), len(table))
    assert all((np.roll(deal[0], 1) == deal[1]).all() for deal in by_deal)
    assert len({tuple(deal[0]) for deal in by_deal}) > 1


@pytest.mark.parametrize("last", ["planner", first_legal])
def test_the_orders_do_not_depend_on_the_workers(last):
    table, options = [*TABLE[:-1], last], {"turn_limit": 20}
    with ThreadPoolExecutor(2) as executor:
        shared = play(table, 70, options=options, threads=3, executor=executor).records
    alone = play(table, 70, options=options).records
    assert alone == shared
    assert (alone.positions == shared.positions).all()


def test_focal_copies_are_pooled_apart_from_the_same_agent_among_the_others():
    match = play(["greedy"] * 4, 8)
    assert match.places == [[0, 1], [2, 3]]
    assert match.distinct_games == 2
