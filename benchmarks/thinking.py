"""Time a Catan agent's decisions against three planners: `python benchmarks/thinking.py search`."""

import sys
import time

import cyclopts
import numpy as np

from catan_diplo_env import catan_v0

TARGET = 5.0  # milliseconds


def main(agent: str = "search", *, games: int = 40) -> None:
    """Print the CPU time of a decision that is not forced.

    Args:
        agent: A spec.
        games: The number of games.
    """
    catan_v0.game(seed=0).expert_action(agent)  # which compiles it
    times = []
    for seed in range(games):
        batch = catan_v0.batch(1, seed, opponents="planner", seat="random")
        step = batch.reset()
        while not len(step.ended):
            began = time.process_time()
            actions = batch.expert_actions(agent)
            times.append(1000 * (time.process_time() - began))
            step = batch.step(actions)
    print(
        f"{len(times) / games:.0f} decisions a game: {np.mean(times):.2f} ms on average "
        f"(target {TARGET:g}), {np.percentile(times, 99):.1f} ms at the 99th percentile"
    )
    sys.exit(bool(np.mean(times) > TARGET))


if __name__ == "__main__":
    cyclopts.run(main)
