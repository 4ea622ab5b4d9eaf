"""Files of games that are spoiled, or far too large for their size on the disk."""

import copy
import gzip
import json
import os
import random

import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0
from catan_diplo_env.io import json_files
from catan_diplo_env.viewer import read_replays, replay_page
from support.pages import saved_with_messages

ODD = [None, True, -1, 0, 3, 600, 2**64, 10**400, 1.5, float("nan"), "", "\ud800", [], [[0]], {}]


@pytest.fixture
def replay(tmp_path):
    """A short game's data, with a bot's feelings and a policy's thoughts."""

    def agent(observations, masks):
        return masks.argmax(axis=1)

    agent.explain = lambda _, masks: (masks, masks[:, 0])
    arena.play("catan", [agent, "planner+tft"], 1, 0, {"turn_limit": 1}, record=tmp_path / "sound")
    return json.loads(next(read_replays(tmp_path / "sound")).model_dump_json())


def spoiled(data, chance):
    """Return a copy with one value, at any depth, taken out or replaced."""
    inside = data = copy.deepcopy(data)
    while True:
        key = chance.choice(list(inside) if isinstance(inside, dict) else range(len(inside)))
        if not (isinstance(inside[key], dict | list) and inside[key] and chance.random() < 0.9):
            break
        inside = inside[key]
    inside[key] = chance.choice(ODD)
    if chance.random() < 0.1:
        del inside[key]
    return data


@pytest.mark.slow
def test_a_spoiled_game_gives_a_page_or_a_value_error(replay, tmp_path):
    chance, path, outcomes = random.Random(0), tmp_path / "spoiled", []
    for data in [replay] * 100 + [saved_with_messages()] * 20:
        path.write_text(json.dumps(spoiled(data, chance)))
        try:
            outcomes.append(replay_page(path).startswith("<!doctype html>"))
        except ValueError:
            outcomes.append(False)
    assert 5 < sum(outcomes) < 60


def test_files_past_a_limit_are_refused_by_its_name(replay, tmp_path):
    path, thought = tmp_path / "a", replay["thoughts"][0] | {"chances": [[600, 1]]}
    for text, message in [
        (json.dumps(replay | {"thoughts": [thought]}), "thought of action 600"),
        (json.dumps(replay | {"seats": [-1] * 10**5}), "seats.0: [^;]*$"),
        ('{"phases": ' + "[" * 100 + "]" * 100 + "}", "over 100 levels"),
        ("[" + "[]" * 2**23 + "]", "over 8,388,608 lists"),
        ('{"phases": [' + "0," * 2**20 + "0, 0]}", "over 1,048,576 values"),
        ("\n" * 10**6, "more lines than it has bytes"),
        ('\n{\n"phases": [\n,]}', "line 4"),
    ]:
        path.write_bytes(gzip.compress(text.encode(), 1))
        with pytest.raises(ValueError, match=message):
            replay_page(path)


def test_no_more_than_the_limit_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(json_files, "MAX_CHARACTERS", 1000)
    for text in ("{" + " " * 999 + "}", "[" + "\n{}," * 300 + "{}]"):
        (path := tmp_path / "a").write_text(text)
        for read in (replay_page, json_files.read_json):
            with pytest.raises(ValueError, match="over 1,000 characters"):
                read(path)


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for use in (replay_page, lambda path: catan_v0.env(record=path)):
        with pytest.raises(ValueError, match="is a pipe"):
            use(pipe)
