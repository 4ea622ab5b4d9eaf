"""Play one of our agents against fastcatan's AlphaBeta bots: `python benchmarks/bridge.py greedy`.

Both engines play every move and are compared after it. `lockstep/rulings.py` has the cases in which
their rules differ.
"""

import sys

import cyclopts
from rich.console import Console
from rich.progress import track

from catan_diplo_env.core.concurrency.threads import MAX_THREADS, available_cores
from catan_diplo_env.core.validation import seed_or_entropy, whole_number
from lockstep.match import Match
from lockstep.report import report

MAX_GAMES = 1_000_000
MAX_DEPTH = 8


def main(
    agent: str, *, games: int = 1000, depth: int = 2, seed: int = 0, processes: int | None = None
) -> None:
    """Seat an agent against three AlphaBeta bots, without trade between players.

    Args:
        agent: A spec, the path of a policy, or "alphabeta" for a fourth bot.
        games: A multiple of four gives the agent every seat equally often.
        depth: How many actions ahead the bots search.
        seed: With the same seed the results are the same, whatever the number of processes.
        processes: By default, one for each core.
    """
    games = whole_number(games, "games", 1, MAX_GAMES)
    match = Match(agent, games, whole_number(depth, "depth", 1, MAX_DEPTH), seed_or_entropy(seed))
    processes = available_cores() if processes is None else processes
    playing = match.play(whole_number(processes, "processes", 1, MAX_THREADS))
    console = Console(stderr=True)
    outcomes = track(
        playing, "Playing", games, console=console, transient=True, disable=not console.is_terminal
    )
    print(*report(match, list(outcomes)), sep="\n")


if __name__ == "__main__":
    try:
        cyclopts.run(main)
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")
