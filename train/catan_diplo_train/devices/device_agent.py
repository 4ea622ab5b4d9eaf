"""Policies that play beside the one being trained: opponents, teachers and yardsticks."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor

from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_train.devices.cuda_graphs import GraphedByRow
from catan_diplo_train.inference.agent import PolicyAgent
from catan_diplo_train.networks import Policy


class DeviceAgent(PolicyAgent):
    """An agent whose weights never change. On a GPU it replays CUDA graphs."""

    def __init__(self, policy: Policy, name: str) -> None:
        super().__init__(policy, frozen=True)
        self.__name__ = name
        self._best = GraphedByRow(policy.best_actions, policy.capturable)

    @torch.no_grad()
    def _best_actions(self, *tensors: Tensor) -> Sequence[Tensor]:
        return self._best(*tensors)


def on_device(agent: PythonAgent, device: torch.device) -> PythonAgent:
    """Return the agent with a copy of its network on a device, if the network is one of ours."""
    if device.type == "cpu" or not isinstance(agent.policy, PolicyAgent):
        return agent
    moved = DeviceAgent(copy.deepcopy(agent.policy.policy).to(device), agent.spec)
    moved.temperature = agent.policy.temperature
    return PythonAgent(agent.spec, moved, agent.version, agent.require_fit)
