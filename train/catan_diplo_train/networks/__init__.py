"""Policy networks. Each maps observations and masks to log-probabilities and values."""

from typing import Any

from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.base import Policy, PolicyAgent, centre
from catan_diplo_train.networks.graph import GraphNetwork
from catan_diplo_train.networks.perceptron import Perceptron, TwinPerceptron
from catan_diplo_train.runs.settings import Shape

__all__ = [
    "GraphNetwork",
    "Perceptron",
    "Policy",
    "PolicyAgent",
    "Shape",
    "TwinPerceptron",
    "centre",
    "network_for",
]

_NETWORKS = {"graph": GraphNetwork, "mlp": Perceptron, "sb3": TwinPerceptron}


def network_for(rules: Rules[Any], shape: Shape) -> Policy:
    """Return an untrained network for a game."""
    policy: Policy = _NETWORKS[shape.network](rules, shape)
    return policy
