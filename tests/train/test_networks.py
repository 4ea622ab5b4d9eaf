"""The networks, and the graphs that they are built from."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.catan import board
from catan_diplo_env.core.graph import ABSENT
from catan_diplo_train.inference.agent import PolicyAgent
from catan_diplo_train.networks import Shape, network_for
from catan_diplo_train.sb3 import ScaledObservation
from support import commons
from support.learners import chances_and_gradients, midgame, scrambled

FACES = [catan_v0, diplomacy_v0]


@pytest.mark.parametrize("network", ["graph", "local", "mlp", "sb3"])
@pytest.mark.parametrize("face", FACES, ids=lambda face: face.RULES.name)
def test_chances_cover_just_the_legal_actions_whatever_else_is_in_the_batch(face, network):
    (_, observations, masks), policy = midgame(face), scrambled(face, network)
    log_probs, values = policy(observations, masks)
    assert torch.equal(log_probs > -1e6, masks > 0)
    assert torch.allclose(log_probs.exp().sum(dim=1), torch.ones(64))
    for row in range(0, 64, 9):
        alone, value = policy(observations[[row]], masks[[row]])
        assert torch.allclose(alone, log_probs[row], atol=1e-3)
        assert torch.allclose(value, values[row], atol=1e-3)
    assert masks[range(64), PolicyAgent(policy)(observations.numpy(), masks.numpy())].all()


@pytest.mark.parametrize("network", ["graph", "local"])
@pytest.mark.parametrize("face", FACES, ids=lambda face: face.RULES.name)
def test_scoring_all_pairs_gives_what_scoring_the_legal_ones_does(face, network, monkeypatch):
    (_, observations, masks), policy = midgame(face), scrambled(face, network)
    legal = chances_and_gradients(policy, observations, masks)
    monkeypatch.setattr("catan_diplo_train.networks.graph.fixed_shapes", lambda _: True)
    monkeypatch.setattr("catan_diplo_train.networks.pairs.fixed_shapes", lambda _: True)
    monkeypatch.delattr("catan_diplo_train.networks.graph.LegalPairs")
    every = chances_and_gradients(policy, observations, masks)
    torch.testing.assert_close(every, legal, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("network", ["graph", "local", "mlp", "sb3"])
@pytest.mark.parametrize("face", FACES, ids=lambda face: face.RULES.name)
def test_off_the_cpu_a_network_never_waits_for_its_device(face, network, monkeypatch):
    """A meta tensor has no data, so whatever would wait for a GPU's raises."""
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # it knows no meta
    policy, (_, *seen) = scrambled(face, network).to("meta"), midgame(face, steps=1)
    with torch.device("meta"):
        observations, masks = (torch.empty(each.shape, dtype=each.dtype) for each in seen)
    chances, *_ = chances_and_gradients(policy, observations, masks)
    assert chances.shape == masks.shape
    assert policy.best_actions(observations, masks, policy.initial_state(64))[0].shape == (
        len(masks),
    )


def test_a_local_board_takes_observations_that_are_floats():
    (_, observations, masks), policy = midgame(diplomacy_v0), scrambled(diplomacy_v0, "local")
    floats = observations.float().requires_grad_()
    values = policy(floats, masks)[1]
    torch.testing.assert_close(values, policy(observations, masks)[1], rtol=1e-3, atol=1e-3)


def test_the_log_barrier_lifts_a_dead_action_as_hard_as_an_even_choice_would_take_it():
    policy, masks = (
        scrambled(catan_v0, "mlp"),
        torch.zeros(1, len(catan_v0.ACTIONS), dtype=torch.int8),
    )
    legal = [catan_v0.Action.END_TURN, catan_v0.Action.BANK, catan_v0.Action.BANK + 1]
    masks[0, legal], logits = 1, torch.full(masks.shape, -1e9)
    logits[0, legal] = torch.tensor([0.0, -30.0, -60.0])
    policy.log_barrier(logits.requires_grad_().log_softmax(dim=1), masks).backward()
    assert logits.grad[0, legal].tolist() == pytest.approx([0.5, -0.25, -0.25])
    assert logits.grad.count_nonzero() == 3


def test_untrained_it_favours_no_kind_of_action():
    _, observations, masks = midgame(catan_v0)
    policy = network_for(catan_v0.RULES, Shape(network="mlp"))
    by_kind = policy(observations, masks)[0].exp() @ policy.kinds
    legal = (masks.float() @ policy.kinds > 0).float()
    assert torch.allclose(by_kind, legal / legal.sum(dim=1, keepdim=True), atol=1e-5)


def test_what_is_learned_of_one_corner_holds_for_its_mirror_image():
    """Turning the island half round moves each corner's bytes, and its score with them."""
    graph, policy = catan_v0.RULES.graph(), scrambled(catan_v0, "graph")
    places = np.array(board.CORNER_PLACES)
    opposite = (places[:, None] == -places).all(axis=2).argmax(axis=1)
    step = catan_v0.batch(4, seed=0).reset()
    step.observation[:, catan_v0.FIELDS["board.harbour"].index] = 0  # they do not lie opposite
    turned, production = step.observation.copy(), catan_v0.FIELDS["board.production"].index
    turned[:, production] = step.observation[:, production[opposite]]
    masks, first = torch.from_numpy(step.action_mask), catan_v0.Action.SETTLEMENT
    before, after = (
        policy(torch.from_numpy(seen), masks)[0] for seen in (step.observation, turned)
    )
    assert before[:, first : first + len(graph.links)].std() > 0.01
    assert torch.allclose(before[:, first + opposite], after[:, first + np.arange(54)], atol=1e-4)


def test_catans_corners_see_their_own_roads():
    graph, (batch, observations, _) = catan_v0.RULES.graph(), midgame(catan_v0)
    own = np.isin(graph.features, catan_v0.FIELDS["players.roads"].index[0])
    for game, seat in enumerate(batch.peek().seat):
        ends = np.array(batch.position(game)["players"][seat]["roads"]).ravel()
        counted = (observations[game].numpy()[graph.features] * own).sum(axis=1)
        assert np.array_equal(counted, np.bincount(ends, minlength=54))


def test_each_action_aims_at_the_place_in_its_name():
    for name, aims in zip(diplomacy_v0.ACTIONS, diplomacy_v0.RULES.graph().aims, strict=True):
        place = name.split()[-1][:3]
        assert aims == (diplomacy_v0.PLACES.index(place) if place.isupper() else ABSENT)
    for name, aims in zip(catan_v0.ACTIONS, catan_v0.RULES.graph().aims, strict=True):
        if name.startswith("build"):
            assert name.split()[-1] == "-".join(map(str, aims[aims != ABSENT]))


def test_a_game_without_a_graph_is_told_to_use_the_mlp():
    with pytest.raises(ValueError, match="use the network mlp"):
        network_for(commons.RULES, Shape(network="graph"))


def test_the_sb3_extractor_takes_normalised_observations():
    extractor = ScaledObservation(catan_v0.gym_env().observation_space)
    values = torch.rand(2, extractor.features_dim)
    assert torch.equal(extractor({"observation": -values}), -extractor({"observation": values}))
