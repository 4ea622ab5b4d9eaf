"""Fictitious self-play: the policy's weights at evenly spaced points of the run."""

import copy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_train.devices.device_agent import DeviceAgent
from catan_diplo_train.networks import Policy
from catan_diplo_train.runs.settings import PAST

SNAPSHOTS = 10  # kept over a whole run
UPDATES_PER_DRAW = 32  # with a memory: longer than most games, so that few snapshots play at once


class PolicySnapshots(nn.Module):
    """The snapshots, as an agent with memory that plays as one of them, drawn uniformly.

    Without a memory, all its seats change to the new one before each rollout. A memory means
    something only to the weights that wrote it, so a seat's state then also says which it is.

    Attributes:
        players: By number, the snapshots so far, ready to play.
        drawn: The number of the one that takes new seats.
    """

    weights: Tensor
    latest: Tensor

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        blank = torch.zeros(SNAPSHOTS, sum(each.numel() for each in policy.parameters()))
        self.register_buffer("weights", blank.to(policy.kinds.device))
        self.register_buffer("latest", torch.tensor(-1))
        self.takes_history, self._recurrent = policy.shape.history, policy.state_size > 0
        self.players, self.drawn, self._updates = dict[int, DeviceAgent](), 0, 0
        self.copy_from(policy)

    def copy_from(self, policy: Policy) -> None:
        """Play as the current policy, until there are snapshots."""
        self.players = {0: DeviceAgent(copy.deepcopy(policy).eval(), PAST)}

    @torch.no_grad()
    def save_and_sample(self, policy: Policy, done: float) -> None:
        """Take a snapshot if one is due at this share of PPO, and draw one if that is due."""
        if not self._updates:
            self.players = {}
        if (due := int(done * SNAPSHOTS)) != self.latest or not self.weights[due].any():
            self.weights[due] = parameters_to_vector(policy.parameters())
            self.latest.fill_(due)
            self.players.pop(due, None)
        kept = self.weights.any(dim=1).nonzero()[:, 0].tolist()
        for number in set(kept) - self.players.keys():
            earlier = copy.deepcopy(policy).eval()
            vector_to_parameters(self.weights[number].clone(), earlier.parameters())
            self.players[number] = DeviceAgent(earlier, PAST)
        if not (self._recurrent and self._updates % UPDATES_PER_DRAW):
            self.drawn = kept[int(torch.randint(len(kept), ()))]
        self._updates += 1

    def initial_state(self, n: int) -> Any:
        """Return that of seats that begin now."""
        memories = self.players[self.drawn].initial_state(n)
        return (np.full(n, self.drawn), memories) if self._recurrent else memories

    def act(self, observations: Bytes, masks: NDArray[np.int8], state: Any) -> tuple[Integers, Any]:
        """Let each snapshot decide for its own seats."""
        if not self._recurrent:
            return self.players[self.drawn].act(observations, masks, state)
        (numbers, memories), actions = state, np.empty(len(masks), np.int64)
        for number in np.unique(numbers).tolist():
            own, player = numbers == number, self.players.get(number, self.players[self.drawn])
            actions[own], memories[own] = player.act(observations[own], masks[own], memories[own])
        return actions, (numbers, memories)
