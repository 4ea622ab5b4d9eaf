"""The compiled twin of a network computes what torch does."""

import pickle

import numpy as np
import pytest
import torch

from catan_diplo_env import catan_v0, diplomacy_v0, realm_v0, skirmish_v0
from catan_diplo_train import checkpoint
from catan_diplo_train.inference.network import CompiledNetwork
from catan_diplo_train.networks import Shape, centre, network_for
from catan_diplo_train.networks.base import FORBIDDEN

ODD = {"width": 50, "depth": 3, "node_width": 7, "node_depth": 3, "memory_width": 21}
SHAPES = {
    "graph": Shape(network="graph", width=96),
    "aims": Shape(network="graph", board="aims", width=32, node_width=16, depth=1),
    "odd sizes, gru, history": Shape(network="graph", memory="gru", history=5, **ODD),
    "local": Shape(network="graph", board="local", width=32, node_width=48, node_depth=1),
    "local, odd sizes": Shape(network="graph", board="local", **ODD),
    "opponents": Shape(network="graph", board="aims", opponent_width=32, hidden_fields=["seat"]),
    "opponents, history": Shape(network="graph", opponent_width=9, history=7, **ODD),
    "opponents, lstm": Shape(network="graph", opponent_width=19, memory="lstm", **ODD),
    "opponents, gru, history": Shape(
        network="graph", board="local", opponent_width=19, memory="gru", history=30, **ODD
    ),
    "mlp": Shape(width=112),
    "mlp, lstm, history": Shape(memory="lstm", history=20, **ODD),
}
CASES = [(face, name) for face in (catan_v0, diplomacy_v0) for name in SHAPES]
CASES += [(face, "mlp, lstm, history") for face in (skirmish_v0, realm_v0)]


def decisions(face, history=0):
    """Return some from every phase of random games."""
    batch = face.batch(6, seed=0, history=history)
    batch.reset()
    steps = [batch.step(batch.expert_actions("random")) for _ in range(700)][::23]
    return [
        np.concatenate([getattr(s, name) for s in steps]) for name in ("observation", "action_mask")
    ]


def assert_twins(policy, observations, masks):
    states, twin = torch.randn(len(masks), policy.state_size), CompiledNetwork(policy)
    if policy.state_size and policy.shape.opponent_width and policy.shape.history:
        unread = torch.arange(len(masks)) % 9  # which is none for some
        states[:, -1] = (torch.tensor(observations[:, -1]) - unread) % 256
    inputs = torch.tensor(observations), torch.tensor(masks), states
    with torch.no_grad():
        expected, best = policy.outputs(*inputs), policy.best_actions(*inputs)[0]
    log_probs, values, after = twin.outputs(observations, masks, states.numpy(), threads=3)
    np.testing.assert_allclose(log_probs[masks > 0], expected.logits.numpy()[masks > 0], atol=2e-3)
    np.testing.assert_allclose(values, expected.values, atol=1e-3)
    np.testing.assert_allclose(after, expected.states, atol=1e-4)
    assert (log_probs[masks == 0] < FORBIDDEN / 2).all()
    actions = twin.best_actions(observations, masks, states.numpy(), threads=1)[0]
    assert np.mean(actions == best.numpy()) > 0.98  # rounding decides between equals
    alone = twin.outputs(observations[-1:], masks[-1:], states[-1:].numpy(), threads=1)
    assert np.array_equal(alone[0][0], log_probs[-1])


@pytest.mark.parametrize(("face", "name"), CASES, ids=[f"{f.RULES.name}, {n}" for f, n in CASES])
def test_with_any_weights_and_sizes(face, name):
    torch.manual_seed(0)
    policy, seen = network_for(face.RULES, SHAPES[name]), decisions(face, SHAPES[name].history)
    for parameter in policy.parameters():
        torch.nn.init.normal_(parameter, std=0.15)
    centre(policy, torch.tensor(seen[0]))
    assert_twins(policy, *seen)


@pytest.mark.parametrize("face", [catan_v0, diplomacy_v0], ids=lambda face: face.RULES.name)
def test_with_the_weights_of_learned(face):
    assert_twins(checkpoint.load("learned", face.RULES), *decisions(face))


def test_samples_follow_the_chances_without_replacement():
    policy, (observations, masks) = checkpoint.load("learned", catan_v0.RULES), decisions(catan_v0)
    twin, none, count = CompiledNetwork(policy), np.zeros((len(masks), 0)), 6000
    log_probs = twin.outputs(observations, masks, none, 1)[0]
    entropies = -(np.exp(log_probs) * log_probs).sum(axis=1)
    rows = np.full(count, np.argmax(entropies * (masks.sum(axis=1) < 8)))
    seeds = np.random.PCG64(0).random_raw(count)
    drawn, of_drawn, *_ = twin.sample(observations, masks, rows, none[rows], seeds, 9, 2)
    legal, chances = masks[rows[0]].nonzero()[0], np.exp(log_probs[rows[0]])
    assert (np.sort(drawn[:, : len(legal)]) == legal).all()
    assert np.array_equal(of_drawn[:, : len(legal)], log_probs[rows[0]][drawn[:, : len(legal)]])
    assert (of_drawn[:, len(legal) :] == FORBIDDEN).all()
    np.testing.assert_allclose(np.bincount(drawn[:, 0], minlength=399) / count, chances, atol=0.02)
    fewer = twin.sample(observations, masks, rows, none[rows], seeds, 2, 1)[0]
    assert np.array_equal(fewer, drawn[:, :2])


def test_an_agent_whose_network_is_changed_plays_by_the_new_weights():
    agent, seen = checkpoint.SavedAgent("learned", catan_v0.RULES), decisions(catan_v0)
    cold, before = agent.at_temperature(0), agent(*seen)
    assert np.array_equal(pickle.loads(pickle.dumps(agent))(*seen), before)
    agent.policy.actions.shared.data.neg_()
    assert np.mean(agent(*seen) != before) > 0.2
    assert np.array_equal(cold(*seen), agent(*seen))


def test_arrays_of_other_shapes_never_reach_the_compiled_code():
    agent, (observations, masks) = (
        checkpoint.SavedAgent("learned", catan_v0.RULES),
        decisions(catan_v0),
    )
    assert np.array_equal(
        agent(observations[::2].astype(float), masks[::2] > 0), agent(observations, masks)[::2]
    )
    for seen, message in [
        ((observations[:, :-1], masks), "reads observations of 1,791 bytes"),
        ((observations[1:], masks), "a row for each decision"),
        ((observations, masks[:, 1:]), "399 actions"),
    ]:
        with pytest.raises(ValueError, match=message):
            agent(*seen)


def test_a_large_batch_is_served_in_blocks_and_plays_the_same_games(monkeypatch):
    def played(block):
        monkeypatch.setattr("catan_diplo_train.inference.agent.GAMES_PER_THREAD", block)
        batch = catan_v0.batch(23, seed=0, opponents="learned", seat="random")
        batch.reset()
        return [batch.step(batch.expert_actions("greedy")).observation for _ in range(12)]

    assert np.array_equal(played(2), played(256))
