"""Each rule as a kernel with a fixed signature, which the loops call by address.

So the loops are compiled once for all games, each rule once for all loops, and any mix of bots
and modifiers plays in one call with no further compilation.
"""

import functools
from collections.abc import Callable
from typing import Any

from numba import types

from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import (
    Bytes,
    Kernel,
    clear,
    compiled_view,
    copy,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.event_counts import count_events
from catan_diplo_env.core.engine.layout import Slot, Table, block, seats_of
from catan_diplo_env.core.outlook import Expression, Outlook
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY, Status

FORFEIT_PENALTY = -1.0
INT = types.int64


def opener(rules: Rules[Any]) -> Callable[[Table, Slot], Any]:
    """Return the compiled function that makes a game of a row."""
    open_game = rules.open

    @compiled_view
    def opened(table: Table, slot: Slot) -> Any:
        return open_game(block(slot, table.state), block(table, table.shared))

    return opened


class Routines:
    """One game's rules as kernels. Nothing is compiled until it is used."""

    def __init__(self, rules: Rules[Any]) -> None:
        opened = opener(rules)
        deal, next_seat, list_legal, play = rules.reset, rules.acting, rules.legal, rules.apply
        look, redraw, log = rules.observe, rules.resample_hidden, rules.events
        result, potential = rules.result, rules.potential
        greet: Any = rules.welcome
        look_round: Any = rules.size_up
        take_in: Any = rules.express
        sum_up: Any = rules.summarise

        def reset(table: Table, slot: Slot) -> int:
            deal(opened(table, slot))
            return 0

        def welcome(table: Table, slot: Slot, seat: int) -> int:
            greet(opened(table, slot), seat)
            return 0

        def size_up(table: Table, slot: Slot, seat: int, outlook: Outlook) -> int:
            look_round(opened(table, slot), seat, outlook)
            return 0

        def express(table: Table, slot: Slot, seat: int, expression: Expression) -> int:
            take_in(opened(table, slot), seat, expression)
            return 0

        def acting(table: Table, slot: Slot, first: int) -> int:
            if slot.state.status != Status.RUNNING:
                return NOBODY
            return next_seat(opened(table, slot), first)

        def legal(table: Table, slot: Slot, seat: int, actions: ActionSet) -> int:
            list_legal(opened(table, slot), seat, actions)
            return 0

        def apply(table: Table, slot: Slot, seat: int, action: int) -> int:
            play(opened(table, slot), seat, action)
            return 0

        def observe(table: Table, slot: Slot, seat: int, observation: Bytes) -> int:
            look(opened(table, slot), seat, observation)
            return 0

        def summarise(table: Table, slot: Slot, seat: int, summary: Bytes) -> int:
            sum_up(opened(table, slot), seat, summary)
            return 0

        def appraise(table: Table, slot: Slot) -> int:
            game, over = opened(table, slot), slot.state.status == Status.TERMINATED
            for seat, holder in enumerate(seats_of(table, slot)):
                if slot.offender != NOBODY:
                    holder.result = FORFEIT_PENALTY if seat == slot.offender else 0.0
                else:
                    holder.result = result(game, seat) if over else 0.0
                holder.standing = holder.result
                if table.keep_shaping or not over:
                    holder.standing += table.shaping * potential(game, seat)
            return 0

        def resample(table: Table, slot: Slot, seat: int) -> int:
            game = opened(table, slot)
            redraw(game, seat)
            clear(log(game))
            return 0

        def count(table: Table, slot: Slot) -> int:
            count_events(table, slot, log(opened(table, slot)))
            return 0

        def read_log(table: Bytes, row: Bytes, ring: Bytes) -> int:
            copy(ring, log(opened(view(Table, table), view(Slot, row))))
            return 0

        def kernel(function: Callable[..., int], *arguments: Any) -> Kernel:
            return Kernel(function, *arguments, name=f"{rules.name}_{function.__name__}")

        self.reset = kernel(reset, Table, Slot)
        self.welcome = kernel(welcome, Table, Slot, INT)
        self.size_up = kernel(size_up, Table, Slot, INT, Outlook)
        self.express = kernel(express, Table, Slot, INT, Expression)
        self.acting = kernel(acting, Table, Slot, INT)
        self.legal = kernel(legal, Table, Slot, INT, ActionSet)
        self.apply = kernel(apply, Table, Slot, INT, INT)
        self.observe = kernel(observe, Table, Slot, INT, BYTES)
        self.summarise = kernel(summarise, Table, Slot, INT, BYTES)
        self.appraise = kernel(appraise, Table, Slot)
        self.resample = kernel(resample, Table, Slot, INT)
        self.count = kernel(count, Table, Slot)
        self.read_log = kernel(read_log, BYTES, BYTES, BYTES)


# A table holds bare addresses, so the kernels behind them live as long as the process.
routines_of = functools.cache(Routines)
