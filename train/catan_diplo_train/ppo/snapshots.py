"""Fictitious self-play: the policy's weights at evenly spaced points of the run."""

import copy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_train.devices.device_agent import DeviceAgent
from catan_diplo_train.networks import Policy
from catan_diplo_train.runs.settings import PAST

SNAPSHOTS = 10  # kept over a whole run
UPDATES_PER_DRAW = 32  # with a memory: longer than most games, so that few snapshots play at once


class PolicySnapshots(nn.Module):
    """The snapshots, and an agent that plays as one of them, drawn uniformly.

    Without a memory, all its seats change to the new one before each rollout. A memory means
    something only to the weights that wrote it, so a seat then keeps its snapshot for an episode.
    """

    weights: Tensor
    latest: Tensor

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.player = DeviceAgent(copy.deepcopy(policy).eval(), PAST)
        blank = torch.zeros(SNAPSHOTS, sum(each.numel() for each in policy.parameters()))
        self.register_buffer("weights", blank.to(policy.kinds.device))
        self.register_buffer("latest", torch.tensor(-1))
        self.drawn: int | None = None  # until there is one, it plays as the current policy
        self._updates = 0

    @property
    def agent(self) -> "DeviceAgent | PastSelves":
        """Who takes the seats."""
        return PastSelves(self) if self.player.policy.state_size else self.player

    def copy_from(self, policy: Policy) -> None:
        """Let `player` play as the current policy."""
        self.player.policy.load_state_dict(policy.state_dict())

    @torch.no_grad()
    def save_and_sample(self, policy: Policy, done: float) -> None:
        """Take a snapshot if one is due at this share of PPO, and let `player` be a random one."""
        if (due := int(done * SNAPSHOTS)) != self.latest or not self.weights[due].any():
            self.weights[due] = parameters_to_vector(policy.parameters())
            self.latest.fill_(due)
        self.copy_from(policy)  # for its buffers
        if self.drawn is None or not (policy.state_size and self._updates % UPDATES_PER_DRAW):
            kept = self.weights.any(dim=1).nonzero()
            self.drawn = int(kept[int(torch.randint(len(kept), ()))])
        self._updates += 1
        self.load(self.drawn)

    @torch.no_grad()
    def load(self, number: int) -> None:
        """Let `player` be one of the snapshots."""
        own = list(self.player.policy.parameters())
        parts = self.weights[number].split([each.numel() for each in own])
        for weights, part in zip(own, parts, strict=True):
            weights.copy_(part.view_as(weights))


class PastSelves:
    """An agent with memory, whose state also says which snapshot a seat is."""

    def __init__(self, snapshots: PolicySnapshots) -> None:
        self._snapshots, self.takes_history = snapshots, snapshots.player.takes_history

    def initial_state(self, n: int) -> tuple[Integers, Any]:
        """Seats that begin before the first snapshot get its number."""
        return np.full(n, self._snapshots.drawn or 0), self._snapshots.player.initial_state(n)

    def act(
        self, observations: Bytes, masks: NDArray[np.int8], state: tuple[Integers, Any]
    ) -> tuple[Integers, tuple[Integers, Any]]:
        """Let each snapshot decide for its own seats."""
        snapshots, (numbers, memories) = self._snapshots, state
        actions = np.empty(len(masks), np.int64)
        for number in np.unique(numbers).tolist():
            if snapshots.drawn is not None:
                snapshots.load(number if snapshots.weights[number].any() else snapshots.drawn)
            own = numbers == number
            answer = snapshots.player.act(observations[own], masks[own], memories[own])
            actions[own], memories[own] = answer
        return actions, (numbers, memories)
