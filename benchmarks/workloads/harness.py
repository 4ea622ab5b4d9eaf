"""The loops that time us and the peers alike. Runs in every peer's environment: NumPy only."""

import json
import random
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

SECONDS = 2.0
# Long enough to cover every stage of a random game, which takes about 1,100 steps.
BATCH_STEPS = {64: 40_000, 1024: 4000, 16_384: 1200}
MIN_GAMES_PER_SLOT = 15

Figures = dict[str, float]


def uniform_actions(masks: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """Draw one legal action for each row of a mask of bytes."""
    legal = np.flatnonzero(masks.view(np.bool_))
    starts = np.searchsorted(legal, np.arange(len(masks) + 1) * masks.shape[1])
    return legal[chance.integers(starts[:-1], starts[1:])] % masks.shape[1]


def time_batch(
    games: int,
    masks: Callable[[], np.ndarray],
    step: Callable[[np.ndarray], None],
    endings: Callable[[], tuple[int, int]],
) -> Figures:
    """Time `step`, which takes 32-bit actions and must produce observations and masks.

    `endings` counts the games that the last step ended, and those of them that were cut off.
    """
    chance, seconds, counts = np.random.default_rng(0), 0.0, np.zeros(2)
    for _ in range(BATCH_STEPS[games]):
        actions = uniform_actions(masks(), chance).astype(np.uint32)
        start = time.perf_counter()
        step(actions)
        seconds += time.perf_counter() - start
        counts += endings()
    steps, (ended, cut_off) = games * BATCH_STEPS[games], counts
    if ended < MIN_GAMES_PER_SLOT * games:  # the unfinished games would distort the lengths
        return {"rate": steps / seconds}
    return {"rate": steps / seconds, "steps_per_game": steps / ended, "cut_off": cut_off / ended}


def time_games(play: Callable[[int], tuple[int, bool]], unit: str = "steps") -> Figures:
    """Time `play(seed)`, which returns a game's steps and whether it was cut off."""
    random.seed(0)
    play(0)
    games = steps = cut_off = 0
    start = time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        games += 1
        length, truncated = play(games)
        steps, cut_off = steps + length, cut_off + truncated
    rate = (steps if unit == "steps" else games) / seconds
    return {"rate": rate, "steps_per_game": steps / games, "cut_off": cut_off / games}


def time_aec(env: Any) -> Figures:
    """Time PettingZoo's usual loop, with the choice of actions and the resets."""

    def play(seed: int) -> tuple[int, bool]:
        env.reset(seed=seed)
        steps = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].view(np.bool_).nonzero()[0]
                env.step(legal[int(random.random() * len(legal))])
                steps += 1
        return steps, truncated

    return time_games(play)


def time_gym(env: Any, legal_actions: Callable[[Any, Any], Any]) -> Figures:
    """Time Gymnasium's usual loop, with the choice of actions and the resets."""

    def play(seed: int) -> tuple[int, bool]:
        observation, info = env.reset(seed=seed)
        steps, terminated, truncated = 0, False, False
        while not (terminated or truncated):
            legal = legal_actions(observation, info)
            action = legal[int(random.random() * len(legal))]
            observation, _, terminated, truncated, info = env.step(action)
            steps += 1
        return steps, truncated

    return time_games(play)


def time_parallel(
    env: Any,
    choose: Callable[[Any, np.random.Generator], np.ndarray],
    living: Callable[[Any], int] | None = None,
) -> Figures:
    """Time a PettingZoo parallel environment's steps and resets, but not the choice of actions.

    Only agents that are `living` count, by default all that it lists.
    """
    chance, seconds, steps, games = np.random.default_rng(0), 0.0, 0, 0
    env.reset(seed=0)
    while seconds < SECONDS:
        games, start = games + 1, time.perf_counter()
        observations, _ = env.reset(seed=games)
        seconds += time.perf_counter() - start
        while env.agents:
            steps += living(observations) if living else len(env.agents)
            actions = dict(zip(env.agents, choose(observations, chance).tolist(), strict=True))
            start = time.perf_counter()
            observations, *_ = env.step(actions)
            seconds += time.perf_counter() - start
    return {"rate": steps / seconds}


def time_calls(function: Callable[[], Any]) -> Figures:
    """Time a quick function."""
    calls, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS / 2:
        for _ in range(1000):
            function()
        calls += 1000
    return {"rate": calls / seconds}


def main(workloads: dict[str, Any]) -> None:
    """Run the workload that the command line names, and print its figures as JSON."""
    name, *numbers = sys.argv[1:]
    print(json.dumps(workloads[name](*map(int, numbers))))
