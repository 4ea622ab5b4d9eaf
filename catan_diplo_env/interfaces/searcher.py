"""Bots written on the forward model."""

import functools
import inspect
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import cloudpickle
import numpy as np

from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.bot import Bot, Lent, Mind, OnWholeGame
from catan_diplo_env.core.compiler import Array, Byte, Bytes, Int64, field
from catan_diplo_env.core.engine.engine import Engine, borrowed
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import MAX_SEED, action_number
from catan_diplo_env.interfaces.game import Game
from catan_diplo_env.interfaces.runners.narration import (
    SocialEvent,
    numbered_events,
    seen_by,
    unread,
)

Search = Callable[..., int]  # of a game, a generator and perhaps a memory

MAX_MEMORY = 2**16  # bytes
_SEED_WORDS, _WORD_LIMIT = 4, 2**16
_MODELS: WeakKeyDictionary[Engine, Game] = WeakKeyDictionary()


class Remembering(Mind):
    """The mind of a search with a memory. Being in the row, that is copied with the game."""

    length: Int64
    pickled: Array[Byte] = field(MAX_MEMORY)


def bot_of(search: Search, name: str, version: int, model: type[Game], rules: Rules[Any]) -> Bot:
    """Return the bot that plays by a search."""
    if not (_takes(search, 2) or _takes(search, 3)):
        raise TypeError(f"A search is a function of (game, rng), and perhaps memory, unlike {name}")
    summary = (inspect.getdoc(search) or "").partition("\n")[0]
    named = list(inspect.signature(search).parameters)[2:3] == ["memory"]
    mind = Remembering if _takes(search, 3) and (named or not _takes(search, 2)) else Mind
    return Bot(name, version, summary, Searching(name, search, model), mind, game=rules.name)


def _takes(function: Search, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    return True


@dataclass(frozen=True)
class Searching(OnWholeGame):
    """A bot's `choose` that gives a search a determinization, so no hidden information leaks."""

    name: str
    search: Search
    model: type[Game]

    def __reduce__(self) -> tuple[Any, ...]:
        # As a decorator, the bot takes its function's name, by which pickle would look for that.
        return _unpickled, (cloudpickle.dumps((self.name, self.search, self.model)),)

    def __deepcopy__(self, memo: object) -> "Searching":
        return self

    def __call__(self, game: Lent, seat: int, legal: ActionSet, mind: Any) -> int:
        """Return the search's action."""
        engine, row = borrowed(game)
        if engine not in _MODELS:
            _MODELS[engine] = self.model._of(engine.rules, engine.setup)
        truth = _MODELS[engine].clone()
        truth._take_over(row[engine.state])
        seed = [rng.below(mind.rng, _WORD_LIMIT) for _ in range(_SEED_WORDS)]
        chance = np.random.default_rng(seed)
        guess = truth.resample_hidden(seat, int(chance.integers(MAX_SEED, dtype=np.uint64)))
        while guess.seat != seat:  # beside a parallel environment's learners, who move unseen
            guess.apply(chance.choice(guess.legal_actions()))
        guess._recall(functools.partial(_seen_so_far, engine, row.copy(), seat))
        asked = guess.clone()
        if "pickled" in mind.dtype.names:
            memory = pickle.loads(mind.pickled[: mind.length]) if mind.length else {}
            action = self.search(guess, chance, memory)
            self._keep(memory, mind)
        else:
            action = self.search(guess, chance)
        try:
            if (action := action_number(action, engine.action_count)) not in asked.legal_actions():
                asked.apply(action)  # which says why not
        except (TypeError, ValueError) as error:
            raise type(error)(f"The agent {self.name} failed. {error}") from error
        return action

    def _keep(self, memory: dict[Any, Any], mind: Any) -> None:
        pickled = cloudpickle.dumps(memory)
        if len(pickled) > MAX_MEMORY:
            raise ValueError(
                f"The memory of {self.name} has grown to {len(pickled):,} bytes, and a search may "
                f"keep {MAX_MEMORY:,}"
            )
        mind.length, mind.pickled[: len(pickled)] = len(pickled), np.frombuffer(pickled, np.uint8)


def _seen_so_far(engine: Engine, row: Bytes, seat: int) -> dict[int, SocialEvent]:
    """They are numbered anew, since gaps would tell of the others' private events."""
    happened = numbered_events(engine, row, range(unread(row).stop)).values()
    seen = seen_by(seat, happened, engine)
    return dict(enumerate(seen, -len(seen)))


def _unpickled(fields: bytes) -> Searching:
    return Searching(*cloudpickle.loads(fields))
