"""Wherever a person types a whole number, a mark for thousands never changes it silently."""

import json
from pathlib import Path

import pytest

from catan_diplo_env import catan_v0, realm_v0
from catan_diplo_env.agents import resolve
from catan_diplo_train.runs.config import read_config, settings_for

CATAN = catan_v0.RULES
ARENA = "arena catan --games 1 greedy"
PEOPLE = "[population.revolt]\nsensor.people = {min = %s}\n"


@pytest.mark.parametrize(
    "config",
    [
        "steps = 500.000",
        "steps = +2.500",
        'steps = " 500.000 "',
        "games = 1.000",
        "options.turn_limit = 10.000",
        "options.embargoes = 1.000",
        "options.embargoes = [1.000, 0, 0, 0]",
        "options.blocks = {learner = 1.000}",
        'teacher = "search(budget=2.000)"',
        'opponents = {"search(worlds=1.000)" = 1}',
    ],
)
def test_a_config_with_a_doubtful_number_is_refused(command, config):
    Path("a.toml").write_text(config)
    with pytest.raises(SystemExit, match=r"write \d+\.\d00 without its point"):
        command("train catan --config a.toml")


def test_a_config_keeps_its_clear_numbers_and_its_fractions(tmp_path):
    lines = "steps = 5e5", "games = 1_000", "epochs = 2.0", "gamma = 1.000", "minutes = 1.500"
    (path := tmp_path / "a.toml").write_text("\n".join([*lines, "opponents.greedy = 2.000"]))
    settings = settings_for(CATAN, read_config(path))
    assert (settings.steps, settings.games, settings.epochs) == (500_000, 1000, 2)
    assert (settings.gamma, settings.minutes, settings.opponents) == (1, 1.5, {"greedy": 2})


@pytest.mark.parametrize(
    "line",
    [
        f"{ARENA} random --option embargoes=[1.000,0,0,0]",
        f'{ARENA} random --option blocks={{"learner":1.000}}',
        f"{ARENA} random --option turn_limit=2.500",
        f"{ARENA} random --option turn_limit=1,000",
        f"{ARENA} random --seed 15e-1",
        f"{ARENA} random --seed 1,000",
        f"{ARENA} search(budget=2.000)",
        f"{ARENA} search(1.000)",
        f"{ARENA} search(1,000)",
        f"{ARENA} planner+embargo(turns=1.000)",
        "train catan --steps 1,000",
        'arena realm random random --option minds={"minds":{"a":{"populations":[1.000]}}}',
    ],
)
def test_a_flag_or_a_spec_with_a_doubtful_number_is_refused(command, line):
    with pytest.raises(SystemExit, match=r"thousands|whole number|integer|into <?.*int"):
        command(line)


def test_a_spec_keeps_its_fractions_and_its_values_by_place():
    for typed, plain in [
        ("greedy(noise=1.000)", "greedy(noise=1.0)"),
        ("planner+tft(zeal=2.500)", "planner+tft(zeal=2.5)"),
        ("search(2,100)", "search(worlds=2, budget=100)"),
    ]:
        assert resolve(typed, CATAN).spec == resolve(plain, CATAN).spec


def test_a_position_file_with_a_doubtful_number_is_refused(command):
    position = json.dumps(catan_v0.game(seed=0).position() | {"turn": "TURN"})
    Path("a.json").write_text(position.replace('"TURN"', "1.000"))
    with pytest.raises(SystemExit, match=r"turn: write 1\.000 without its point"):
        command("play catan --position a.json --no-browser")


def test_minds_refuse_a_doubtful_quantity_and_keep_a_share(command):
    Path("minds.toml").write_text(PEOPLE % "2.500")
    Path("a.toml").write_text((PEOPLE % "2.500").replace("[", "[options.minds."))
    for line in ("train realm --option minds=minds.toml", "train realm --config a.toml"):
        with pytest.raises(SystemExit, match=r"sensor\.people\.min: .* Write 2500 or 2\.5$"):
            command(line)
    shares = "sensor.stability = {max = 1.000}\nsensor.mean_loyalty = {max = 1.000}"
    Path("minds.toml").write_text(PEOPLE % "2500" + shares)
    sensors = realm_v0.game(0, minds="minds.toml").position()["minds"]["population"]["revolt"]
    assert sensors["sensor"]["people"] == {"min": 2500}
    assert sensors["sensor"]["stability"] == sensors["sensor"]["mean_loyalty"] == {"max": 1}
