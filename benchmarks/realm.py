"""Time Realm at the size of the thesis's largest world: `python benchmarks/realm.py`.

The exit status is 1 if a figure is over its limit.
"""

import sys
import timeit

from catan_diplo_baselines.studies.almansur import STUDY, scaling
from catan_diplo_env import realm_v0

LIMITS = {"importing": 1000, "cloning": 5, "idle_turn": 20, "ruled_turn": 20}  # in milliseconds
# For ten times the world, which fits the processor's caches less well. Quadratic work would be 100.
MOST_GROWTH = 15
# A large clone costs what the system asks for fresh pages, so it is held against a bare copy.
MOST_CLONE_COST = 1.5
LEAST_SPEEDUP = 1.8


def clone_over_copy() -> float:
    """Return how many times as long a clone of the larger world takes as a copy of its bytes."""
    game = realm_v0.game(0, **scaling.WORLDS[scaling.TENFOLD])
    clone, copy = (min(timeit.repeat(each, number=3)) for each in (game.clone, game.memory.copy))
    return clone / copy


def within(what: str, figure: float, limit: float) -> bool:
    """Print a figure, and say whether it keeps to its limit."""
    print(f"{what}: {figure:.2f} (limit {limit})")
    return figure <= limit


if __name__ == "__main__":
    worlds = {name: scaling.WORLDS[name] for name in (scaling.QI, scaling.TENFOLD)}
    qi, tenfold = scaling.time_worlds(worlds, STUDY.games, 0, lambda games: None).values()
    met = [within(f"{name}, ms", getattr(qi, name), limit) for name, limit in LIMITS.items()]
    for name in ("importing", "idle_turn", "ruled_turn"):
        growth = getattr(tenfold, name) / getattr(qi, name)
        met.append(within(f"{name}, growth with ten times the world", growth, MOST_GROWTH))
    met.append(within("cloning ten times the world, in copies", clone_over_copy(), MOST_CLONE_COST))
    speedup = scaling.speedup(STUDY.games, 0) or 0
    print(f"two games on two cores: {speedup:.2f}x (at least {LEAST_SPEEDUP})")
    sys.exit(not all([*met, speedup >= LEAST_SPEEDUP]))
