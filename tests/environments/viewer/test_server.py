"""The server of a person's games, asked as a page would ask it."""

import http.client
import json
import signal
import subprocess
import sys
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pytest

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import Action
from catan_diplo_env.viewer import Server, read_replays, replay_page
from catan_diplo_env.viewer.session import Session
from support.pages import TABLES, data_of, log_of, serving

JSON = {"Content-Type": "application/json"}


def ask(server, body=None, headers=JSON, path=None, method=None):
    address = urlsplit(server.url)
    connection = http.client.HTTPConnection(address.netloc)
    method = method or ("GET" if body is None else "POST")
    connection.request(method, path or address.path, body and json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, response.read().decode(), response.headers


def first_move(server):
    data = data_of(ask(server)[1])
    action = data["prompt"]["choices"][0]["action"]
    return {"do": "play", "action": action, "version": data["version"], "frames": 1}


def test_only_its_own_page_can_read_or_move():
    with serving("catan", "greedy", 0) as server:
        assert server.url.startswith("http://127.0.0.1:")
        move = first_move(server)
        refused = [
            ask(server, path="/"),
            ask(server, move, path="/guess/"),
            ask(server, headers={"Host": "other.example"}),
            ask(server, move, JSON | {"Host": "other.example"}),
            ask(server, move, JSON | {"Origin": "http://other.example"}),
            ask(server, move, JSON | {"Origin": "null"}),
            ask(server, move, {"Content-Type": "text/plain"}),
            ask(server, move | {"action": 0}),
            ask(server, move | {"action": True}),
            ask(server, move | {"do": "play_again"}),
            ask(server, move | {"do": "take_back"}),
            ask(server, move | {"padding": "x" * 5000}),
        ]
        assert all(400 <= status < 500 for status, *_ in refused)
        preflight = ask(server, headers={"Origin": "http://other.example"}, method="OPTIONS")[2]
        assert "Access-Control-Allow-Origin" not in preflight
        assert "frame-ancestors 'none'" in ask(server)[2]["Content-Security-Policy"]
        assert first_move(server) == move

        assert json.loads(ask(server, move)[1])["version"] == move["version"] + 1
        assert json.loads(ask(server, move)[1]) == {"reload": True}  # as from a second tab
        with pytest.raises(OSError, match="in use"):
            Server("catan", "greedy", port=urlsplit(server.url).port)


def test_a_bug_in_a_move_is_logged_with_its_traceback(monkeypatch, caplog):
    monkeypatch.setattr(Session, "play", lambda *_: int("a bug"))
    with serving("catan", "greedy", 0) as server:
        assert ask(server, first_move(server))[0] == 500
    assert "Traceback" in caplog.text


@pytest.mark.slow
def test_a_person_is_sent_that_seats_view_and_nothing_else(shown, tmp_path):
    agents, options = TABLES[shown.rules.name]
    path, chance = tmp_path / "mine", np.random.default_rng(0)
    session = Session(shown.rules, 123456789, opponents=agents[0], seat=2, record=path, **options)
    while prompt := session.as_data(0)["prompt"]:
        if prompt["undoable"] and chance.random() < 0.3:
            session.take_back()
        else:
            session.play(int(chance.choice([choice["action"] for choice in prompt["choices"]])))
    data, (replay,) = session.as_data(), read_replays(path)
    assert log_of(data) == log_of(data_of(replay_page(replay)), view=3)
    assert data["viewers"] == [2]
    assert "123456789" not in json.dumps(data)
    assert {key for frame in data["frames"] for key in frame} == {
        "caption",
        "layers",
        "shapes",
        "views",
    }
    session.play_again()
    assert session.as_data()["prompt"]


def test_what_is_sent_does_not_change_with_the_others_cards():
    game = catan_v0.game(seed=0)
    while game.position()["turn"] < 40:
        game.apply(game.expert_action("planner"))
    seat = game.seat
    positions = [game.resample_hidden(seat, seed).position() for seed in range(6)]
    options = {"opponents": "greedy", "seat": seat, "skip_forced": False}
    sent = [Session(catan_v0.RULES, 0, position=each, **options).as_data() for each in positions]
    assert any(each != positions[0] for each in positions)
    assert sent == sent[:1] * 6


def test_only_steps_that_nobody_has_noticed_can_be_taken_back():
    session = Session(catan_v0.RULES, 0, opponents="greedy")

    def actions():
        return [choice["action"] for choice in session.as_data()["prompt"]["choices"]]

    while Action.PLEDGE not in actions():
        assert not session.as_data()["prompt"]["undoable"]
        session.play(actions()[0])
    before = session.as_data()["prompt"]
    session.play(Action.PLEDGE)
    session.play(Action.PLEDGE)
    session.take_back()
    session.take_back()
    assert session.as_data()["prompt"] == before


@pytest.mark.slow
def test_a_closed_terminal_keeps_the_game_under_way(tmp_path):
    line = "play catan --opponents greedy --no-browser --record mine"
    command = [sys.executable, "-u", "-m", "catan_diplo_train", *line.split()]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            server = SimpleNamespace(url=process.stdout.readline().split()[2])
            ask(server, first_move(server))
        finally:
            process.send_signal(signal.SIGHUP)
    assert [replay.ending for replay in read_replays(tmp_path / "mine")] == ["unfinished"]
