"""Test data that is not ours to keep: it lies beside the checkout, or the tests skip."""

import json
import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("CATAN_DIPLO_DATA", Path(__file__).parents[4] / "shared" / "data"))
_MISSING = pytest.param(None, marks=pytest.mark.skip(reason=f"no outside data in {FOLDER}"))


def records(name):
    """Return a file's records as test parameters."""
    path = FOLDER / "diplomacy" / name
    if not path.exists():
        return [_MISSING]
    text = path.read_text(encoding="utf-8")
    found = (
        list(map(json.loads, text.splitlines())) if path.suffix == ".jsonl" else json.loads(text)
    )
    return [pytest.param(record, id=record["id"]) for record in found]


def tidy(by_power):
    """Return lists by power, sorted, and without the empty ones."""
    return {power: sorted(entries) for power, entries in by_power.items() if entries}
