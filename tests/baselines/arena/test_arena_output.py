"""Tables, JSON, CSV and plots."""

import csv
import dataclasses
import json

import matplotlib
import numpy as np
import pytest
from rich.console import Console

from catan_diplo_baselines import arena
from support import commons

LONG = "planner+embargo(at_vp=7, moves=4, turns=4)+force_accept"
TRICKY = r"=1+[bold]$\nope$:smile:"
STATISTICS = ("offers", "trades", "received", "embargoes", "blocks", "force_accepts", "followed")


def named(name):
    def policy(observations, masks):
        return masks.argmax(axis=1)

    policy.__name__ = name
    return policy


def statistics(setup, memories):
    score = commons.statistics(setup, memories)["score"]
    return {name: score * 100 * (n % 2) for n, name in enumerate(STATISTICS)} | {"score": score}


RULES = dataclasses.replace(commons.RULES, statistics=statistics)
CONTESTS = {
    "match": lambda one, other, **more: arena.play(RULES, [one, other], **more),
    "comparison": lambda one, other, **more: arena.compare(RULES, one, other, other, **more),
    "ladder": lambda one, other, **more: arena.ladder(RULES, [one, other], **more),
}


@pytest.fixture(params=CONTESTS)
def contest(request):
    return lambda one, games=40: CONTESTS[request.param](
        one, "random", games=games, options={"players": 4, "rounds": 3}
    )


def printed(report):
    console = Console(width=80)
    with console.capture() as capture:
        console.print(report)
    return capture.get()


@pytest.mark.parametrize("spec", [LONG, TRICKY, "[bold]short"])
def test_tables_keep_a_spec_whole_at_80_columns(contest, spec):
    text = printed(contest(named(spec)))
    assert spec in text
    assert "0 cut off" in text
    assert "…" not in text


def test_statistics_that_are_zero_for_all_share_a_line_and_stay_in_the_json():
    results = arena.play(RULES, [named(LONG), "random"], 8, options={"players": 4})
    assert "Zero for all: offers, received, blocks, followed" in printed(results)
    assert tuple(results.as_dict()["agents"][0]["stats"]) == STATISTICS


def test_a_table_too_wide_continues_below():
    agents = [named(f"agent number {number}") for number in range(12)]
    results = arena.play(RULES, agents, 24, options={"players": 12, "rounds": 2})
    lines = [line.split() for line in printed(results).splitlines() if line.startswith("trades")]
    assert len(lines) > 1
    assert [cell for line in lines for cell in line[1:]] == [
        f"{agent.stats['trades']:.2f}" for agent in results.agents
    ]


def test_a_single_game_gives_strict_json_a_table_and_a_plot(contest, tmp_path):
    report = contest(named("one"), games=1)
    assert json.loads(json.dumps(report.as_dict(), allow_nan=False)) == report.as_dict()
    assert report.matches[0].as_dict()["agents"][0]["mean_score_ci"] == [None, None]
    assert "inf" not in printed(report)
    report.figure().savefig(tmp_path / "plot.png")
    assert (tmp_path / "plot.png").stat().st_size > 10_000


def test_a_spec_is_no_mathtext_in_a_plot_and_no_formula_in_the_csv(contest, tmp_path):
    report = contest(named(TRICKY))
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        report.figure().savefig(tmp_path / "plot.svg")
    assert f"{TRICKY}</text>" in (tmp_path / "plot.svg").read_text()
    report.write_csv(tmp_path / "games.csv")
    first = next(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    assert first["player_0_agent"] == f"'{TRICKY}"


@pytest.mark.slow
def test_the_csv_has_each_game_by_seat(tmp_path):
    specs = ["greedy", "random", "greedy(noise=0.5)"]
    results = arena.play("catan", specs, 4100, options={"players": 3, "turn_limit": 30})
    results.write_csv(tmp_path / "games.csv")
    games = np.genfromtxt(tmp_path / "games.csv", None, delimiter=",", names=True)
    assert np.array_equal(3 * games["deal"] + games["rotation"], np.arange(4100))
    assert 0 < games["truncated"].sum() == results.truncated < 4100
    assert games["steps"].sum() == results.steps
    assert games["player_1_agent"][:3].tolist() == [specs[1], specs[0], specs[2]]
    for agent, spec in enumerate(specs):
        for column in results.columns:
            own = sum(
                games[f"player_{seat}_{column}"] * (games[f"player_{seat}_agent"] == spec)
                for seat in range(3)
            )
            assert np.array_equal(own, results.values(column, agent))
