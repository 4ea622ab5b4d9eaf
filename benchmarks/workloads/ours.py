"""Our side of each comparison. `PLAIN` turns off trading and move skipping, as in the peers."""

import resource
import sys
import time

import gymnasium
import harness
import numpy as np
from harness import Figures

from catan_diplo_baselines.arena import Results, play
from catan_diplo_env import catan_v0

PLAIN = {"trading": False, "skip_forced": False}


def batch(games: int, threads: int = 1) -> Figures:
    envs = catan_v0.batch(games, seed=0, threads=threads, **PLAIN)
    latest = envs.reset()

    def step(actions: np.ndarray) -> None:
        nonlocal latest
        latest = envs.step(actions)

    def endings() -> tuple[int, int]:
        return len(latest.ended), latest.truncated.sum()

    return harness.time_batch(games, lambda: latest.action_mask, step, endings)


def whole_games() -> Figures:
    return _time_arena("random", 30_000, trading=False)


def planners() -> Figures:
    return _time_arena("planner", 2000)


def _time_arena(bot: str, games: int, **options: bool) -> Figures:
    def match(games: int) -> Results:
        return play("catan", [bot] * 4, games, options=options, threads=1)

    match(4)
    start, results = time.perf_counter(), match(games)
    return {
        "rate": results.games / (time.perf_counter() - start),
        "steps_per_game": results.steps / results.games,
        "cut_off": results.truncated / results.games,
    }


def aec() -> Figures:
    return harness.time_aec(catan_v0.env(**PLAIN))


def gym() -> Figures:
    env = gymnasium.make("catan_diplo_env:Catan-v0", opponents="random", **PLAIN)
    return harness.time_gym(env, lambda seen, _: seen["action_mask"].view(np.bool_).nonzero()[0])


def clone() -> Figures:
    game = catan_v0.game(seed=0, **PLAIN)
    for _ in range(400):
        game.apply(game.expert_action("random"))
    return harness.time_calls(game.clone)


def memory(games: int) -> Figures:
    """The whole process at its peak, with games ending and restarting."""
    envs = catan_v0.batch(games, seed=0, opponents="greedy")
    step, endings = envs.reset(), 0
    while endings < games // 8:
        step = envs.step(envs.expert_actions("greedy"))
        endings += len(step.ended)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {"megabytes": peak / 1e6 * (1 if sys.platform == "darwin" else 1024)}


if __name__ == "__main__":
    harness.main(globals())
