"""Finding the scenario that some options name, and writing a generated one to files."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from catan_diplo_env.core.validation import validated
from catan_diplo_env.realm.options import Options
from catan_diplo_env.realm.scenarios.generator import SIZES, generated, like_qi
from catan_diplo_env.realm.scenarios.scenario import (
    LANDS_FILE,
    TERRITORIES_FILE,
    TERRITORY_COLUMNS,
    Founder,
    Scenario,
    read_scenario,
)

TWO_LANDS = "two_lands"
_SIZES = {name.lower(): size for name, size in SIZES.items()}


def scenario_for(options: Options) -> Scenario:
    """Return the scenario, read or generated."""
    name = TWO_LANDS if options.scenario is None else options.scenario
    if options.lands or options.territories:
        if options.scenario is not None:
            raise ValueError("Bad options: give a scenario, or lands and territories, but not both")
        return generated(like_qi(options.lands or 2, options.territories), options.map_seed)
    if isinstance(name, tuple):
        return read_scenario(Path(name[0]), Path(name[1]))
    built_in = options.scenario is not None and name.lower() in (TWO_LANDS, *_SIZES)
    if built_in and Path(name, LANDS_FILE).exists():
        raise ValueError(
            f"Bad options: {name!r} is both a scenario of ours and a folder here. Write "
            f"'./{name}' for the folder, or rename that"
        )
    if name.lower() in _SIZES:
        return generated(_SIZES[name.lower()], options.map_seed)
    shipped = name.lower() == TWO_LANDS
    folder = Path(__file__).with_name(TWO_LANDS) if shipped else Path(name).expanduser()
    if not folder.is_dir():
        raise ValueError(
            f"Bad options: the scenario {name!r} is not a folder with {LANDS_FILE} and "
            f"{TERRITORIES_FILE}, nor one of {', '.join([TWO_LANDS, *SIZES])}"
        )
    files = {path.name.lower(): path for path in sorted(folder.iterdir())}
    return read_scenario(*(files.get(own, folder / own) for own in (LANDS_FILE, TERRITORIES_FILE)))


def write_scenario(folder: str | os.PathLike[str], **options: Any) -> None:
    """Write `two_lands`, or a generated world, as two CSV files to edit. None is overwritten.

    The options are `scenario`, `lands`, `territories` and `map_seed`.
    """
    chosen, folder = validated(Options, options, "options"), Path(folder).expanduser()
    if str(chosen.scenario or TWO_LANDS).lower() not in (TWO_LANDS, *_SIZES):
        raise ValueError(f"Bad options: choose from {', '.join([TWO_LANDS, *SIZES])}")
    if taken := [name for name in (LANDS_FILE, TERRITORIES_FILE) if (folder / name).exists()]:
        raise FileExistsError(f"{folder} has a {taken[0]} already")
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
