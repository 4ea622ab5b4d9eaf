"""The `catan-diplo` command."""

import json
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0
from catan_diplo_train.cli import contests, main
from catan_diplo_train.cli.errors import message_for
from catan_diplo_train.cli.parsing import read_options
from support.playing import run_python

HUGE = "--rollout 4096 --minibatch 9999999 --node-width 512 --node-depth 16"


def test_arena_prints_json(command):
    line = "arena catan greedy random random --games 60 --seed 1 --option players=3 --json"
    results = json.loads(command(line))
    assert results["games"] == 60
    assert [agent["spec"] for agent in results["agents"]] == ["greedy", "random"]
    for agent in results["agents"]:
        assert agent["win_rate_ci"][0] <= agent["win_rate"] <= agent["win_rate_ci"][1]
        assert 2 <= agent["mean_score"] <= 12
        assert agent["stats"]["trades"] > 0


def test_arena_prints_a_table_and_reads_options_as_typed(command):
    board = json.dumps(catan_v0.game(seed=0).position()["board"])
    line = "arena catan greedy random --games 8 --option Trading=off --option turn-limit=1"
    table = command(line, "--option", f"board={board}")
    assert "8 games, 8 cut off" in table
    assert "0.0% to 32.4%" in table


def test_options_may_be_json_lists_and_objects():
    pairs = ["embargoes=[2,0,0,0]", 'board = {"a": 1}', "players=3"]
    assert read_options(pairs) == {"embargoes": [2, 0, 0, 0], "board": {"a": 1}, "players": "3"}


@pytest.mark.parametrize(
    ("line", "expected", "plot", "signature"),
    [
        ("arena", lambda *a: arena.play("catan", ["greedy", "random"], *a), "a.png", b"\x89PNG"),
        ("ladder", lambda *a: arena.ladder("catan", ["greedy", "random"], *a), "a.SVG", b"<?xml"),
        (
            "compare",
            lambda *a: arena.compare("catan", "greedy", "random", "greedy", *a),
            "a.pdf",
            b"%PDF",
        ),
    ],
)
def test_each_contest_gives_json_rows_and_a_plot(command, line, expected, plot, signature):
    line += " catan greedy random" + " greedy" * (line == "compare")
    flags = f"--games 12 --seed 2 --option players=3 --json --csv a.csv --plot {plot}"
    printed = json.loads(command(f"{line} {flags}"))
    assert printed == expected(12, 2, {"players": 3}).as_dict()
    assert len(Path("a.csv").read_text().splitlines()) == 1 + printed["games"]
    assert Path(plot).read_bytes().startswith(signature)


def test_progress_goes_to_stderr_only(monkeypatch, capsys):
    monkeypatch.setattr(contests, "LOG_SECONDS", 0)
    line = "catan-diplo compare catan greedy random random --games 20 --json"
    monkeypatch.setattr(sys, "argv", line.split())
    main()
    printed = capsys.readouterr()
    assert json.loads(printed.out)["games"] == 40
    assert printed.err.rstrip("\n").endswith("\n100%: 40 of 40 games")


def test_time_spent_compiling_prints_no_progress(monkeypatch, capsys):
    seconds = iter([100, 101, 111])
    with monkeypatch.context() as patch, contests.progress_bar(1000) as advance:
        patch.setattr(contests, "time", SimpleNamespace(monotonic=lambda: next(seconds)))
        for games in (1, 1, 498):
            advance(games)
    assert capsys.readouterr().err.strip() == "50%: 500 of 1,000 games"


def test_a_file_that_fails_after_the_games_loses_nothing(command, monkeypatch, capsys, tmp_path):
    def play_and_remove_the_folder(*arguments, play=arena.play, **keywords):
        shutil.rmtree("gone")
        return play(*arguments, **keywords)

    Path("gone").mkdir()
    monkeypatch.setattr(arena, "play", play_and_remove_the_folder)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(SystemExit, match=r"Cannot write gone/a\.csv") as failure:
        command("arena catan greedy random --games 8 --csv gone/a.csv --plot a.svg")
    (spare,) = tmp_path.glob("*/a.csv")
    assert str(spare) in str(failure.value)
    assert len(spare.read_text().splitlines()) == 9
    assert Path("a.svg").is_file()
    assert "8 games" in capsys.readouterr().out


def test_a_scheduler_without_dask_names_the_extra(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(SystemExit, match=r"^Error: .*Install the dask extra"):
        command("arena catan greedy random --scheduler tcp://127.0.0.1:0")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (ModuleNotFoundError(name="torch"), "this needs torch. Install the train extra"),
        (RuntimeError("DefaultCPUAllocator: not enough memory"), "Out of memory"),
        (MemoryError(), "Out of memory"),
    ],
)
def test_what_the_machine_lacks_is_named(error, message):
    assert message_for(error).startswith(message)


def test_a_bug_keeps_its_traceback():
    for error in (RuntimeError("shapes differ"), ModuleNotFoundError(name="ours"), KeyError()):
        assert message_for(error) is None


def test_agents_lists_bots_with_their_parameters(command):
    listing = command("agents")
    assert all(word in listing for word in ("catan", "greedy", "random", "noise=0.0", "learned"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("arena chess a b", "Unknown game 'chess' .*catan"),
        ("arena catan greedy", "4 seats"),
        ("arena catan greedy nobody", "Unknown agent 'nobody'"),
        ("arena catan greedy random --games 0", "games must be from 1"),
        ("arena catan greedy random --games many", "--games"),
        ("arena catan greedy random --option players", "NAME=VALUE"),
        (
            "arena catan greedy random --option players=9",
            "players: must be at least 2 and at most 4",
        ),
        ("arena catan greedy random --option board={", "not valid JSON"),
        ("arena catan missing.safetensors random", "no policy file at missing.safetensors"),
        ("arena catan greedy random --option board=[1,", "not valid JSON"),
        ("arena catan greedy nobody --csv a.csv --plot a.png", "Unknown agent"),
        ("arena catan greedy nobody --csv nowhere/a.csv", "Cannot write nowhere/a.csv"),
        ("arena catan greedy nobody --csv ~no-such-user/a.csv", "home folder"),
        ("arena catan greedy nobody --csv .", "it is a folder"),
        ("arena catan greedy nobody --plot a.txt", ".png, .svg, .pdf"),
        ("arena catan greedy nobody --csv a.png --plot ./a.png", "a file each"),
        ("arena catan greedy random --scheduler=", "cannot be empty"),
        ("compare catan greedy random", "name one opponent"),
        ("ladder catan greedy", "at least two agents"),
        ("train catan --minutes -1", "minutes: must be above 0"),
        ("train catan --device abacus", "device 'abacus'"),
        ("train catan --device meta", "device 'meta'"),
        ("train catan --opponents nobody", "Unknown agent 'nobody'"),
        ("train catan --opponents planner:-1", "opponents.planner"),
        ("train catan --opponents planner:0", "a weight above 0"),
        ("train catan --opponents mixed self", "there are none"),
        ("train catan --lookahead 1", "2 or more"),
        ("train catan --rollout 65536", "at most 4,194,304"),
        ("train catan --algo sb3 --precision bf16", "cannot have precision=bf16"),
        ("train diplomacy --records ~no-such-user/a.json", "home folder"),
        ("train catan --games 2", "league of 6 needs as many games"),
        ("train catan --option colour=red", "'colour' is unknown"),
        ("train catan --teacher learned", "lookahead needs a bot"),
        ("train catan --config missing.toml", "missing.toml"),
        ("train catan --records .", "no format for recorded games"),
        ("train catan --resume", "no run of catan in runs"),
        ("train catan --resume --out /dev/null", "no run to resume"),
        ("train catan --algo sb3 --opponents self", "cannot play self"),
        ("train catan --algo sb3 --teacher greedy", "cannot have teacher=greedy"),
        ("train catan --algo sb3 --minibatch 500", "divides"),
        ("train diplomacy --lookahead 4", "no summary"),
        ("train diplomacy --records .", "no move to imitate"),
        ("arena catan learned+tft random", "no modifiers"),
        ("trian", "train"),
        ("arena catan greedy random --games 10.000", "10.000 is not a whole number"),
        ("arena catan ~no-such-user/a.safetensors random", "home directory"),
        ("arena catan learned random --option autopilot=[1]", "Cannot read the agent spec"),
        (f"arena catan greedy random --option board={'[' * 101}{']' * 101}", "over 100 levels"),
        ("train catan --device privateuseone", "device 'privateuseone'"),
        ("train catan --clip 1e300", "clip: must be above 0 and at most"),
        ("train catan --config .", r"\.: Is a directory"),
        (f"train catan {HUGE}", "need at least [\\d,]+ GB"),
        ("play catan --position /dev/null", "not valid JSON"),
        pytest.param(f"play catan --seat {'9' * 5000}", "seat", id="a seat of 5,000 digits"),
        ("replay /dev/null --list", "is empty"),
    ],
)
def test_bad_input_gets_a_message_and_leaves_nothing_behind(command, tmp_path, line, message):
    with pytest.raises(SystemExit, match=f"^Error: .*{message}"):
        command(line)
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_help_and_the_arena_import_only_what_they_need():
    script = """
import sys
import tempfile
from catan_diplo_train.cli import app
app(["train", "--help"])
app(["ladder", "--help"])
print({"torch", "numba"} & set(sys.modules))
import catan_diplo_baselines.arena
print({"torch", "matplotlib", "openskill", "dask"} & set(sys.modules))
"""
    assert run_python("-c", script).endswith("set()\nset()")


@pytest.mark.parametrize(
    "line",
    [
        "train catan --steps 1.000",
        "arena catan greedy random --option turn_limit=1.000",
        "arena catan greedy random --seed 1.5",
        "arena catan greedy random --threads 1.5",
        "arena catan greedy random --record a --record-games 10.000",
        "arena catan greedy random --games 4.5e0",
    ],
)
def test_a_whole_number_is_never_rounded(command, line):
    with pytest.raises(SystemExit, match=r"not a whole number|might mark thousands"):
        command(line)


def test_a_position_of_null_is_refused(command):
    Path("null.json").write_text("null")
    with pytest.raises(SystemExit, match="holds null"):
        command("play catan --position null.json --no-browser")


def test_sigterm_outside_the_training_loop_exits_as_ctrl_c_does(command, monkeypatch):
    monkeypatch.setattr(
        "catan_diplo_train.run.train", lambda *_, **__: signal.raise_signal(signal.SIGTERM)
    )
    with pytest.raises(SystemExit) as stop:
        command("train skirmish")
    assert stop.value.code == 130
