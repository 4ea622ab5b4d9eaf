"""Our side of each comparison. `PLAIN` turns off trading and move skipping, as in the peers."""

import random
import resource
import sys
import time

import gymnasium
import harness
import numpy as np
from harness import Figures

from catan_diplo_baselines.arena import Results, play
from catan_diplo_env import catan_v0, diplomacy_v0, skirmish_v0

DIPLOMACY_STEPS, SKIRMISH_STEPS = 2000, 4000  # a little more than a game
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


def diplomacy_games() -> Figures:
    def match(games: int):
        return play("diplomacy", ["random"] * 7, games, options={"press": False}, threads=1)

    match(7)
    start, results = time.perf_counter(), match(14_000)
    phases = results.values("phases", 0).sum()
    return {
        "rate": phases / (time.perf_counter() - start),
        "steps_per_game": phases / results.games,
        "cut_off": results.truncated / results.games,
    }


def diplomacy_batch(games: int) -> Figures:
    """A phase has passed wherever the season in the observation has changed."""
    envs = diplomacy_v0.batch(games, seed=0, press=False, skip_forced=False)
    step, season = envs.reset(), diplomacy_v0.FIELDS["season"].index
    chance, seconds, phases = np.random.default_rng(0), 0.0, 0
    for _ in range(DIPLOMACY_STEPS):
        actions, before = (
            harness.uniform_actions(step.action_mask, chance),
            step.observation[:, season],
        )
        start = time.perf_counter()
        step = envs.step(actions)
        seconds += time.perf_counter() - start
        phases += (step.observation[:, season] != before).any(axis=1).sum()
    return {"rate": phases / seconds}


def diplomacy_text() -> Figures:
    def one_game(seed: int) -> tuple[int, bool]:
        game, phases = diplomacy_v0.game(press=False), 0
        while not game.over:
            legal = {power: game.legal_orders(power).values() for power in diplomacy_v0.POWERS}
            orders = {power: list(map(random.choice, choices)) for power, choices in legal.items()}
            game.play_orders(orders, illegal="void")
            phases += 1
        return phases, False

    return harness.time_games(one_game)


def skirmish_batch(games: int, team_size: int = 20) -> Figures:
    """Only a soldier who is fighting is ever asked."""
    envs = skirmish_v0.batch(games, seed=0, team_size=team_size)
    step, chance, seconds = envs.reset(), np.random.default_rng(0), 0.0
    for _ in range(SKIRMISH_STEPS):
        actions, start = harness.uniform_actions(step.action_mask, chance), time.perf_counter()
        step = envs.step(actions)
        seconds += time.perf_counter() - start
    return {"rate": games * SKIRMISH_STEPS / seconds}


def skirmish_parallel(team_size: int = 20) -> Figures:
    def masks(observations) -> np.ndarray:
        return np.array([seen["action_mask"] for seen in observations.values()])

    return harness.time_parallel(
        skirmish_v0.parallel_env(team_size=team_size),
        lambda observations, chance: harness.uniform_actions(masks(observations), chance),
        lambda observations: int((masks(observations).sum(axis=1) > 1).sum()),
    )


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
