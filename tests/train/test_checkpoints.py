"""Policy files and checkpoints."""

import json
import os
import random
from pathlib import Path

import pytest
import safetensors.torch
import torch

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0, skirmish_v0
from catan_diplo_env.agents import policies_for
from catan_diplo_train import checkpoint, run
from catan_diplo_train.checkpoint import Checkpoint
from catan_diplo_train.inference.agent import PolicyAgent
from catan_diplo_train.runs import run_dir
from catan_diplo_train.runs.learner import Clock
from support import commons
from support.learners import SMALL, history, trainer_for

CATAN = catan_v0.RULES


def saved(folder, learned=False, **changes):
    trainer, path = trainer_for(CATAN, steps=1000, **changes), folder / "p.safetensors"
    if learned:
        history(trainer, "policy/kl")
    checkpoint.save(trainer, Clock(steps=1000), CATAN, path, whole_run=True)
    return trainer, path


def contents(path):
    with safetensors.safe_open(path, "pt") as file:
        return safetensors.torch.load(path.read_bytes()), file.metadata()


@pytest.mark.slow
@pytest.mark.parametrize("network", ["graph", "mlp"])
def test_a_saved_policy_plays_as_it_did(tmp_path, network):
    trainer, path = saved(tmp_path, learned=True, network=network)
    chance = torch.get_rng_state()
    batch = catan_v0.batch(8, seed=0, opponents={"player_1": path})
    assert torch.equal(chance, torch.get_rng_state())
    step = batch.reset()
    for _ in range(60):
        actions = batch.expert_actions(str(path))
        assert (actions == PolicyAgent(trainer.policy)(step.observation, step.action_mask)).all()
        step = batch.step(actions)


@pytest.mark.parametrize("name", ["learned", " Learned"])
def test_an_installed_policy_loads_by_its_name(name):
    shipped = checkpoint.load(policies_for("catan")["learned"].path, CATAN).state_dict()
    for policy in (checkpoint.load(name, CATAN), checkpoint.SavedAgent(name, CATAN).policy):
        torch.testing.assert_close(policy.state_dict(), shipped, rtol=0, atol=0)
    with pytest.raises(FileNotFoundError, match=r"no policy file at.*Installed for .*: none"):
        checkpoint.load(name, commons.FACE.rules)


def test_a_file_called_learned_still_loads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trainer, path = saved(tmp_path)
    path.rename("learned")
    loaded = checkpoint.load("learned", CATAN)
    torch.testing.assert_close(loaded.state_dict(), trainer.policy.state_dict())


def test_resuming_from_a_policy_file_says_what_it_is(tmp_path):
    path = tmp_path / run_dir.CHECKPOINT_FILE
    checkpoint.save(trainer_for(CATAN), Clock(), CATAN, path, whole_run=False)
    with pytest.raises(ValueError, match=r"is a policy file, not a checkpoint.*--init"):
        run.train("catan", out=tmp_path, resume=True)


def test_a_policy_file_is_no_checkpoint_where_the_optimiser_is_all_that_it_lacks(tmp_path):
    trainer, path = trainer_for(skirmish_v0.RULES), tmp_path / run_dir.CHECKPOINT_FILE
    assert not trainer.aux_modules.state_dict()
    checkpoint.save(trainer, Clock(steps=100), skirmish_v0.RULES, path, whole_run=False)
    with pytest.raises(ValueError, match="is a policy file, not a checkpoint"):
        Checkpoint.read(path, skirmish_v0.RULES).restore(trainer)


@pytest.mark.slow
def test_a_checkpoint_restores_all_that_was_learned(tmp_path):
    (trainer, path), fresh = saved(tmp_path, learned=True), trainer_for(CATAN, seed=1)
    Checkpoint.read(path, CATAN).restore(fresh)
    for part in ("policy", "aux_modules"):
        torch.testing.assert_close(*(getattr(each, part).state_dict() for each in (trainer, fresh)))
    moments = [each.optimiser.state_dict()["state"] for each in (trainer, fresh)]
    momenta = [*fresh.aux_modules["muon"].buffers()]
    weights = [*fresh.policy.parameters(), *fresh.critic.parameters()]
    assert len(moments[0]) + len(momenta) == len(weights)
    assert momenta[0].any()
    assert trainer.past.weights.any()
    torch.testing.assert_close(*moments)


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError("No space left on device")

    trainer, path = saved(tmp_path)
    before = path.read_bytes()
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(OSError, match="No space"):
        checkpoint.save(trainer, Clock(), CATAN, path, whole_run=False)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_diverged_network_is_not_saved(tmp_path):
    trainer, path = saved(tmp_path)
    before, trainer.policy.value.bias.data[0] = path.read_bytes(), torch.nan
    with pytest.raises(ValueError, match="diverged"):
        checkpoint.save(trainer, Clock(), CATAN, path, whole_run=True)
    assert path.read_bytes() == before


def test_a_damaged_or_foreign_file_gets_a_message(tmp_path):
    _, path = saved(tmp_path)
    with pytest.raises(ValueError, match="plays catan_v0, not commons_v0"):
        checkpoint.load(path, commons.RULES)
    whole = path.read_bytes()
    for content, message in [
        (whole[:-100], "cut off"),
        (b"", "cut off"),
        (safetensors.torch.save({"x": torch.zeros(1)}), "not written by"),
        (whole.replace(rb"\"width\":32", rb"\"width\":33"), "do not fit"),
        (whole.replace(b"policy-1", b"policy-9"), "format"),
        (whole.replace(b"catan_v0", b"catan_v9"), "plays catan_v9, not catan_v0"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            checkpoint.load(path, CATAN)


@pytest.mark.slow
def test_a_checkpoint_with_any_tensor_spoiled_is_refused(tmp_path):
    (trainer, path), chance = saved(tmp_path, learned=True, width=4), random.Random(0)
    tensors, metadata = contents(path)
    faults = [
        (lambda name, own: {name: own.flatten()[:0]}, "do not fit"),
        (lambda name, own: {name: own[None]}, "do not fit"),
        (lambda name, own: {f"{name}s": own}, "do not fit"),
        (lambda name, own: {}, "do not fit"),
        (lambda name, own: {name: own * torch.nan}, "not finite"),
        (lambda name, own: {name: own.double() + 1e300}, "not finite"),
    ]
    for prefix in (checkpoint.POLICY, checkpoint.AUX_MODULES, checkpoint.OPTIMISER):
        names = [n for n in sorted(tensors) if n.startswith(prefix) and "latest" not in n]
        for spoiled, message in faults:
            name, rest = chance.choice(names), dict(tensors)
            safetensors.torch.save_file(spoiled(name, rest.pop(name)) | rest, path, metadata)
            with pytest.raises(ValueError, match=message):
                Checkpoint.read(path, CATAN).restore(trainer)


def test_metadata_is_checked_before_any_network_is_built(tmp_path):
    _, path = saved(tmp_path)
    tensors, metadata = contents(path)
    for key, change, message in [
        ("settings", {"width": 4096, "depth": 16}, "do not fit"),
        ("settings", {"teacher": "x" * 2**24}, "over 16,777,216 characters"),
        ("settings", {"minutes": float("nan")}, "minutes"),
        ("clock", {"steps": -1}, "steps"),
        ("clock", {"seconds": float("inf")}, "seconds"),
        ("clock", {"taught": {"steps": 2000}}, "imitation ends later"),
    ]:
        changed = json.dumps(json.loads(metadata[key]) | change)
        safetensors.torch.save_file(tensors, path, metadata | {key: changed})
        with pytest.raises(ValueError, match=message):
            Checkpoint.read(path, CATAN)


def test_a_policy_that_was_halved_in_size_loads(tmp_path):
    trainer, path = saved(tmp_path)
    tensors, metadata = contents(path)
    safetensors.torch.save_file({name: own.half() for name, own in tensors.items()}, path, metadata)
    weights = checkpoint.load(path, CATAN).trunk[0].weight
    assert torch.equal(weights, trainer.policy.trunk[0].weight.half().float())


def test_a_run_reads_a_policy_once_in_all_its_roles(tmp_path, monkeypatch):
    (_, path), read, reads = saved(tmp_path), Checkpoint.read, []
    monkeypatch.setattr(Checkpoint, "read", lambda *given: reads.append(given) or read(*given))
    roles = {"opponents": {str(path): 1, "random": 1}, "teacher": str(path), "lookahead": 0}
    run.train(CATAN, SMALL, roles, {"steps": 1, "evaluation_games": 0}, out=tmp_path / "run")
    assert len(reads) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 3}, "trained with players=3, not 4"),
        ({"trading": False}, "trained with trading=False, not True"),
        ({"autopilot": "planner"}, "trained with autopilot=planner"),
    ],
)
def test_a_policy_refuses_a_game_that_it_never_saw_by_the_options_name(tmp_path, options, message):
    _, path = saved(tmp_path, options=options)
    for seat_it in (
        lambda agent: arena.play("catan", [agent, "random"], 4, options={"turn_limit": 1000}),
        lambda agent: catan_v0.gym_env(opponents=agent),
        lambda agent: trainer_for(CATAN, yardsticks=[str(agent)]),
        lambda agent: trainer_for(CATAN, opponents={str(agent): 1}),
    ):
        with pytest.raises(ValueError, match=message):
            seat_it(path)
    assert arena.play("catan", [path, "random"], 4, options={**options, "turn_limit": 8}).games == 4
    unchecked = checkpoint.SavedAgent(path, CATAN)
    assert arena.play("catan", [unchecked, "random"], 4, options={"turn_limit": 8}).games == 4


def test_a_policy_whose_autopilot_moved_the_robber_refuses_to_keep_it(tmp_path):
    _, path = saved(tmp_path, options={"autopilot": "planner"})
    kept = CATAN.setup({"keep_robber": True}, None)
    with pytest.raises(ValueError, match=r"keep_robber=False, not True\. .*move the robber"):
        checkpoint.SavedAgent(path, CATAN).require_fit(kept, piloted=True)
    checkpoint.SavedAgent("learned", CATAN).require_fit(kept, piloted=True)


@pytest.mark.slow
def test_a_saved_policy_can_be_a_teacher_and_an_opponent(tmp_path):
    _, path = saved(tmp_path, learned=True)
    league = {"opponents": {str(path): 1}, "options": {"turn_limit": 4}, "steps": 600}
    for changes in ({"teacher": str(path), "lookahead": 0}, {}):
        assert history(trainer_for(CATAN, **league, **changes), f"win_rate/{path}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "prior", "options", "games", "least"),
    [("catan", "planner", {}, 200, 0.35), ("diplomacy", "dumbbot", {"last_year": 1910}, 56, 0.4)],
)
def test_the_shipped_policies_are_small_and_beat_a_prior(game, prior, options, games, least):
    assert Path(policies_for(game)["learned"].path).stat().st_size <= 3_000_000
    learned, _ = arena.play(game, [" Learned", prior], games, options=options).agents
    assert (learned.spec, learned.version) == ("learned", "1")
    assert learned.win_rate > least


def test_the_latest_run_of_a_game_is_found_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs = {"catan-old": "catan_v0", "first": "catan_v0", "catan-like": "realm_v0"}
    for age, (name, game) in enumerate(runs.items()):
        path = run_dir.RUNS / name / run_dir.CHECKPOINT_FILE
        path.parent.mkdir(parents=True)
        safetensors.torch.save_file({"weights": torch.zeros(1)}, path, {"game": game})
        os.utime(path, (age, age))
    assert run_dir.choose("catan", None, resume=True).name == "first"
    with pytest.raises(FileNotFoundError, match="no run of skirmish"):
        run_dir.choose("skirmish", None, resume=True)
