"""Reading `position=`: one position, a list of them, or a file."""

import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from catan_diplo_env.core.compiler import view
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.state import State, Status
from catan_diplo_env.io.json_files import read_json

MAX_POSITIONS = 2**16


def loaded(position: Any) -> Any:
    """Return what a JSON file holds, given its path. Anything else is returned as it is."""
    if not isinstance(position, str | os.PathLike):
        return position
    if not (path := Path(position).expanduser()).exists():
        raise FileNotFoundError(f"There is no file of positions at {path!s:.200}")
    if (data := read_json(path)) is None:
        raise ValueError(f"{path} holds null, and not a position")
    return data


def setup_from(rules: Rules[Any], options: Mapping[str, Any], position: Any) -> Setup:
    """Return the setup of a game that begins at a position, or at one of several."""
    if not isinstance(position := loaded(position), list | tuple):
        return rules.setup(options, position)
    if not 1 <= len(position) <= MAX_POSITIONS:
        raise ValueError(f"A list has 1 to {MAX_POSITIONS:,} positions, not {len(position):,}")
    first = _listed(rules, options, position[0], 0)
    starts = []
    for number, each in enumerate(position[1:], 1):
        other = _listed(rules, options, each, number)
        _require_alike(first, other, number)
        starts.append(other.start)
    return dataclasses.replace(first, other_starts=starts)


def running(setup: Setup) -> Setup:
    """Return a setup, unless its game is over before it begins."""
    if view(State, setup.start).status != Status.RUNNING:
        raise ValueError("The position is of a game that is over, so nothing is left to play")
    return setup


def _listed(rules: Rules[Any], options: Mapping[str, Any], position: Any, number: int) -> Setup:
    if position is None:
        raise ValueError(f"Position {number} of the list is None")
    try:
        return running(rules.setup(options, position))
    except ValueError as error:
        raise ValueError(f"In position {number} of the list: {error}") from error


def _require_alike(first: Setup, other: Setup, number: int) -> None:
    for name, value in other.options:
        if value != (usual := getattr(first.options, name)):
            raise ValueError(
                f"The positions of a list share their options, but position {number} has "
                f"{name}={value!s:.80} and the first {usual!s:.80}"
            )
    sizes = {(each.seats, each.log_size, len(each.start), *each.talk) for each in (first, other)}
    if len(sizes) > 1 or not np.array_equal(first.shared, other.shared):
        raise ValueError(f"Position {number} has another size or map than the first of its list")
