"""Rewrite the tables in the docs that come from the code: `python docs/tables.py`."""

import re
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

from catan_diplo_env import catan_v0
from catan_diplo_env.core.table import Settings

PAGES = sorted(Path(__file__).parent.glob("*.md"))
MARKED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table. The header's names are separated by commas."""
    names = header.split(", ")
    lines = [names, ["---"] * len(names), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def options(model: type[BaseModel]) -> str:
    """Return a table of options."""
    fields = model.model_fields.items()
    rows = [(f"`{name}`", f"`{field.default!r}`", field.description) for name, field in fields]
    return table("Option, Default, Meaning", rows)


def catan_actions() -> str:
    """Return a table of the kinds of action."""
    firsts = [*catan_v0.Action, len(catan_v0.ACTIONS)]
    rows = [
        (f"`{kind.name}`", int(kind), after - kind, catan_v0.ACTIONS[kind])
        for kind, after in zip(catan_v0.Action, firsts[1:], strict=True)
    ]
    return table("Kind, First, Count, The first one", rows)


def catan_fields() -> str:
    """Return a table of the observation's fields."""
    rows = [
        (f"`{name}`", " x ".join(map(str, field.index.shape)) or 1, field.high, field.doc)
        for name, field in catan_v0.FIELDS.items()
    ]
    return table("Field, Shape, At most, Meaning", rows)


TABLES = {
    "settings": options(Settings),
    "catan_options": options(catan_v0.Options),
    "catan_actions": catan_actions(),
    "catan_fields": catan_fields(),
}


def refreshed(text: str) -> str:
    """Return a page with its marked tables written anew."""
    return MARKED.sub(lambda found: found[1] + TABLES[found[2]] + found[3], text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")
