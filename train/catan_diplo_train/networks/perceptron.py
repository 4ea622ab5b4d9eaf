"""Plain multilayer perceptrons, which need nothing of a game but its sizes."""

from typing import Any

import torch
from torch import Tensor, nn

from catan_diplo_env.core.engine.seeds import Seeds
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.base import (
    FORBIDDEN,
    ActionHead,
    Features,
    Policy,
    draw,
    layer,
    stack,
)
from catan_diplo_train.runs.settings import Shape


class Perceptron(Policy):
    """One trunk for the policy and the value."""

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__(rules, shape)
        self.features = Features(rules.observation)
        self.trunk = stack(len(self.features.weights), shape)
        self.actions = ActionHead(shape.width, self.kinds, torch.ones(len(self.kinds)))
        self.value = layer(shape.width, 1, gain=0)

    def logits(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Read both heads off the trunk."""
        hidden = self.trunk(self.features(observations))
        return self.among_kinds(self.actions(hidden), masks), self.value(hidden).squeeze(1)


class TwinPerceptron(Policy):
    """The network of sb3-contrib's MaskablePPO: a trunk each for the policy and the value."""

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__(rules, shape)
        self.features = Features(rules.observation)
        self.actor, self.critic = (
            nn.Sequential(stack(len(self.features.weights), shape, nn.Tanh), layer(shape.width, n))
            for n in (len(rules.actions), 1)
        )

    def logits(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """It knows nothing of kinds."""
        features = self.features(observations)
        logits = self.actor(features).masked_fill(masks == 0, FORBIDDEN)
        return logits, self.critic(features).squeeze(1)

    def best_actions(self, observations: Tensor, masks: Tensor) -> Tensor:
        """Return the likeliest action, as MaskablePPO does."""
        return self.logits(observations, masks)[0].argmax(dim=1)

    def drawn_actions(
        self, observations: Tensor, masks: Tensor, seeds: Seeds, temperature: float
    ) -> Tensor:
        """Draw among all the actions at once."""
        return draw(self.logits(observations, masks)[0], masks != 0, seeds, temperature)
