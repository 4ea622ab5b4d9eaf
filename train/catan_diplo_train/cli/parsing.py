"""Reading flags, and printing, for all commands."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token, convert
from rich.console import Console

from catan_diplo_train.runs.settings import STAND_INS

_SCIENTIFIC = re.compile(r"\s*[-+]?[\d_.]+[eE][-+]?[\d_]+\s*")


def _whole_number(_: object, tokens: Sequence[Token]) -> int:
    """Cyclopts would round 1.5, and so take 10.000 for ten."""
    text = tokens[0].value
    if float(text) % 1 if _SCIENTIFIC.fullmatch(text) else "." in text:
        raise ValueError(f"{text} is not a whole number")
    number: int = convert(int, tokens)
    return number


Whole = Annotated[int, Parameter(converter=_whole_number)]
Options = Annotated[list[str] | None, Parameter(name="--option", json_list=False)]
Specs = Annotated[list[str] | None, Parameter(consume_multiple=True, json_list=False)]


def plain_console(stderr: bool = False) -> Console:
    """Return a console that never reads users' text, such as a path, as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def read_options(pairs: list[str] | None) -> dict[str, Any]:
    """Read NAME=VALUE pairs. Values stay text for the game to read, but JSON objects and lists."""
    from catan_diplo_env.io.json_files import parsed

    options: dict[str, Any] = {}
    for pair in pairs or ():
        name, equals, value = (part.strip() for part in pair.partition("="))
        name = name.lower().replace("-", "_")
        if not equals or name in options:
            raise ValueError(f"Write each option once, as NAME=VALUE, not {pair!r}")
        nested = value.startswith(("{", "[")) and name not in STAND_INS
        options[name] = parsed(value, f"The option {name}", typed=True) if nested else value
    return options


def read_league(members: list[str]) -> dict[str, float]:
    """Read specs, each with any weight after a colon."""
    league: dict[str, float] = {}
    for member in members:
        spec, _, weight = member.rpartition(":")
        try:
            share = float(weight)
        except ValueError:
            spec, share = member, 1.0
        league[spec] = league.get(spec, 0.0) + share
    return league


def expanded(path: Path) -> Path:
    """Return a path with its ~ spelled out."""
    try:
        return path.expanduser()
    except RuntimeError:
        raise ValueError("A path that starts with ~ names no known home folder") from None


def dated(folder: Path | str, name: str) -> Path:
    """Return the name of a new folder inside another."""
    return Path(folder, f"{name}-{datetime.now():%Y%m%d-%H%M%S}")
