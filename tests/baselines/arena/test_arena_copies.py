"""Copies of one game are no further evidence, and the output says how many games were distinct."""

import csv
import json

import numpy as np
import pytest
from rich.console import Console
from scipy import stats

from catan_diplo_baselines import arena, suite
from catan_diplo_baselines.arena.statistics.intervals import exact_share_of
from catan_diplo_baselines.arena.statistics.sample import Sample
from catan_diplo_baselines.studies.statecraft.effects import effect
from catan_diplo_baselines.studies.study import Series, Study, percent
from catan_diplo_env.viewer import read_replays
from support import commons
from support.playing import by_seeds, deterministic

ONE_YEAR = {"last_year": 1901, "press": False}
TWO_YEARS = {"last_year": 1902, "press": False}


def printed(report):
    console = Console(width=200)
    with console.capture() as capture:
        console.print(report)
    return capture.get()


def figures(data):
    """All of a report's numbers but its counts of games and steps."""
    if isinstance(data, dict):
        counts = ("games", "steps", "truncated")
        data = [value for name, value in data.items() if name not in counts]
    if isinstance(data, list):
        return [figure for value in data for figure in figures(value)]
    return [data]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("contest", "games", "distinct"),
    [
        (lambda a, b, c, n: arena.play("diplomacy", [a, b], n, options=TWO_YEARS), 7, 7),
        (lambda a, b, c, n: arena.play("diplomacy", [a, a], n, options=TWO_YEARS), 1, 1),
        (lambda a, b, c, n: arena.compare("diplomacy", a, b, c, n, options=TWO_YEARS), 7, 14),
        (lambda a, b, c, n: arena.ladder("diplomacy", [a, b, c], n, options=TWO_YEARS), 14, 42),
    ],
    ids=["match", "one agent", "comparison", "ladder"],
)
def test_playing_the_same_games_again_changes_no_figure(contest, games, distinct):
    once, often = (contest(*map(deterministic, (1, 2, 3)), games * times) for times in (1, 14))
    assert figures(often.as_dict()) == pytest.approx(figures(once.as_dict()))
    assert often.distinct_games == often.as_dict()["distinct_games"] == distinct
    assert f"0 cut off, {distinct} distinct" in printed(often)


def test_one_bot_in_all_seats_plays_one_game_a_deal(face):
    seats = face.rules.setup({}, None).teams
    options = {"turn_limit": 4} if "turn_limit" in face.rules.options.model_fields else {}
    same = arena.play(face.rules, ["random"] * seats, 3 * seats, options=options)
    assert same.distinct_games == 3
    assert all(role.distinct_games == 3 for role in same.agents[0].roles.values())
    mixed = arena.play(face.rules, [deterministic(0), "random"], 3 * seats, options=options)
    assert mixed.distinct_games == 3 * seats


def test_the_csvs_last_column_is_shared_by_copies_alone(tmp_path):
    agents = map(deterministic, (1, 2, 3))
    arena.compare("diplomacy", *agents, 21, options=ONE_YEAR).write_csv(tmp_path / "games.csv")
    header, *rows = csv.reader((tmp_path / "games.csv").read_text().splitlines())
    assert header[-1] == "distinct_game"
    assert [int(row[-1]) for row in rows] == [*range(7)] * 3 + [*range(7, 14)] * 3


def test_the_same_actions_on_another_board_are_another_game():
    agents = [lambda _, masks: masks.argmax(axis=1)] * 2
    assert arena.play("catan", agents, 20, options={"turn_limit": 1}).distinct_games == 5


@pytest.mark.slow
def test_other_actions_to_the_same_end_are_another_game(tmp_path):
    options = {"last_year": 1901, "press": False, "turn_limit": 2}
    results = arena.play("diplomacy", ["greedy"] * 7, 700, options=options, record=tmp_path / "a")
    moves = [tuple(replay.actions) for replay in read_replays(tmp_path / "a")]
    assert len(set(moves)) == len(moves) == results.distinct_games


@pytest.mark.slow
def test_a_powers_intervals_are_those_of_each_game_taken_once():
    results = arena.play("diplomacy", ["dumbbot"] * 7, 140, options=TWO_YEARS)
    for seat, role in enumerate(results.agents[0].roles.values()):
        wins = results.records.columns["win"][::7, seat]
        assert (role.games, role.distinct_games) == (140, 20)
        assert role.win_rate_ci == pytest.approx(exact_share_of(wins, np.arange(20)).ci)


def test_a_twin_under_another_name_makes_a_powers_intervals_no_narrower():
    one, twin = by_seeds(), by_seeds()
    alone = arena.play("diplomacy", [one, one], 35, options=TWO_YEARS).agents[0].roles
    beside = arena.play("diplomacy", [twin, one], 35, options=TWO_YEARS).agents[1].roles
    for power, role in alone.items():
        assert beside[power].win_rate_ci == pytest.approx(role.win_rate_ci)
        assert beside[power].mean_score_ci == pytest.approx(role.mean_score_ci)


def test_a_comparison_is_no_surer_than_its_match_with_fewer_distinct_games():
    one, opponent = deterministic(1), deterministic(2)
    comparison = arena.compare("diplomacy", one, "random", opponent, 70, options=TWO_YEARS)
    assert [agent["distinct_games"] for agent in comparison.as_dict()["agents"]] == [7, 70]
    assert comparison.difference("score").p_value == 1
    assert "Distinct: 7 of the first's games, 70 of the second's" in printed(comparison)


def test_a_ladder_weighs_each_pair_by_its_own_distinct_games():
    agents = [deterministic(1), deterministic(2), "random"]
    ladder = arena.ladder("diplomacy", agents, 140, options=ONE_YEAR)
    assert [pair["distinct_games"] for pair in ladder.as_dict()["pairs"]] == [14, 140, 140]
    assert ladder.agents[2].sigma < 0.8 * ladder.agents[0].sigma
    assert "distinct games" in printed(ladder)


def test_games_that_repeat_by_chance_keep_their_weight_in_the_mean():
    options = {"players": 2, "rounds": 1}
    results = arena.play(commons.RULES, ["random", deterministic(0)], 2000, options=options)
    assert results.distinct_games < results.games
    assert results.agents[0].mean_score == pytest.approx(results.values("score", 0).mean())
    sample = Sample.of(np.array([9, 9, 9, 4, 9, 5]), np.arange(6) // 2 * 3)
    assert (sample.size, sample.deals.tolist()) == (36 / 18, [0, 0, 0, 1, 0, 2])


@pytest.mark.slow
def test_a_benchmark_counts_the_distinct_games_of_a_bot_against_itself():
    card = suite.run("diplomacy", "greedy", games=14)
    assert card.distinct_games == card.as_dict()["distinct_games"] == 7 * 14 + 2
    assert "100 distinct" in card.heading
    assert card.lines(0)["greedy"].win_rate == card.matches[0]["greedy"].mean("win", 0)
    assert np.ptp(card.lines(0)["greedy"].win_rate.ci) > 0.5


def test_a_study_says_how_many_games_were_distinct_and_tests_each_once():
    series = Series("diplomacy", {"fixed": [deterministic(1), deterministic(2)]}, TWO_YEARS)
    outcome = Study("", [series], 70, 7, list, None).run()
    assert outcome.heading.endswith(", 7 distinct")
    assert json.loads(json.dumps(outcome.as_dict()))["cells"][0]["distinct_games"] == 7
    assert percent(outcome.cells["fixed"], "win", "score").ci[1] == np.inf

    changes, games = np.array([1.0, 2, 0, 3, 1, 2]), np.arange(60)
    found = effect(np.tile(changes, 10), np.zeros(60), Sample.of(games % 6, games))
    assert found.p_value == pytest.approx(stats.ttest_1samp(changes, 0).pvalue)
    assert found.ci == pytest.approx(effect(changes, np.zeros(6)).ci)
