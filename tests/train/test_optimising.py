"""Muon, and the priority sample from which PPO learns."""

import copy

import pytest
import torch

from catan_diplo_env import catan_v0
from catan_diplo_train.networks.layers import layer
from catan_diplo_train.ppo.advantages import priority_sample
from catan_diplo_train.ppo.muon import MOMENTUM, Muon, orthogonalised
from catan_diplo_train.runs.config import settings_for
from support.learners import trainer_for


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("shape", [(16, 40), (40, 16), (2, 16, 24)], ids=str)
def test_an_update_keeps_its_directions_and_evens_their_sizes(shape, dtype):
    torch.manual_seed(0)
    matrices = 1e-4 * torch.randn(shape)
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    sizes = left.mT @ orthogonalised(matrices, dtype).float() @ right.mT
    assert (sizes - torch.eye(16)).abs().max() < 0.35
    assert not orthogonalised(torch.zeros(shape), dtype).any()


@pytest.mark.skipif(not hasattr(torch.optim, "Muon"), reason="torch has Muon from 2.9 on")
def test_muon_steps_as_torchs_does_and_leaves_the_outputs_to_adam():
    torch.manual_seed(0)
    ours = torch.nn.Sequential(layer(40, 32), layer(32, 32, gain=0), layer(32, 3))
    theirs, muon = copy.deepcopy(ours[0].weight), Muon(ours, 2.0, bf16=False)
    muon.rate.fill_(0.01)
    options = {"momentum": MOMENTUM, "weight_decay": 0, "adjust_lr_fn": "match_rms_adamw"}
    reference, first = torch.optim.Muon([theirs], 0.02, **options), theirs.detach().clone()
    for _ in range(3):
        for weights in ours.parameters():
            weights.grad = torch.randn_like(weights)
        theirs.grad = ours[0].weight.grad.clone()
        muon.step()
        reference.step()
    assert (ours[0].weight - theirs).norm() < 0.05 * (theirs - first).norm()
    assert [name for name, own in ours.named_parameters() if own.grad is None] == ["0.weight"]


def test_muon_never_waits_for_its_device():
    network = layer(40, 32)
    muon = Muon(network, 1.0, bf16=True).to("meta")
    muon._weights, muon.rate = [network.to("meta").weight], muon.rate.to("meta")
    network.weight.grad = torch.empty_like(network.weight)
    muon.step()
    assert network.weight.grad is None


def test_a_priority_sample_is_unbiased_and_always_has_the_largest():
    chance, sizes = torch.Generator().manual_seed(0), torch.tensor([0, 0, 1, 1, 2, 3, 5, 500.0])
    totals = torch.zeros(len(sizes))
    for _ in range(8000):
        drawn, weights = priority_sample(sizes, 5, chance)
        assert len({7, *drawn.tolist()}) == 5
        totals[drawn] += weights / 5
    torch.testing.assert_close(totals / 8000, torch.full((8,), 1 / 8), atol=0.01, rtol=0)


@pytest.mark.parametrize("memory", ["none", "gru"])
def test_ppo_learns_from_its_share_in_whole_sequences_and_counts_all_decisions(memory):
    trainer = trainer_for(catan_v0.RULES, sample_share=0.5, memory=memory, sequence=4)
    batch, rows, _ = trainer._process_rollout(trainer.collector.collect())
    length, batch = 4 if memory == "gru" else 1, batch._replace(advantages=0 * batch.advantages)
    batch.advantages[rows[20]] = 1000
    chosen = trainer._sample(batch, rows)
    assert len(chosen) == 2 * 128 < len(rows)
    assert rows[20 : 20 + length].tolist() in chosen.view(-1, length).tolist()
    assert batch.weights[rows[20]] == pytest.approx(len(chosen) / len(rows), rel=0.02)
    result = trainer.update(1, 0.5)
    assert len(result.values["policy/kl"]) * 128 < 0.7 * result.decisions


def test_a_resumed_run_may_change_the_size_of_muons_steps_but_not_its_optimiser():
    before = settings_for(catan_v0.RULES)
    assert settings_for(catan_v0.RULES, {"muon_scale": 1}, before=before).muon_scale == 1
    with pytest.raises(ValueError, match="muon_scale=above 0, not 0"):
        settings_for(catan_v0.RULES, {"muon_scale": 0}, before=before)
    assert not settings_for(catan_v0.RULES, {"network": "sb3"}).muon_scale
