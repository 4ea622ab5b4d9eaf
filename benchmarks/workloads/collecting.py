"""Print the Catan decisions a second that are collected with a network that costs nothing.

Its argument is the number of threads. The league is the default one, without a lookahead.
"""

import sys
import time

import numpy as np
import torch

from catan_diplo_env import catan_v0
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.ppo.actors import Sample
from catan_diplo_train.ppo.trainer import Trainer
from catan_diplo_train.runs.config import settings_for

SETTINGS = {"lookahead": 0, "games": 4096}
WARM_ROLLOUTS, SECONDS = 6, 5  # the first leave the opening behind


class Free:
    """In place of the policy and its past self: the first legal action."""

    def initial_state(self, n):
        return np.zeros((n, 0), np.float32)

    def act(self, observations, masks, state):
        return masks.view(bool).argmax(axis=1), state

    def sample(self, observations, masks, rows, states, threads):
        actions, _ = self.act(observations, masks.numpy(), states)
        zeros = np.zeros(len(rows), np.float32)
        return Sample(actions[rows, None], zeros[:, None], zeros, states)


def main(threads: int) -> None:
    torch.set_num_threads(1)
    hardware = Hardware(torch.device("cpu"), threads=threads)
    trainer = Trainer(catan_v0.RULES, settings_for(catan_v0.RULES, SETTINGS), hardware, 0)
    collector = trainer.collector
    collector.actor = trainer.past.players[0] = Free()
    for _ in range(WARM_ROLLOUTS):
        collector.collect()
    decisions, began = 0, time.perf_counter()
    while time.perf_counter() - began < SECONDS:
        rollout = collector.collect()
        decisions += rollout.by_policy[rollout.timesteps[:-1]].sum()
    print(decisions / (time.perf_counter() - began))


if __name__ == "__main__":
    main(int(sys.argv[1]))
