"""Time the writing of data sets, and weigh its memory: `python benchmarks/writing_data.py`."""

import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

from catan_diplo_baselines import datasets

TARGET, GROWTH = 100_000, 1.1  # decisions a second, and of the memory for ten times the games
MATCHES = [
    ("catan", ["planner", "planner+proud|planner+avenger|planner+pushover"], 200, {}),
    ("diplomacy", ["caeneus", "caeneus+enforcer|dumbbot"], 35, {"last_year": 1910}),
]


def measure(game: str, agents: list[str], games: int, options: dict) -> tuple[int, float, float]:
    """Return the decisions, the seconds and the peak resident megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        datasets.write(game, agents, f"{folder}/warm", 1, options=options)
        began = time.perf_counter()
        count = len(datasets.write(game, agents, f"{folder}/timed", games, 1, options))
        seconds = time.perf_counter() - began
    return count, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> int:
    missed, spawn = False, multiprocessing.get_context("spawn")
    for game, agents, games, options in MATCHES:
        with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh:
            runs = [fresh.submit(measure, game, agents, n, options) for n in (1, games, 10 * games)]
            _, small, large = (run.result() for run in runs)  # the first may have had to compile
        for count, seconds, memory in (small, large):
            print(f"{game}: {count:,} decisions, {count / seconds:,.0f} a second, {memory:.0f} MB")
        missed |= large[0] / large[1] < TARGET or large[2] > GROWTH * small[2]
    return missed


if __name__ == "__main__":
    sys.exit(main())
