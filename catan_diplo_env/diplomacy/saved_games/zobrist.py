"""The Zobrist hash of a board, with the value that the `diplomacy` package expects in a saved game.

Each fact about a board, such as "France has a unit in PAR", has a random key, and the hash is the
exclusive or of the keys of all true facts. The keys come from Python's generator, in a fixed order.
"""

import functools
import itertools
import operator
import random
from collections.abc import Iterator, Mapping
from typing import Any

from catan_diplo_env.core.compiler import members
from catan_diplo_env.diplomacy.map.tables import CENTRES, PLACE_NAMES, PLACES
from catan_diplo_env.diplomacy.orders_text.parse import DISLODGED

Fact = tuple[str, str, str]  # a layer of the board, an arm or a power, and a place

_LARGEST_KEY = 2**63 - 1
_SEED_OFFSET, _SEED_BASE, _SEEDS = 12345, 7, 2**32


def zobrist_hash(state: Mapping[str, Any]) -> str:
    """Return the hash of a saved state's `units`, `centers` and `homes`, in decimal digits."""
    keys = _keys(tuple(state["homes"]))
    return str(functools.reduce(operator.xor, (keys[fact] for fact in _facts(state)), 0))


def _facts(state: Mapping[str, Any]) -> Iterator[Fact]:
    for power in state["homes"]:
        for unit in state["units"][power]:
            layer = "dislodged" if unit.startswith(DISLODGED) else "standing"
            arm, place = unit.removeprefix(DISLODGED).split()
            yield from ((layer, arm, place), (layer, power, place))
        for layer in ("centers", "homes"):
            yield from ((layer, power, place) for place in state[layer][power])


@functools.cache
def _keys(powers: tuple[str, ...]) -> dict[Fact, int]:
    """Only the powers that play have keys, so those of a variant are other ones."""
    chance, of_units = random.Random(_seed()), ("A", "F", *powers)
    layers = {"standing": of_units, "dislodged": of_units, "centers": powers, "homes": powers}
    return {
        (layer, row, place): chance.randint(1, _LARGEST_KEY)
        for layer, rows in layers.items()
        for row, place in itertools.product(rows, sorted(PLACE_NAMES))
    }


def _seed() -> int:
    """It follows from the map: the centres' names are read as digits, the lowest first."""
    digits = "-".join(sorted(PLACE_NAMES[centre] for centre in members(CENTRES))).encode()
    number = functools.reduce(lambda higher, digit: higher * _SEED_BASE + digit, digits[::-1])
    return (_SEED_OFFSET + PLACES + number) % _SEEDS
