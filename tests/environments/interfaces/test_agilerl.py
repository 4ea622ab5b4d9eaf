"""AgileRL trains, and an illegal move would raise. It pins other versions: run .ci/agilerl."""

import importlib.util
from functools import partial

import numpy as np
import pytest
import torch

from catan_diplo_env import catan_v0, diplomacy_v0, skirmish_v0

pytestmark = [
    pytest.mark.skipif(not importlib.util.find_spec("agilerl"), reason="needs AgileRL"),
    pytest.mark.filterwarnings("ignore"),  # the library warns about its own imports
]

BRIEFLY = {"max_steps": 256, "evo_steps": 128, "eval_steps": 40, "verbose": False}
SMALL = {"learn_step": 64, "update_epochs": 1}


def weights(network):
    return torch.cat([each.detach().flatten() for each in network.parameters()])


@pytest.mark.parametrize("native", [True, False], ids=["vector_env", "gym_env"])
def test_ppo(native):
    import gymnasium
    from agilerl.algorithms import PPO
    from agilerl.training.train_on_policy import train_on_policy

    options = {"opponents": "greedy", "turn_limit": 12, "shaping": 1.0}
    singles = partial(gymnasium.vector.SyncVectorEnv, [partial(catan_v0.gym_env, **options)] * 4)
    envs = catan_v0.vector_env(4, **options) if native else singles()
    agent = PPO(envs.single_observation_space, envs.single_action_space, num_envs=4, **SMALL)
    before = weights(agent.actor)
    (agent,), _ = train_on_policy(envs, "catan", "PPO", [agent], **BRIEFLY)
    assert np.max(agent.steps) >= BRIEFLY["max_steps"]
    assert not torch.equal(weights(agent.actor), before)


@pytest.mark.parametrize(
    "make",
    [
        partial(diplomacy_v0.parallel_env, last_year=1901),
        partial(skirmish_v0.parallel_env, team_size=2, ticks=20),
    ],
    ids=["diplomacy", "skirmish"],
)
def test_maddpg(make):
    from agilerl.algorithms import MADDPG
    from agilerl.components.replay_buffer import ReplayBuffer
    from agilerl.training.train_multi_agent_off_policy import train_multi_agent_off_policy
    from agilerl.utils.utils import make_multi_agent_vect_envs

    make = partial(make, mask_in_observation=False)
    env, envs = make(), make_multi_agent_vect_envs(make, 2)
    spaces = list(env.observation_spaces.values()), list(env.action_spaces.values())
    agent = MADDPG(
        *spaces, agent_ids=env.possible_agents, vect_noise_dim=2, batch_size=8, learn_step=32
    )
    before = weights(agent.actors)
    (agent,), _ = train_multi_agent_off_policy(
        envs, "game", "MADDPG", [agent], ReplayBuffer(256), **BRIEFLY
    )
    envs.close()
    assert np.max(agent.steps) >= BRIEFLY["max_steps"]
    assert not torch.equal(weights(agent.actors), before)
