"""Measure the peers and us in one run, and print the ratios: `python benchmarks/run.py`.

Every measurement is a process of its own. The rounds take turns, and the median counts. The exit
status is 1 if a target is missed.
"""

import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cyclopts
from rich import box
from rich.console import Console
from rich.table import Table

from peers import python_of

WORKLOADS = Path(__file__).parent / "workloads"
ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
FIRST_STEP = """
import gymnasium
env = gymnasium.make("catan_diplo_env:Catan-v0", opponents="greedy")
env.step(env.reset(seed=0)[0]["action_mask"].argmax())
"""


@dataclass(frozen=True)
class Comparison:
    """Two workloads, each as "SIDE NAME NUMBERS...", and the ratio that we aim for."""

    work: str
    ours: str
    theirs: str
    target: float


COMPARISONS = [
    Comparison("batch, 64 games (steps/s)", "ours batch 64", "fastcatan batch 64", 2),
    Comparison("batch, 1,024 games", "ours batch 1024", "fastcatan batch 1024", 2),
    Comparison("batch, 16,384 games", "ours batch 16384", "fastcatan batch 16384", 2),
    Comparison("ours on two threads", "ours batch 16384 2", "fastcatan batch 16384", 3.4),
    Comparison("two threads over one", "ours batch 16384 2", "ours batch 16384", 1.7),
    Comparison("whole games (games/s)", "ours whole_games", "catanatron whole_games", 440),
    Comparison("four planners (games/s)", "ours planners", "fastcatan alphabeta_games 1", 1),
    Comparison("AEC loop (steps/s)", "ours aec", "pettingzoo aec", 15),
    Comparison("Gymnasium loop (steps/s)", "ours gym", "catanatron gym", 30),
    Comparison("clone (copies/s)", "ours clone", "catanatron clone", 20),
    Comparison(
        "Diplomacy, whole games (phases/s)", "ours diplomacy_games", "diplomacy phases", 240
    ),
    Comparison("Diplomacy, batch (phases/s)", "ours diplomacy_batch 1024", "diplomacy phases", 50),
    Comparison("Diplomacy, text (phases/s)", "ours diplomacy_text", "diplomacy phases", 10),
    Comparison("Skirmish, batch (agent-steps/s)", "ours skirmish_batch 1024", "magent2 battle", 5),
    Comparison("Skirmish, Parallel", "ours skirmish_parallel", "magent2 battle", 1),
    Comparison("Skirmish, Parallel, 81 a side", "ours skirmish_parallel 81", "magent2 battle", 1),
]


def measure(workload: str) -> dict[str, float]:
    """Run one workload in a new process."""
    side, *arguments = workload.split()
    python = sys.executable if side == "ours" else python_of(side)
    script = WORKLOADS / ("ours.py" if side == "ours" else f"peer_{side}.py")
    command = [python, "-W", "ignore", script, *arguments]
    return json.loads(subprocess.check_output(command, env=ONE_THREAD))


def start_up_seconds(rounds: int) -> tuple[float, float]:
    """Time Python's start to the first step: with an empty compile cache, then with a full one."""
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(1 + rounds):
            start, environment = time.perf_counter(), {**os.environ, "NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", FIRST_STEP], env=environment, check=True)
            seconds.append(time.perf_counter() - start)
    return seconds[0], statistics.median(seconds[1:])


def games_of(runs: list[dict[str, float]]) -> str:
    """Say how long a workload's games were, and how many were cut off."""
    if "cut_off" not in runs[0]:
        return ""
    steps, cut = (
        statistics.mean(run[key] for run in runs) for key in ("steps_per_game", "cut_off")
    )
    return f"{steps:,.0f} / {cut:.1%}"


def main(*, rounds: int = 3, only: str = "") -> int:
    """Compare speeds.

    Args:
        rounds: How often to take each measurement.
        only: Only the comparisons whose name holds this text, and no memory or start-up figures.
    """
    chosen = [each for each in COMPARISONS if only in each.work]
    if not chosen:
        sys.exit(f"No name holds {only!r}: {'; '.join(each.work for each in COMPARISONS)}")
    workloads = list(dict.fromkeys(side for each in chosen for side in (each.ours, each.theirs)))
    runs = defaultdict(list)
    for workload in workloads * rounds:
        print(f"Timing {workload}", file=sys.stderr)
        runs[workload].append(measure(workload))

    columns = "work", "ours", "steps / cut", "against", "theirs", "steps / cut", "ratio", "target"
    table, met = Table(*columns, box=box.MARKDOWN), []
    for each in chosen:
        ours, theirs = runs[each.ours], runs[each.theirs]
        mine, other = (statistics.median(run["rate"] for run in side) for side in (ours, theirs))
        met.append(mine / other >= each.target)
        figures = f"{mine:,.0f}", games_of(ours), each.theirs, f"{other:,.0f}", games_of(theirs)
        table.add_row(
            each.work, *figures, f"{mine / other:.2f}", f"{each.target}{verdict(met[-1])}"
        )
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    Console(width=200).print(table)
    if not only:
        cold, warm = start_up_seconds(rounds)
        for what, figure, limit in [
            ("Peak MB with 65,536 games", measure("ours memory 65536")["megabytes"], 1000),
            ("Seconds to the first step, compiling", cold, 40),
            ("Seconds to the first step, from the cache", warm, 2),
        ]:
            met.append(figure < limit)
            print(f"{what}: {figure:.1f} (limit {limit}{verdict(met[-1])})")
    return 0 if all(met) else 1


def verdict(met: bool) -> str:
    """Mark a missed target."""
    return "" if met else " MISSED"


if __name__ == "__main__":
    cyclopts.run(main)
