"""What the networks are built of: scaled inputs, layers, and a head for the actions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_env.core.compiler import Record
from catan_diplo_env.core.engine.history import with_history
from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.core.graph import ABSENT
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.runs.settings import Shape

SMALL_FIELD = 20
SMALL = 0.1  # the first size of learned vectors


class Features(nn.Module):
    """Some bytes of an observation, by default all, as floats of about unit size.

    It takes square roots, so that small counts differ most. Large fields are scaled down, or the
    thousand bytes of a board would outweigh the five of a hand.
    """

    weights: Tensor
    origin: Tensor
    chosen: Tensor | None

    def __init__(
        self, record: type[Record], chosen: Tensor | None = None, ignores_tail: bool = False
    ) -> None:
        super().__init__()
        self._stop = record.dtype.itemsize if ignores_tail else None  # before any history
        weights = torch.zeros(record.dtype.itemsize)
        for field in fields_of(record).values():
            scale = min(1, SMALL_FIELD / field.index.size) * min(1, SMALL_FIELD / field.high)
            weights[field.index.ravel()] = scale**0.5
        self.register_buffer("chosen", chosen, persistent=False)
        self.register_buffer("weights", weights if chosen is None else weights[chosen])
        self.register_buffer("origin", torch.zeros_like(self.weights))

    def forward(self, observations: Tensor) -> Tensor:
        """Scale a batch of observations."""
        if self.chosen is not None:
            observations = observations.gather(1, self.chosen.expand(len(observations), -1))
        roots = observations[:, : self._stop].to(self.weights.dtype, copy=True).sqrt_()
        return roots.mul_(self.weights).sub_(self.origin)


class Inputs(Features):
    """A first layer for a network of your own: observations as floats of about unit size.

    It takes square roots, scales large fields down, and has no weights to learn. Our trainer also
    centres it on the opening position.

    Args:
        rules: The game.
        shape: Its `history` says how many events end an observation. By default none.

    Attributes:
        size: The number of floats that it returns for each observation.
    """

    def __init__(self, rules: Rules[Any], shape: Shape | None = None) -> None:
        super().__init__(with_history(rules.observation, shape.history if shape else 0))
        self.size = len(self.weights)


def centre(network: nn.Module, inputs: Tensor) -> None:
    """Centre a new network's features on these inputs' mean, so constant ones are near zero."""
    for module in network.modules():
        if isinstance(module, Features):
            module.origin += module(inputs).mean(dim=0)


class ActionHead(nn.Module):
    """A linear layer to the actions, whose weights are sums over their traits and their own."""

    traits: Tensor
    singular: Tensor

    def __init__(self, width: int, traits: Tensor, singular: Tensor) -> None:
        super().__init__()
        self.register_buffer("traits", traits.float(), persistent=False)
        self.register_buffer("singular", singular.float()[:, None], persistent=False)
        self.shared = nn.Parameter(torch.zeros(traits.shape[1], width + 1))
        self.own = nn.Parameter(torch.zeros(len(traits), width + 1))

    def weights(self) -> Tensor:
        """Return each action's bias and weights. Only those that are `singular` have own ones."""
        return torch.addmm(self.own * self.singular, self.traits, self.shared)

    def forward(self, hidden: Tensor) -> Tensor:
        """Return a logit for every action."""
        weights = self.weights()
        return nn.functional.linear(hidden, weights[:, 1:].contiguous(), weights[:, 0].contiguous())


def layer(inputs: int, outputs: int, gain: float = 2**0.5) -> nn.Linear:
    """Return a linear layer with orthogonal weights, by default scaled for a ReLU after it."""
    linear = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(linear.weight, gain)
    nn.init.zeros_(linear.bias)
    return linear


def stack(
    inputs: int, shape: Shape, activation: Callable[[], nn.Module] = nn.ReLU
) -> nn.Sequential:
    """Return `shape.depth` hidden layers."""
    layers = [layer(size, shape.width) for size in [inputs, *[shape.width] * (shape.depth - 1)]]
    return nn.Sequential(*(part for each in layers for part in (each, activation())))


def symlog(values: Tensor) -> Tensor:
    """Squash numbers of any size and sign, and leave small ones nearly as they are."""
    return values.sign() * values.abs().log1p()


def scales_of(index: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Return the scale of each byte that an index names, and 0 where it names none."""
    return np.where(index == ABSENT, 0.0, scales[index])


def add_constants(module: nn.Module, **arrays: np.ndarray) -> None:
    """Give a module tensors that follow from the game, and so are not saved."""
    for name, array in arrays.items():
        tensor = torch.tensor(array, dtype=torch.float32 if array.dtype.kind == "f" else None)
        module.register_buffer(name, tensor.contiguous(), persistent=False)
