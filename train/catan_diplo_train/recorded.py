"""Recorded games as decisions to imitate. Only a few games are in memory at a time."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from catan_diplo_env.core.agent import Decision
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.games import face_of
from catan_diplo_train.ppo import Lessons
from catan_diplo_train.settings import Settings
from catan_diplo_train.terminal import expanded

SUFFIXES = (".json", ".jsonl")
GAMES_AT_A_TIME = 16


class Place(NamedTuple):
    """Where a game is stored: in a whole file, or in one of its lines."""

    path: Path
    line: int = 0
    start: int = 0
    length: int = -1

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}" if self.line else str(self.path)


class Recordings:
    """The decisions of some recorded games, again and again, in an order that follows a seed."""

    def __init__(self, rules: Rules[Any], settings: Settings, seed: int) -> None:
        self._read = getattr(face_of(rules.name), "demonstrations", None)
        if self._read is None:
            raise ValueError(f"{rules.title} has no format for recorded games")
        self._options, self._chance = settings.game_options, np.random.default_rng(seed)
        places = [place for path in settings.records for place in _games_in(path)]
        # Playing each game through finds any fault before training starts.
        self._places = [place for place in places if sum(1 for _ in self._decisions(place))]
        if not self._places:
            raise ValueError(
                f"There is no move to imitate in {', '.join(map(str, settings.records))}"
            )
        self._streams = [self._stream() for _ in range(GAMES_AT_A_TIME)]

    def draw(self, count: int, device: torch.device) -> Lessons:
        """Return the next decisions, from several games in turn."""
        decisions = [next(self._streams[number % GAMES_AT_A_TIME]) for number in range(count)]
        columns = (torch.from_numpy(np.array(column)) for column in zip(*decisions, strict=True))
        observations, masks, actions = (column.to(device) for column in columns)
        return Lessons(observations, masks, actions[:, None])

    def _stream(self) -> Iterator[Decision]:
        while True:
            for number in self._chance.permutation(len(self._places)):
                yield from self._decisions(self._places[number])

    def _decisions(self, place: Place) -> Iterator[Decision]:
        assert self._read is not None
        with place.path.open("rb") as file:
            file.seek(place.start)
            text = file.read(place.length)
        try:
            saved = json.loads(text)
            if not isinstance(saved, dict):
                raise ValueError("expected one saved game, as a JSON object")
            yield from self._read(saved, **self._options)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"Cannot read the game in {place}: {error}") from None


def _games_in(path: Path) -> Iterator[Place]:
    path = expanded(path)
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.suffix.lower() in SUFFIXES and not file.name.startswith("."):
                yield from _games_in(file)
    elif path.suffix.lower() == ".jsonl":
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield Place(path, number, lines.tell() - len(line), len(line))
    else:
        yield Place(path)
