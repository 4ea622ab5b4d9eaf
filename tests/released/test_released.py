"""What earlier releases wrote still opens, and each version of a game still plays as it did."""

import json
import shutil
from pathlib import Path

import pytest

from catan_diplo_env import diplomacy_v0, realm_v0
from catan_diplo_env.games import MODULES, face_of
from catan_diplo_env.viewer import read_replays, replay_page

HERE = Path(__file__).parent


def read(name):
    return json.loads((HERE / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize(("game", "title"), MODULES.items())
def test_a_recorded_game_plays_through_its_saved_position_to_its_end(game, title):
    (replay,) = read_replays(HERE / f"{title}.replay")
    games = list(replay.games())
    saved = face_of(game).game(position=read(f"{title}.position.json"), skip_forced=False)
    assert games[len(games) // 2].render() == saved.render()
    assert games[len(games) // 2].legal_actions() == saved.legal_actions()
    assert (games[-1].over, games[-1].scores.tolist()) == (True, replay.scores)
    assert replay_page(replay).startswith("<!doctype html>")


def test_a_saved_game_of_diplomacy_opens():
    *_, (last, _) = diplomacy_v0.replay(HERE / "diplomacy.saved.json")
    assert "BEL" in last.position()["centers"]["GERMANY"]


def test_a_scenario_and_its_minds_open():
    folder = HERE / "scenario"
    position = realm_v0.game(0, scenario=folder, minds=folder / "minds.toml").position()
    assert [len(position[key]) for key in ("lands", "territories", "populations")] == [3, 20, 11]
    assert position["minds"]["population"]["revolt"]["sensor"] == {"stability": {"max": 0.6}}


def test_a_runs_policy_plays_and_its_checkpoint_resumes(command, tmp_path):
    shutil.copytree(HERE / "run", tmp_path / "run")
    line = "arena skirmish run/policy.safetensors obedient --games 2 --json"
    assert json.loads(command(line))["games"] == 2
    before = (tmp_path / "run" / "policy.safetensors").read_bytes()
    command("train skirmish --out run --resume --steps 512")
    assert (tmp_path / "run" / "policy.safetensors").read_bytes() != before
