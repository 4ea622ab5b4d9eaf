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
    """In place of a network: the first legal action."""

    def sample(self, observations, masks, states, threads):
        actions = masks.numpy().view(bool).argmax(axis=1)[:, None]
        zeros = np.zeros(len(actions), np.float32)
        return Sample(actions, zeros[:, None], zeros, states)


def main(threads: int) -> None:
    torch.set_num_threads(1)
    settings, hardware = (
        settings_for(catan_v0.RULES, SETTINGS),
        Hardware(torch.device("cpu"), threads=threads),
    )
    collector = Trainer(catan_v0.RULES, settings, hardware, 0).collector
    collector.actor = Free()
    for _ in range(WARM_ROLLOUTS):
        collector.collect()
    decisions, began = 0, time.perf_counter()
    while time.perf_counter() - began < SECONDS:
        rollout = collector.collect()
        decisions += rollout.by_policy[rollout.timesteps[:-1]].sum()
    print(decisions / (time.perf_counter() - began))


if __name__ == "__main__":
    main(int(sys.argv[1]))
