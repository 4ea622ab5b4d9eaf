"""How well and how fast `caeneus` plays, on one thread: `python benchmarks/caeneus.py`."""

import dataclasses
import statistics
import time

import cyclopts

from catan_diplo_baselines import arena
from catan_diplo_baselines.diplomacy.caeneus import CAENEUS
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy_v0 import POWERS

TEN_YEARS = {"last_year": 1910}
DECISIONS = 200
AUSTRIA, GERMANY = POWERS.index("AUSTRIA"), POWERS.index("GERMANY")
# Austria has 17 units, along a front from Scandinavia to Italy.
LARGE_EMPIRE = {
    "units": {
        "AUSTRIA": [
            *("A BOH", "A BUD", "A GAL", "A MOS", "A MUN", "A SIL", "A TYR", "A VEN", "A WAR"),
            *("A BER", "A STP", "A GRE", "F ADR", "F ION", "F AEG", "F NAP", "F BAL"),
        ],
        "ENGLAND": ["F NTH", "F NWY", "F SWE", "F DEN", "F BAR", "A FIN"],
        "FRANCE": ["A BUR", "A PIE", "A MAR", "F LYO", "F TYS", "F TUN", "A ROM"],
        "GERMANY": ["A KIE", "A RUH", "A HOL"],
    },
    "centers": {
        "AUSTRIA": [
            *("BUD", "VIE", "TRI", "SER", "GRE", "BUL", "RUM", "CON", "ANK", "SMY", "SEV", "MOS"),
            *("WAR", "STP", "BER", "MUN", "VEN"),
        ],
        "ENGLAND": ["LON", "EDI", "LVP", "NWY", "SWE", "DEN"],
        "FRANCE": ["PAR", "MAR", "BRE", "SPA", "POR", "TUN", "ROM", "NAP"],
        "GERMANY": ["KIE", "HOL", "BEL"],
    },
}
ONE_PHASE = {"position": LARGE_EMPIRE, "press": False, "turn_limit": 1}


def games_a_second(games: int, seed: int) -> float:
    """Time seven of them, with press."""
    began = time.process_time()
    arena.play("diplomacy", [CAENEUS] * len(POWERS), games, seed, TEN_YEARS, threads=1)
    return games / (time.process_time() - began)


def decision_times(seed: int) -> list[float]:
    """Time the large empire's plan, in milliseconds, with the call from Python."""
    times = []
    for number in range(DECISIONS):
        game = diplomacy_v0.game(seed=seed + number, **ONE_PHASE)
        game.expert_action("caeneus")  # the first call finds the bot
        began = time.process_time()
        game.expert_action("caeneus")
        times.append(1000 * (time.process_time() - began))
    return times


def tactics_weighed(seed: int) -> list[int]:
    """Return the number of complete tactics in each of some plans of the large empire."""
    counts = {}

    def look(game, seat, event, mind) -> None:
        if seat == AUSTRIA:
            counts[int(mind.rng.key)] = int(mind.tactics)  # once for each game

    watched = dataclasses.replace(CAENEUS, notice=look)
    batch = diplomacy_v0.batch(1, seed, opponents=watched, seat=GERMANY, **ONE_PHASE)
    batch.reset()
    while len(counts) < DECISIONS:
        batch.step(batch.expert_actions("dumbbot"))
    return list(counts.values())


def main(games: int = 2100, seed: int = 1) -> None:
    """Measure its play against six `dumbbot`, its games a second, and a decision with 17 units.

    Args:
        games: For each of the first two. A multiple of seven gives it every power equally often.
        seed: Fixes the games.
    """
    match = arena.play("diplomacy", [CAENEUS, "dumbbot"], games, seed, TEN_YEARS, threads=1)
    centres = match.mean("score", 0)
    low, high = centres.ci
    print(f"against six dumbbot: {centres.mean:.2f} centres after 1910 ({low:.2f} to {high:.2f})")
    print(f"seven caeneus: {games_a_second(games, seed):.0f} games a second")
    times, tactics = decision_times(seed), tactics_weighed(seed)
    print(f"17 units: {statistics.median(times):.2f} ms a decision, at most {max(times):.2f}")
    print(f"17 units: {statistics.median(tactics):.0f} complete tactics, at most {max(tactics)}")


if __name__ == "__main__":
    cyclopts.run(main)
