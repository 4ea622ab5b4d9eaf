"""Reading the bytes of fastcatan 1.0.2's `Env.snapshot()` in our terms."""

import functools
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.catan.constants import ANY_HARBOUR_RATE, BANK_RATE, OWN_HARBOUR_RATE
from catan_diplo_env.catan.state import Phase
from lockstep.numbering import CARDS, CORNERS, EDGES, HARBOURS, HEXES, KINDS, PLAYERS, RESOURCES

POINTS_TO_WIN, TURN_LIMIT = 10, 2000

_STATE_BYTES = 384
_MASK_WORDS, _WORD = 5, 64
_OWNER_SHIFT, _SETTLEMENT, _CITY = 2, 1, 2  # a corner's byte is its owner, then its building
_ANY_HARBOUR = len(KINDS)  # the bit after those of the resources' own harbours


def _bytes(names: str, *shape: int) -> list[tuple[str, str, tuple[int, ...]]]:
    return [(name, "u1", shape) for name in names.split()]


_STATE = np.dtype(
    [
        *_bytes("corners", len(CORNERS)),
        *_bytes("edges", len(EDGES)),
        *_bytes("robber roll"),
        ("turn", "u2"),
        *_bytes("drafted stage flag first"),
        *_bytes("hands", PLAYERS, len(RESOURCES)),
        *_bytes("old_cards new_cards", PLAYERS, len(CARDS)),
        *_bytes("points harbours knights road_lengths", PLAYERS),
        *_bytes("settlements_left cities_left roads_left", PLAYERS),
        *_bytes("longest_road largest_army card_played current discarder free_roads"),
        *_bytes("hand_sizes card_counts shown_points to_discard", PLAYERS),
        *_bytes("bank", len(RESOURCES)),
        *_bytes("deck", len(CARDS)),
        *_bytes("give get", len(RESOURCES)),
        *_bytes("answers offerer"),
        ("stream", "u4", (4,)),
        ("legal", "u8", (_MASK_WORDS,)),
    ],
    align=True,
)
_BOARD = np.dtype([*_bytes("terrain numbers", len(HEXES)), *_bytes("harbours", len(HARBOURS))])


class _Stage(IntEnum):
    FIRST_ROUND = 0
    SECOND_ROUND = 1
    PLAY = 2
    ENDED = 3


_PHASE_OF_FLAG = {1: Phase.DISCARD, 2: Phase.ROBBER, 3: Phase.STEAL, 6: Phase.ROAD_BUILDING}


class Snapshot:
    """A state of fastcatan. Any of its players may start; our seat 0 is the one who does."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._state: Any = np.frombuffer(data, _STATE, 1)[0]
        self._players = (int(self._state["first"]) + np.arange(PLAYERS)) % PLAYERS

    @property
    def over(self) -> bool:
        """Whether the game is won or cut off."""
        return bool(self._state["stage"] == _Stage.ENDED)

    @property
    def phase(self) -> Phase | None:
        """What the game waits for, or None in the opening."""
        if self._state["stage"] < _Stage.PLAY:
            return None
        usual = Phase.MAIN if self._state["roll"] else Phase.ROLL
        return _PHASE_OF_FLAG.get(int(self._state["flag"]), usual)

    @property
    def player(self) -> int:
        """fastcatan's number for the player to move."""
        return int(self._state["discarder" if self.phase == Phase.DISCARD else "current"])

    @property
    def seat(self) -> int:
        """The seat to move."""
        return self._players.tolist().index(self.player)

    @property
    def points(self) -> list[int]:
        """Each seat's points, with the hidden ones."""
        return self._by_seat("points").tolist()

    @property
    def winner(self) -> int | None:
        """The seat that has won, if any."""
        best = max(self.points)
        return self.points.index(best) if best >= POINTS_TO_WIN else None

    @property
    def road_lengths(self) -> list[int]:
        """Each seat's longest road, as fastcatan measures it."""
        return self._by_seat("road_lengths").tolist()

    def allows(self, action: int) -> bool:
        """Say whether one of fastcatan's actions is legal."""
        word, bit = divmod(action, _WORD)
        return word < _MASK_WORDS and bool(int(self._state["legal"][word]) >> bit & 1)

    def board(self) -> dict[str, list[Any]]:
        """Return the island, as our `board` option."""
        board = np.frombuffer(self._data, _BOARD, offset=_STATE_BYTES)[0]
        return {
            "terrain": [(*KINDS, "desert")[kind] for kind in board["terrain"][HEXES]],
            "numbers": board["numbers"][HEXES].tolist(),
            "harbours": [(*KINDS, "any")[kind] for kind in board["harbours"][HARBOURS]],
        }

    @functools.cached_property
    def fields(self) -> dict[str, NDArray[Any]]:
        """The state under the names of our observations' fields, with seats in order."""
        state, players = self._state, self._players
        corners, owners = state["corners"][CORNERS], players[:, None] << _OWNER_SHIFT
        return {
            "roll": state["roll"],
            "hand": self._by_seat("hands")[:, RESOURCES],
            "cards": (self._by_seat("old_cards") + self._by_seat("new_cards"))[:, CARDS],
            "to_discard": self._by_seat("to_discard"),
            "bank": state["bank"][RESOURCES],
            "deck": state["deck"].sum(),
            "card_played": state["card_played"],
            "free_roads": state["free_roads"],
            "board.robber": state["robber"] == HEXES,
            "players.current": players == state["current"],
            "players.settlements": corners == owners | _SETTLEMENT,
            "players.cities": corners == owners | _CITY,
            "players.roads": state["edges"][EDGES] == players[:, None],
            "players.longest_road": players == state["longest_road"],
            "players.largest_army": players == state["largest_army"],
            "players.points": self._by_seat("shown_points"),
            "players.rates": self._rates(),
        }

    def _rates(self) -> NDArray[np.int64]:
        harbours = self._by_seat("harbours")[:, None]
        general = np.where(harbours >> _ANY_HARBOUR, ANY_HARBOUR_RATE, BANK_RATE)
        return np.where(harbours >> RESOURCES & 1, OWN_HARBOUR_RATE, general)

    def _by_seat(self, name: str) -> NDArray[np.uint8]:
        return self._state[name][self._players]
