"""The rollout buffer."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import Integers

Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]


class Branches(NamedTuple):
    """What a lookahead found, by timestep and game.

    Attributes:
        q_values: By branch too: its estimated return, less the cost of its further decisions.
        summaries: Where the first branch ended.
        leaf_values: The critic's value of that.
    """

    q_values: Floats
    summaries: Bytes
    leaf_values: Floats

    @classmethod
    def blank(cls, engine: Engine, by_branch: tuple[int, ...]) -> "Branches":
        """Return arrays of zeros."""
        shape, size = by_branch[:-1], engine.rules.summary_record().dtype.itemsize
        summaries = np.zeros((*shape, size), np.uint8)
        return cls(np.zeros(by_branch, np.float32), summaries, np.zeros(shape, np.float32))


@dataclass(frozen=True)
class Rollout:
    """Decisions, by timestep and game. The observations and masks stay on the device.

    The first timesteps, one for each seat, hold the transitions that the previous rollout left
    incomplete. The last holds the next decisions, which are not played: their values bootstrap
    the returns. A branch is one of the actions that a lookahead tries. Without a lookahead,
    each decision has a single branch.

    Attributes:
        actions: By branch too. The first was played or, during imitation, is the teacher's.
        log_probs: Of each of those, when it was drawn.
        values: The policy's or, with a lookahead, the Q-value of the action that was played.
        seats: Whose decision it was.
        turns: The turn in which it fell.
        by_policy: Whether the policy made it, and not another network.
        last_in_turn: Whether it was the last that any learner made in its turn.
        tried: By branch too: whether it is one of the policy's, and legal.
        rewards: By seat too: the reward that followed it.
        ended: Whether the game ended after it.
        branches: With a lookahead, where each action that was tried led.
    """

    observations: Tensor
    masks: Tensor
    actions: Integers
    log_probs: Floats
    values: Floats
    seats: Integers
    turns: Integers
    by_policy: Flags
    last_in_turn: Flags
    tried: Flags
    rewards: Floats
    ended: Flags
    branches: Branches | None

    @classmethod
    def blank(
        cls, engine: Engine, size: tuple[int, int, int], lookahead: bool, device: torch.device
    ) -> "Rollout":
        """Return room for so many timesteps, games and branches."""
        shape = (engine.seats + size[0] + 1, size[1])
        by_branch = (*shape, size[2])
        return cls(
            torch.empty(*shape, engine.observation_size, dtype=torch.uint8, device=device),
            torch.empty(*shape, engine.action_count, dtype=torch.int8, device=device),
            np.zeros(by_branch, np.int64),
            np.zeros(by_branch, np.float32),
            np.zeros(shape, np.float32),
            np.indices(shape)[0] % engine.seats,
            np.zeros(shape, np.int64),
            np.zeros(shape, np.bool_),
            np.zeros(shape, np.bool_),
            np.zeros(by_branch, np.bool_),
            np.zeros((*shape, engine.seats), np.float32),
            np.zeros(shape, np.bool_),
            Branches.blank(engine, by_branch) if lookahead else None,
        )

    @property
    def timesteps(self) -> range:
        """Those that are filled by play, the last one included."""
        return range(self.rewards.shape[2], len(self.rewards))

    def to_device(self, array: NDArray[Any]) -> Tensor:
        """Return an array as a tensor on the device."""
        return torch.as_tensor(array, device=self.masks.device)

    def carry_over(self, before: "Rollout") -> None:
        """Begin with each seat's last decision, if neither its next nor the end has been seen."""
        last = before.timesteps[-1]
        for seat in range(self.timesteps.start):
            latest = last - (before.seats[::-1] == seat).argmax(axis=0)
            since = np.arange(last + 1)[:, None] >= latest
            waiting = (latest < last) & ~(before.ended & since).any(axis=0)
            games = np.flatnonzero(waiting & before.by_policy[latest, np.arange(len(latest))])
            for now, then in zip(self._decisions(), before._decisions(), strict=True):
                now[seat, games] = then[latest[games], games]
            self.rewards[seat, :, seat] = (before.rewards[..., seat] * since).sum(axis=0)

    def _decisions(self) -> list[Any]:
        inputs = [self.observations, self.masks, self.turns]
        outputs = [self.actions, self.log_probs, self.values, *(self.branches or ())]
        return [*inputs, *outputs, self.by_policy, self.last_in_turn, self.tried]
