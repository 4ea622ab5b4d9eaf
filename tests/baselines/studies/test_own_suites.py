"""Users' scenarios and suites, in Python and in TOML."""

import json
import re
import shutil
from pathlib import Path

import pytest

from catan_diplo_baselines import arena, suite
from catan_diplo_baselines.suite import Scenario, Suite
from catan_diplo_baselines.suite.catalogue import SOCIAL_FILES
from catan_diplo_baselines.suite.scenarios import SEED

TOML = """\
name = "own-1"
game = "catan"
games = 8

[options]
points_to_win = 5

[[scenarios]]
name = "uniform"
skill = "beat the greedy"
opponents = "greedy"

[[scenarios]]
name = "mixed"
opponents = ["random", "planner"]
copies = 2
held_out = false
options = { trading = false }
"""
MIXED = {"copies": 2, "held_out": False, "options": {"trading": False}}
OWN = Suite(
    name="own-1",
    game="catan",
    games=8,
    options={"points_to_win": 5},
    scenarios=[
        Scenario(name="uniform", skill="beat the greedy", opponents="greedy"),
        Scenario(name="mixed", opponents=["random", "planner"], **MIXED),
    ],
)
REFERENCES = 'games = 8\nfixed = ["random", "greedy"]\ninformed = "planner"'
PILOTED = '[[tracks]]\nname = "conduct"\nautopilot = "planner"'


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_file_gives_the_same_suite_as_python(encoding, newline, tmp_path):
    (path := tmp_path / "Own.TOML").write_text(TOML, encoding, newline=newline)
    assert suite.suite_of("catan", path) == suite.suite_of("Catan", str(path)) == OWN


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("games = 8", "game_count = 8", r"'game_count' is unknown \(choose from: name, game"),
        ("games = 8", "games = 1.000", "might mark thousands"),
        ("games = 8", "games = ", "not valid TOML"),
        ('game = "catan"', 'game = "diplomacy"', "a suite for diplomacy, not for catan"),
        ('game = "catan"', 'game = "chess"', "Unknown game"),
        ("own-1", "Catan-Social-1", "reserved for a built-in suite"),
        ("own-1", "diplomacy-suite-2", "reserved for a built-in suite"),
        ("copies", "copys", r"Bad scenario 2 in own.toml: 'copys' is unknown \(choose from"),
        ("copies = 2", "copies = 0", "copies: must be at least 1"),
        ("copies = 2", "copies = 4", "'mixed' of own-1: 4 copies leave none of 4 seats"),
        ("copies = 2", "copies = 1", "one for each of the other 3, not 2"),
        ('["random", "planner"]', "[]", "one for each of the other 2, not 0"),
        ('["random", "planner"]', "{ random = 2 }", "must be a spec or a list of specs"),
        ('"random"', '"planner+grumpy"', "'mixed' of own-1: Unknown modifier 'grumpy'"),
        ('"mixed"', '" Uniform"', "2 scenarios are called 'uniform'"),
        ('"mixed"', '"Held  out"', "reserved for a mean"),
        ('"mixed"', '" "', "name: it is empty"),
        ('"mixed"', r'"\u001b[31m"', "control character"),
        ("trading = false", "players = 3", "It has 3 seats"),
        ("trading = false", "trade = false", "'mixed' of own-1: Bad options: 'trade' is unknown"),
        ("points_to_win = 5", 'autopilot = "planner"', "options of own-1: .*'autopilot' is unkn"),
        ("[options]", "[tracks]", r"begin each of the tracks with a line \[\[tracks\]\]"),
        ("[options]", f"{PILOTED}\n[options]", "'mixed' of own-1: An autopilot would leave noth"),
        ('"random"', '"lost.safetensors"', "'mixed' of own-1: There is no policy file"),
        ("games = 8", 'fixed = ["greedy"]', "both `fixed` and `informed`"),
        ("games = 8", REFERENCES.replace("random", "Planner"), "planner is repeated"),
        ("games = 8", REFERENCES.replace("random", "dumbbot"), "references of own-1: Unknown"),
        ("games = 8", f'{REFERENCES}\nfrozen = "lost.json"', "lost.json: No such file"),
    ],
)
def test_a_fault_is_named_before_any_game(old, new, message, command):
    Path("own.toml").write_text(TOML.replace(old, new))
    with pytest.raises(SystemExit, match=message):
        command("benchmark catan greedy --suite own.toml")
    assert list(Path().iterdir()) == [Path("own.toml")]


def test_a_changed_built_in_suite_cannot_keep_its_name(tmp_path):
    copy = Path(shutil.copy(SOCIAL_FILES["catan"], tmp_path))
    eased = suite.suite_of("catan")
    eased.options["points_to_win"] = 3
    for changed in (copy, eased, suite.suite_of("catan", "social").model_copy(update={"games": 4})):
        with pytest.raises(ValueError, match="reserved"):
            suite.run("catan", "greedy", suite=changed)
    assert suite.suite_of("catan").options["points_to_win"] == 10


def test_figures_are_per_seat_and_without_references_there_is_no_social_score():
    card = suite.run("catan", "greedy", suite=OWN)
    lines, data, mixed = card.lines(0), card.as_dict(), card.matches[0]["mixed"]
    assert [(each.spec, each.seats) for each in mixed.agents] == [
        ("greedy", 2),
        ("random", 1),
        ("planner", 1),
    ]
    assert mixed.options["trading"] is False
    assert len({tuple(each) for each in mixed.records.positions}) > 1
    assert lines["mixed"].win_rate == mixed.mean("win", 0)
    assert lines["mixed"].win_rate.mean + lines["mixed"].opponent_win_rate.mean == 0.5
    assert lines["all"].win_rate.mean == (0.25 + lines["mixed"].win_rate.mean) / 2
    alone = arena.play("catan", ["greedy", "greedy"], 8, SEED, OWN.options)
    assert card.matches[0]["uniform"].records == alone.records
    assert (card.title, data["standard"]) == ("own-1 (a custom suite)", False)
    assert data["scenarios"][1] == {"name": "mixed", "skill": "", **MIXED} | {
        "opponents": ["random", "planner"]
    }
    assert "social_score" not in data["agents"][0]
    with pytest.raises(ValueError, match="no social score"):
        card.social_score(0)


@pytest.mark.parametrize(
    ("met", "held_out"),
    [
        (["planner+tft"], ["mixed", "file"]),
        (["planner+tft", "planner+dett(decay=0.5)", "greedy"], ["file"]),
        (["other.safetensors", "planner+tft+dett"], ["mixed", "file"]),
        (["rival.safetensors"], ["mixed"]),
    ],
)
def test_a_scenario_is_held_out_while_one_of_its_opponents_was_not_met(met, held_out):
    scenarios = [
        Scenario(name="mixed", opponents=["planner+tft", "planner+dett", "greedy"]),
        Scenario(name="file", opponents=Path("rival.safetensors")),
    ]
    own = Suite(name="own", game="catan", scenarios=scenarios)
    assert own.after_training(met).held_out == held_out


def test_frozen_references_are_found_beside_the_file_and_refused_once_stale(tmp_path):
    text = TOML.replace("games = 8", REFERENCES)
    (path := tmp_path / "own.toml").write_text(text)
    frozen = suite.freeze("catan", path)
    assert frozen.games == {"whole": 80}
    assert frozen.seed != SEED
    frozen.save(tmp_path / "own.references.json")
    path.write_text(text.replace("beat the greedy", "reworded").replace("own-1", "renamed"))
    games = []
    card = suite.run("catan", "greedy", suite=path, progress=games.append)
    assert card.as_dict()["references"]["results"] == frozen.results["whole"]
    assert sum(games) == 2 * 8
    path.write_text(text.replace("trading = false", ""))
    with pytest.raises(ValueError, match="Freeze its references again"):
        suite.run("catan", "greedy", suite=path)
    with pytest.raises(ValueError, match="to freeze"):
        suite.freeze("catan", OWN)


@pytest.mark.slow
def test_users_text_stays_text(command):
    text = r"[red]*a*|<b> $\x$ :+1:"
    suite_file = re.sub('"(own-1|uniform|beat the greedy)"', lambda _: f"'{text}'", TOML)
    Path("own.toml").write_text(suite_file.replace("games = 8", REFERENCES))
    assert command("benchmark catan greedy --suite own.toml --out out").startswith(text)
    report = Path("out/report.md").read_text(encoding="utf-8")
    assert report.count(r"\[red]\*a\*\|\<b> \$\\x\$ :+1:") == report.count("red]") >= 3
    assert json.loads(Path("out/results.json").read_text())["suite"] == text
