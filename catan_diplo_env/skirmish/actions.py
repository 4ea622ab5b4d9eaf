"""A soldier's actions: an order, and the emotion that it shows with it."""

import numpy as np

from catan_diplo_env.core.compiler import Named


class Order(Named):
    """What it does in a tick. Ahead is toward the enemy's end of the field."""

    WAIT = 0
    FIRE = 1
    AHEAD = 2
    AHEAD_RIGHT = 3
    RIGHT = 4
    BACK_RIGHT = 5
    BACK = 6
    BACK_LEFT = 7
    LEFT = 8
    AHEAD_LEFT = 9


class Action(Named):
    """The first action with each show: `Action.ANGER + Order.FIRE` fires with a battle cry."""

    CALM = 0
    FEAR = len(Order)
    ANGER = 2 * len(Order)


ORDERS = len(Order)
# By order, the metres to the right and ahead.
STEPS = np.array(
    [(0, 0), (0, 0), (0, 3), (2, 2), (3, 0), (2, -2), (0, -3), (-2, -2), (-3, 0), (-2, 2)]
)
SIGNALS = np.array([0, -60, 60])  # by show, as expressed emotion

_DEEDS = ["wait", "fire", *(f"move {order.label.replace('_', ' and ')}" for order in [*Order][2:])]
ACTION_NAMES = tuple(deed + show for show in ("", ", in fear", ", in anger") for deed in _DEEDS)
