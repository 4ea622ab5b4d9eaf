"""Training the value network of Diplomacy's `search`."""

import numpy as np
import pytest
import torch
from numba import types

from catan_diplo_baselines.diplomacy.search.network import Network, Shares, write_shares
from catan_diplo_baselines.diplomacy.search.self_play import SELF_PLAY, Position
from catan_diplo_baselines.value_networks.files import as_floats, read_network
from catan_diplo_env.core.compiler import Kernel, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_train.value_networks import diplomacy, training

SHORT = {"press": False, "last_year": 1908}


@Kernel.taking(BYTES, BYTES, types.float64, BYTES)
def estimate(network, position, ending, shares):
    board = view(Position, position).board
    write_shares(view(Network, network), board, ending, view(Shares, shares))
    return 0


def compiled_shares(network, positions, ending=0.0):
    weights, shares = as_floats(network.exported()), np.empty((len(positions), 7), np.float32)
    for position, own in zip(positions, shares, strict=True):
        estimate.run(weights.view(np.uint8), position, ending, own.view(np.uint8))
    return shares


@pytest.fixture(scope="module")
def games():
    return SELF_PLAY.play(SELF_PLAY.engine({"caeneus": 1, "greedy": 1}, SHORT), 6, seed=0)


@pytest.fixture
def network(games):
    torch.manual_seed(0)
    network = diplomacy.Strengths(torch.from_numpy(games.positions))
    for name, weights in network.named_parameters():
        if name != "handicaps":
            weights.data += 0.05 * torch.randn_like(weights)
    return network


def test_the_compiled_network_is_the_one_that_was_trained(games, network):
    positions = torch.from_numpy(games.positions)
    expected, standings = network(positions).exp().detach(), network.standings(positions)
    np.testing.assert_allclose(compiled_shares(network, games.positions), expected, atol=1e-5)
    assert (expected - standings).abs().max() > 0.01
    halfway = (expected + standings) / 2
    np.testing.assert_allclose(compiled_shares(network, games.positions, 0.5), halfway, atol=1e-5)


def test_boards_before_a_winter_and_after_one_are_both_recorded(games):
    boards = games.positions.view(Position.dtype)["board"][:, 0]
    springs, due = boards[~boards["before_fall"]], []
    for board in springs:
        units = np.bincount(board["units"]["power"][: board["count"]], minlength=7)
        due.append((units > np.bitwise_count(board["centres"])).any())
    assert 0.2 < np.mean(due) < 0.7


def test_a_return_is_a_discounted_mean_of_later_standings_and_the_result(games, network):
    recipe = diplomacy.RECIPE._replace(decay=1.0)
    positions, returns = training.examples_of(recipe, network, games)
    standings, owners = network.standings(positions).numpy(), np.concatenate(games.running)
    for game, result in enumerate(games.results):
        rows = np.flatnonzero(owners == game)
        later = np.vstack([standings[rows[1:]], result])
        weights = recipe.discount ** np.arange(len(later))
        weights[:-1] *= 1 - recipe.discount
        np.testing.assert_allclose(returns[rows[0]], weights @ later, atol=1e-5)


@pytest.mark.slow
def test_the_command_trains_in_self_play_and_repeats(command, monkeypatch):
    small = {"tables": [(SHORT, 2)], "parameters": {"budget": 100}}
    monkeypatch.setattr(diplomacy, "RECIPE", diplomacy.RECIPE._replace(**small))
    for name in ("first", "second"):
        assert "Round 3 of 3" in command(f"train-search {name}.npy --game diplomacy --rounds 3")
    first, second = (read_network(f"{n}.npy", Network, "diplomacy") for n in ("first", "second"))
    assert first == second
    assert first["last"].any()


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--teacher ", "--option autopilot="])
def test_search_teaches_and_pilots_a_policy(command, tmp_path, flag):
    small = "--steps 600 --games 4 --rollout 16 --minibatch 32 --evaluation-games 0"
    command(f"train diplomacy --out run {small} --opponents dumbbot {flag}search(budget=2000)")
    assert "search(budget=2000)" in (tmp_path / "run" / "settings.json").read_text()
    assert (tmp_path / "run" / "policy.safetensors").exists()
