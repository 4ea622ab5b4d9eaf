"""Recorded games as decisions to imitate. Only a few games are in memory at a time."""

import json
import math
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from catan_diplo_env.core.engine.agent import Decision
from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.games import face_of
from catan_diplo_env.io.json_files import Document, documents_in
from catan_diplo_env.io.writing import writing_to
from catan_diplo_train.cli.parsing import expanded, plain_console
from catan_diplo_train.networks import Policy
from catan_diplo_train.ppo.losses import Minibatch
from catan_diplo_train.runs.config import setup_of
from catan_diplo_train.runs.settings import Settings

SUFFIXES = (".json", ".jsonl", ".json.gz", ".jsonl.gz")  # of the files that are read in a folder
GAMES_AT_A_TIME = 16


class Recordings:
    """The decisions of some recorded games, again and again, in an order that follows a seed.

    The games wait in a temporary file, packed, where any of them can be reached at once.
    """

    def __init__(self, rules: Rules[Any], settings: Settings, seed: int) -> None:
        if not hasattr(face := face_of(rules.name), "demonstrations"):
            raise ValueError(f"{rules.title} has no format for recorded games")
        # Every option is given, so that a record cannot choose another game than the learner's.
        self._read, self._options = face.demonstrations, dict(setup_of(rules, settings).options)
        self._chance = np.random.default_rng(seed)
        self._store = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._store.close)
        self._places = [
            self._keep(document.text)
            for path in settings.records
            for document in _games_in(expanded(path))
            if self._has_moves(document)
        ]
        if not self._places:
            raise ValueError(
                f"There is no move to imitate in {', '.join(map(str, settings.records))}"
            )
        self._seat = fields_of(rules.observation)["seat"].index
        self._states: Tensor | None = None  # after each stream's last decision
        self._streams = [self._stream() for _ in range(GAMES_AT_A_TIME)]

    @torch.no_grad()
    def draw(self, count: int, policy: Policy) -> Minibatch:
        """Return the next decisions of several games, one game's after another's.

        A policy with a memory is run along them, for the state from which it would make each.
        """
        length, device = math.ceil(count / GAMES_AT_A_TIME), policy.kinds.device
        decisions = [next(stream) for stream in self._streams for _ in range(length)]
        columns = (torch.from_numpy(np.array(column)) for column in zip(*decisions, strict=True))
        observations, masks, actions, continues = (column.to(device) for column in columns)
        states = policy.initial_state(len(actions))
        by_game = [
            each.unflatten(0, (-1, length)) for each in (observations, masks, continues, states)
        ]
        for t in range(length if policy.state_size else 0):
            seen, legal, goes_on, state = (each[:, t] for each in by_game)
            if self._states is not None:
                state.copy_(torch.where(goes_on[:, None], self._states, state))
            self._states = policy.outputs(seen, legal, state).states
        by_game[2][:, 0] = False  # since the row before is another game's
        return Minibatch(observations, masks, states, continues, actions[:, None])

    def _has_moves(self, document: Document) -> bool:
        """Playing a game through finds any fault before training starts."""
        saved = document.data()
        try:
            return sum(1 for _ in self._read(saved, **self._options)) > 0
        except ValueError as error:
            fault = f"{document.place} has a game that cannot be read: {error}"
            raise ValueError(fault) from error

    def _keep(self, text: str) -> tuple[int, int]:
        with writing_to(Path(tempfile.gettempdir())):
            place = self._store.tell(), self._store.write(zlib.compress(text.encode(), 1))
            self._store.flush()
        return place

    def _stream(self) -> Iterator[tuple[Any, ...]]:
        """Yield each decision, seat by seat, and whether it follows another of its seat's."""
        while True:
            for number in self._chance.permutation(len(self._places)):
                start, length = self._places[number]
                self._store.seek(start)
                text = zlib.decompress(self._store.read(length)).decode()
                by_seat: dict[int, list[Decision]] = {}
                for decision in self._read(json.loads(text), **self._options):
                    by_seat.setdefault(decision[0][self._seat].argmax(), []).append(decision)
                for own in by_seat.values():
                    yield from ((*decision, place > 0) for place, decision in enumerate(own))


def _games_in(path: Path) -> Iterator[Document]:
    """A file that is named has to hold games. A folder may hold other JSON beside them."""
    if not path.is_dir():
        yield from documents_in(path)
        return
    for file in _files_in(path):
        yield from _games_among_other_json(file)


def _games_among_other_json(file: Path) -> Iterator[Document]:
    games = others = 0
    for document in documents_in(file):
        if document.is_saved_game():
            games += 1
            yield document
        else:
            others += 1
    if not games:
        plain_console(stderr=True).print(f"Passed over {file}, which holds no saved game")
    elif others:
        note = f"Passed over what is no saved game in {file}: {others} of {games + others} entries"
        plain_console(stderr=True).print(note)


def _files_in(folder: Path) -> list[Path]:
    named = (file for file in sorted(folder.rglob("*")) if file.name.lower().endswith(SUFFIXES))
    return [file for file in named if not file.name.startswith(".") and not file.is_dir()]
