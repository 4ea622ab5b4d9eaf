"""Naming agents and seating them."""

import importlib.metadata
import random

import numpy as np
import pytest

from catan_diplo_env import catan_v0
from catan_diplo_env.agents import Bot, registry, resolve
from catan_diplo_env.agents.spec import Term, parse
from support.playing import all_by_sight


def test_a_spec_is_a_bot_and_its_modifiers():
    assert parse("planner+stance(good)+embargo(at_vp=7, share=-0.5, on=True)") == [
        Term("planner", (), {}),
        Term("stance", ("good",), {}),
        Term("embargo", (), {"at_vp": 7, "share": -0.5, "on": True}),
    ]


@pytest.mark.parametrize(
    "typed",
    ["greedy(noise=0.5)", " Greedy ( NOISE = .5 ) \n", "greedy(0.5)", "greedy(noise='0.5',)"],
)
def test_a_spec_means_the_same_however_it_is_typed(typed):
    assert resolve(typed, catan_v0.RULES).spec == "greedy(noise=0.5)"


def test_a_hyphen_does_for_an_underscore():
    assert (
        resolve("planner+force-accept(at-vp=3)", catan_v0.RULES).spec
        == "planner+force_accept(at_vp=3)"
    )


def test_a_spec_comes_back_short_and_reads_as_the_same_agent():
    typed = "Planner(offers=false) + embargo(7, Unlimited, turns='Permanent ') + block(moves=8)"
    agent = resolve(typed, catan_v0.RULES)
    assert agent.spec == "planner(offers=False)+embargo(moves=unlimited, turns=permanent)+block"
    assert (resolve(agent.spec, catan_v0.RULES), agent.version) == (agent, "1+1+1")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gredy", "Unknown agent 'gredy' for catan .*greedy, planner, random"),
        ("greedy+nonsense", "Unknown modifier 'nonsense' .*dett, downing, embargo"),
        ("greedy+block", r"greedy takes no modifiers \(choose from: planner"),
        ("block", "block is a modifier: .*planner\\+block"),
        ("planner+block+block(moves=1)", "block is named twice"),
        ("planner+embargo(vp=3)", "embargo: 'vp' is unknown .*at_vp, moves, turns"),
        ("planner+embargo(turns=0)", "turns: .* from 1 to 100, or permanent, not 0"),
        ("planner+embargo(moves=permanent)", "moves: .* 0 to 100, or unlimited, not 'permanent'"),
        ("planner+force_accept(at_vp=2.5)", "at_vp: .* from 0 to 22, not 2.5"),
        ("planner+block(heuristic=4)", "heuristic: must be at least 1 and at most 3, not 4"),
        ("planner(trades=maybe)", "trades: must be true or false, not 'maybe'"),
        ("greedy(nois=1)", "'nois' is unknown .*noise"),
        ("greedy(noise=2)", "noise: must be at least 0 and at most 1, not 2"),
        ("greedy(0.1, noise=0.2)", "Too many values"),
        ("greedy(noise=0.1, noise=0.2)", "Cannot read"),
        ("random(1)", "Too many values for random, which takes: none"),
        ("", "Cannot read"),
        ("greedy(", "Cannot read"),
        ("policy.pt", "safetensors"),
        ("greedy(noise=print('run'))", "Cannot read"),
        ("(" * 400, "Cannot read"),
        ("a" * 10**6, "at most 500"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_spec_gets_a_message(spec, message):
    with pytest.raises(ValueError, match=message):
        resolve(spec, catan_v0.RULES)


def test_any_text_is_an_agent_or_a_value_error():
    pieces = ["greedy", "random", "noise", *"()=,+-.*'[]{} \\\0é1", "0.5", "1e999", "None", "if"]
    chance, accepted = random.Random(0), 0
    for _ in range(5000):
        spec = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        try:
            accepted += resolve(spec, catan_v0.RULES).parts[0].name in ("greedy", "random")
        except ValueError:
            continue
    assert accepted > 10


def test_another_package_can_add_a_bot(monkeypatch):
    entry = importlib.metadata.EntryPoint("catan.mine", "catan_diplo_baselines.uniform:RANDOM", "")
    entries = {
        "agents": {"catan.mine": entry, "chess.theirs": entry},
        "modifiers": {},
        "loaders": {},
    }
    monkeypatch.setattr(registry, "_entry_points", lambda group: entries.get(group, {}))
    assert list(registry.bots_for("catan")) == ["mine"]
    assert resolve("mine", catan_v0.RULES).spec == "mine"


def test_a_bot_for_another_game_is_refused():
    with pytest.raises(ValueError, match="plays chess, not catan"):
        catan_v0.batch(1, opponents=Bot("pawn", 1, "", print, game="chess"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [None, None, None, None]),
        ({"opponents": "greedy"}, [None, "greedy", "greedy", "greedy"]),
        ({"opponents": {"player_2": "random"}}, [None, None, "random", None]),
        (
            {"opponents": ["greedy", "random", all_by_sight], "seat": 2},
            ["random", "all_by_sight", None, "greedy"],
        ),
    ],
)
def test_opponents_sit_where_they_are_told(options, expected):
    batch = catan_v0.batch(3, seed=0, **options)
    step = batch.reset()
    assert batch.seating.tolist() == [expected] * 3
    for _ in range(50):
        assert all(expected[seat] is None for seat in step.seat)
        step = batch.step(batch.expert_actions("random"))


def test_pools_and_random_seats_are_drawn_anew_each_episode():
    pool = {"greedy": 3, "random": 1, "greedy(noise=1)": 0}
    batch = catan_v0.batch(2000, seed=0, opponents=pool, seat="random")
    seats, first = batch.reset().seat, batch.seating
    assert (first == "greedy").sum() / (3 * 2000) == pytest.approx(0.75, abs=0.02)
    assert not (first == "greedy(noise=1.0)").any()
    np.testing.assert_allclose(np.bincount(seats) / 2000, 0.25, atol=0.03)
    assert (batch.reset().seat == seats).mean() == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponents": ["greedy"]}, "needs 3 agents"),
        ({"opponents": {"player_4": "greedy"}}, "Unknown seat 'player_4'.*player_3"),
        ({"opponents": {f"player_{n}": "random" for n in range(4)}}, "leave one to a learner"),
        ({"opponents": {"greedy": -1, "random": 2}}, "weights"),
        ({"opponents": {"greedy": 0}}, "weights"),
        ({"opponents": {"greedy": 1e308, "random": 1e308}}, "weights"),
        ({"opponents": "greedy", "seat": 4}, "from 0 to 3"),
        ({"seat": 1}, "pass opponents="),
    ],
)
def test_bad_seating_gets_a_message(options, message):
    with pytest.raises(ValueError, match=message):
        catan_v0.batch(1, **options)


def test_a_single_agent_interface_needs_exactly_one_learner():
    with pytest.raises(ValueError, match="one learner"):
        catan_v0.gym_env(opponents={"player_1": "random"})
