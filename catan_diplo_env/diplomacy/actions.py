"""Diplomacy's action table. Most actions are for the unit that is being ordered.

Other powers are counted from the actor: power 1 is the next seat.
"""

from catan_diplo_env.core.action_table import number_actions
from catan_diplo_env.core.compiler import Named
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.diplomacy.map.tables import (
    BUILDS,
    FIRST_COASTAL,
    FIRST_SEA,
    PLACE_NAMES,
    POWERS,
    PROVINCES,
    Arm,
)

_PROVINCES, _COASTAL = PLACE_NAMES[:PROVINCES], PLACE_NAMES[FIRST_COASTAL:FIRST_SEA]
_OTHERS = [f"power {steps}" for steps in range(1, POWERS)]
_GROUPS = {
    "PASS": ["pass"],
    "HOLD": ["hold"],
    "MOVE": [f"move to {name}" for name in PLACE_NAMES],
    "VIA": [f"move by convoy to {name}" for name in _COASTAL],
    "SUPPORT": [f"support the unit in {name}" for name in _PROVINCES],
    "CONVOY": [f"convoy the army in {name}" for name in _COASTAL],
    "IN_PLACE": ["... to hold"],
    "TO": [f"... to {name}" for name in PLACE_NAMES],
    "DISBAND": [f"disband the unit in {name}" for name in _PROVINCES],
    "BUILD": [f"build {Arm(arm).name[0]} {PLACE_NAMES[place]}" for arm, place in BUILDS],
    "WAIVE": ["build no more"],
    "ASK": [f"... and ask that of {other}" for other in _OTHERS],
    "ACCEPT": ["accept the request"],
    "DECLINE": ["decline the request"],
    "DECLARE": [f"declare {stance.label} to {other}" for stance in Stance for other in _OTHERS],
}
_first, ACTION_NAMES, KIND = number_actions(_GROUPS)


class Action(Named):
    """The first action of each kind: a move to place 7 is `Action.MOVE + 7`."""

    PASS = _first["PASS"]
    HOLD = _first["HOLD"]
    MOVE = _first["MOVE"]
    VIA = _first["VIA"]
    SUPPORT = _first["SUPPORT"]
    CONVOY = _first["CONVOY"]
    IN_PLACE = _first["IN_PLACE"]
    TO = _first["TO"]
    DISBAND = _first["DISBAND"]
    BUILD = _first["BUILD"]
    WAIVE = _first["WAIVE"]
    ASK = _first["ASK"]
    ACCEPT = _first["ACCEPT"]
    DECLINE = _first["DECLINE"]
    DECLARE = _first["DECLARE"]


TALK = (Action.PASS, *range(Action.ASK, len(ACTION_NAMES)))
