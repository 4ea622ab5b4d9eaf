"""Social events counted by whom they were done to."""

import json
from collections import Counter

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env.core.events import Kind
from catan_diplo_env.viewer import read_replays


@pytest.mark.slow
def test_the_counts_are_those_of_the_recorded_games(shown, tmp_path):
    deeds = [*(kind.label for kind in Kind), *(f"attack:{c.label}" for c in shown.rules.causes)]
    bot = "obedient" if shown.rules.name == "skirmish" else "random"
    agents, file = [bot, lambda _, masks: masks.argmax(axis=1)], tmp_path / "games.replay"
    options = {"turn_limit": 60} if "turn_limit" in shown.rules.options.model_fields else {}
    match = arena.play(shown.rules, agents, 3, options=options, record=file, count=deeds)
    for number, replay in enumerate(read_replays(file)):
        seats = np.array([player.spec != bot for player in replay.players], int)
        size = len(seats) // match.records.seats
        expected = Counter()
        for event in (e for game in replay.games() for e in game.events() if e.actor is not None):
            for deed in (event.kind, f"{event.kind}:{event.cause}"):
                expected[deed, seats[event.actor]] += 1
                if event.target is not None and event.target // size != event.actor // size:
                    actor, target = seats[event.actor], seats[event.target]
                    others = (seats == target).sum() / size - (actor == target)
                    expected[f"{deed}>{target}", actor] += 1 / others
        assert expected
        for column in (deed + target for deed in deeds for target in ("", ">0", ">1")):
            for agent in (0, 1):
                per_seat = expected[column, agent] / (seats == agent).sum()
                assert match.values(column, agent)[number] == pytest.approx(per_seat), column


@pytest.mark.slow
def test_counting_changes_no_game_and_any_threads_count_alike():
    agents = ["greedy", "planner+tft"]
    plain = arena.play("catan", agents, 40)
    counted = arena.play("catan", agents, 40, count=" Attack : Road-Cut", threads=1)
    assert counted.columns == [*plain.columns, *(f"attack:road_cut{t}" for t in ("", ">0", ">1"))]
    assert all(np.array_equal(plain.values(c, 0), counted.values(c, 0)) for c in plain.columns)
    assert arena.play("catan", agents, 40, count=["attack:road_cut"] * 2, threads=2) == counted


def test_the_commands_name_the_targets(command):
    flags = "--games 8 --count attack:robber"
    assert "greedy: attack:robber on planner" in command(f"arena catan greedy planner {flags}")
    line = f"compare catan greedy planner planner {flags}"
    assert "attack:robber on planner" in command(line)
    differences = json.loads(command(f"{line} --json"))["differences"]
    assert differences["attack:robber>0"]["mean"] == 0
    assert differences["attack:robber>1"]["mean"] == pytest.approx(
        differences["attack:robber"]["mean"] / 3
    )


@pytest.mark.parametrize(
    ("deed", "words"),
    [("robber", "KIND:CAUSE"), (None, "KIND:CAUSE"), ("attack:", "cause"), ("help:x", "trade")],
)
def test_an_unknown_event_is_refused(deed, words):
    with pytest.raises(ValueError, match=words):
        arena.play("catan", ["greedy", "random"], count=[deed])
