"""Check and time training on a CUDA GPU, in under eight minutes: `python benchmarks/gpu.py`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import cyclopts
import torch

from catan_diplo_env.core.concurrency.threads import available_cores
from catan_diplo_env.games import rules_of
from catan_diplo_train import run
from catan_diplo_train.devices.hardware import Hardware, World
from catan_diplo_train.ppo.trainer import Trainer
from catan_diplo_train.runs.config import settings_for

TESTS = Path(__file__).parents[1] / "tests" / "train"
WARM_UPDATES, TIMED_SECONDS = 2, 4
MINUTES, WIN_RATE = 2, 0.5  # against three planners


class Workload(NamedTuple):
    """A game, what differs from its defaults, and the decisions a second that it has to reach."""

    game: str
    changes: dict[str, Any]
    target: float = 0


PERCEPTRON = {"network": "mlp", "width": 256, "lookahead": 0, "games": 16384, "minibatch": 8192}
WORKLOADS = {
    "Catan": Workload("catan", {}, 150_000),
    "Catan, an MLP and no lookahead": Workload("catan", PERCEPTRON, 500_000),
    "Diplomacy": Workload("diplomacy", {}),
    "Skirmish": Workload("skirmish", {}),
    "Realm": Workload("realm", {}),
}


def rate(workload: Workload) -> float:
    """Return the decisions that PPO plays and learns from in a second."""
    rules = rules_of(workload.game)
    settings = settings_for(rules, workload.changes)
    trainer = Trainer(rules, settings, Hardware.chosen(settings, World()), seed=0)
    for _ in range(WARM_UPDATES):
        trainer.update(imitation_progress=1, ppo_progress=0)
    decisions, began = 0, time.perf_counter()
    while time.perf_counter() - began < TIMED_SECONDS:
        decisions += trainer.update(imitation_progress=1, ppo_progress=0).decisions
    return decisions / (time.perf_counter() - began)


def fast_enough(name: str, workload: Workload) -> bool:
    """Print a workload's rate and memory, and say whether it meets its target."""
    torch.cuda.reset_peak_memory_stats()
    decisions, memory = rate(workload), torch.cuda.max_memory_allocated()
    print(f"{name}: {decisions:,.0f} decisions/s, {memory / 1e9:.1f} GB on the GPU", flush=True)
    return decisions >= workload.target


def strong_enough(seed: int) -> bool:
    """Train with Catan's defaults, print how well the policy plays, and say if that is enough."""
    changes = {"minutes": MINUTES, "seed": seed, "yardsticks": ["planner"]}
    with tempfile.TemporaryDirectory() as folder:
        policy = run.train("catan", changes, out=folder)["planner"].agents[0]
    low, high = policy.win_rate_ci
    print(f"{MINUTES} minutes win {policy.win_rate:.1%} ({low:.1%} to {high:.1%}) against planner")
    return policy.win_rate >= WIN_RATE


def main(*, seed: int = 0, skip_tests: bool = False) -> None:
    """Run the tests that need a GPU, time each workload, and train for two minutes.

    Args:
        seed: Seeds the two minutes of training.
        skip_tests: Only measure.
    """
    if not torch.cuda.is_available():
        sys.exit("This needs a CUDA GPU, and torch finds none")
    print(f"{torch.cuda.get_device_name()}, {available_cores()} cores, torch {torch.__version__}")
    if not skip_tests:
        subprocess.run([sys.executable, "-m", "pytest", "-q", TESTS, "-k", "cuda"], check=True)
    met = [fast_enough(name, workload) for name, workload in WORKLOADS.items()]
    sys.exit(not all([*met, strong_enough(seed)]))


if __name__ == "__main__":
    cyclopts.run(main)
