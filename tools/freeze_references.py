"""Measure a suite's reference conducts: `python tools/freeze_references.py catan`.

It writes their results beside the suite's TOML file, where the benchmark looks for them. Run it
whenever a social suite gets a new version.
"""

from functools import partial
from pathlib import Path

from cyclopts import run

from catan_diplo_baselines import suite
from catan_diplo_baselines.suite.catalogue import SOCIAL_FILES
from catan_diplo_baselines.suite.files import frozen_beside
from catan_diplo_baselines.suite.freezing import games_by_track
from catan_diplo_train.cli.contests import WorkFlags, check_writable, with_workers


def main(
    game: str,
    file: Path | None = None,
    /,
    *,
    games: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Play the fixed and the informed conducts on every track, and print their means.

    Args:
        game: catan or diplomacy.
        file: A suite's TOML file. By default, the game's social suite.
        games: For each conduct in each scenario. By default, ten times the track's own.
        threads: By default, one for each core.
        scheduler: Play on the Dask cluster at this address.
    """
    chosen = suite.suite_of(game, file or "social")
    check_writable(out := chosen.frozen or frozen_beside(file or SOCIAL_FILES[chosen.game]))
    cells = len(chosen.references) * len(chosen.scenarios)
    frozen = with_workers(
        partial(suite.freeze, game, chosen, games),
        cells * sum(games_by_track(chosen, games).values()),
        WorkFlags(threads=threads, scheduler=scheduler),
    )
    frozen.save(out)
    for track, conducts in frozen.results.items():
        for spec, means in conducts.items():
            print(f"{track}: {sum(means.values()) / len(means):.4f} {spec}")
    print(f"Wrote {out}")


if __name__ == "__main__":
    run(main)
