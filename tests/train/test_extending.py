"""Fine-tuning, and a researcher's own networks, rewards, callbacks and opponents."""

import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0
from catan_diplo_env.viewer import read_replays
from catan_diplo_train import checkpoint, networks
from catan_diplo_train.checkpoint import Checkpoint
from catan_diplo_train.exploit import exploit
from catan_diplo_train.networks import own
from catan_diplo_train.run import train
from catan_diplo_train.runs.config import settings_for
from support import commons, recall
from support.learners import SMALL, TINY, midgame, trainer_for
from support.policy_files import trained_with
from support.rememberers import Counter, counted_right, nth_legal, seats_of

CATAN = catan_v0.RULES
BRIEF = {"games": 16, "rollout": 8, "minibatch": 64, "steps": 300, "evaluation_games": 0}


@pytest.fixture(autouse=True)
def _no_networks(monkeypatch):
    monkeypatch.setattr(own, "_REGISTERED", {})


class Lstm(nn.Module):
    """With what ours lack: a state in parts, and weights that are tied, frozen and unused."""

    def __init__(self, rules, shape):
        super().__init__()
        self.inputs = networks.Inputs(rules, shape)
        self.cell, self.unused = nn.LSTMCell(self.inputs.size, 32), nn.Linear(2, 2)
        self.heads = self.tied = nn.Linear(32, len(rules.actions) + 1)
        self.heads.bias.requires_grad_(False)

    def initial_state(self, n):
        return {
            "lstm": (torch.zeros(n, 32), torch.zeros(n, 32)),
            "count": torch.zeros(n, dtype=int),
        }

    def forward(self, observations, masks, state):
        lstm = self.cell(self.inputs(observations), state["lstm"])
        outputs = self.heads(lstm[0])
        return outputs[:, 1:], outputs[:, :1], {"lstm": lstm, "count": state["count"] + 1}


@pytest.mark.slow
def test_an_own_network_with_memory_learns_resumes_and_is_fine_tuned(tmp_path):
    networks.register("lstm", Lstm)
    settings = {"network": "lstm", "games": 64, "rollout": 8, "minibatch": 128, "sequence": 8}
    settings |= {"learning_rate": 2e-2, "evaluation_games": 200, "evaluation_replays": 0}
    train(recall.RULES, settings, {"steps": 1000}, out=tmp_path / "a")
    results = train(recall.RULES, {"steps": 50_000}, out=tmp_path / "a", resume=True)
    assert results["random"].agents[0].win_rate > 0.9
    tuned = {"init": tmp_path / "a/policy.safetensors", "steps": 1, "learning_rate": 1e-5}
    results = train(recall.RULES, tuned, {"evaluation_replays": 0}, out=tmp_path / "b")
    assert results["random"].agents[0].win_rate > 0.9


def test_a_network_from_any_loop_is_saved_by_name_and_plays_as_it_did(tmp_path):
    networks.register("lstm", Lstm)
    module, path = Lstm(CATAN, networks.Shape()), tmp_path / "mine.safetensors"
    checkpoint.save_policy(module, path, CATAN, "lstm", trained_against=["planner+envious"])

    class InMyLoop:
        initial_state = module.initial_state

        def act(self, observations, masks, state):
            logits, _, state = module(torch.tensor(observations), masks, state)
            return logits.masked_fill(torch.tensor(masks) == 0, -1e9).argmax(dim=1), state

    saved, mine = (
        arena.play("catan", [a, "greedy"], 8, options={"turn_limit": 30})
        for a in (path, InMyLoop())
    )
    assert saved.records == mine.records
    assert checkpoint.SavedAgent(path, CATAN).trained_against == ["planner+envious"]
    assert __name__.encode() not in path.read_bytes()
    own._REGISTERED.clear()
    with pytest.raises(ValueError, match=r"Unknown network 'lstm'.*registered first"):
        checkpoint.load(path, CATAN)


def test_a_policy_that_is_loaded_and_saved_keeps_what_it_was_trained_with(tmp_path):
    first = trained_with(tmp_path / "a.safetensors", {"autopilot": "planner"})
    again, pool = tmp_path / "b.safetensors", "planner+proud|planner+envious"
    checkpoint.save_policy(checkpoint.load(first, CATAN), again, CATAN, trained_against=[pool])
    met = checkpoint.SavedAgent(again, CATAN).trained_against
    assert met == ["planner", "greedy", "random", "planner+proud", "planner+envious"]
    with pytest.raises(ValueError, match="trained with autopilot=planner"):
        arena.play("catan", [again, "greedy"], 4)


def test_dropout_and_batch_normalisation_do_not_move_the_policy_that_is_learned_from():
    class Noisy(nn.Module):
        def __init__(self, rules, shape):
            super().__init__()
            inputs = networks.Inputs(rules, shape)
            self.layers = nn.Sequential(
                inputs, nn.Linear(inputs.size, 400), nn.BatchNorm1d(400), nn.Dropout()
            )

        def forward(self, observations, masks):
            return self.layers(observations).split([399, 1], dim=1)

    networks.register("noisy", Noisy)
    values = trainer_for(CATAN, network="noisy", learning_rate=1e-12).update(1, 0.5).values
    assert max(values["policy/kl"]) < 1e-6


def test_a_teacher_with_a_memory_and_a_history_teaches_a_policy_without(tmp_path):
    teacher = networks.network_for(CATAN, networks.Shape(memory="gru", history=4, width=8))
    checkpoint.save_policy(teacher, path := tmp_path / "t.safetensors", CATAN)
    assert trainer_for(CATAN, teacher=path, lookahead=0).update(0, 0).values["imitation/loss"]


def test_mistakes_with_own_networks_are_named(tmp_path):
    class Mute(nn.Module):
        def forward(self, observations, masks):
            return masks.float()

    networks.register("mute", lambda rules, shape: Mute())
    networks.register("lstm", Lstm)
    path, module = tmp_path / "a.safetensors", Lstm(CATAN, None)
    for mistake, message in [
        (lambda: networks.register("mlp", Lstm), "called mlp already"),
        (lambda: networks.register("os.system", Lstm), "cannot name a network"),
        (lambda: networks.register("built", module), "a class or a function"),
        (lambda: settings_for(CATAN, {"network": "torch.nn.Linear"}), "Unknown network"),
        (lambda: trainer_for(CATAN, network="mute", memory="gru"), "needs an initial_state"),
        (lambda: trainer_for(CATAN, network="mute").update(0, 0), "must return logits of shape"),
        (lambda: checkpoint.save_policy(module, path, CATAN), "under which the module is reg"),
        (lambda: checkpoint.save_policy(module, path, CATAN, "mute"), "do not fit"),
        (lambda: checkpoint.save_policy(module, tmp_path / "a.pt", CATAN, "lstm"), "ends in"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            mistake()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("more", [{}, {"memory": "gru", "history": 8}], ids=len)
def test_a_run_from_a_policy_begins_with_its_play_even_if_it_gains_a_memory(more, tmp_path):
    league = {"opponents": ["planner+proud"], "critic_warm_up": 0.99}
    train("catan", BRIEF, {"init": "learned"}, league, more, out=tmp_path)
    _, observations, masks = midgame(catan_v0)
    before, after = (
        checkpoint.load(each, CATAN) for each in ("learned", tmp_path / "policy.safetensors")
    )
    longer = torch.cat(
        [observations, torch.ones(64, 10 * after.shape.history, dtype=torch.uint8)], 1
    )
    expected = before(observations, masks)
    torch.testing.assert_close(after(longer, masks, after.initial_state(64))[:2], expected)
    met = checkpoint.SavedAgent(tmp_path / "policy.safetensors", CATAN).trained_against
    assert {"greedy", "planner+proud"} < set(met)


def test_fine_tuning_has_defaults_of_its_own_and_keeps_the_network():
    settings = settings_for(CATAN, {"init": "learned"})
    assert (settings.imitation, settings.critic_warm_up > 0) == (0, True)
    assert settings_for(CATAN, {"init": "learned", "teacher": "search"}).imitation == 0.1
    with pytest.raises(ValueError, match="learned has width=192, not 64"):
        settings_for(CATAN, {"init": "learned", "width": 64})
    with pytest.raises(FileNotFoundError, match="no policy file"):
        settings_for(CATAN, {"init": "planner"})


def test_a_resumed_run_does_not_need_its_init_any_more(command):
    train("catan", SMALL, BRIEF, out="a")
    line = "train catan --init a/policy.safetensors --games 16 --evaluation-games 0 --out b"
    command(f"{line} --steps 100")
    Path("a/policy.safetensors").unlink()
    assert "Saved" in command(f"{line} --steps 1000 --resume")


def test_a_checkpoint_whose_critic_never_saw_the_opponents_resumes(tmp_path):
    train("catan", SMALL, BRIEF, {"opponents": ["planner+tft"]}, out=tmp_path)
    with safetensors.safe_open(path := tmp_path / "checkpoint.safetensors", "pt") as file:
        header = file.metadata()
    tensors = safetensors.torch.load(path.read_bytes())
    added = tensors.pop("aids/critic.opponents.weight")
    moments = [
        name.rpartition("/")[0]
        for name, own in tensors.items()
        if name.startswith("opt") and own.shape == added.shape
    ]
    [number] = {int(name.partition("/")[2]) for name in moments}
    assert f"optimiser/{number + 1}/step" not in tensors  # or the older numbers would have shifted
    tensors = {
        name: own for name, own in tensors.items() if not name.startswith(f"optimiser/{number}/")
    }
    safetensors.torch.save_file(tensors, path, header)
    train("catan", {"steps": 3000}, out=tmp_path, resume=True)
    assert Checkpoint.read(path, CATAN).header.clock.steps >= 3000


@pytest.mark.slow
def test_it_learns_what_a_reward_function_pays_for_and_tells_a_callback(tmp_path):
    def for_giving(transition):
        rewards = np.zeros_like(transition.step.rewards)
        rewards[np.arange(len(rewards)), transition.seat] = transition.action == commons.Move.GIVE
        return rewards

    updates, settings = [], {"options": {"players": 3}, "steps": 15_000, "evaluation_games": 0}
    train(commons.RULES, SMALL, settings, out=tmp_path, reward=for_giving, callback=updates.append)
    seen, masks = (
        torch.tensor([[1, 0, 0, 3, 3, 2]], dtype=torch.uint8),
        torch.tensor([[1, 1, 1, 0, 0]], dtype=torch.int8),
    )
    assert updates[-1].policy(seen, masks)[0].exp()[0, commons.Move.GIVE] > 0.8
    assert (updates[-1].done, updates[0].steps > 0, "policy/kl" in updates[0].values) == (
        1,
        True,
        True,
    )
    with pytest.raises(ValueError, match="reward=for_giving, not None"):
        train(commons.RULES, out=tmp_path, resume=True)


def test_a_reward_function_reads_events_and_is_checked(tmp_path):
    kinds = set()

    def listening(transition):
        kinds.update(event.kind for event in transition.batch.events(0))
        return transition.step.rewards

    train("catan", SMALL, BRIEF, out=tmp_path / "a", reward=listening)
    assert "gain" in kinds
    for number, (reward, changes, message) in enumerate(
        [
            (lambda each: each.step.rewards[:, 0], {}, r"the shape \(16, 4\)"),
            (lambda each: each.step.rewards + np.nan, {}, "not finite"),
            (listening, {"lookahead": 4}, "cannot foresee"),
        ]
    ):
        with pytest.raises(ValueError, match=message):
            train("catan", SMALL, BRIEF, changes, out=tmp_path / str(number), reward=reward)


def test_a_callback_that_raises_loses_nothing(tmp_path):
    def stop(update):
        if update.steps > 200:
            raise StopIteration(update.steps)

    with pytest.raises(StopIteration) as stopped:
        train("catan", SMALL, BRIEF, {"steps": 10**6}, out=tmp_path, callback=stop)
    assert (
        Checkpoint.read(tmp_path / "checkpoint.safetensors", CATAN).header.clock.steps
        == stopped.value.value
    )


@pytest.mark.parametrize("lanes", [1, 2])
def test_objects_and_pools_play_in_the_league_with_a_lookahead(lanes, tmp_path):
    class Checked(Counter):
        def initial_state(self, n):
            return super().initial_state(n), np.full(n, -1)

        def act(self, observations, masks, state):
            counts, seats = state
            now = observations[:, catan_v0.FIELDS["seat"].index].argmax(axis=1)
            assert np.array_equal(np.where(counts, now, -1), seats)
            most.append(counts.max())
            return nth_legal(masks, counts), (counts + 1, now)

    def planner(observations, masks):
        return masks.argmax(axis=1)

    most, names, checked, counter = [], set(), Checked(), Counter()
    league = [checked, planner, {checked: 1, "greedy": 2, "self": 1}, "planner"]
    settings = {
        "opponents": league,
        "options": {"turn_limit": 4},
        "yardsticks": [counter],
        "lanes": lanes,
    }
    more = {"steps": 900, "evaluation_games": 4}
    results = train(
        "catan",
        SMALL,
        BRIEF,
        settings,
        more,
        out=tmp_path,
        callback=lambda u: names.update(u.values),
    )
    assert {name for name in names if name.startswith("win_rate/")} == {
        f"win_rate/{name}" for name in ("Checked", "planner#2", "Checked|2*greedy|self", "planner")
    }
    assert max(most) > 4
    assert list(results) == ["Counter"]
    assert all(
        counted_right(each, seats_of(each)) for each in read_replays(tmp_path / "evaluation.replay")
    )
    train("catan", settings, {"steps": 1100}, out=tmp_path, resume=True)
    with pytest.raises(ValueError, match="given the agent Checked: pass it to train again"):
        train("catan", out=tmp_path, resume=True)


def test_a_run_starts_from_positions(command, tmp_path):
    games = [catan_v0.game(seed, players=3) for seed in range(2)]
    boards = [game.position()["board"] for game in games]
    Path("p.json").write_text(json.dumps([game.position() for game in games]))
    command(f"train catan {TINY} --steps 100 --position p.json --yardsticks greedy --out a")
    assert all(each.position["board"] in boards for each in read_replays("a/evaluation.replay"))
    Path("p.json").write_text(json.dumps(games[0].position()))
    with pytest.raises(SystemExit, match="has other positions"):
        command("train catan --out a --resume --position p.json")
    assert "Saved" in command("train catan --out a --resume --steps 300")
    assert Path("a/policy.safetensors").read_bytes().count(b"terrain") == 0
    with pytest.raises(ValueError, match="players=3"):
        arena.play("catan", ["a/policy.safetensors", "greedy"], 4)
    batch = (
        trainer_for(CATAN, position=[game.position() for game in games])
        .collector.env_groups[0]
        .batch
    )
    assert {boards.index(batch.position(game)["board"]) for game in range(32)} == {0, 1}


@pytest.mark.slow
def test_a_best_response_bounds_the_exploitability_from_below(tmp_path):
    settings = {
        "options": {"players": 3},
        "steps": 15_000,
        "evaluation_games": 300,
        "learning_rate": 5e-3,
    }
    found = exploit(commons.RULES, "random", SMALL, settings, out=tmp_path)
    assert 0.2 < found.lower_bound < found.gain.mean
    assert found.comparison.agents[1].win_rate == pytest.approx(1 / 3)
    assert (
        json.loads((tmp_path / "exploitability.json").read_text())["lower_bound"]
        == found.lower_bound
    )


@pytest.mark.slow
def test_the_command_starts_from_the_policy_that_it_exploits(command):
    line = "exploit catan learned --games 16 --rollout 4 --evaluation-games 4 --option turn_limit=8"
    assert "exploitability is at least 0.0 points" in command(f"{line} --steps 64 --out a")
    assert json.loads(Path("a/settings.json").read_text())["init"] == "learned"
    assert json.loads(command(f"{line} --steps 200 --out a --resume --json"))["steps"] >= 200
    with pytest.raises(SystemExit, match="leave out minutes"):
        command(f"{line} --minutes 1")
