"""Writing one of our scenarios as the two files that a user can edit."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from catan_diplo_env.core.validation import validated
from catan_diplo_env.realm.files import path_of
from catan_diplo_env.realm.options import Options
from catan_diplo_env.realm.scenarios.choice import OURS, names_ours, scenario_for
from catan_diplo_env.realm.scenarios.scenario import (
    LANDS_FILE,
    TERRITORIES_FILE,
    TERRITORY_COLUMNS,
    Founder,
)


def write_scenario(folder: str | os.PathLike[str], **options: Any) -> None:
    """Write `two_lands`, or a generated world, as two CSV files to edit.

    Args:
        folder: Where to put `lands.csv` and `territories.csv`.
        **options: Realm's `scenario`, `lands`, `territories` and `map_seed`.

    Raises:
        FileExistsError: If either file is there already.

    Example:
        ```python
        from catan_diplo_env import realm_v0

        realm_v0.write_scenario("my_world", lands=3)
        game = realm_v0.game(scenario="my_world")
        ```
    """
    chosen, folder = validated(Options, options, "options"), path_of(folder)
    if taken := [name for name in (LANDS_FILE, TERRITORIES_FILE) if (folder / name).exists()]:
        raise FileExistsError(f"{folder} has a {taken[0]} already")
    if chosen.scenario and not names_ours(chosen):
        raise ValueError(f"Bad options: choose from {', '.join(OURS)}")
    lands, sites = scenario_for(chosen)
    figures = sorted({key for site in sites for key in site.figures})
    folder.mkdir(parents=True, exist_ok=True)
    founders = [
        {
            **land._asdict(),
            "capital": "{}X{}".format(*land.capital),
            "race": land.race.label,
        }.values()
        for land in lands
    ]
    _write(folder / LANDS_FILE, Founder._fields, founders)
    rows = [
        [site.x, site.y, "S" if site.sea else "L", site.altitude, *site.terrain]
        + ["" if site.owner is None else lands[site.owner].name]
        + [f"{site.figures[key]:g}" if key in site.figures else "" for key in figures]
        for site in sites
    ]
    _write(folder / TERRITORIES_FILE, [*TERRITORY_COLUMNS, *figures], rows)


def _write(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("x", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
