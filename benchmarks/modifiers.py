"""Time tables of modified bots beside plain ones: `python benchmarks/modifiers.py`."""

import statistics
import sys
import time

import cyclopts

from catan_diplo_baselines import arena
from catan_diplo_baselines.studies.stances.cells import GAME_PLANS
from catan_diplo_env.agents import modifiers_for

GAMES = {"catan": 1000, "diplomacy": 84}
STACK = "tft+emotions+dett+stance(evil)"
CONDUCTS = ("conduct", "informed", "prober")  # references, which make many more offers
LIMIT = 1.25


def seconds(game: str, modifiers: str) -> tuple[float, float]:
    """Return the time of a game, and of an action, with these modifiers in every seat."""
    bot, options = GAME_PLANS[game]
    spec, began = f"{bot}+{modifiers}" if modifiers else bot, time.perf_counter()
    match = arena.play(game, [spec, spec], GAMES[game], options=options, threads=1)
    spent = time.perf_counter() - began
    return spent / match.games, spent / match.steps


def main(*, rounds: int = 3) -> None:
    """Print each modifier's time over the plain bot's, and fail if any is above the limit."""
    worst = 0.0
    for modifiers in [
        *(name for name in modifiers_for("diplomacy") if name not in CONDUCTS),
        STACK,
    ]:
        cells = [modifiers]
        for game in GAMES:
            seconds(game, modifiers)  # compiles
            runs = [(seconds(game, modifiers), seconds(game, "")) for _ in range(rounds)]
            ratios = [statistics.median(a[per] / b[per] for a, b in runs) for per in (0, 1)]
            cells.append(f"{game}: {ratios[0]:.2f} a game, {ratios[1]:.2f} an action")
            worst = max(worst, *ratios)
        print(" | ".join(cells), flush=True)
    sys.exit(worst > LIMIT)


if __name__ == "__main__":
    cyclopts.run(main)
