"""A network as an agent."""

import copy
import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.seeds import Seeds
from catan_diplo_train.networks.base import Policy

States = NDArray[np.float32]


class PolicyAgent:
    """A network as an agent. It takes its best action, or draws one by a seed, so games repeat.

    It has the methods of an agent with memory. If the network has none, it is a callable too.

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

    @property
    def takes_history(self) -> int:
        """The number of events with which its observations end."""
        return self.policy.shape.history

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

    def initial_state(self, n: int) -> States:
        """Return the memories with which `n` seats begin an episode."""
        return self.policy.initial_state(n).cpu().numpy()

    def act(
        self,
        observations: Bytes,
        masks: NDArray[np.int8],
        state: States,
        seeds: Seeds | None = None,
    ) -> tuple[NDArray[np.int64], States]:
        """Return one action for each observation, and the new state. To draw, it needs seeds."""
        tensors = self._tensors(observations, masks, state)
        if not self.temperature:
            actions, after = self._best_actions(*tensors)
        elif seeds is None:
            raise TypeError("A policy with a temperature needs a 64-bit seed for each observation")
        else:
            with torch.inference_mode():
                log_probs, _, after, _ = self.policy.outputs(*tensors)
                own = np.asarray(seeds, np.uint64)
                actions = self.policy.drawn_actions(log_probs, tensors[1], own, self.temperature)
        return actions.cpu().numpy(), after.cpu().numpy()

    def __call__(
        self, observations: Bytes, masks: NDArray[np.int8], seeds: Seeds | None = None
    ) -> NDArray[np.int64]:
        """As `act`, for a network without memory."""
        return self.act(observations, masks, self._no_state(len(masks)), seeds)[0]

    def explain(
        self, observations: Bytes, masks: NDArray[np.int8], state: States | None = None
    ) -> tuple[Any, Any]:
        """Return each action's chance and the value, for a replay."""
        state = self._no_state(len(masks)) if state is None else state
        with torch.inference_mode():
            log_probs, values, *_ = self.policy.outputs(*self._tensors(observations, masks, state))
        return log_probs.exp().cpu().numpy(), values.cpu().numpy()

    def _no_state(self, count: int) -> States:
        if self.policy.state_size:
            raise TypeError("This policy has a memory: call its act(observations, masks, state)")
        return np.zeros((count, 0), np.float32)

    def _best_actions(self, *tensors: Tensor) -> Sequence[Tensor]:
        with torch.inference_mode():
            return self.policy.best_actions(*tensors)

    def _tensors(self, *arrays: NDArray[Any]) -> list[Tensor]:
        return [torch.as_tensor(array, device=self.policy.kinds.device) for array in arrays]
