"""Policy networks. Each maps observations and masks to log-probabilities and values."""

from typing import Any

from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.base import Policy
from catan_diplo_train.networks.graph import GraphNetwork
from catan_diplo_train.networks.layers import Inputs, centre
from catan_diplo_train.networks.own import OwnNetwork, factory_of, register
from catan_diplo_train.networks.perceptron import Perceptron, TwinPerceptron
from catan_diplo_train.runs.settings import Shape

__all__ = [
    "GraphNetwork",
    "Inputs",
    "Perceptron",
    "Policy",
    "Shape",
    "TwinPerceptron",
    "centre",
    "network_for",
    "register",
]

_NETWORKS = {"graph": GraphNetwork, "mlp": Perceptron, "sb3": TwinPerceptron}


def network_for(rules: Rules[Any], shape: Shape) -> Policy:
    """Return an untrained policy and value network for a game.

    Args:
        rules: The game, such as `catan_v0.RULES`.
        shape: The kind of network and its sizes.

    Returns:
        A `torch.nn.Module`. Call it with a batch of observations and masks, as the environments
        give them but as tensors. It returns log-probabilities of shape `(batch, actions)`, in which
        masked actions have probability 0, and values of shape `(batch,)`. With a memory, it takes a
        state too, at first its `initial_state(batch)`, and returns the new one as a third result.

    Raises:
        ValueError: If the network is unknown, or is "graph" in a game without a graph of its board.

    Example:
        ```python
        import torch

        from catan_diplo_env import catan_v0
        from catan_diplo_train.networks import Shape, network_for

        network = network_for(catan_v0.RULES, Shape(network="graph"))
        step = catan_v0.batch(4, seed=0).reset()
        log_probs, values = network(torch.tensor(step.observation), torch.tensor(step.action_mask))
        actions = torch.distributions.Categorical(logits=log_probs).sample()
        ```
    """
    if shape.network not in _NETWORKS:
        return OwnNetwork(rules, shape, factory_of(shape.network)(rules, shape))
    if shape.opponent_width and shape.network != "graph":
        raise ValueError(f"The network {shape.network} has no opponent model: use graph")
    policy: Policy = _NETWORKS[shape.network](rules, shape)
    return policy
