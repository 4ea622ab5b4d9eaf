"""What a person is asked in each tick."""

from collections.abc import Sequence

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.display.presenter import Choice, Prompt
from catan_diplo_env.skirmish import describe
from catan_diplo_env.skirmish.actions import ORDERS, Action, Order
from catan_diplo_env.skirmish.state import Team, in_memory, team_of

_ARROWS = {Team.RED: "→↘↓↙←↖↑↗", Team.BLUE: "←↖↑↗→↘↓↙"}  # of the moves, as the picture has them


def prompt(memory: Bytes, seat: int, legal: Sequence[int]) -> Prompt:
    """Offer a row of orders for each show."""
    choices, arrows = [], _ARROWS[Team(team_of(in_memory(memory), seat))]
    for action in legal:
        order = action % ORDERS
        label = (
            describe.describe(memory, seat, order)
            if order <= Order.FIRE
            else arrows[order - Order.AHEAD]
        )
        choices.append(Choice(action, label, f"Show {Action(action - order).label}"))
    return Prompt("Wait, fire or move.", choices)
