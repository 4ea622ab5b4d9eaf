"""Reading `--option`, and printing, for all commands."""

import json
from typing import Annotated, Any

from cyclopts import Parameter
from rich.console import Console

Options = Annotated[list[str] | None, Parameter(name="--option", json_list=False)]


def plain_console(stderr: bool = False) -> Console:
    """Return a console that never reads users' text, such as a path, as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def read_options(pairs: list[str] | None) -> dict[str, Any]:
    """Read NAME=VALUE pairs. Values stay text for the game to read, but JSON objects and lists."""
    options: dict[str, Any] = {}
    for pair in pairs or ():
        name, equals, value = (part.strip() for part in pair.partition("="))
        name = name.lower().replace("-", "_")
        if not equals or name in options:
            raise ValueError(f"Write each option once, as NAME=VALUE, not {pair!r}")
        try:
            options[name] = json.loads(value) if value.startswith(("{", "[")) else value
        except (ValueError, RecursionError) as error:
            raise ValueError(f"The option {name} is not valid JSON: {error}") from None
    return options
