"""What the networks share: scaled inputs, layers, and choosing first a kind of action."""

import copy
import math
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from catan_diplo_env.core.compiler import Bytes, Record
from catan_diplo_env.core.engine.seeds import Seeds
from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.runs.settings import Shape

FORBIDDEN = -1e9  # the logit of a masked action; finite, so that entropy stays defined
SMALL_FIELD = 20
HALF_SEED = 32  # bits


class Features(nn.Module):
    """Some bytes of an observation, by default all, as floats of about unit size.

    It takes square roots, so that small counts differ most. Large fields are scaled down, or the
    thousand bytes of a board would outweigh the five of a hand.
    """

    weights: Tensor
    origin: Tensor
    chosen: Tensor | None

    def __init__(self, record: type[Record], chosen: Tensor | None = None) -> None:
        super().__init__()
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
        roots = observations.to(self.weights.dtype, copy=True).sqrt_()
        return roots.mul_(self.weights).sub_(self.origin)


def centre(network: nn.Module, inputs: Tensor) -> None:
    """Centre a new network's features on these inputs' mean, so constant ones are near zero."""
    for module in network.modules():
        if isinstance(module, Features):
            module.origin += module(inputs).mean(dim=0)


class Policy(nn.Module):
    """A network that weighs the kinds of action, and the actions within each kind.

    So untrained it builds a city as readily as it makes one of a hundred offers.
    """

    features: Features
    kinds: Tensor  # (actions, kinds), one-hot

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        kinds = torch.tensor(np.unique(rules.action_kinds, return_inverse=True)[1])
        self.register_buffer("kinds", nn.functional.one_hot(kinds).float(), persistent=False)

    def logits(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Return each action's logit, which is `FORBIDDEN` if it is masked, and the value."""
        raise NotImplementedError

    def among_kinds(self, logits: Tensor, masks: Tensor) -> Tensor:
        """Mask logits, and lower each by the log of the number of legal actions of its kind."""
        with torch.autocast(logits.device.type, enabled=False):
            log_counts = (masks.float() @ self.kinds).clamp_(min=1).log_()
            logits = torch.addmm(logits.float(), log_counts, self.kinds.T, alpha=-1)
        return logits + (1 - masks).float().mul_(FORBIDDEN)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Return each action's log-probability, and the value, both in full precision."""
        logits, values = self.logits(observations, masks)
        return logits.float().log_softmax(dim=1), values.float()

    def log_barrier(self, log_probs: Tensor, masks: Tensor) -> Tensor:
        """Return a log-barrier regulariser: the cross-entropy from a uniform policy to this one.

        Uniform means first a legal kind of action, and then a legal action of that kind. Unlike an
        entropy bonus, its gradient does not vanish as an action's probability goes to 0.
        """
        even = self.among_kinds(torch.zeros_like(log_probs), masks).softmax(dim=1)
        return -(even * log_probs).sum(dim=1).mean()

    def best_actions(self, observations: Tensor, masks: Tensor) -> Tensor:
        """Return the likeliest action of the likeliest kind."""
        chances = self.forward(observations, masks)[0].exp()
        kind = (chances @ self.kinds).argmax(dim=1)
        return (chances * self.kinds.T[kind]).argmax(dim=1)

    def drawn_actions(
        self, observations: Tensor, masks: Tensor, seeds: Seeds, temperature: float
    ) -> Tensor:
        """Draw a kind and then an action of it. Near temperature 0 these are `best_actions`."""
        log_probs, legal = self.forward(observations, masks)[0], masks != 0
        of_kinds = (log_probs.exp() @ self.kinds).log()
        upper_halves = seeds >> np.uint64(HALF_SEED)
        kind = draw(of_kinds, masks.float() @ self.kinds > 0, upper_halves, temperature)
        return draw(log_probs, legal & (self.kinds.T[kind] > 0), seeds, temperature)


def draw(logits: Tensor, allowed: Tensor, seeds: Seeds, temperature: float) -> Tensor:
    """Draw an allowed column of each row from the tempered softmax, by its seed's lower half."""
    own = logits.float().masked_fill(~allowed, -math.inf).cpu().double()
    totals = ((own - own.amax(dim=1, keepdim=True)) / temperature).exp().cumsum(dim=1)
    thresholds = torch.as_tensor(seeds % 2**HALF_SEED / 2**HALF_SEED)[:, None] * totals[:, -1:]
    return (totals <= thresholds).sum(dim=1).to(logits.device)


class PolicyAgent:
    """A network as an agent. It takes its best action, or draws one by a seed, so games repeat.

    Attributes:
        temperature: None until `at_temperature` or the arena gives it one. It then plays as at 0.
    """

    temperature: float | None = None

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    @property
    def takes_seeds(self) -> bool:
        """Whether it draws, and so needs a seed from its seat's stream for each decision."""
        return bool(self.temperature)

    def at_temperature(self, temperature: float) -> Self:
        """Return an agent with the same network that draws its actions.

        Args:
            temperature: Log-probabilities are divided by it, first those of the kinds of action and
                then those within the kind. At 1 they are the network's own, as in training, and at
                0 it takes the likeliest action.

        Returns:
            A new agent. In an environment or the arena it samples from its seat's seeded stream.

        Raises:
            ValueError: If the temperature is negative or not finite.
        """
        if not 0 <= temperature < math.inf:
            raise ValueError(f"A temperature is a finite number from 0 up, not {temperature}")
        other = copy.copy(self)
        other.temperature = float(temperature)
        return other

    def __call__(
        self, observations: Bytes, masks: NDArray[np.int8], seeds: Seeds | None = None
    ) -> NDArray[np.int64]:
        """Return one action for each observation. To draw them, it needs a seed for each."""
        if not self.temperature:
            return self._best_actions(*self._tensors(observations, masks)).cpu().numpy()
        if seeds is None:
            raise TypeError("A policy with a temperature needs a 64-bit seed for each observation")
        with torch.inference_mode():
            seen, legal = self._tensors(observations, masks)
            own = np.asarray(seeds, np.uint64)
            return self.policy.drawn_actions(seen, legal, own, self.temperature).cpu().numpy()

    def explain(self, observations: Bytes, masks: NDArray[np.int8]) -> tuple[Any, Any]:
        """Return each action's chance and the value, for a replay."""
        with torch.inference_mode():
            log_probs, values = self.policy(*self._tensors(observations, masks))
        return log_probs.exp().cpu().numpy(), values.cpu().numpy()

    def _best_actions(self, observations: Tensor, masks: Tensor) -> Tensor:
        with torch.inference_mode():
            return self.policy.best_actions(observations, masks)

    def _tensors(self, *arrays: NDArray[Any]) -> list[Tensor]:
        return [torch.as_tensor(array, device=self.policy.kinds.device) for array in arrays]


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

    def forward(self, hidden: Tensor) -> Tensor:
        """Return a logit for every action. Only those that are `singular` have own weights."""
        weights = torch.addmm(self.own * self.singular, self.traits, self.shared)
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
