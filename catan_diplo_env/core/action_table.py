"""Numbering a game's actions, which come in groups of one kind."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray


def number_actions(
    groups: Mapping[str, Sequence[str]],
) -> tuple[dict[str, int], tuple[str, ...], NDArray[np.int16]]:
    """Return each group's first action and, by action, its name and the first of its group."""
    first = dict(zip(groups, accumulate(map(len, groups.values()), initial=0), strict=False))
    kinds = np.array([first[kind] for kind, names in groups.items() for _ in names], np.int16)
    return first, tuple(name for names in groups.values() for name in names), kinds
