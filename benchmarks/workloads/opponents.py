"""Print the microseconds of a game's step against `learned`, in this release or in 0.2.0.

Its arguments are the game and the number of games, where 1 is Gymnasium's environment. The learner
plays at random. A batch is timed over the same first steps, whatever its size.
"""

import sys
import time

import numpy as np

from catan_diplo_env.games import face_of

GYM_STEPS, BATCH_STEPS, FEWEST_TIMED = 300, 3, 2048
CHANCE = np.random.default_rng(0)


def any_legal(masks):
    return (CHANCE.random(masks.shape, np.float32) + masks).argmax(axis=-1)


def in_gym(face, steps):
    env, seconds = face.gym_env(opponents="learned"), 0.0
    seen = env.reset(seed=0)[0]
    for _ in range(steps):
        action, began = any_legal(seen["action_mask"]), time.perf_counter()
        seen, _, terminated, truncated, _ = env.step(action)
        seconds += time.perf_counter() - began
        seen = env.reset()[0] if terminated or truncated else seen
    return seconds / steps


def in_batch(face, games):
    batch, seconds, rounds = (
        face.batch(games, 0, opponents="learned"),
        0.0,
        max(1, FEWEST_TIMED // games),
    )
    for _ in range(rounds):
        step = batch.reset()
        for _ in range(BATCH_STEPS):
            actions, began = any_legal(step.action_mask), time.perf_counter()
            step = batch.step(actions)
            seconds += time.perf_counter() - began
    return seconds / (rounds * BATCH_STEPS * games)


if __name__ == "__main__":
    face, games = face_of(sys.argv[1]), int(sys.argv[2])
    in_gym(face, 10)  # which compiles
    face.batch(1, 0, opponents="learned").reset()
    print(1e6 * (in_gym(face, GYM_STEPS) if games == 1 else in_batch(face, games)))
