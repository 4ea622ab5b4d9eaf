"""Muon (Jordan et al., 2024): momentum for the hidden layers, orthogonalised before each step.

Torch's own always computes in bf16, which some CPUs emulate slowly, and reads its learning rate
on the host, which rules out a CUDA graph.
"""

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
NARROWEST = 32  # a matrix with fewer rows or columns is left to Adam
ADAM_STEP = 0.2  # its root mean square, at a learning rate of 1 (Liu et al., 2025)
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # the coefficients of x, x^3 and x^5
ITERATIONS = 5
EPSILON = 1e-12


class Muon(nn.Module):
    """Steps the hidden layers of a new network. It is a module, so a checkpoint has its momenta.

    The output layers of `graph` and `mlp` are narrow or start at zero, which tells them apart.

    Args:
        network: Before it has learned or loaded anything.
        scale: The size of a step, as a multiple of Adam's.
        bf16: Whether to orthogonalise in that precision.

    Attributes:
        rate: Adam's learning rate, to be updated in place.
    """

    def __init__(self, network: nn.Module, scale: float, bf16: bool) -> None:
        super().__init__()
        self._weights = [
            each
            for each in network.parameters()
            if each.dim() > 1 and min(each.shape[-2:]) >= NARROWEST and each.any()
        ]
        self.rate, self._scale = next(network.parameters()).new_zeros(()), scale
        self._dtype = torch.bfloat16 if bf16 else torch.float32
        for number, weights in enumerate(self._weights):
            self.register_buffer(str(number), torch.zeros_like(weights))

    @torch.no_grad()
    def step(self) -> None:
        """Take a step with Nesterov momentum, and use up the gradients, so that Adam skips them."""
        for weights, momentum in zip(self._weights, self.buffers(), strict=True):
            if weights.grad is not None:
                momentum.lerp_(weights.grad, 1 - MOMENTUM)
                update = orthogonalised(weights.grad.lerp(momentum, MOMENTUM), self._dtype)
                size = self._scale * ADAM_STEP * max(weights.shape[-2:]) ** 0.5
                weights.addcmul_(update.float(), self.rate, value=-size)
                weights.grad = None


def orthogonalised(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """Bring the singular values near 1, by a Newton-Schulz iteration."""
    if matrices.shape[-2] > matrices.shape[-1]:
        return orthogonalised(matrices.mT, dtype).mT
    own: Tensor = (matrices / (matrices.norm(dim=(-2, -1), keepdim=True) + EPSILON)).to(dtype)
    linear, cubic, quintic = NEWTON_SCHULZ
    for _ in range(ITERATIONS):
        gram = own @ own.mT
        factor = (gram @ gram).mul_(quintic).add_(gram, alpha=cubic)
        own = (factor @ own).add_(own, alpha=linear)
    return own
