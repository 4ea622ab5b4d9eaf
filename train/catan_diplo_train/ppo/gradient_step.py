"""One optimiser step: the backward pass, an all-reduce, and clipping by the gradient's norm."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from catan_diplo_train.devices.cuda_graphs import Graphed
from catan_diplo_train.devices.hardware import World
from catan_diplo_train.ppo.losses import Metrics
from catan_diplo_train.ppo.muon import Muon

LossFunction = Callable[..., tuple[Tensor, Metrics]]  # of a minibatch's tensors

EPSILON = 1e-6


class GradientStep:
    """Minimises one loss over one network's weights. The optimiser may hold other networks too.

    On a GPU a step is two CUDA graphs, between which the processes average their gradients, as in
    distributed data-parallel training.
    """

    def __init__(
        self,
        network: nn.Module,
        loss: LossFunction,
        optimiser: torch.optim.Optimizer,
        muon: Muon | None,
        max_norm: float,
        world: World,
        capturable: bool = True,
    ) -> None:
        self._weights = [each for each in network.parameters() if each.requires_grad]
        self._loss, self._muon = loss, muon
        self._optimiser, self._max_norm, self._world = optimiser, max_norm, world
        self._graphed_gradient = Graphed(self._gradient, capturable)
        self._graphed_apply = Graphed(self._apply)
        self._names: list[str] = []

    def __call__(self, *minibatch: Tensor) -> Metrics:
        """Take one step, without waiting for the device, and return the loss's metrics."""
        gradient, values = self._graphed_gradient(*minibatch)
        self._graphed_apply(self._world.average(gradient))
        return dict(zip(self._names, values, strict=True))

    def _gradient(self, *minibatch: Tensor) -> tuple[Tensor, Tensor]:
        loss, metrics = self._loss(*minibatch)
        self._names = list(metrics)
        gradients = torch.autograd.grad(loss, self._weights, materialize_grads=True)
        values = torch.stack([metric.detach() for metric in metrics.values()])
        return torch.cat([each.flatten() for each in gradients]), values

    def _apply(self, gradient: Tensor) -> Sequence[Tensor]:
        gradient = gradient * (self._max_norm / (gradient.norm() + EPSILON)).clamp(max=1)
        parts = gradient.split([each.numel() for each in self._weights])
        for weights, part in zip(self._weights, parts, strict=True):
            weights.grad = part.view_as(weights)
        if self._muon:
            self._muon.step()
        self._optimiser.step()
        self._optimiser.zero_grad()
        return ()
