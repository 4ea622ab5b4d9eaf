"""The board and the press as plain text, for the text render modes."""

from collections.abc import Iterator
from typing import Any

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.diplomacy.display.describe import message_text, pending_orders
from catan_diplo_env.diplomacy.positions.saving import board_of
from catan_diplo_env.diplomacy.state import Diplomacy, Reply, Stage, power_names

_TASKS = ("messages", "answers", "orders")  # by stage


def render(memory: Bytes, viewer: int | None) -> str:
    """List each power's centres and units, with the orders and press that `viewer` knows of."""
    game: Any = view(Diplomacy, memory)
    board, running = board_of(game), game.status == Status.RUNNING
    lines = [f"{board['phase']}: {_TASKS[game.stage]}" if running else board["phase"]]
    for seat, name in enumerate(power_names(game)):
        centres, units = board["centers"][name], board["units"][name]
        lines += [f"{name}, {len(centres)}: {' '.join(centres)}", f"    {', '.join(units) or '-'}"]
        for unit, places in board["retreats"][name].items():
            lines.append(f"    dislodged: {unit}, which can go to {' '.join(places)}")
        orders, draft = pending_orders(game, seat) if viewer in (None, seat) else ([], None)
        if orders or draft:
            lines.append(f"    orders: {', '.join(orders + [f'{draft} ...'] * bool(draft))}")
    return "\n".join([*lines, *_press(game, viewer)])


def _press(game: Diplomacy, viewer: int | None) -> Iterator[str]:
    for number in range(game.press_rounds):
        open_round = number == game.press_round and game.stage != Stage.ORDER
        for sender, power in enumerate(game.powers):
            message = power.messages[number]
            arrived = viewer == message.addressee and not (open_round and game.stage == Stage.SPEAK)
            if message.addressee != NOBODY and (arrived or viewer in (None, sender)):
                known = message.reply and not (open_round and viewer == sender)
                reply = f": {Reply(message.reply).label}" if known else ""
                yield message_text(game, sender, message) + reply
