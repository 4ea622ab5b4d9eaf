"""Teams in the interfaces, the arena and the trainer, and DETT among soldiers."""

import json
import math
from types import SimpleNamespace

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.studies.dett.cells import count
from catan_diplo_env import skirmish_v0
from catan_diplo_env.agents import modifiers_for
from catan_diplo_env.skirmish_v0 import FIELDS, Action, Order
from catan_diplo_env.viewer import read_replays
from catan_diplo_train import run

RED, BLUE = [f"player_{n}" for n in range(3)], [f"player_{n}" for n in range(3, 6)]


@pytest.mark.parametrize(
    ("seating", "agents"),
    [
        ({}, RED + BLUE),
        ({"opponents": "obedient"}, RED),
        ({"opponents": "obedient", "seat": "Blue"}, BLUE),
        ({"opponents": "obedient", "seat": 4}, BLUE),
        ({"opponents": {"red": "obedient", "player_3": "random"}}, BLUE[1:]),
        ({"opponents": {"red": "obedient"}, "comrades": "random"}, ["player_3"]),
        ({"opponents": "obedient", "comrades": "random", "seat": 4}, ["player_4"]),
    ],
)
def test_opponents_take_the_other_team(seating, agents):
    assert skirmish_v0.parallel_env(team_size=3, **seating).possible_agents == agents


def test_a_lone_learner_has_its_comrades_about_it_in_any_seat():
    env = skirmish_v0.gym_env(team_size=3, opponents="obedient", comrades="random", seat="random")
    seats = set()
    for seed in range(60):
        env.reset(seed=seed)
        expected = ["random" if s // 3 == env.seat // 3 else "obedient" for s in range(6)]
        expected[env.seat] = None
        assert env.seating == expected
        seats.add(env.seat)
    assert len(seats) == 6


@pytest.mark.slow
def test_in_the_arena_an_agent_is_a_team_and_has_each_side_in_turn(tmp_path):
    results = arena.play("skirmish", ["obedient", "random"], 20, record=tmp_path / "games")
    obedient, replays = results.agents[0], list(read_replays(tmp_path / "games"))
    assert obedient.win_rate == 1
    assert [role.games for role in obedient.roles.values()] == [10, 10]
    assert [player.spec for player in replays[1].players] == ["random"] * 20 + ["obedient"] * 20
    assert results.values("score", 0)[1] == np.mean(replays[1].scores[20:])
    low, high = arena.play("skirmish", ["obedient"] * 2, 400).agents[0].roles["red"].win_rate_ci
    assert low < 0.5 < high


@pytest.mark.slow
def test_soldiers_feel_by_the_reports_equations():
    env = skirmish_v0.env(opponents={"blue": "obedient+dett(irritable_share=0.5)"})
    env.reset(seed=0)
    grieved = swayed = 0
    for _ in range(14):
        then, felt = env.position()["soldiers"], env.inner_state()
        for _ in range(sum(own["fate"] == "fighting" for own in then[:20])):
            env.step(Order.FIRE if env.last()[0]["action_mask"][Order.FIRE] else Order.WAIT)
        now, feels = env.position()["soldiers"], env.inner_state()
        places = [(own["x"], own["y"]) for own in now]
        for seat in (s for s in range(20, 40) if now[s]["fate"] == "fighting"):
            far = [math.dist(places[seat], place) for place in places]
            others = [s for s, own in enumerate(now) if own["fate"] == "fighting" and s != seat]
            friends = [s for s in others if s >= 20 and far[s] <= 12]
            threat = sum(5 / max(5, far[s]) for s in others if s < 20 and far[s] < 36)
            bodies = [s for s in range(20, 40) if now[s]["fate"] == "dead" and far[s] <= 12]
            came = now[seat]["came_from"]
            new = sum(now[s]["just_fell"] or math.dist(came, places[s]) > 12 for s in bodies)
            emotion, pheromones = felt["dett.emotion"][seat], sum(then[s]["shown"] for s in friends)
            emotion += 0.7 * pheromones / 100 - 0.1 * (emotion - felt["dett.disposition"][seat])
            lasting = (felt["dett.persistent"][seat] + 15 * new) * (0.99 if threat else 0.98)
            anxiety = max(0, lasting + 25 * threat - 3 * len(friends))
            assert feels["dett.emotion"][seat] == pytest.approx(np.clip(emotion, -1, 1), abs=1e-4)
            assert feels["dett.anxiety"][seat] == pytest.approx(anxiety, abs=1e-3)
            assert now[seat]["shown"] == pytest.approx(feels["dett.expressed"][seat], abs=0.51)
            grieved, swayed = grieved + new, swayed + (pheromones != 0)
    assert grieved > 3
    assert swayed > 30


def test_a_learner_senses_its_comrades_fear_and_can_rally_them():
    soldiers = [{"x": 8, "y": -10}, {"x": 6, "y": -10}, {"x": 6, "y": 10}, {"x": 8, "y": 10}]
    comrade = "obedient+dett(per_enemy=70)"

    def after(show):
        env = skirmish_v0.gym_env(
            position={"soldiers": soldiers}, opponents="obedient", comrades=comrade
        )
        seen, _ = env.reset(seed=0)
        assert seen["observation"][FIELDS["fear"].index] == round(70 * (5 / 20 + 5 / 20.1) - 3)
        for _ in range(4):
            env.step(show + Order.WAIT)
        return env.inner_state()["dett.emotion"][1]

    assert after(Action.CALM) == after(Action.FEAR) == -1
    assert after(Action.ANGER) > 0.3


def test_cowards_flee_and_the_irritable_close_in():
    def against_obedient(bot):
        return arena.play("skirmish", [bot, "obedient"], 40).agents[0]

    plain, cowards, irritable = map(
        against_obedient, ("obedient", "obedient+dett", "obedient+dett(1)")
    )
    assert cowards.stats["disengaged"] > 0.1
    assert plain.stats["disengaged"] == irritable.stats["disengaged"] == 0
    assert irritable.stats["ticks"] < cowards.stats["ticks"]
    numb = against_obedient("obedient+dett(threshold=1000)")
    assert numb.stats == plain.stats


def test_modifiers_that_tell_seats_apart_are_refused():
    with pytest.raises(ValueError, match="at most 8 seats apart"):
        skirmish_v0.env(opponents="obedient+tft")


@pytest.mark.slow
def test_a_team_trains_against_bots_itself_and_its_past(tmp_path):
    settings = {
        "steps": 3000, "games": 8, "rollout": 24, "minibatch": 64, "width": 16,
        "options": {"team_size": 3, "ticks": 15}, "evaluation_games": 4,
        "opponents": {"obedient": 1, "self": 1, "past": 1},
    }  # fmt: skip
    results = run.train("skirmish", settings, out=tmp_path)
    assert results["obedient"].games == 4
    replays = list(read_replays(tmp_path / "evaluation.replay"))
    assert len(replays) == 4
    assert {thought.seat for thought in replays[1].thoughts} == {3, 4, 5}


def test_the_study_counts_survivors_and_pairs():
    places = [(0, 0), (5, 0), (9, 0), (20, 40), (0, 9), (0, 9), (0, 9, "dead"), (0, 9)]
    keys = "x", "y", "fate"
    game = skirmish_v0.game(
        position={"soldiers": [dict(zip(keys, p, strict=False)) for p in places]}
    )
    labels = {"dett.tendency": [1, 2, 5, 1, 3, 0, 3, 3], "dett.disposition": [1, -1] * 4}
    moment = SimpleNamespace(
        running=np.array([True]),
        memories=game.memory[None],
        labels={name: np.array([values], float) for name, values in labels.items()},
        statistics={"score": game.scores[None]},
    )
    totals = {
        name: own.reshape(2, 4).sum(axis=1).tolist() for name, own in count(iter([moment])).items()
    }
    assert (totals["neighbours"], totals["alike_neighbours"]) == ([6, 2], [2, 2])
    assert (totals["strangers"], totals["alike_strangers"]) == ([6, 0], [4, 0])
    assert (totals["surviving_irritable"], totals["surviving_cowardly"]) == ([2, 1], [2, 2])


@pytest.mark.slow
def test_the_study_runs_from_the_command(command, tmp_path):
    assert "act alike" in command("study dett --games 2 --out study")
    assert len(json.loads((tmp_path / "study" / "results.json").read_text())["cells"]) == 30


def test_a_lone_policy_trains_and_is_measured_among_comrades_at_any_size(tmp_path):
    options = {"team_size": 3, "ticks": 15, "comrades": "obedient+dett"}
    settings = {"steps": 200, "games": 4, "rollout": 8, "width": 8, "evaluation_games": 2}
    assert (
        run.train("skirmish", settings, {"options": options}, out=tmp_path)["obedient"].games == 2
    )
    policy, path = str(tmp_path / "policy.safetensors"), tmp_path / "larger"
    arena.play("skirmish", [policy, "obedient"], 2, 0, options | {"team_size": 5}, record=path)
    blue = [player.spec for player in list(read_replays(path))[1].players[5:]]
    assert blue == ["obedient+dett"] * 2 + [policy] + ["obedient+dett"] * 2
    with pytest.raises(ValueError, match="no teams"):
        arena.play("catan", ["random"] * 2, options={"comrades": "random"})


def test_a_positions_feelings_pass_unless_a_bot_renews_them():
    soldiers = [{"x": 4, "y": -5, "shown": -100}, {"x": 6, "y": -5}, *[{"x": 4, "y": 47}] * 2]
    env = skirmish_v0.parallel_env(position={"soldiers": soldiers}, opponents="obedient")
    steps = env.reset(seed=0), env.step(dict.fromkeys(env.agents, Order.WAIT))
    assert [step[0]["player_1"]["observation"][FIELDS["fear"].index] for step in steps] == [100, 0]


@pytest.mark.slow
def test_every_modifier_plays_on_a_game_that_is_laid_out_in_parts():
    stack = "+".join(["obedient", *modifiers_for("skirmish")])
    result = arena.play("skirmish", [stack, "random"], 2, options={"team_size": 3, "ticks": 5})
    assert result.agents[0].spec == stack
    with pytest.raises(ValueError, match="joss tells at most 8 seats apart, not 10"):
        skirmish_v0.env(opponents={"blue": "obedient+joss"}, team_size=5)
