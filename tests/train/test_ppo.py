"""The trainer, the network and its files."""

import numpy as np
import pytest
import safetensors.torch
import torch

import commons
from catan_diplo_env import catan_v0
from catan_diplo_train import checkpoint
from catan_diplo_train.network import Policy
from catan_diplo_train.ppo import Rollout, Trainer, estimate_advantages, sample
from catan_diplo_train.sb3 import ScaledObservation
from catan_diplo_train.settings import PpoSettings

CPU = torch.device("cpu")
DEVICES = [CPU, *[torch.device("cuda")] * torch.cuda.is_available()]


def trainer_for(face, device=CPU, options=(), **settings):
    batch = face.batch(32, 0, opponents="random", seat="random", shaping=1.0, **dict(options))
    small = {"rollout": 16, "minibatch": 128, "width": 32, "imitation": 0}
    return Trainer(batch, PpoSettings(**small | settings), device)


def test_advantages_stop_at_the_end_of_a_game():
    column = {"values": [1.0, 2.0, 4.0], "rewards": [1.0, 3.0, 0.0], "ended": [False, True, False]}
    rollout = Rollout(*[None] * 4, **{k: torch.tensor(v)[:, None] for k, v in column.items()})
    advantages = estimate_advantages(rollout, torch.tensor([10.0]), gamma=0.5, decay=0.5)
    assert advantages.flatten().tolist() == [(1 + 1 - 1) + 0.25 * (3 - 2), 3 - 2, 5 - 4]


@pytest.mark.parametrize(("options", "extra"), [({"turn_limit": 1}, 50), ({"rounds": 1}, 0)])
def test_a_cut_off_game_is_bootstrapped_and_a_finished_one_is_not(options, extra):
    trainer = trainer_for(commons.FACE, options=options, gamma=0.5)
    trainer.policy.heads.bias.data[-1] = 100  # the value of every view
    rollout = trainer.collect()
    assert rollout.ended.any()
    assert (rollout.rewards[rollout.ended] - extra).abs().max() <= 1


def test_samples_follow_the_chances_and_never_a_masked_action():
    torch.manual_seed(0)
    chances = torch.tensor([0, 0.25, 0, 0.75, 0])
    counts = sample(chances.log().expand(40_000, 5)).bincount(minlength=5)
    assert counts[[0, 2, 4]].sum() == 0
    np.testing.assert_allclose(counts.numpy() / 40_000, chances.numpy(), atol=0.01)


@pytest.mark.parametrize("device", DEVICES, ids=str)
def test_it_learns_a_game_that_it_has_no_code_for(device):
    trainer = trainer_for(commons.FACE, device, {"players": 4}, steps=30_000, learning_rate=3e-3)
    rates = [update.metrics["games/result"] for update in trainer.run()]
    assert np.mean(rates[-10:]) > np.mean(rates[:3]) + 0.25


def test_it_learns_its_teachers_moves_and_then_stops_asking():
    trainer = trainer_for(catan_v0, steps=20_000, imitation=0.9)
    others = catan_v0.batch(500, 1, opponents="random")
    others.reset()
    for _ in range(40):
        step = others.step(others.expert_actions("greedy"))

    def agreement():
        seen = map(torch.from_numpy, (step.observation, step.action_mask))
        chances = trainer.policy(*seen)[0].exp().detach().numpy()
        return chances[np.arange(len(others)), others.expert_actions("greedy")].mean()

    untaught, history = agreement(), [(trainer.imitating, agreement()) for _ in trainer.run()]
    assert [imitating for imitating, _ in history] == [True] * 36 + [False] * 4
    assert history[35][1] > untaught + 0.2


def test_divergence_is_called_by_its_name():
    with pytest.raises(ValueError, match="diverged"):
        list(trainer_for(catan_v0, steps=5000, learning_rate=1e30).run())


def test_the_sb3_extractor_takes_normalised_observations():
    extractor = ScaledObservation(catan_v0.gym_env().observation_space)
    values = torch.rand(2, extractor.features_dim)
    assert torch.equal(extractor({"observation": -values}), -extractor({"observation": values}))


def test_a_number_of_steps_and_a_seed_give_the_same_policy_again():
    weights = []
    for _ in range(2):
        trainer = trainer_for(catan_v0, steps=1500)
        assert [update.steps for update in trainer.run()] == [512, 1024, 1536]
        weights.append(trainer.policy.heads.weight)
    assert weights[0].any()
    assert torch.equal(*weights)


@pytest.fixture
def saved(tmp_path):
    torch.manual_seed(0)
    policy = Policy(catan_v0.RULES, 8, 3)
    torch.nn.init.normal_(policy.heads.weight, std=30)
    checkpoint.save(policy, tmp_path / "p.safetensors", catan_v0.RULES, catan_v0.Options())
    return policy, tmp_path / "p.safetensors"


def test_a_saved_policy_plays_as_it_did_and_only_legal_moves(saved):
    policy, path = saved
    batch = catan_v0.batch(8, seed=0, opponents={"player_1": path})
    step = batch.reset()
    for _ in range(60):
        actions = batch.expert_actions(str(path))
        assert (actions == checkpoint.PolicyAgent(policy)(step.observation, step.action_mask)).all()
        step = batch.step(actions)


def test_a_damaged_or_foreign_file_gets_a_message(saved):
    _, path = saved
    with pytest.raises(ValueError, match="plays catan_v0, not commons_v0"):
        checkpoint.load(path, commons.RULES)
    whole = path.read_bytes()
    for content, message in [
        (whole[:-100], "cut off"),
        (b"", "cut off"),
        (safetensors.torch.save({"x": torch.zeros(1)}), "not written by"),
        (whole.replace(b'"width":"8"', b'"width":"9"'), "do not fit"),
        (whole.replace(b"policy-1", b"policy-9"), "format"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            checkpoint.load(path, catan_v0.RULES)
