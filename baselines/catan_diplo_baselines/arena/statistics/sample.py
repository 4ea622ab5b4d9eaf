"""How much evidence some games are, when there may be copies among them.

A game and its copies are one observation, whose weight is their number. So a mean is that of all
the games played, and its interval rests on the distinct ones.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.engine.kernels import Integers


@dataclass(frozen=True, eq=False)
class Sample:
    """Some games, with their copies found.

    Attributes:
        distinct: The index of the first copy of each distinct game.
        groups: For each game, its place in `distinct`.
        deals: For each game, the deal of its first copy, numbered from 0 without gaps.
        size: Kish's effective sample size. It is the number of distinct games if each came equally
            often, and else less.
    """

    distinct: Integers
    groups: Integers
    deals: Integers
    size: float

    @classmethod
    def of(cls, keys: NDArray[Any], deals: Integers) -> Self:
        """Return the sample of games with these deals, among which copies have equal keys."""
        _, distinct, groups = np.unique(keys, return_index=True, return_inverse=True)
        first_deals = deals[distinct]
        numbers = np.bincount(first_deals).astype(bool).cumsum() - 1
        size = len(keys) ** 2 / int(np.square(np.bincount(groups)).sum())
        return cls(distinct, groups, numbers[first_deals][groups], size)
