"""Who plays: agents ready to be seated, and the lineup of a table."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catan_diplo_env.core.bot import Bot
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.layout import LEARNER
from catan_diplo_env.core.validation import Model

Policy = Callable[[Bytes, NDArray[np.int8]], ArrayLike]


@dataclass(frozen=True)
class CompiledAgent:
    """A bot with its parameters."""

    spec: str
    bot: Bot
    parameters: Model

    @property
    def version(self) -> int:
        """The bot's version."""
        return self.bot.version

    @functools.cached_property
    def fresh_mind(self) -> Bytes:
        """The memory with which it starts an episode."""
        memory = np.zeros(self.bot.mind.dtype.itemsize, np.uint8)
        mind = view(self.bot.mind, memory)
        for name, value in self.parameters:
            setattr(mind, name, value)
        return memory


@dataclass(frozen=True, eq=False)
class PythonAgent:
    """A callable from a batch of observations and masks to one action each."""

    spec: str
    policy: Policy
    version: int | None = None


AnyAgent = CompiledAgent | PythonAgent


@dataclass(frozen=True, eq=False)
class Lineup:
    """How the seats are filled each episode.

    Attributes:
        agents: Who may be seated. The first entry, None, stands for the caller.
        odds: For each place, each agent's chance of taking it.
        first_seat: The seat of the first place, or `RANDOM_SEAT`. The others follow in seat order.
    """

    agents: tuple[AnyAgent | None, ...]
    odds: NDArray[np.float64]
    first_seat: int = 0

    @property
    def learner_places(self) -> list[int]:
        """The places whose decisions go to the caller."""
        return [int(place) for place in np.flatnonzero(self.odds[:, LEARNER])]
