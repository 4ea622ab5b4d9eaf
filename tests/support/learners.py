"""Small trainers for the tests."""

import torch

from catan_diplo_env import catan_v0
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.networks import Shape, network_for
from catan_diplo_train.ppo.trainer import Trainer
from catan_diplo_train.runs.config import settings_for
from catan_diplo_train.runs.learner import Clock

CPU = torch.device("cpu")
DEVICES = [CPU, *[torch.device("cuda")] * torch.cuda.is_available()]
SMALL = {"games": 32, "rollout": 16, "minibatch": 128, "width": 32, "node_width": 4}
TINY = "--games 16 --rollout 8 --minibatch 64 --width 16 --node-width 4 --evaluation-games 8"


def trainer_for(rules, device=CPU, bf16=False, lanes=1, threads=1, **changes):
    settings = settings_for(rules, SMALL, {"device": "cpu"}, changes)  # the same defaults anywhere
    return Trainer(
        rules,
        settings,
        Hardware(device, bf16, lanes, threads=threads, overlap=threads > 1),
        settings.seed,
    )


def history(trainer, name):
    """Train to the end, and return the values noted under a name in each update that has any."""
    return [values[name] for values in trainer.run(Clock()) if name in values]


def midgame(face, steps=150):
    batch = face.batch(64, seed=0)
    batch.reset()
    for _ in range(steps):
        step = batch.step(
            batch.expert_actions("greedy(noise=0.3)" if face is catan_v0 else "random")
        )
    return batch, torch.from_numpy(step.observation), torch.from_numpy(step.action_mask)


def scrambled(face, network):
    torch.manual_seed(0)
    kind = {"network": "graph", "board": network} if network == "local" else {"network": network}
    policy = network_for(face.RULES, Shape(**kind, width=16, node_width=8))
    for parameter in policy.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return policy


def chances_and_gradients(policy, observations, masks):
    log_probs, values = policy(observations, masks)
    loss = (log_probs * masks).mean() + values.square().mean()
    return [log_probs.exp(), values, *torch.autograd.grad(loss, list(policy.parameters()))]
