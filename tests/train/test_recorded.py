"""Which files of a folder are imitated."""

import gzip
import json

import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_train.ppo.recorded import Recordings
from catan_diplo_train.runs.config import settings_for


@pytest.fixture
def game(tmp_path):
    """The text of a game, which lies in the folder too."""
    text = json.dumps(diplomacy_v0.saved_game([{"FRANCE": ["A PAR - BUR"]}]))
    (tmp_path / "game.json").write_text(text)
    return text


def count_games(path):
    settings = settings_for(diplomacy_v0.RULES, {"records": [str(path)]})
    return len(Recordings(diplomacy_v0.RULES, settings, 0)._places)


@pytest.mark.parametrize(
    "text",
    [
        '{\n "a": {\n  "errors": 0\n }\n}\n',
        '{"a": 1}\n{"b": 2}\n',
        '{"phases": 12, "winner": "FRANCE"}',
        '{"games": 3, "phases": ["S1901M", "F1901M"]}',
        '{"phases": {"M": 3, "R": 1}}',
        '{"map": "standard", "phases": 12}',
        '{"phases": [{"name": "S1901M", "orders": 22}]}',
        '{"id": "a", "map": "standard", "rules": [], "winner": "FRANCE"}',
        '{"jobs": [{"name": "a", "state": "done"}]}',
        "NaN",
        '[{"a": 1}, 2, [3]]',
        '[\n"FRANCE",\n"ITALY"\n]',
        "[1, 2]\n[3, 4]\n",
        '{"a": 1}\n[2]\nnull\n',
        "0.5\n-1e3\n",
        '"done"',
        "{}",
        "[]",
        "",
    ],
)
def test_json_that_is_no_game_is_passed_over_with_a_note(game, text, tmp_path, capsys):
    (other := tmp_path / "other.json").write_text(text)
    assert count_games(tmp_path) == 1
    assert capsys.readouterr().err == f"Passed over {other}, which holds no saved game\n"


def test_games_are_kept_from_a_file_that_has_other_entries_too(game, tmp_path, capsys):
    (tmp_path / "log.jsonl.gz").write_bytes(gzip.compress(f'{{"a": 1}}\n{game}\n{game}'.encode()))
    assert count_games(tmp_path) == 3
    assert capsys.readouterr().err.endswith("log.jsonl.gz: 1 of 3 entries\n")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-40], "cut off"),
        (lambda text: f"{text}\n{text[:-45]}", "line 2, is cut off"),
        (lambda text: f"[{text},\n{text[:-40]}", "cut off"),
        (lambda text: text.replace('"units"', '"unit"'), "units"),
        (lambda text: text.replace("F1901M", "S1901M"), "S1901M is listed twice"),
        (lambda text: json.dumps(json.loads(text) | {"phases": 2}), "phases"),
        (lambda text: text.partition(', "phases"')[0] + "}", "phases"),
        (lambda text: text.replace('"phases"', '"phasez"'), "phases"),
        (lambda text: text.replace('"state"', '"board"').replace('"id"', '"key"'), "state"),
        (lambda _: '{"phases": []}', "phases"),
        (lambda text: "\0" * len(text), "neither a replay file nor a saved game"),
    ],
)
def test_a_damaged_game_in_a_folder_is_an_error(game, damage, cause, tmp_path):
    (tmp_path / "spoilt.json").write_text(damage(game))
    with pytest.raises(ValueError, match=rf"spoilt\.json.*{cause}"):
        count_games(tmp_path)


def test_a_file_that_is_named_has_to_hold_games(tmp_path):
    (path := tmp_path / "other.json").write_text('{"a": 1}')
    with pytest.raises(ValueError, match=r"other\.json has a game that cannot be read"):
        count_games(path)
