"""Race our trainer against sb3-contrib's MaskablePPO in Catan, and print the lines as JSON."""

import itertools
import json
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO

from catan_diplo_env import catan_v0
from catan_diplo_env.core.engine.agent import Policy
from catan_diplo_train.devices.hardware import Hardware, World
from catan_diplo_train.inference.agent import PolicyAgent
from catan_diplo_train.ppo.trainer import Trainer
from catan_diplo_train.runs.config import settings_for
from catan_diplo_train.runs.learner import Clock
from catan_diplo_train.sb3 import ScaledObservation

MINUTES = 12  # for which each may train
WIDTH, DEPTH, SB3_GAMES = 256, 2, 8
SPEED_TARGET, TIME_TARGET, WIN_RATE, NEARLY = 2, 5, 0.9, 0.87
FIRST_GLANCE, GLANCE_STEP = 2.0, 1.15  # seconds, and their growth from one glance to the next
GLANCE, PROOF, EVALUATION_SEED = 200, 2000, 2**63
SAME_LAYERS = {"network": "mlp", "width": WIDTH, "depth": DEPTH, "opponents": {"random": 1}}
PLAIN_PPO = {
    **SAME_LAYERS,
    "lookahead": 0,
    "sample_share": 1,
    "muon_scale": 0,
    "imitation": 0,
    "teacher": None,
    "minibatch": 512,
    "games": 512,
}

Updates = Iterator[tuple[int, Policy]]  # the decisions of each update, and the policy after it


def theirs(games: int = SB3_GAMES, **changes: Any) -> Updates:
    """MaskablePPO's defaults, helped by our compiled games, scaled inputs and shaping."""
    shaping = settings_for(catan_v0.RULES).environment
    envs = catan_v0.sb3_vec_env(games, opponents="random", seat="random", **shaping)
    network = {"net_arch": [WIDTH] * DEPTH, "features_extractor_class": ScaledObservation}
    model = MaskablePPO("MultiInputPolicy", envs, seed=0, policy_kwargs=network, **changes)

    def policy(observations: Any, masks: Any) -> Any:
        seen = {"observation": observations, "action_mask": masks}
        return model.predict(seen, action_masks=masks, deterministic=True)[0]

    def update() -> tuple[int, Policy]:
        model.learn(games * model.n_steps, reset_num_timesteps=False)
        return games * model.n_steps, policy

    return (update() for _ in itertools.count())


def ours(**changes: Any) -> Updates:
    """Our trainer, on the schedule of a run of a million decisions."""
    settings, clock = settings_for(catan_v0.RULES, {"steps": 10**6}, changes), Clock()
    trainer = Trainer(catan_v0.RULES, settings, Hardware.chosen(settings, World()), 0)
    steps = itertools.chain([0], (clock.steps for _ in trainer.run(clock)))
    return ((b - a, PolicyAgent(trainer.policy)) for a, b in itertools.pairwise(steps))


def rate(updates: Updates, seconds: float = 10) -> float:
    """Return the decisions played and learned from in a second, after a first update."""
    next(updates)
    decisions, began = 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        decisions += next(updates)[0]
    return decisions / (time.perf_counter() - began)


def wins_enough(policy: Policy, games: int, least: float) -> bool:
    """Play against three `random`, until the answer is certain."""
    batch = catan_v0.batch(games, EVALUATION_SEED + games, opponents="random", seat="random")
    step, running, wins = batch.reset(), np.ones(games, bool), 0.0
    own = np.equal(batch.seating, np.array(None))
    while wins < least * games <= wins + running.sum():
        actions = step.action_mask.argmax(axis=1)
        actions[running] = policy(step.observation[running], step.action_mask[running])
        step = batch.step(actions)
        wins += step.rewards[own][running].sum()
        running[step.ended] = False
    return wins >= least * games


def seconds_to_win(updates: Updates, limit: float) -> float | None:
    """Return the time of training until it wins enough, if that is within the limit."""
    spent, due, began = 0.0, FIRST_GLANCE, time.perf_counter()
    for _, policy in updates:
        spent += time.perf_counter() - began
        if spent >= min(due, limit):
            due = GLANCE_STEP * spent
            if wins_enough(policy, GLANCE, NEARLY) and wins_enough(policy, PROOF, WIN_RATE):
                return spent
            if spent >= limit:
                break
        began = time.perf_counter()
    return None


def main() -> None:
    """Measure each trainer's decisions a second, and its time to win 90% against random."""
    like_ours = {"games": 512, "n_steps": 24, "batch_size": 512, "n_epochs": 1}
    trainers = {
        "MaskablePPO, its defaults": theirs,
        "with 1 epoch, not 10": lambda: theirs(n_epochs=1),
        "and our games and minibatches": lambda: theirs(**like_ours),
        "ours, on its two networks": lambda: ours(
            **PLAIN_PPO | {"network": "sb3"}, precision="fp32"
        ),
        "with one trunk": lambda: ours(**PLAIN_PPO, precision="fp32"),
        "and bf16 if that is quicker": lambda: ours(**PLAIN_PPO),
        "Catan's defaults, in PPO": lambda: ours(imitation=0),
    }
    rates = [rate(trainer()) for trainer in trainers.values()]
    lines = [(f"{name}: decisions/s", own, 0) for name, own in zip(trainers, rates, strict=True)]
    lines.append(("ours against MaskablePPO, in decisions/s", rates[-2] / rates[0], SPEED_TARGET))

    racers = {
        "ours, at the same sizes": lambda: ours(**SAME_LAYERS),
        "ours, Catan's defaults": ours,
        "MaskablePPO, its defaults": theirs,
    }
    times = [seconds_to_win(trainer(), 60 * MINUTES) or 60 * MINUTES for trainer in racers.values()]
    until = f"seconds to win {WIN_RATE:.0%}, or at most {60 * MINUTES}"
    lines += [(f"{name}: {until}", own, 0) for name, own in zip(racers, times, strict=True)]
    lines.append(("ours against MaskablePPO, in that time", times[-1] / times[0], TIME_TARGET))
    print(json.dumps(lines))


if __name__ == "__main__":
    main()
