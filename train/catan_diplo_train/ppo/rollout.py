"""The rollout buffer."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from catan_diplo_env.core.engine.engine import Engine, Preview
from catan_diplo_env.core.engine.kernels import Integers

Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]


class Sizes(NamedTuple):
    """Those of a rollout.

    Attributes:
        state: The floats in a seat's memory.
        labels: Those that describe the opponents.
        predicted: The same if the policy learns to predict them, or else 0.
    """

    branches: int
    state: int
    labels: int
    predicted: int


@dataclass(frozen=True)
class Rollout:
    """Decisions, by timestep and game. The observations, masks and states stay on the device.

    The first timesteps, one for each seat, hold the transitions that the previous rollout left
    incomplete. The last holds the next decisions, which are not played: their values bootstrap
    the returns. A branch is one of the actions that a lookahead tries. Without a lookahead,
    each decision has a single branch.

    Attributes:
        states: The memory from which the policy decided, which may have no columns.
        labels: For the auxiliary task, the opponents' characters and inner state then.
        actions: By branch too. The first was played or, during imitation, is the teacher's.
        log_probs: Of each of those, when it was drawn.
        values: The policy's or, with a lookahead, once that is valued, the first branch's Q-value.
        seats: Whose decision it was.
        turns: The turn in which it fell.
        by_policy: Whether the policy made it, and not another network.
        last_in_turn: Whether it was the last that any learner made in its turn.
        tried: By branch too: whether it is one of the policy's, and legal.
        rewards: By seat too: the reward that followed it.
        ended: Whether the game ended after it.
        leaves: With a lookahead, by branch too: where each action that was tried led.
        leaf_labels: The opponents' labels there.
    """

    observations: Tensor
    masks: Tensor
    states: Tensor
    labels: Floats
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
    leaves: Preview | None
    leaf_labels: Floats

    @staticmethod
    def blank_inputs(
        engine: Engine, timesteps: int, games: int, device: torch.device
    ) -> tuple[Tensor, Tensor]:
        """Return room for a rollout's observations and masks."""
        shape = (engine.seats + timesteps + 1, games)
        return (
            torch.empty(*shape, engine.observation_size, dtype=torch.uint8, device=device),
            torch.empty(*shape, engine.action_count, dtype=torch.int8, device=device),
        )

    @classmethod
    def blank(
        cls, engine: Engine, sizes: Sizes, lookahead: bool, observations: Tensor, masks: Tensor
    ) -> "Rollout":
        """Return room for a rollout, given that for its inputs."""
        shape = tuple(masks.shape[:2])
        by_branch = (*shape, sizes.branches)
        return cls(
            observations,
            masks,
            torch.zeros(*shape, sizes.state, device=masks.device),
            np.full((*shape, sizes.predicted), np.nan, np.float32),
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
            Preview.blank(engine.rules, by_branch) if lookahead else None,
            np.zeros((*by_branch, sizes.labels * lookahead), np.float32),
        )

    @property
    def timesteps(self) -> range:
        """Those that are filled by play, the last one included."""
        return range(self.rewards.shape[2], len(self.rewards))

    def to_device(self, array: NDArray[Any]) -> Tensor:
        """Return an array as a tensor on the device."""
        return torch.as_tensor(array, device=self.masks.device)

    def trajectories(self, valid: Flags) -> tuple[Integers, Flags]:
        """Return the valid decisions' rows when flattened, one seat's after another's.

        Also return, for every row, whether it follows one of the same seat and episode there.
        """
        episodes = self.ended.cumsum(axis=0) - self.ended
        (timesteps, games, seats), rows = self.rewards.shape, np.flatnonzero(valid)
        keys = ((np.arange(games) * timesteps + episodes) * seats + self.seats).ravel()
        rows, continues = rows[keys[rows].argsort(kind="stable")], np.zeros(valid.size, np.bool_)
        continues[rows[1:]] = keys[rows[1:]] == keys[rows[:-1]]
        return rows, continues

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
            self.rewards[seat, :, seat] = before.rewards[..., seat].sum(axis=0, where=since)

    def _decisions(self) -> list[Any]:
        inputs = [self.observations, self.masks, self.states, self.labels, self.turns]
        outputs = [self.actions, self.log_probs, self.values, self.leaf_labels]
        flags = [self.by_policy, self.last_in_turn, self.tried]
        return [*inputs, *outputs, *flags, *(self.leaves or ())]
