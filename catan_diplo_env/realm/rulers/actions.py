"""A ruler's actions. Each is about the matter under its cursor, and moves that on."""

import numpy as np

from catan_diplo_env.core.action_table import number_actions
from catan_diplo_env.core.compiler import Named
from catan_diplo_env.realm.catalogue import Facility, Order, Troop
from catan_diplo_env.realm.state.hexes import Direction


class Matter(Named):
    """What the cursor is on. It passes them in this order, in every turn."""

    COURT, RIVAL, ARMY, TERRITORY, DONE = range(5)


def spoken(member: Named) -> str:
    """Return a name as it stands in a sentence."""
    return member.label.replace("_", " ")


TAX_RATES = np.array([0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 0.99])
PAY = np.array([1.0, 2.0])  # times the salary that a candidate asks

_FIRST, ACTION_NAMES, KINDS = number_actions(
    {
        "END_TURN": ["end the turn"],
        "NEXT": ["go on to the next matter"],
        "TAX": [f"set the tax to {rate:.0%}" for rate in TAX_RATES],
        "BUILD": [f"build {spoken(facility)}" for facility in Facility],
        "RECRUIT": [f"recruit {troop.label}" for troop in Troop if troop != Troop.MOB],
        "HIRE": ["hire the candidate", "hire the candidate at double pay"],
        "MARCH": [f"march {spoken(direction)}" for direction in Direction],
        "ORDER": [order.label for order in Order if order != Order.MARCH],
        "DISBAND": ["disband the army"],
        "DECLARE": ["declare peace", "declare war", "offer an alliance"],
    }
)


class Action(Named):
    """The first action of each kind: `Action.BUILD + Facility.FARM` builds a farm."""

    END_TURN = _FIRST["END_TURN"]
    NEXT = _FIRST["NEXT"]
    TAX = _FIRST["TAX"]
    BUILD = _FIRST["BUILD"]
    RECRUIT = _FIRST["RECRUIT"]
    HIRE = _FIRST["HIRE"]
    MARCH = _FIRST["MARCH"]
    ORDER = _FIRST["ORDER"]
    DISBAND = _FIRST["DISBAND"]
    DECLARE = _FIRST["DECLARE"]


# By matter: the first action that decrees something of it, and the one after the last.
DECREES = np.array(
    [
        (Action.TAX, Action.BUILD),
        (Action.DECLARE, len(ACTION_NAMES)),
        (Action.HIRE, Action.DECLARE),
        (Action.TAX, Action.MARCH),
    ]
)


def decrees_on(matter: Matter) -> dict[int, str]:
    """Return the names of a matter's decrees, by action."""
    return {action: ACTION_NAMES[action] for action in range(*DECREES[matter])}
