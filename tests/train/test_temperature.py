"""Policies draw their actions where nothing else would vary, and their games still repeat."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import cloudpickle
import numpy as np
import pytest
import torch
from scipy import stats

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.agents import policies_for, resolve
from catan_diplo_train.devices.device_agent import DeviceAgent
from catan_diplo_train.inference.agent import PolicyAgent
from catan_diplo_train.networks import Shape, network_for

SHORT = {"last_year": 1901}
LIKELIEST = {**SHORT, "policy_temperature": 0}
SEEDS = np.random.PCG64(0).random_raw(4000)


@pytest.fixture
def file(tmp_path):
    return str(shutil.copy(policies_for("diplomacy")["learned"].path, tmp_path / "a.safetensors"))


@pytest.fixture(scope="module")
def learned():
    return resolve("learned", diplomacy_v0.RULES).policy


@pytest.mark.slow
def test_a_match_among_policy_files_has_other_games_on_every_deal(file, command):
    drawn = arena.play("diplomacy", [file, file], 28, options=SHORT)
    assert drawn.distinct_games == 4
    assert np.isfinite(drawn.agents[0].roles["FRANCE"].mean_score_ci).all()
    assert arena.play("diplomacy", [file, file], 28, options=drawn.options) == drawn
    line = f"arena diplomacy {file} learned --games 28 --option last_year=1901"
    assert "28 distinct, temperature 0.3" in command(line)
    assert "7 distinct\n" in command(f"{line} --option policy_temperature=0")


@pytest.mark.slow
def test_their_games_follow_from_the_seed_on_any_threads_and_in_any_chunks(file):
    def games(count, seed=0, **workers):
        match = arena.play("diplomacy", [file, "learned"], count, seed, SHORT, **workers)
        return match.records.keys[:21].tolist()

    with ThreadPoolExecutor(3) as executor:
        assert games(21, threads=1) == games(21, executor=executor) == games(140, threads=2)
    assert not set(games(21)) & set(games(21, seed=1))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "other", "options"),
    [
        ("diplomacy", "dumbbot", SHORT),
        ("diplomacy", "learned", {**SHORT, "autopilot": "dumbbot"}),
        ("catan", "learned", {"turn_limit": 4}),
    ],
)
def test_beside_a_bot_or_with_dice_a_policy_takes_its_likeliest_action(game, other, options):
    usual, likeliest, drawn = (
        arena.play(game, ["learned", other], 7, options=options | asked)
        for asked in ({}, {"policy_temperature": 0}, {"policy_temperature": 1})
    )
    assert "policy_temperature" not in usual.options
    assert usual.records.keys.tolist() == likeliest.records.keys.tolist()
    assert usual.records.keys.tolist() != drawn.records.keys.tolist()


@pytest.mark.slow
def test_a_policy_is_the_same_agent_in_all_matches_of_a_contest(file):
    comparison = arena.compare("diplomacy", file, "dumbbot", "learned", 7, options=SHORT)
    options = {**SHORT, "policy_temperature": 0.3}
    alone = arena.play("diplomacy", ["dumbbot", "learned"], 7, options=options)
    assert comparison.second.records.keys.tolist() == alone.records.keys.tolist()


@pytest.mark.slow
def test_a_policy_keeps_a_temperature_of_its_own(learned):
    cold = learned.at_temperature(0)
    assert arena.play("diplomacy", [cold, cold], 14, options=SHORT).distinct_games == 1
    warm = cloudpickle.loads(cloudpickle.dumps(learned.at_temperature(1)))
    assert arena.play("diplomacy", [warm, learned], 14, options=LIKELIEST).distinct_games == 14
    assert learned.temperature is None


def test_a_policy_for_a_device_draws_too(learned):
    agents = learned, DeviceAgent(learned.policy, "moved")
    here, there = (arena.play("diplomacy", [each] * 2, 14, options=SHORT) for each in agents)
    assert here.records == there.records
    assert there.distinct_games == 2


def uneven(network):
    """An arbitrary policy, and a decision of Catan that has several kinds of action."""
    torch.manual_seed(0)
    policy = network_for(catan_v0.RULES, Shape(network=network, width=8, depth=1))
    for weights in policy.parameters():
        torch.nn.init.normal_(weights, std=0.2)
    game, mask = catan_v0.game(seed=0), np.zeros(len(catan_v0.ACTIONS), np.int8)
    mask[::29] = 1
    seen = (np.tile(each, (len(SEEDS), 1)) for each in (game.observe(0), mask))
    return PolicyAgent(policy), *seen


@pytest.mark.parametrize("network", ["mlp", "sb3"])
def test_it_draws_by_its_own_chances_at_1_and_nears_its_best_action_at_0(network):
    agent, observations, masks = uneven(network)
    counts = np.bincount(agent.at_temperature(1)(observations, masks, SEEDS), None, masks.shape[1])
    legal, chances = masks[0] == 1, agent.explain(observations, masks)[0][0].astype(float)
    expected = chances[legal] / chances[legal].sum() * len(SEEDS)
    assert stats.chisquare(counts[legal], expected).pvalue > 0.01
    best = agent(observations, masks)
    assert np.array_equal(agent.at_temperature(1e-300)(observations, masks, SEEDS), best)


@pytest.mark.parametrize("temperature", [0.3, 1e300])
@pytest.mark.parametrize("network", ["mlp", "sb3"])
def test_no_seed_and_no_temperature_gives_an_illegal_action(network, temperature):
    agent, observations, masks = uneven(network)
    masks[:, 0], seeds = 0, np.array([0, 2**64 - 1, *SEEDS[2:]], np.uint64)
    assert masks[0, agent.at_temperature(temperature)(observations, masks, seeds)].all()


@pytest.mark.parametrize("bad", [-1, float("nan"), float("inf")])
def test_a_bad_temperature_is_refused(bad, learned):
    with pytest.raises(ValueError, match="policy_temperature"):
        arena.play("diplomacy", ["learned"] * 2, 1, options={"policy_temperature": bad})
    with pytest.raises(ValueError, match="finite number from 0"):
        learned.at_temperature(bad)


def test_a_temperature_needs_a_policy_and_a_draw_needs_seeds(learned):
    with pytest.raises(ValueError, match="serves trained policies"):
        arena.play("diplomacy", ["greedy"] * 2, 1, options={"policy_temperature": 1})
    step = diplomacy_v0.batch(1, seed=0).reset()
    with pytest.raises(TypeError, match="seed for each"):
        learned.at_temperature(1)(step.observation, step.action_mask)
