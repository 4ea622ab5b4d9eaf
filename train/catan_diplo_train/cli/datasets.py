"""The command `dataset`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from catan_diplo_baselines import datasets
from catan_diplo_env.core.validation import require_known
from catan_diplo_env.games import MODULES
from catan_diplo_env.viewer import count_games
from catan_diplo_train.cli.contests import progress_bar
from catan_diplo_train.cli.parsing import expanded, plain_console

GAMES = 1000


def write_dataset(
    source: str,
    agents: Sequence[str],
    out: Path,
    options: dict[str, Any],
    threads: int | None,
    match: dict[str, Any],
) -> None:
    """Write a data set of a game or a replay file. `match` has the flags that only a game takes."""
    if agents or source.lower() in MODULES:
        match = {"games": GAMES, "options": options, "threads": threads, **match}
        with progress_bar(match["games"]) as progress:
            data = datasets.write(source, agents, out, progress=progress, **match)
    else:
        if not (file := expanded(Path(source))).exists():
            raise FileNotFoundError(f"{file} is neither a game ({', '.join(MODULES)}) nor a file")
        if match:
            raise ValueError(f"A replay file takes no --{next(iter(match)).replace('_', '-')}")
        require_known(options, ["history"])
        with progress_bar(count_games(file)) as progress:
            data = datasets.write_replays(file, out, options.get("history", 0), progress)
    plain_console().print(f"Wrote {len(data):,} decisions of {len(data.results):,} games to {out}")
