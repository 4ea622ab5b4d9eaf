"""Budgets, durations and thresholds of persuasion, as options, positions and specs write them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from catan_diplo_env.catan.constants import MAX_POINTS
from catan_diplo_env.catan.state import ENDLESS
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.core.thousands import require_no_mark
from catan_diplo_env.core.validation import brief, whole_number

MAX_COUNT = 100
LEARNER = "learner"  # as a key: whichever seats learners take


@dataclass(frozen=True)
class Scale:
    """Whole numbers within bounds, and perhaps a word for no limit."""

    low: int
    high: int
    endless: str = ""

    def read(self, value: Any) -> int | str:
        """Return a value that a user wrote, checked."""
        if self.endless and isinstance(value, str) and value.strip().lower() == self.endless:
            return self.endless
        require_no_mark(value)
        try:
            whole = isinstance(value, str) or (isinstance(value, float) and value.is_integer())
            return whole_number(int(value) if whole else value, "it", self.low, self.high)
        except (TypeError, ValueError):
            word, shown = f", or {self.endless}" if self.endless else "", brief(value)
            raise ValueError(
                f"must be a whole number from {self.low} to {self.high}{word}, not {shown}"
            ) from None

    def read_by_seat(self, value: Any, info: ValidationInfo) -> Any:
        """Return one value for all seats, or a list by seat. None leaves it open.

        A mapping that names the learner comes back as a mapping.
        """
        if "players" not in info.data:  # which has an error of its own
            return None
        names = [seat_name(seat) for seat in range(info.data["players"])]
        if isinstance(value, np.ndarray):
            value = value.tolist()
        if isinstance(value, Mapping):
            if unknown := [name for name in value if name not in (*names, LEARNER)]:
                choices = ", ".join([*names, LEARNER])
                raise ValueError(f"unknown seat {brief(unknown[0])} (choose from: {choices})")
            if LEARNER in value:
                return {name: self._read_for(name, each) for name, each in value.items()}
            value = [value.get(name) for name in names]
        if isinstance(value, str) and value.strip().lower() in ("none", "null"):
            return None
        if not isinstance(value, list | tuple | range):
            return None if value is None else self.read(value)
        if len(value) != len(names):
            raise ValueError(f"needs one value for each of {len(names)} seats, not {len(value)}")
        return list(map(self._read_for, names, value))

    def _read_for(self, seat: str, value: Any) -> int | str | None:
        try:
            return None if value is None else self.read(value)
        except ValueError as error:
            raise ValueError(f"for {seat}, {error}") from error

    def written(self, count: int) -> int | str:
        """Return a count from the state as users write it."""
        return self.endless if count == ENDLESS else int(count)


def for_seat(option: Any, seat: int, learning: bool) -> Any:
    """Return what a checked option says of one seat. Its own name counts before the learner's."""
    if not isinstance(option, Mapping):
        return option[seat] if isinstance(option, list) else option
    own = option.get(seat_name(seat))
    return option[LEARNER] if own is None and learning else own


def as_count(value: int | str) -> int:
    """Return a checked value as the state holds it."""
    return ENDLESS if isinstance(value, str) else value


MOVES = Scale(0, MAX_COUNT, "unlimited")
TURNS = Scale(1, MAX_COUNT, "permanent")
TURNS_LEFT = Scale(0, MAX_COUNT, "permanent")
POINTS = Scale(0, MAX_POINTS)

# Dumping a bot's parameters turns the first two into counts.
Moves = Annotated[int | str, PlainValidator(MOVES.read), PlainSerializer(as_count)]
Turns = Annotated[int | str, PlainValidator(TURNS.read), PlainSerializer(as_count)]
TurnsLeft = Annotated[int | str, PlainValidator(TURNS_LEFT.read)]
Points = Annotated[int, PlainValidator(POINTS.read)]

MovesBySeat = Annotated[Any, PlainValidator(MOVES.read_by_seat)]
TurnsBySeat = Annotated[Any, PlainValidator(TURNS.read_by_seat)]
PointsBySeat = Annotated[Any, PlainValidator(POINTS.read_by_seat)]
