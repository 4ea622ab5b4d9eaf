"""A batch of games against the whole league, and the buffers that it writes into."""

from collections.abc import Mapping

import numpy as np
import torch

from catan_diplo_env.core.engine.engine import Engine, Preview
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.interfaces.batch import Batch
from catan_diplo_env.interfaces.step import Step
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.ppo.league import Opponent, engine_for
from catan_diplo_train.ppo.rollout import Flags


class EnvGroup:
    """Games whose observations go through the policy together. The setting `lanes` counts these.

    Attributes:
        games: Its games' columns in a rollout.
        opponents: The name of each game's opponent.
        last_step: The pending decisions.
        observations, masks: Two of its arrays as tensors, in pinned memory if they go to a GPU.
        turns: Each game's finished turns.
    """

    def __init__(
        self,
        engine: Engine,
        counts: Mapping[Opponent, int],
        first: int,
        seed: int,
        hardware: Hardware,
    ) -> None:
        members = np.repeat(np.arange(len(counts)), list(counts.values()))
        self.games = slice(first, first + len(members))
        self.opponents = np.array([opponent.name for opponent in counts], object)[members]
        own_seed = int(np.random.default_rng([seed, first]).integers(2**63))
        self.batch = Batch(engine_for(engine, counts), len(members), own_seed, hardware.threads)
        buffers = [torch.from_numpy(array) for array in Step.empty(engine, len(members)).arrays()]
        if hardware.device.type == "cuda":
            buffers = [buffer.pin_memory() for buffer in buffers]
        self.observations, self.masks, *_ = buffers
        self.last_step = self.batch.reset(out=Step(*(buffer.numpy() for buffer in buffers)))
        self.turns = self.batch.turns

        self._networks = [
            (opponent.network, members == number)
            for number, opponent in enumerate(counts)
            if opponent.network
        ]
        # Against a network every seat is a learner's to the batch, and this team is the policy's.
        self._shared = np.array([opponent.network is not None for opponent in counts])[members]
        self._teams = np.arange(engine.seats) // self.batch.team_size
        self._team = np.arange(len(members)) % engine.setup.teams

    def policy_to_act(self) -> Flags:
        """Say in which games the pending decision is the policy's."""
        return np.asarray(~self._shared | (self._teams[self.last_step.seat] == self._team))

    def fill_opponent_actions(self, actions: Integers) -> None:
        """Write in the moves of the opponents that are networks."""
        step, waiting = self.last_step, ~self.policy_to_act()
        for network, games in self._networks:
            if len(theirs := np.flatnonzero(games & waiting)):
                actions[theirs] = network(step.observation[theirs], step.action_mask[theirs])

    def preview(self, actions: Integers, tried: Flags) -> Preview:
        """Return where the actions that are tried lead, by game and then by branch."""
        return self.batch.preview(tried.nonzero()[0], actions[tried])

    def step(self, actions: Integers) -> None:
        """Play one action in each game."""
        self.batch.step(actions, out=self.last_step)
        self.turns = self.batch.turns

    def finish_episodes(self) -> Flags:
        """Return the policy's seats in the ended games. Against a network, they then rotate."""
        ended = self.last_step.ended
        learners = np.equal(self.last_step.ended_seating, np.array(None))
        team = self._teams == self._team[ended, None]
        own: Flags = np.where(self._shared[ended, None], team, learners)
        self._team[ended] = (self._team[ended] + 1) % (self._teams[-1] + 1)
        return own
