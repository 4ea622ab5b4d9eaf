"""Training the value network of Catan's `search`."""

import numpy as np
import pytest
import torch

from catan_diplo_baselines.catan.search.features import Features
from catan_diplo_baselines.catan.search.network import Network, strength_of
from catan_diplo_baselines.catan.search.self_play import SELF_PLAY
from catan_diplo_baselines.value_networks.files import as_floats, read_network
from catan_diplo_env.core.compiler import Kernel, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_train.value_networks import catan, training


@Kernel.taking(BYTES, BYTES)
def millionths_of(network, features):
    return round(1e6 * strength_of(view(Network, network), view(Features, features)))


@pytest.fixture(scope="module")
def games():
    return SELF_PLAY.play(SELF_PLAY.engine({"greedy": 1}, {"players": 3}), 6, seed=0)


@pytest.fixture
def network(games):
    torch.manual_seed(0)
    return catan.Strengths(torch.from_numpy(games.positions))


def test_the_compiled_network_is_the_one_that_was_trained(games, network):
    weights, sample = as_floats(network.exported()).view(np.uint8), games.positions[::20]
    strengths = [[millionths_of.run(weights, own) / 1e6 for own in seats] for seats in sample]
    expected = network(torch.from_numpy(sample)).detach()
    assert torch.allclose(torch.tensor(strengths).log_softmax(dim=1), expected, atol=1e-5)
    assert expected.std() > 0.01


def test_a_return_mixes_the_later_values_of_its_own_game_with_its_result(games, network):
    features, returns = training.examples_of(catan.RECIPE, network, games)
    chances, owners = network(features).exp().detach().numpy(), np.concatenate(games.running)
    assert not chances[:, 3].any()
    for game, wins in enumerate(games.results):
        rows = np.flatnonzero(owners == game)
        later = np.vstack([chances[rows[1:], :3], wins])
        weights = catan.RECIPE.decay ** np.arange(len(later))
        weights[:-1] *= 1 - catan.RECIPE.decay
        np.testing.assert_allclose(returns[rows[0], :3], weights @ later, atol=1e-5)
        np.testing.assert_allclose(returns[rows[-1], :3], wins)


@pytest.mark.slow
def test_the_command_learns_repeats_and_never_overwrites(command, monkeypatch):
    tables = [({"trading": False, "turn_limit": 300}, 20), ({"players": 2, "turn_limit": 300}, 4)]
    monkeypatch.setattr(catan, "RECIPE", catan.RECIPE._replace(tables=tables))
    printed = command("train-search first.npy --rounds 8")
    losses = [float(line.split()[-1]) for line in printed.splitlines()[:-1]]
    assert len(losses) == 8
    assert losses[-1] < losses[0]
    command("train-search second.npy --rounds 8")
    assert read_network("first.npy", Network, "catan") == read_network(
        "second.npy", Network, "catan"
    )
    with pytest.raises(SystemExit, match="never overwritten"):
        command("train-search first.npy")
    with pytest.raises(SystemExit, match="rounds"):
        command("train-search third.npy --rounds 0")
