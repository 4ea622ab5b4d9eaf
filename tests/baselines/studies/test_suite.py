"""The benchmark's suites and scorecards."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from rich.console import Console
from scipy import stats

from catan_diplo_baselines import arena, suite
from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.arena.statistics.intervals import Estimate, across_runs
from catan_diplo_baselines.suite.output import tables
from catan_diplo_baselines.suite.scenarios import SEED
from catan_diplo_baselines.suite.strength import SUITES
from catan_diplo_env.agents import policies_for, resolve
from catan_diplo_env.games import rules_of
from catan_diplo_train.runs.config import settings_for
from support.playing import all_by_sight
from support.policy_files import trained_with

EACH_SUITE = pytest.mark.parametrize("own", SUITES.values(), ids=SUITES)


def first_legal(observations, masks):
    return masks.argmax(axis=1)


@EACH_SUITE
def test_a_suite_fixes_every_option_and_has_every_kind_of_opponent(own):
    rules = rules_of(own.game)
    assert own.options.keys() == rules.options.model_fields.keys()
    assert own.games % rules.setup(dict(own.options), None).seats == 0
    kinds = {"plain", "persuading", "reciprocal", "emotional", "stance"}
    assert {each.kind for each in own.scenarios} == kinds


@EACH_SUITE
def test_just_the_opponents_that_training_never_meets_are_held_out(own):
    settings = settings_for(rules_of(own.game))
    met = {*settings.priors, settings.teacher}
    assert all(each.held_out == (each.opponent not in met) for each in own.scenarios)


@EACH_SUITE
def test_a_new_version_of_an_opponent_needs_a_new_version_of_the_suite(own):
    agents = [resolve(each.opponent, rules_of(own.game)) for each in own.scenarios]
    assert {part.code.version for agent in agents for part in agent.parts} == {1} == {own.version}


def test_a_spec_brings_no_budget_of_its_own():
    greedy = "planner+force_accept(at_vp=0, moves=unlimited)+block(at_vp=0, moves=unlimited)"
    (matches,) = suite.run("catan", greedy, games=12).matches
    for name, match in matches.items():
        most = {column: match.values(column, 0).max() for column in ("force_accepts", "blocks")}
        assert most == {"force_accepts": 8 * (name == "force"), "blocks": 8 * (name == "block")}


def test_a_scenario_is_the_arenas_match_and_the_means_are_over_scenarios():
    card, own = suite.run("catan", ["greedy", "planner"], games=24), SUITES["catan"]
    alone = arena.play("catan", ["greedy", "planner+tft"], 24, SEED, own.options)
    line, lines = card.lines(0)["tft"], card.lines(0)
    assert (line.win_rate, line.score) == (alone.mean("win", 0), alone.mean("score", 0))
    assert line.opponent_score.ci == pytest.approx(alone.mean("score", 1).ci)
    assert line.opponent_win_rate.ci == pytest.approx(alone.mean("win", 1).ci)
    scores = [lines[each.name].score.mean for each in own.scenarios]
    assert lines["all"].score.mean == pytest.approx(np.mean(scores))
    assert lines["held out"].score.mean == pytest.approx(np.mean(scores[2:]))
    assert card.lines(1)["planner"].win_rate.mean == 0.25
    with pytest.raises(TypeError, match="An agent's index"):
        card.lines("planner")
    assert card.across_policies() is None


@pytest.mark.slow
def test_policies_are_averaged_as_seeds_and_bots_are_not():
    card = suite.run("diplomacy", [first_legal, "dumbbot", all_by_sight], games=7)
    across, (one, other) = card.across_policies()["all"], (card.lines(n)["all"] for n in (0, 2))
    assert across.score.mean == pytest.approx((one.score.mean + other.score.mean) / 2)
    assert card.as_dict()["across_policies"]["agents"] == [0, 2]
    assert card.sheets()[-1].title == "Across 2 training seeds"
    assert 0 <= across.win_rate.ci[0] <= across.win_rate.ci[1] <= 1


def test_an_interval_across_seeds_is_students_and_never_narrower_than_that_of_the_games():
    means = np.array([0.30, 0.42, 0.35, 0.33])
    expected = stats.t.interval(0.95, 3, means.mean(), stats.sem(means))
    assert across_runs(Estimate(0.35, (0.35, 0.35)), means).ci == pytest.approx(expected)
    alike = across_runs(Estimate(0.35, (0.3, 0.45)), np.full(4, 0.35))
    assert alike.ci == pytest.approx((0.3, 0.45))


@pytest.mark.slow
@pytest.mark.parametrize("game", SUITES)
def test_the_command_gives_the_same_figures_twice_and_never_overwrites(game, command):
    printed = json.loads(command(f"benchmark {game} greedy --games 14 --out first --json"))
    table = command(f"benchmark {game} greedy --games 14 --out second --threads 1")
    assert printed == json.loads(Path("second/results.json").read_text())
    assert (printed["suite"], printed["standard"]) == (f"{game}-suite-1", False)
    assert f"but not at its {SUITES[game].games:,} games" in table
    assert "| stance † |" in Path("first/report.md").read_text(encoding="utf-8")
    assert Path("first/plots.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(SystemExit, match="never overwritten"):
        command(f"benchmark {game} greedy --out first")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("catan", "at least one agent"),
        ("catan planner Planner", "planner is repeated"),
        ("catan dumbbot", "Unknown agent 'dumbbot'"),
        ("catan greedy --games 0", "games"),
        ("catan greedy --seed 1", "--seed"),
        ("catan greedy --option players=3", "--option"),
    ],
)
def test_bad_arguments_are_refused_and_leave_nothing_behind(arguments, message, command):
    with pytest.raises(SystemExit, match=message):
        command(f"benchmark {arguments}")
    assert not list(Path().iterdir())


def test_one_file_is_not_two_seeds(command):
    shutil.copy(policies_for("catan")["learned"].path, "own.safetensors")
    shutil.copy("own.safetensors", "copy.safetensors")
    for other in (str(Path("own.safetensors").absolute()), "copy.safetensors"):
        with pytest.raises(SystemExit, match="are the same file"):
            command("benchmark catan own.safetensors", other)


@pytest.mark.slow
def test_no_opponent_that_a_policy_file_trained_against_is_held_out(tmp_path):
    league = {"planner+tft": 1, "planner+dett": 0, "self": 1, "../other.safetensors": 1}
    file = trained_with(tmp_path / "a.safetensors", opponents=league, teacher="planner+stance")
    card = suite.run("catan", [file, "greedy"], games=1)
    data, usual = card.as_dict(), SUITES["catan"].held_out
    own = [name for name in usual if name not in ("tft", "stance")]
    assert [agent["held_out"] for agent in data["agents"]] == [own, usual]
    assert [each["name"] for each in data["scenarios"] if each["held_out"]] == own
    for agent, (sheet, names) in enumerate(zip(card.sheets(), (own, usual), strict=True)):
        assert [row[0] for row in sheet.rows if "†" in row[0]] == [f"{name} †" for name in names]
        lines = card.lines(agent)
        scores = [lines[name].score.mean for name in names]
        assert lines["held out"].score.mean == pytest.approx(np.mean(scores))


@pytest.mark.parametrize(
    ("spec", "met"),
    [
        ("Planner + Force-Accept", {"force"}),
        ("planner+embargo(at_vp=3)", {"embargo"}),
        ("planner+emotions+tft", {"emotions", "tft"}),
        ("my_bot+tft", set()),
        ("runs/tft/policy.safetensors", set()),
    ],
)
def test_an_opponent_is_met_in_any_spelling_and_with_any_parameters(spec, met):
    assert (
        set(SUITES["catan"].held_out) - set(SUITES["catan"].after_training([spec]).held_out) == met
    )


def test_a_policy_that_met_every_opponent_has_no_mean_over_none():
    def veteran(observations, masks):
        return first_legal(observations, masks)

    veteran.trained_against = [each.opponent for each in SUITES["diplomacy"].scenarios]
    card = suite.run("diplomacy", [veteran, first_legal], games=1)
    assert "held out" in card.lines(1)
    assert "held out" not in {*card.lines(0), *card.across_policies()}
    rows = [label.get_text() for label in card.figure().axes[0].get_yticklabels()]
    assert rows == list(card.lines(1))


def test_an_autopilot_is_named_and_is_not_standard():
    card = suite.run("catan", all_by_sight, games=4, autopilot="planner")
    assert card.title.startswith("catan-suite-1 with autopilot=planner")
    assert card.lines(0)["all"].score.mean > 4
    assert all(line.score.ci[0] >= 0 for line in card.lines(0).values())


def test_a_table_fits_eighty_columns():
    widest = Estimate(0.525, (0.494, 1.0)), Estimate(10.1, (10.05, 10.15))
    lines = dict.fromkeys(["emotions", "held out"], suite.Line(*widest, *widest))
    assert Console(width=200).measure(tables.sheet("planner", SUITES["catan"], lines)).maximum <= 80


def test_a_name_stays_text_in_a_report():
    sheet = Sheet("<b>_a_/[x](y)\n*", ["a|b", "p"], [["force_accept", "< 0.001"]])
    title, _, header, _, row = sheet.markdown().splitlines()
    assert title == r"## \<b>\_a\_/\[x](y) \*"
    assert (header, row) == (r"| a\|b | p |", "| force_accept | < 0.001 |")
