"""Time Realm at the size of the thesis's largest world: `python benchmarks/realm.py`."""

import sys

from catan_diplo_baselines.studies.almansur import STUDY, scaling

LIMITS = {"importing": 1000, "cloning": 5, "idle_turn": 20, "ruled_turn": 20}  # in milliseconds
MOST_GROWTH, LEAST_SPEEDUP = 12, 1.8

if __name__ == "__main__":
    worlds = {name: scaling.WORLDS[name] for name in (scaling.QI, scaling.TENFOLD)}
    qi, tenfold = scaling.time_worlds(worlds, STUDY.games, 0, lambda games: None).values()
    met = []
    for name, limit in LIMITS.items():
        own, growth = getattr(qi, name), getattr(tenfold, name) / getattr(qi, name)
        met += [own < limit, growth <= MOST_GROWTH]
        print(f"{name}: {own:.2f} ms (limit {limit}); tenfold {growth:.1f}x (limit {MOST_GROWTH})")
    speedup = scaling.speedup(STUDY.games, 0) or 0
    print(f"two games on two cores: {speedup:.2f}x (at least {LEAST_SPEEDUP})")
    sys.exit(not all([*met, speedup >= LEAST_SPEEDUP]))
