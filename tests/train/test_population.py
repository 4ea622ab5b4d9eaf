"""Populations, and runs with several tasks."""

from collections import Counter

import numpy as np
import pytest

from catan_diplo_baselines import arena, suite
from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.agents import resolve
from catan_diplo_train import checkpoint
from catan_diplo_train.ppo.advantages import gae
from catan_diplo_train.ppo.population import chinese_restaurant
from catan_diplo_train.run import train
from catan_diplo_train.runs.config import config_of, settings_for
from catan_diplo_train.runs.ranges import drawn
from support import commons
from support.learners import SMALL, TINY, trainer_for

CATAN = catan_v0.RULES
SHORT = {"points_to_win": 3}


def values_in(specs, name):
    return [float(spec.split(f"{name}=")[1].split(",")[0].rstrip(")")) for spec in specs]


def test_ranges_are_covered_from_end_to_end_and_apart_from_each_other():
    spec = "bot(a=1..8, b = -1.0 .. 0.4, c=3)"
    specs = drawn(spec, 0)
    assert sorted(values_in(specs, "a")) == [*range(1, 9)]
    assert sorted(values_in(specs, "b ")) == pytest.approx(np.linspace(-1, 0.4, 8), abs=1e-9)
    assert np.argsort(values_in(specs, "a")).tolist() != np.argsort(values_in(specs, "b ")).tolist()
    assert specs == drawn(spec, 0) != drawn(spec, 1)
    assert drawn("../1..2/policy.safetensors", 0) == ["../1..2/policy.safetensors"]


@pytest.mark.parametrize(("variety", "alike"), [(0, 1), (1, 0.5 + 0.5 * 0.38), (1e6, 0.38)])
def test_any_two_seats_are_as_often_alike_as_the_variety_says(variety, alike):
    chances = np.array([0.5, 0.3, 0.2])
    tables = chinese_restaurant(chances, (20_000, 4), variety, np.random.default_rng(0))
    for seat in range(4):
        np.testing.assert_allclose(np.bincount(tables[:, seat]) / 20_000, chances, atol=0.015)
        assert np.mean(tables[:, seat] == tables[:, seat - 1]) == pytest.approx(alike, abs=0.015)


def collected(trainer, rollouts):
    for _ in range(rollouts):
        trainer.collector.collect()
    return trainer.collector.env_groups[0], trainer.collector.episode_stats.drain()


def test_each_game_is_credited_to_the_kinds_that_really_sat_there():
    kinds = {"greedy(noise=0.0..0.1)": 1, "random": 1, "self": 0.3}
    settings = {"opponents": {"population": 3, "planner": 1}, "population": kinds, "options": SHORT}
    trainer = trainer_for(CATAN, lookahead=0, **settings)
    changed, first = 0, trainer.collector.env_groups[0].batch.seating
    for _ in range(25):
        group, _ = collected(trainer, 1)
        for game, seating in enumerate(group.batch.seating):
            seated = Counter((spec or "self").split("(")[0] for spec in seating) - Counter(["self"])
            table = [("greedy", "random", "self")[n] for n in group.population._playing[game]]
            drawing = group.opponents[game] == "population"
            assert seated == Counter(table if drawing else ["planner"] * 3)
            changed += Counter(seating) != Counter(first[game])
    assert changed > 100


@pytest.mark.parametrize(("priority", "low", "high"), [(0, 0.4, 0.6), (8, 0.7, 1)])
def test_the_kinds_that_beat_the_policy_get_more_games(priority, low, high):
    settings = {"population": {"random": 1, "greedy": 1}, "priority": priority, "variety": 0}
    settings |= {"opponents": ["population"], "options": SHORT | {"players": 2, "trading": False}}
    trainer = trainer_for(CATAN, lookahead=0, games=64, **settings)
    collected(trainer, 20)
    group, stats = collected(trainer, 20)
    weak, strong = (stats[f"population/{kind}"] for kind in ("random", "greedy"))
    assert group.population.win_rates == pytest.approx([np.mean(weak), np.mean(strong)], abs=0.1)
    tables = np.concatenate([group.population.redraw(np.arange(64)) for _ in range(10)])
    greedy = group.batch._engine.lineup.agents.index(resolve("greedy", CATAN))
    assert low < tables[:, 1, greedy].mean() < high


def test_tasks_have_their_shares_their_options_and_their_own_logs():
    tasks = {
        "four": {"share": 0.25, "options": {"players": 4}, "opponents": ["planner+proud"]},
        "three": {"share": 0.125, "options": {"players": 3}},
    }
    settings = {"options": SHORT | {"players": 2}, "opponents": ["greedy"], "auxiliary_weight": 1}
    trainer = trainer_for(CATAN, lanes=2, games=64, tasks=tasks, **settings)
    groups = trainer.collector.env_groups
    assert [(len(own.batch), own.batch.seats) for own in groups] == [(19, 2), (8, 4), (5, 3)] * 2
    logged = set()
    for _ in range(6):
        logged |= trainer.update(1, 0.5).values.keys()
    assert {"win_rate/greedy", "win_rate/four/planner+proud", "win_rate/three/greedy"} <= logged
    rollout = trainer.collector.collect()
    seated = rollout.observations[4:][..., catan_v0.FIELDS["players.seated"].index].sum(dim=-1)
    for group in groups:
        assert (seated[:, group.games] == group.batch.seats).all()
        assert not rollout.rewards[:, group.games, group.batch.seats :].any()
        proud = np.nansum(rollout.labels[4:, group.games].reshape(17, -1, 4, 5)[..., 0], axis=-1)
        assert (proud == 3 * (group.batch.seats == 4)).all()


def test_every_seat_of_a_smaller_task_is_bootstrapped_and_learned_from():
    tasks = {"pair": {"share": 0.5, "options": {"players": 2}}}
    options = {"players": 3, "turn_limit": 1}
    trainer = trainer_for(commons.RULES, options=options, opponents=["self"], tasks=tasks)
    trainer.policy.value.bias.data[:] = 100
    trainer.collector.actor.refresh()
    rollout, pair = trainer.collector.collect(), trainer.collector.env_groups[1].games
    rewards = rollout.rewards[:, pair][rollout.ended[:, pair]]
    assert np.abs(rewards - [100, 100, 0]).max() <= 2
    assert set(rollout.seats[:, pair][gae(rollout, 1, 1)[1][:, pair]]) == {0, 1}


def test_a_policy_plays_the_games_of_its_tasks_and_no_others(tmp_path):
    tasks = {"two": {"share": 0.2, "options": {"players": 2, "trading": True}}}
    settings = {"options": {"trading": False}, "tasks": tasks, "opponents": ["random"]}
    train("catan", SMALL, settings, {"steps": 100, "evaluation_games": 0}, out=tmp_path)
    trained, again = tmp_path / "policy.safetensors", tmp_path / "again.safetensors"
    checkpoint.save_policy(checkpoint.load(trained, CATAN), again, CATAN)
    for path in (trained, again):
        for options in ({"trading": False}, {"players": 2}, {"players": 2, "trading": False}):
            match = arena.play("catan", [path, "greedy"], 2, options=options | {"turn_limit": 4})
            assert match.games == 2
        for options, misfit in (({}, "trading=False"), ({"players": 3}, "players=4, not 3")):
            with pytest.raises(ValueError, match=misfit):
                arena.play("catan", [path, "greedy"], 2, options=options)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"opponents": ["population"]}, "has no kinds"),
        ({"opponents": ["population"], "population": ["greedy(noise=0..2)"]}, "noise"),
        ({"opponents": ["population"], "population": ["mixed"]}, "Unknown agent"),
        ({"tasks": {"a": {"share": 0.5}, "b": {"share": 0.5}}}, "less than 1"),
        ({"tasks": {"a": {"share": 0.1, "options": {"players": 9}}}}, "task a: .*players"),
        ({"tasks": {"a": {"share": 0.1, "options": {"autopilot": "planner"}}}}, "task a: .*autop"),
        ({"tasks": {"a": {"share": 0.1, "opponents": ["planer"]}}}, "task a: Unknown agent"),
        ({"tasks": {"a": {"share": 0.1}}, "position": catan_v0.game(0).position()}, "fixes"),
        ({"tasks": {"a": {"share": 0.1}}, "algo": "sb3"}, "sb3 cannot have tasks"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        settings_for(CATAN, changes)


@pytest.mark.parametrize("rules", [CATAN, diplomacy_v0.RULES], ids=str)
def test_the_social_configs_leave_the_held_out_scenarios_held_out(rules):
    met = settings_for(rules, config_of(rules.name, "social")).trained_against
    assert len(met) > 80
    assert not [spec for spec in met if "partisan" in spec or "envious" in spec]
    social = suite.suite_of(rules.name, "social")
    assert social.after_training(met).scenarios == social.scenarios


@pytest.mark.slow
def test_the_command_trains_and_resumes_by_a_named_config(command):
    sizes = TINY.replace("games 16", "games 32")
    line = f"train catan --config social {sizes} --yardsticks planner --out run"
    assert "Against 3 planner" in command(f"{line} --steps 600")
    assert "Saved" in command(f"{line} --steps 1200 --resume")
    with pytest.raises(SystemExit, match="no config social for realm"):
        command("train realm --config social")
