"""Plain multilayer perceptrons, which need nothing of a game but its sizes."""

from typing import Any

import torch
from torch import Tensor, nn

from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.base import FORBIDDEN, Outputs, Policy
from catan_diplo_train.networks.layers import ActionHead, Features, layer, stack
from catan_diplo_train.networks.memory import Recall
from catan_diplo_train.runs.settings import Shape


class Perceptron(Policy):
    """One trunk for the policy and the value."""

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__(rules, shape)
        self.features = Features(rules.observation, ignores_tail=True)
        self.trunk = stack(len(self.features.weights), shape)
        self.actions = ActionHead(shape.width, self.kinds, torch.ones(len(self.kinds)))
        self.value = layer(shape.width, 1, gain=0)
        self.recall = Recall(rules, shape)
        self.state_size = self.recall.state_size

    def logits(
        self, observations: Tensor, masks: Tensor, states: Tensor, continues: Tensor | None
    ) -> Outputs:
        """Read both heads off the trunk."""
        hidden = self.trunk(self.features(observations))
        hidden, states = self.recall(hidden, observations, states, continues)
        logits = self.among_kinds(self.actions(hidden), masks)
        return Outputs(logits, self.value(hidden).squeeze(1), states, hidden)


class TwinPerceptron(Policy):
    """The network of sb3-contrib's MaskablePPO: a trunk each for the policy and the value."""

    by_kind = False

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__(rules, shape)
        if shape.recurrent or shape.history:
            raise ValueError("The network sb3 has neither a memory nor a history: use mlp")
        self.features = Features(rules.observation)
        self.actor, self.critic = (
            nn.Sequential(stack(len(self.features.weights), shape, nn.Tanh), layer(shape.width, n))
            for n in (len(rules.actions), 1)
        )

    def logits(
        self, observations: Tensor, masks: Tensor, states: Tensor, continues: Tensor | None
    ) -> Outputs:
        """It knows nothing of kinds."""
        features, (trunk, head) = self.features(observations), self.actor
        logits = head(hidden := trunk(features)).masked_fill(masks == 0, FORBIDDEN)
        return Outputs(logits, self.critic(features).squeeze(1), states, hidden)
