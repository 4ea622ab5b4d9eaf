"""The games against each opponent of the league, and the buffers that they write into."""

from collections.abc import Mapping

import numpy as np
import torch

from catan_diplo_env.core.loops import Integers
from catan_diplo_env.interfaces.batch import Batch
from catan_diplo_env.interfaces.step import Step
from catan_diplo_train.league import Opponent
from catan_diplo_train.rollout import Flags


class Table:
    """The games against one opponent.

    Attributes:
        games: Where they stand among their lane's.
    """

    def __init__(self, opponent: Opponent, batch: Batch, step: Step, games: slice) -> None:
        self.opponent, self.batch, self.games = opponent, batch, games
        self.step = batch.reset(out=step)
        # Against a network every seat is a learner's to the batch, and this team is the policy's.
        self._teams = np.arange(batch.seats) // batch.team_size
        self._team = self._teams[np.arange(len(batch)) * batch.team_size % batch.seats]

    def decides(self) -> Flags:
        """Say in which games the pending decision is the policy's."""
        return np.asarray(
            (self._teams[self.step.seat] == self._team) | (self.opponent.network is None)
        )

    def answer(self, actions: Integers) -> None:
        """Write in the moves of an opponent that is a network."""
        if self.opponent.network and (theirs := ~self.decides()).any():
            step = self.step
            actions[theirs] = self.opponent.network(
                step.observation[theirs], step.action_mask[theirs]
            )

    def close_games(self) -> Flags:
        """Return the policy's seats in the games that ended. Against a network, it moves on one."""
        ended = self.step.ended
        if self.opponent.network is None:
            return np.asarray(np.equal(self.step.ended_seating, np.array(None)))
        own: Flags = self._teams == self._team[ended, None]
        self._team[ended] = (self._team[ended] + 1) % (self._teams[-1] + 1)
        return own


class Lane:
    """Tables that the policy serves together. Where stepping overlaps, two lanes take turns.

    Attributes:
        games: Where its games stand in a rollout.
        step: The buffers of all its tables.
        observations, masks: Two of them as tensors, in pinned memory if they go to a GPU.
    """

    def __init__(
        self, counts: Mapping[Opponent, int], first: int, seed: int, threads: int, pinned: bool
    ) -> None:
        self.games = slice(first, first + sum(counts.values()))
        blank = Step.empty(next(iter(counts)).engine, sum(counts.values()))
        buffers = [torch.from_numpy(array) for array in blank.arrays()]
        buffers = [buffer.pin_memory() if pinned else buffer for buffer in buffers]
        self.observations, self.masks, *_ = buffers
        self.step = Step(*(buffer.numpy() for buffer in buffers))
        self.tables: list[Table] = []
        seeds, start = np.random.default_rng([seed, first]), 0
        for opponent, count in counts.items():
            games, start = slice(start, start + count), start + count
            batch = Batch(opponent.engine, count, int(seeds.integers(2**63)), threads)
            step = Step(*(array[games] for array in self.step.arrays()))
            self.tables.append(Table(opponent, batch, step, games))

    def decides(self) -> Flags:
        """Say in which games the pending decision is the policy's."""
        return np.concatenate([table.decides() for table in self.tables])

    def turns(self) -> Integers:
        """Return each game's finished turns."""
        return np.concatenate([table.batch.turns for table in self.tables])
