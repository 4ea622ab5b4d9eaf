"""The parallel interface, on the games whose seats move at once."""

import copy
import pickle
import warnings
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from catan_diplo_env import diplomacy_v0, realm_v0, skirmish_v0
from support import commons
from support.playing import all_by_sight, by_sight

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # the checkers import PettingZoo's own deprecated modules
    from pettingzoo.test import parallel_api_test, parallel_seed_test

SIX_LANDS = SimpleNamespace(
    env=partial(realm_v0.env, lands=6), parallel_env=partial(realm_v0.parallel_env, lands=6)
)
pytestmark = pytest.mark.parametrize(
    "face",
    [diplomacy_v0, skirmish_v0, SIX_LANDS, commons.FACE],
    ids=["diplomacy", "skirmish", "realm", "commons"],
)
SEATINGS = [None, {"player_0": "random", "player_3": "random"}, {"player_2": all_by_sight}]


def choices(observations):
    return {agent: by_sight(*seen.values()) for agent, seen in observations.items()}


@pytest.mark.slow
@pytest.mark.parametrize("opponents", SEATINGS, ids=["nobody", "bots", "a callable"])
def test_pettingzoos_checks_pass(face, opponents):
    parallel_api_test(face.parallel_env(opponents=opponents, turn_limit=8), num_cycles=10_000)
    parallel_seed_test(lambda: face.parallel_env(opponents=opponents, on_illegal="forfeit"))


@pytest.mark.slow
@pytest.mark.parametrize("opponents", SEATINGS, ids=["nobody", "bots", "a callable"])
@pytest.mark.parametrize("skip_forced", [True, False])
def test_it_plays_the_same_game_as_aec(face, opponents, skip_forced):
    options = {"opponents": opponents, "skip_forced": skip_forced}
    turns, together = face.env(**options), face.parallel_env(**options)
    turns.reset(seed=5)
    while not any(turns.terminations.values()):
        turns.step(by_sight(*turns.last()[0].values()))
    observations, _ = together.reset(seed=5)
    while together.agents:
        assert all(seen["action_mask"].any() for seen in observations.values())
        observations, rewards, terminated, truncated, _ = together.step(choices(observations))
    assert together.position() == turns.position()
    assert rewards == turns.rewards
    assert list(terminated.values()) == [not flag for flag in truncated.values()]
    assert all(terminated.values())


def test_a_bad_action_changes_nothing(face):
    env = face.parallel_env()
    observations, _ = env.reset(seed=0)
    before, good = env.position(), choices(observations)
    illegal = int(observations["player_5"]["action_mask"].argmin())
    for actions, message in [
        (good | {"player_5": illegal}, f"player_5 cannot take action {illegal}"),
        (good | {"player_5": 9999}, "does not exist"),
        (good | {"nobody": 0}, "Unknown agent 'nobody'"),
        ({"player_0": good["player_0"]}, "player_1 has to act"),
    ]:
        with pytest.raises(ValueError, match=message):
            env.step(actions)
        assert env.position() == before


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike_until_max_cycles(face, duplicate):
    env = face.parallel_env(max_cycles=6)
    observations = env.step(choices(env.reset(seed=1)[0]))[0]
    twin = duplicate(env)
    for _ in range(5):
        actions = choices(observations)
        (observations, *rest), (_, *twins) = env.step(actions), twin.step(actions)
        np.testing.assert_equal(rest, twins)
        assert np.array_equal(env.state(), twin.state())
    assert all(rest[2].values())
    assert env.agents == []


@pytest.mark.parametrize("actions", [None, 0, [0] * 7])
def test_actions_that_are_not_by_agent_get_a_message(face, actions):
    env = face.parallel_env()
    env.reset(seed=0)
    with pytest.raises(TypeError, match=r"Actions come by agent, as in \{'player_0': 0}, not"):
        env.step(actions)


@pytest.mark.slow
def test_shaping_adds_the_same_to_every_discounted_return(face):
    """That is minus the first potential, however the game goes and however many steps are idle."""

    def discounted(seed, **shaping):
        env, chance = face.parallel_env(**shaping), np.random.default_rng(seed)
        seen, rewards = env.reset(seed=0)[0], []
        while env.agents:
            masks = {agent: own["action_mask"] for agent, own in seen.items()}
            seen, paid, *_ = env.step({a: chance.choice(m.nonzero()[0]) for a, m in masks.items()})
            rewards.append(list(paid.values()))
        return 0.999 ** np.arange(len(rewards)) @ rewards

    added = [discounted(seed, shaping=1, shaping_gamma=0.999) - discounted(seed) for seed in (0, 1)]
    np.testing.assert_allclose(*added, atol=1e-4)
