"""Gradient steps on a loss, which all processes take together."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from catan_diplo_train.devices.cuda_graphs import Graphed
from catan_diplo_train.devices.hardware import World

Terms = dict[str, Tensor]
Loss = Callable[..., tuple[Tensor, Terms]]  # of a minibatch's tensors, with some values to log

EPSILON = 1e-6


class Descent:
    """Lowers one loss of one network. The optimiser may hold other networks too.

    On a GPU a step is two CUDA graphs, between which the processes average their gradients.
    """

    def __init__(
        self,
        network: nn.Module,
        loss: Loss,
        optimiser: torch.optim.Optimizer,
        max_norm: float,
        world: World,
    ) -> None:
        self._weights, self._loss = list(network.parameters()), loss
        self._optimiser, self._max_norm, self._world = optimiser, max_norm, world
        self._graphed_gradient, self._graphed_apply = Graphed(self._gradient), Graphed(self._apply)
        self._names: list[str] = []

    def step(self, *minibatch: Tensor) -> Terms:
        """Take one step, without waiting for the device, and return the loss's values to log."""
        gradient, values = self._graphed_gradient(*minibatch)
        self._graphed_apply(self._world.average(gradient))
        return dict(zip(self._names, values, strict=True))

    def _gradient(self, *minibatch: Tensor) -> tuple[Tensor, Tensor]:
        loss, terms = self._loss(*minibatch)
        self._names = list(terms)
        gradients = torch.autograd.grad(loss, self._weights)
        values = torch.stack([term.detach() for term in terms.values()])
        return torch.cat([each.flatten() for each in gradients]), values

    def _apply(self, gradient: Tensor) -> Sequence[Tensor]:
        gradient = gradient * (self._max_norm / (gradient.norm() + EPSILON)).clamp(max=1)
        parts = gradient.split([each.numel() for each in self._weights])
        for weights, part in zip(self._weights, parts, strict=True):
            weights.grad = part.view_as(weights)
        self._optimiser.step()
        self._optimiser.zero_grad()
        return ()
