"""The policy network."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.core.rules import Rules

FORBIDDEN = -1e9  # the logit of a masked action; finite, so that entropy stays defined
SMALL_FIELD = 20


class Features(nn.Module):
    """Observation bytes as floats of about unit size.

    Counts go under a square root, so the first cards matter most. Large fields are turned down,
    or the thousand bytes of a board would drown the five of a hand.
    """

    weights: Tensor

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__()
        weights = np.zeros(rules.observation.dtype.itemsize, np.float32)
        for field in fields_of(rules.observation).values():
            weights[field.index] = min(1, SMALL_FIELD / field.index.size) ** 0.5
            weights[field.index] *= min(1, SMALL_FIELD / field.high) ** 0.5
        self.register_buffer("weights", torch.from_numpy(weights))

    def forward(self, observations: Tensor) -> Tensor:
        """Scale a batch of observations."""
        return observations.to(self.weights.dtype, copy=True).sqrt_().mul_(self.weights)


class Policy(nn.Module):
    """A multilayer perceptron with one trunk for the policy and the value.

    It chooses a kind of action, and then an action of that kind. So an untrained policy builds a
    city as readily as it makes one of a hundred offers, and what it learns of one city site
    carries over to the others.
    """

    kinds: Tensor

    def __init__(self, rules: Rules[Any], width: int, depth: int) -> None:
        super().__init__()
        self.width, self.depth = width, depth
        self.features = Features(rules)
        sizes = [len(self.features.weights), *[width] * depth]
        layers = [nn.Linear(inputs, width) for inputs in sizes[:-1]]
        self.trunk = nn.Sequential(*(part for layer in layers for part in (layer, nn.ReLU())))
        kinds = torch.tensor(np.unique(rules.action_kinds, return_inverse=True)[1])
        self.register_buffer("kinds", nn.functional.one_hot(kinds).float(), persistent=False)
        self.heads = nn.Linear(width, sum(self.kinds.shape) + 1)
        for layer in layers:
            nn.init.orthogonal_(layer.weight, nn.init.calculate_gain("relu"))
            nn.init.zeros_(layer.bias)
        nn.init.zeros_(self.heads.weight)
        nn.init.zeros_(self.heads.bias)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Return each action's log-probability, and the value."""
        outputs = self.heads(self.trunk(self.features(observations)))
        own, of_kind, value = outputs.split([*self.kinds.shape, 1], dim=1)
        legal = masks.to(own.dtype)
        of_kind = of_kind - (legal @ self.kinds).clamp(min=1).log()
        logits = torch.addmm(own, of_kind, self.kinds.T).masked_fill(masks == 0, FORBIDDEN)
        return logits.log_softmax(dim=1), value.squeeze(1)

    def best_actions(self, observations: Tensor, masks: Tensor) -> Tensor:
        """Return the likeliest action of the likeliest kind."""
        chances = self.forward(observations, masks)[0].exp()
        kind = (chances @ self.kinds).argmax(dim=1)
        return (chances * self.kinds.T[kind]).argmax(dim=1)
