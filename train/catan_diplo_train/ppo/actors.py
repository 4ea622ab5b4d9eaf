"""Drawing the policy's actions during a rollout: by compiled code on a CPU, or else by torch."""

import copy
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_train.devices.cuda_graphs import GraphedByRow
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.inference.network import CompiledNetwork
from catan_diplo_train.inference.plan import has_twin
from catan_diplo_train.networks import Policy
from catan_diplo_train.ppo.rollout import Floats


class Sample(NamedTuple):
    """Some different actions for each decision, of which the first is an ordinary sample.

    A place beyond the legal actions has a log-probability of about `FORBIDDEN`.
    """

    actions: Integers
    log_probs: Floats
    values: Floats
    states: Tensor


class Actor(Protocol):
    """The policy as it plays. Under `overlap` it has weights of its own."""

    def refresh(self) -> None:
        """Take the policy's present weights."""

    def sample(
        self, observations: Tensor, masks: Tensor, rows: Integers, states: Tensor, threads: int
    ) -> Sample:
        """Decide for some rows of the observations and masks, given the states of those."""


def actor_for(policy: Policy, branches: int, hardware: Hardware, seed: int) -> Actor:
    """Return the quickest one for a network on its device."""
    if has_twin(policy):
        return CompiledActor(policy, branches, seed)
    return TorchActor(policy, branches, hardware)


class CompiledActor:
    """An actor on the compiled twin of a network."""

    def __init__(self, policy: Policy, branches: int, seed: int) -> None:
        self._policy, self._branches, self._chance = policy, branches, np.random.PCG64(seed)
        self.refresh()

    def refresh(self) -> None:
        self._twin = CompiledNetwork(self._policy)

    def sample(
        self, observations: Tensor, masks: Tensor, rows: Integers, states: Tensor, threads: int
    ) -> Sample:
        inputs = observations.numpy(), masks.numpy(), rows, states.numpy()
        seeds = self._chance.random_raw(len(rows))
        actions, log_probs, values, after = self._twin.sample(
            *inputs, seeds, self._branches, threads
        )
        return Sample(actions, log_probs, values, torch.from_numpy(after))


class TorchActor:
    """An actor on any network. On a GPU it replays CUDA graphs."""

    def __init__(self, policy: Policy, branches: int, hardware: Hardware) -> None:
        self._policy, self._branches, self._hardware = policy, branches, hardware
        self._own = copy.deepcopy(policy) if hardware.overlap else policy
        self._graphed = GraphedByRow(self._act, policy.capturable)

    def refresh(self) -> None:
        if self._own is not self._policy:
            self._own.load_state_dict(self._policy.state_dict())

    def sample(
        self, observations: Tensor, masks: Tensor, rows: Integers, states: Tensor, threads: int
    ) -> Sample:
        if len(rows) < len(masks):
            own = torch.as_tensor(rows, device=masks.device)
            observations, masks = observations.index_select(0, own), masks.index_select(0, own)
        *acted, states = self._graphed(observations, masks, states)
        actions, log_probs, values = (each.cpu().numpy() for each in acted)
        return Sample(actions, log_probs, values, states)

    def _act(self, observations: Tensor, masks: Tensor, states: Tensor) -> tuple[Tensor, ...]:
        with self._hardware.autocast():
            log_probs, values, states, _ = self._own.outputs(observations, masks, states)
        drawn = gumbel_top_k(log_probs, self._branches)
        return drawn, log_probs.gather(1, drawn), values, states


def gumbel_top_k(log_probs: Tensor, count: int) -> Tensor:
    """Sample `count` actions for each row without replacement, by the Gumbel top-k trick.

    The first is an ordinary sample from the policy. Masked actions come last.
    """
    exponentials = torch.rand_like(log_probs).clamp_(min=torch.finfo().tiny).log_().neg_()
    return (log_probs - exponentials.log_()).topk(count, dim=1).indices
