"""Bots written on the forward model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import cloudpickle
import numpy as np

from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.bot import Lent, Mind, OnWholeGame
from catan_diplo_env.core.engine.engine import Engine, borrowed
from catan_diplo_env.core.validation import MAX_SEED, action_number
from catan_diplo_env.interfaces.game import Game

Search = Callable[[Any, np.random.Generator], int]

_SEED_WORDS, _WORD_LIMIT = 4, 2**16
_MODELS: WeakKeyDictionary[Engine, Game] = WeakKeyDictionary()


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

    def __call__(self, game: Lent, seat: int, legal: ActionSet, mind: Mind) -> int:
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
        asked, action = guess.clone(), self.search(guess, chance)
        try:
            if (action := action_number(action, engine.action_count)) not in asked.legal_actions():
                asked.apply(action)  # which says why not
        except (TypeError, ValueError) as error:
            raise type(error)(f"The agent {self.name} failed. {error}") from error
        return action


def _unpickled(fields: bytes) -> Searching:
    return Searching(*cloudpickle.loads(fields))
