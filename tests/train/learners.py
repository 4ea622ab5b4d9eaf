"""Small trainers for the tests."""

import torch

from catan_diplo_train.config import settings_for
from catan_diplo_train.hardware import Hardware
from catan_diplo_train.learner import Clock
from catan_diplo_train.trainer import Trainer

CPU = torch.device("cpu")
DEVICES = [CPU, *[torch.device("cuda")] * torch.cuda.is_available()]
SMALL = {"games": 32, "rollout": 16, "minibatch": 128, "width": 32, "node_width": 4}
TINY = "--games 16 --rollout 8 --minibatch 64 --width 16 --node-width 4 --evaluation-games 8"


def trainer_for(rules, device=CPU, bf16=False, lanes=1, **changes):
    settings = settings_for(rules, SMALL, changes)
    return Trainer(rules, settings, Hardware(device, bf16, lanes == 2), settings.seed)


def history(trainer, name):
    """Train to the end, and return the values noted under a name in each update that has any."""
    return [values[name] for values in trainer.run(Clock()) if name in values]
