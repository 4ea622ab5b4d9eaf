"""A board game among all kinds of opponent, for as long as you like, with every index checked.

cd tests && NUMBA_BOUNDSCHECK=1 python -m support.long_soak catan|diplomacy STEPS
"""

import json
import sys
from collections import Counter

import numba
import numpy as np
import psutil

from catan_diplo_env.agents import modifiers_for
from catan_diplo_env.games import face_of
from support.catan import soak as catan_checks
from support.diplomacy import soak as diplomacy_checks
from support.playing import all_by_sight

MOST_GROWTH = 1.02  # of the memory in use, after the first fifth of the steps
STACK = "+tft+emotions+dett+stance"


def pool_of(name):
    """Return the opponents by weight: each bot, each modifier, a stack, and a callable."""
    host, others = {
        "catan": ("planner", {"greedy": 4, "search(worlds=1, budget=10)": 0.1}),
        "diplomacy": ("caeneus", {"greedy": 6, "dumbbot": 12}),
    }[name]
    modified = [f"{host}+{modifier}" for modifier in modifiers_for(name)]
    return {**dict.fromkeys([host, *modified, host + STACK, "random", all_by_sight], 1), **others}


def check(name, batch, step):
    """Check every game as its learner is to act, and every game that has ended."""
    assert step.action_mask.any(axis=1).all(), "an acting seat has a legal action"
    if name == "catan":
        catan_checks.check(batch.state().reshape(len(batch), batch.seats, -1))
    else:
        diplomacy_checks.check(step.observation)
    if len(step.ended):
        (catan_checks if name == "catan" else diplomacy_checks).check_endings(step)


def soak(name, steps, games=256):
    """Yield counts and the memory in use, after each fifth of at least so many actions."""
    batch = face_of(name).batch(games, seed=0, opponents=pool_of(name), seat="random")
    step, counts, before = batch.reset(), Counter(), np.zeros(games, int)
    for fifth in range(1, 6):
        while counts["steps"] < steps * fifth / 5:
            step = batch.step(batch.expert_actions("greedy" if fifth % 2 else "random"))
            check(name, batch, step)
            played = batch._engine.headers(batch._runner.rows)["steps"].copy()
            before[step.ended] = 0  # so the last actions of a game go uncounted
            counts.update(steps=int((played - before).sum()), checks=games, games=len(step.ended))
            before = played
        yield {**counts, "megabytes": psutil.Process().memory_info().rss / 2**20}


if __name__ == "__main__":
    assert numba.config.BOUNDSCHECK
    sizes = []
    for report in soak(sys.argv[1], float(sys.argv[2])):
        print(json.dumps(report), flush=True)
        sizes.append(report["megabytes"])
    assert max(sizes) <= MOST_GROWTH * sizes[0], "memory stays flat"
