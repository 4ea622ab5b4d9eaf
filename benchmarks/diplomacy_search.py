"""How well Diplomacy's `search` plays, and how fast: `python benchmarks/diplomacy_search.py`."""

import sys
import time
from typing import Any, NamedTuple

import cyclopts
import numpy as np

from catan_diplo_baselines import arena
from catan_diplo_env.diplomacy_v0 import Action

QUIET = {"press": False, "last_year": 1910}
DUEL = {"variant": "france_austria", "press": False, "last_year": 1920}
MOST_MILLISECONDS = 100


class Match(NamedTuple):
    """One agent against a table of another, and the range that its result has to lie in."""

    agents: tuple[str, str]
    options: dict[str, Any]
    measure: str = "score"
    least: float = 0
    most: float = float("inf")


MATCHES = {
    "caeneus": Match(("search", "caeneus"), QUIET, least=11),
    "learned": Match(("search", "learned"), QUIET, least=11),
    "six": Match(("caeneus", "search"), QUIET, most=2),
    "dumbbot": Match(("search", "dumbbot"), QUIET | {"last_year": 1935}, "solos", 0.9),
    "duel": Match(("search", "caeneus"), DUEL, "win", 0.9),
    "budget": Match(("search(budget=20000)", "search(budget=2000)"), QUIET, least=34 / 7),
}
PRESS_YEARS = 1905, 1910  # by the second, most games are won either way


def silent(observations: Any, masks: Any) -> Any:
    """Send nothing and decline every request. Its autopilot gives the orders."""
    return np.where(masks[:, Action.DECLINE], Action.DECLINE, Action.PASS)


def press_pays(games: int, seed: int) -> bool:
    """Print what it gains by talking among six `caeneus`, who talk in both cases."""
    gains = []
    for year in PRESS_YEARS:
        options = {"last_year": year, "autopilot": "search"}
        pair = arena.compare("diplomacy", "search", silent, "caeneus", games, seed, options)
        for measure in ("score", "solos"):
            talking, quiet = (match.mean(measure, 0).mean for match in pair.matches)
            gains.append(gain := pair.difference(measure))
            print(
                f"press to {year}: {measure} {talking:.3f}, silent {quiet:.3f}, "
                f"gain {gain.mean:.3f} ({gain.ci[0]:.3f} to {gain.ci[1]:.3f})",
                flush=True,
            )
    return gains[0].ci[0] > 0


def main(*names: str, games: int = 350, seed: int = 1) -> None:
    """Print each match's result, and the CPU time of a movement phase, opponents' included.

    Args:
        names: Some of caeneus, learned, six, dumbbot, duel, budget and press. By default all.
        games: For each match. A multiple of 14 gives an agent every power equally often.
        seed: Fixes the games.
    """
    missed = False
    for name in names or [*MATCHES, "press"]:
        if name == "press":
            missed |= not press_pays(games, seed)
            continue
        agents, options, measure, least, most = MATCHES[name]
        arena.play("diplomacy", agents, 1, seed, options | {"last_year": 1901})  # which compiles
        began = time.process_time()
        match = arena.play("diplomacy", agents, games, seed, options)
        seconds, result = time.process_time() - began, match.mean(measure, 0)
        searchers = 6 if agents[1] == "search" else 1
        phase = 1000 * seconds / (2 * games * match.mean("years", 0).mean * searchers)
        fails = not least <= result.mean <= most or phase > MOST_MILLISECONDS
        print(
            f"{name}: {measure} {result.mean:.3f} ({result.ci[0]:.3f} to {result.ci[1]:.3f}), "
            f"wins {match.agents[0].win_rate:.3f}, solos {match.mean('solos', 0).mean:.3f}, "
            f"{phase:.1f} ms a phase{': MISSED' * fails}",
            flush=True,
        )
        missed |= fails
    sys.exit(missed)


if __name__ == "__main__":
    cyclopts.run(main)
