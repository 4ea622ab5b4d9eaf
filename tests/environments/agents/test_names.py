"""Different agents have different names, wherever results can be grouped by name."""

import csv
import dataclasses
import functools
import itertools

import pytest

from catan_diplo_baselines import arena, suite
from catan_diplo_baselines.uniform import RANDOM
from catan_diplo_env import catan_v0
from catan_diplo_env.viewer import read_replays

SHORT = {"turn_limit": 1}
VERSIONS = itertools.count(2)


class Scorer:
    def __call__(self, observations, masks):
        return masks.argmax(axis=1)

    def act(self, observations, masks):
        return self(observations, masks)


def called(name):
    agent = Scorer()
    agent.__name__ = name
    return agent


NAMESAKES = {
    "Scorer": Scorer,
    "act": lambda: Scorer().act,
    "<lambda>": lambda: lambda _, masks: masks.argmax(axis=1),
    "partial": lambda: functools.partial(Scorer()),
    "random": lambda: dataclasses.replace(RANDOM, version=next(VERSIONS)),
}


@pytest.mark.parametrize("name", NAMESAKES)
def test_namesakes_are_numbered_in_seating_and_copies_are_not(name):
    one, other = NAMESAKES[name](), NAMESAKES[name]()
    env = catan_v0.gym_env(opponents=[one, other, one])
    env.reset(seed=0)
    assert env.seating == [None, name, f"{name}#2", name]


@pytest.mark.parametrize(
    ("owner", "method"), [(Scorer(), "act"), (functools.partial(Scorer()), "__call__")]
)
def test_one_objects_method_is_one_agent_however_often_it_is_looked_up(owner, method):
    agents = [*(getattr(owner, method) for _ in range(3)), "greedy"]
    results = arena.play("catan", agents, 4, options=SHORT)
    assert [(agent.spec, agent.seats) for agent in results.agents] == [(method, 3), ("greedy", 1)]


def test_a_pool_names_its_members_apart_in_any_game(face):
    batch = face.batch(32, 0, opponents={Scorer(): 1, Scorer(): 1})
    batch.reset()
    assert set(batch.seating.flat) == {None, "Scorer", "Scorer#2"}


def test_a_bot_keeps_its_spec_and_no_number_is_given_twice():
    agents = [called("greedy"), called("greedy#2"), "greedy", called("greedy")]
    results = arena.play("catan", agents, 4, options=SHORT)
    names = [agent.spec for agent in results.agents]
    assert (names[2], len(set(names))) == ("greedy", 4)


@pytest.mark.parametrize(
    "contest",
    [
        lambda agents, **more: arena.play("catan", [*agents, agents[0]], **more),
        lambda agents, **more: arena.compare("catan", *agents, **more),
        lambda agents, **more: arena.ladder("catan", agents, **more),
    ],
    ids=["match", "comparison", "ladder"],
)
def test_a_contest_has_one_name_for_each_agent_in_all_its_output(contest, tmp_path):
    names, file = ["Scorer", "Scorer#2", "Scorer#3"], tmp_path / "games"
    report = contest([Scorer() for _ in names], games=4, options=SHORT, record=file)
    assert [agent["spec"] for agent in report.as_dict()["agents"]][:2] == names[:2]
    assert {player.spec for each in read_replays(file) for player in each.players} == set(names)
    report.write_csv(tmp_path / "games.csv")
    rows = csv.DictReader((tmp_path / "games.csv").read_text().splitlines())
    assert {row["player_0_agent"] for row in rows} == set(names)


def test_a_benchmark_names_its_agents_apart_from_each_other_and_from_the_opponents():
    card = suite.run("diplomacy", [called("dumbbot"), called("dumbbot")], games=1)
    assert card.specs == ["dumbbot#2", "dumbbot#3"]
    assert [agent.spec for agent in card.matches[0]["dumbbot"].agents] == ["dumbbot#2", "dumbbot"]
