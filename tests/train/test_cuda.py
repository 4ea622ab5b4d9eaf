"""What only a GPU can show. Other tests run on one too if they take a `device`."""

import copy
import json
from pathlib import Path

import numpy as np
import pytest
import torch

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.agents import resolve
from catan_diplo_train.devices.cuda_graphs import Graphed, GraphedByRow
from catan_diplo_train.devices.device_agent import on_device
from support.learners import TINY, chances_and_gradients, history, midgame, scrambled, trainer_for

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

CUDA = torch.device("cuda")
BOARD_GAMES = pytest.mark.parametrize(
    "face", [catan_v0, diplomacy_v0], ids=lambda face: face.RULES.name
)


def test_a_graph_has_its_effects_once_for_each_call_and_keeps_earlier_results():
    total, calls = torch.zeros((), device=CUDA), []

    def add(numbers):
        calls.append(len(numbers))
        return [total.add_(numbers.sum()) * 2]

    graphed = Graphed(add)
    results = [
        graphed(torch.full((size,), 1.0 + n, device=CUDA)) for n, size in enumerate([1, 2] * 3)
    ]
    assert [float(each) for (each,) in results] == [2, 10, 16, 32, 42, 66]
    assert calls == [1, 2, 1, 2]


def test_a_replayed_graph_draws_new_numbers_for_just_the_rows_given():
    graphed = GraphedByRow(lambda rows: [rows + torch.rand_like(rows)])
    drawn = [graphed(torch.full((size, 1), float(size), device=CUDA))[0] for size in (9, 300, 7, 5)]
    assert [each.floor().flatten().tolist() for each in drawn] == [[n] * n for n in (9, 300, 7, 5)]
    assert not torch.allclose(drawn[2][:5].frac(), drawn[3].frac(), atol=1e-3)


@pytest.mark.parametrize("network", ["graph", "mlp"])
@BOARD_GAMES
def test_a_network_and_its_gradients_are_the_cpus(face, network):
    (_, *seen), policy = midgame(face), scrambled(face, network)
    there = chances_and_gradients(copy.deepcopy(policy).cuda(), *(each.cuda() for each in seen))
    here = chances_and_gradients(policy, *seen)
    torch.testing.assert_close(there, here, rtol=1e-3, atol=1e-3, check_device=False)


@BOARD_GAMES
def test_learned_makes_the_moves_that_it_makes_on_a_cpu(face):
    here = resolve("learned", face.RULES)
    there, batch, same = on_device(here, CUDA), face.batch(100, seed=0), []
    step = batch.reset()
    for _ in range(100):
        actions = here.policy(step.observation, step.action_mask)
        same.append(there.policy(step.observation, step.action_mask) == actions)
        step = batch.step(actions)
    assert np.mean(same) > 0.995  # rounding decides between actions that are equally good


@pytest.mark.parametrize("bf16", [False, True])
@BOARD_GAMES
def test_graphs_learn_exactly_what_plain_calls_do(face, bf16, monkeypatch):
    def trained():
        trainer = trainer_for(face.RULES, CUDA, bf16, lanes=2, steps=4000, imitation=0.4)
        history(trainer, "policy/kl")
        return trainer.policy.state_dict(), trainer.aux_modules.state_dict()

    replayed = trained()
    monkeypatch.setattr(Graphed, "__call__", lambda self, *inputs: self._function(*inputs))
    torch.testing.assert_close(trained(), replayed, rtol=0, atol=0)


def test_a_run_moves_between_a_gpu_and_a_cpu(command):
    line = f"train catan {TINY} --option turn_limit=60 --out a --yardsticks learned random"
    line += " --teacher planner --opponents planner learned past"
    assert "on cuda:0 in" in command(f"{line} --steps 1000")
    assert "on cpu in" in command(f"{line} --resume --steps 2000 --device cpu")
    assert "Against 3 learned" in command(f"{line} --resume --steps 3000 --device cuda")
    results = json.loads(Path("a/evaluation.json").read_text())["learned"]
    assert [agent["spec"] for agent in results["agents"]] == ["a/policy.safetensors", "learned"]


@pytest.mark.parametrize(
    "line",
    [
        "catan --algo sb3 --option turn_limit=40",
        "catan --teacher learned --lookahead 0 --option turn_limit=40",
        "catan --option autopilot=planner --option turn_limit=40",
        "diplomacy --option last_year=1902",
        "skirmish",
        "realm",
    ],
)
def test_every_kind_of_run_ends_with_an_evaluation(command, line):
    printed = command(f"train {line} {TINY} --steps 2000")
    assert "on cuda:0" in printed
    assert "of 8 games" in printed
