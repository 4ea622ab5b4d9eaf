"""Reading a suite from a TOML file."""

from pathlib import Path
from typing import Any

from catan_diplo_baselines.suite.scenarios import Scenario, Suite, Track
from catan_diplo_env.core.validation import Model, validated
from catan_diplo_env.io.text_files import read_toml

SUFFIX, FROZEN_SUFFIX = ".toml", ".references.json"


def read_suite(path: Path) -> Suite:
    """Return the suite in a file. Its `frozen` is relative to the file, by default beside it."""
    table = read_toml(path)
    for key, model in (("scenarios", Scenario), ("tracks", Track)):
        if key in table:
            table[key] = _parts(model, table[key], key, path)
    if "informed" in table and frozen_beside(path).is_file():
        table.setdefault("frozen", frozen_beside(path).name)
    if isinstance(table.get("frozen"), str):
        table["frozen"] = path.absolute().parent / Path(table["frozen"]).expanduser()
    return validated(Suite, table, f"suite in {path}")


def frozen_beside(path: Path) -> Path:
    """Return where the frozen references of the suite in a file are looked for."""
    return path.with_suffix(FROZEN_SUFFIX)


def _parts(model: type[Model], tables: Any, key: str, path: Path) -> list[Model]:
    """Each is checked by itself, so that an error counts from 1 and lists the keys to choose."""
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise ValueError(f"Bad suite in {path}: begin each of the {key} with a line [[{key}]]")
    what = model.__name__.lower()
    return [
        validated(model, table, f"{what} {number} in {path}")
        for number, table in enumerate(tables, 1)
    ]
