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
from catan_diplo_train.inference.network import CompiledNetwork
from catan_diplo_train.inference.plan import has_twin
from catan_diplo_train.networks.base import Policy

States = NDArray[np.float32]

GAMES_PER_THREAD = 256


class PolicyAgent:
    """A network as an agent. It takes its best action, or draws one by a seed, so games repeat.

    It has the methods of an agent with memory. If the network has none, it is a callable too.

    Args:
        policy: The network.
        frozen: Whether its weights never change. On a CPU, one of ours then plays as compiled code.

    Attributes:
        temperature: None until `at_temperature` or the arena gives it one. It then plays as at 0.
    """

    temperature: float | None = None

    def __init__(self, policy: Policy, frozen: bool = False) -> None:
        self._policy = policy
        self._twins = [CompiledNetwork(policy)] if frozen and has_twin(policy) else []  # shared

    @property
    def policy(self) -> Policy:
        """The network. You may change it, so from then on the agent plays by torch, and slower."""
        self._twins.clear()
        return self._policy

    @property
    def takes_seeds(self) -> bool:
        """Whether it draws, and so needs a seed from its seat's stream for each decision."""
        return bool(self.temperature)

    @property
    def takes_history(self) -> int:
        """The number of events with which its observations end."""
        return self._policy.shape.history

    @property
    def _games_at_once(self) -> int | None:
        """Compiled code gains nothing from a batch whose observations overflow the cache."""
        return GAMES_PER_THREAD * torch.get_num_threads() if self._twins else None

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
        return self._policy.initial_state(n).cpu().numpy()

    def act(
        self,
        observations: Bytes,
        masks: NDArray[np.int8],
        state: States,
        seeds: Seeds | None = None,
    ) -> tuple[NDArray[np.int64], States]:
        """Return one action for each observation, and the new state. To draw, it needs seeds."""
        if not self.temperature:
            if self._twins:
                return self._twins[0].best_actions(
                    observations, masks, state, torch.get_num_threads()
                )
            actions, after = self._best_actions(*self._tensors(observations, masks, state))
            return actions.cpu().numpy(), after.cpu().numpy()
        if seeds is None:
            raise TypeError("A policy with a temperature needs a 64-bit seed for each observation")
        log_probs, _, after = self._outputs(observations, masks, state)
        own, [legal] = np.asarray(seeds, np.uint64), self._tensors(masks)
        actions = self._policy.drawn_actions(log_probs, legal, own, self.temperature)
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
        log_probs, values, _ = self._outputs(observations, masks, state)
        return log_probs.exp().cpu().numpy(), values.cpu().numpy()

    def _no_state(self, count: int) -> States:
        if self._policy.state_size:
            raise TypeError("This policy has a memory: call its act(observations, masks, state)")
        return np.zeros((count, 0), np.float32)

    def _outputs(
        self, observations: Bytes, masks: NDArray[np.int8], state: States
    ) -> Sequence[Tensor]:
        if self._twins:
            return self._tensors(
                *self._twins[0].outputs(observations, masks, state, torch.get_num_threads())
            )
        with torch.inference_mode():
            return self._policy.outputs(*self._tensors(observations, masks, state))[:3]

    def _best_actions(self, *tensors: Tensor) -> Sequence[Tensor]:
        with torch.inference_mode():
            return self._policy.best_actions(*tensors)

    def _tensors(self, *arrays: NDArray[Any]) -> list[Tensor]:
        return [torch.as_tensor(array, device=self._policy.kinds.device) for array in arrays]
