"""Other people's trainers run to the end of a game in which a power is eliminated."""

import numpy as np
import pytest
import torch

from catan_diplo_env import diplomacy_v0

pytestmark = pytest.mark.filterwarnings("ignore")  # the libraries warn about their own imports

# Italy sits in Austria's last centre, and Austria has no unit.
DOOMED = {
    "phase": "F1901M",
    "units": {"ITALY": ["A VIE", "A ROM"], "FRANCE": ["A PAR", "F BRE"], "AUSTRIA": []},
    "centers": {"ITALY": ["ROM"], "FRANCE": ["PAR", "BRE"], "AUSTRIA": ["VIE"]},
    "orders": {"ITALY": ["A VIE H"]},
}


def was_played_out(position):
    return position["phase"] == "COMPLETED" and not position["centers"]["AUSTRIA"]


@pytest.mark.slow
def test_a_torchrl_rollout():
    from torchrl.envs import PettingZooWrapper

    torch.manual_seed(0)
    env = diplomacy_v0.parallel_env(position=DOOMED, last_year=1903)
    rollout = PettingZooWrapper(env, use_mask=True, categorical_actions=True).rollout(2000)
    assert rollout["next", "terminated"][-1].all()
    assert was_played_out(env.position())
    rewards = rollout["next", "player", "reward"].sum(dim=0).flatten().tolist()
    assert (rewards[0], sum(rewards)) == (0, pytest.approx(1))


@pytest.mark.slow
def test_a_tianshou_collection():
    from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
    from tianshou.algorithm.random import MARLRandomDiscreteMaskedOffPolicyAlgorithm as Random
    from tianshou.data import Collector, VectorReplayBuffer
    from tianshou.env import DummyVectorEnv, PettingZooEnv

    ends, env = [], diplomacy_v0.env(position=DOOMED, last_year=1903)
    step = env.step
    env.step = lambda action: (step(action), ends.append(env.position()))[0]
    wrapped = PettingZooEnv(env)
    algorithms = [Random(wrapped.action_space) for _ in env.possible_agents]
    team = MultiAgentOffPolicyAlgorithm(algorithms=algorithms, env=wrapped)
    collector = Collector(team, DummyVectorEnv([lambda: wrapped]), VectorReplayBuffer(4000, 1))
    returns = collector.collect(n_episode=1, reset_before_collect=True).returns
    assert was_played_out(ends[-1])
    assert (returns[0, 0], np.sum(returns)) == (0, pytest.approx(1))
