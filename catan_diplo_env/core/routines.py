"""Each rule, bot and modifier as a kernel with a fixed signature, which the loops call by address.

So the loops are compiled once for all games, each rule once for all loops, and any mix of bots
and modifiers plays in one call with no further compilation.
"""

import functools
from collections.abc import Callable
from typing import Any

from numba import types

from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.bot import Bot, Modifier
from catan_diplo_env.core.candidates import Candidates
from catan_diplo_env.core.compiler import (
    Bytes,
    Kernel,
    call,
    clear,
    compiled_view,
    copy,
    scratch,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.events import witnessed
from catan_diplo_env.core.layout import Agent, Slot, Table, block, mind_of, seats_of
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY, Status

FORFEIT_PENALTY = -1.0
INT = types.int64


def _opener(rules: Rules[Any]) -> Callable[[Table, Slot], Any]:
    open_game = rules.open

    @compiled_view
    def opened(table: Table, slot: Slot) -> Any:
        return open_game(block(slot, table.state), block(table, table.shared))

    return opened


class Routines:
    """One game's rules as kernels. Nothing is compiled until it is used."""

    def __init__(self, rules: Rules[Any]) -> None:
        opened = _opener(rules)
        deal, next_seat, list_legal, play = rules.reset, rules.acting, rules.legal, rules.apply
        look, redraw, log = rules.observe, rules.resample_hidden, rules.events
        result, potential = rules.result, rules.potential
        greet: Any = rules.welcome

        def reset(table: Table, slot: Slot) -> int:
            deal(opened(table, slot))
            return 0

        def welcome(table: Table, slot: Slot, seat: int) -> int:
            greet(opened(table, slot), seat)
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

        def appraise(table: Table, slot: Slot) -> int:
            game, seats = opened(table, slot), seats_of(table, slot)
            for seat in range(table.seat_count):
                if slot.offender != NOBODY:
                    seats[seat].standing = FORFEIT_PENALTY if seat == slot.offender else 0.0
                elif slot.state.status == Status.TERMINATED:
                    seats[seat].standing = result(game, seat)
                else:
                    seats[seat].standing = table.shaping * potential(game, seat)
            return 0

        def resample(table: Table, slot: Slot, seat: int) -> int:
            game = opened(table, slot)
            redraw(game, seat)
            clear(log(game))
            return 0

        def read_log(table: Bytes, row: Bytes, ring: Bytes) -> int:
            copy(ring, log(opened(view(Table, table), view(Slot, row))))
            return 0

        def kernel(function: Callable[..., int], *arguments: Any) -> Kernel:
            return Kernel(function, *arguments, name=f"{rules.name}_{function.__name__}")

        self.reset = kernel(reset, Table, Slot)
        self.welcome = kernel(welcome, Table, Slot, INT)
        self.acting = kernel(acting, Table, Slot, INT)
        self.legal = kernel(legal, Table, Slot, INT, ActionSet)
        self.apply = kernel(apply, Table, Slot, INT, INT)
        self.observe = kernel(observe, Table, Slot, INT, BYTES)
        self.appraise = kernel(appraise, Table, Slot)
        self.resample = kernel(resample, Table, Slot, INT)
        self.read_log = kernel(read_log, BYTES, BYTES, BYTES)


class PartRoutines:
    """One bot or modifier, playing one game, as kernels."""

    def __init__(self, rules: Rules[Any], code: Bot | Modifier) -> None:
        opened, mind_record, log = _opener(rules), code.mind, rules.events
        on_seating: Any = code.begin
        on_event: Any = code.notice

        def begin(table: Table, slot: Slot, seat: int, memory: Bytes) -> int:
            on_seating(opened(table, slot), seat, view(mind_record, memory))
            return 0

        def notice(table: Table, slot: Slot, seat: int, memory: Bytes) -> int:
            game, mind = opened(table, slot), view(mind_record, memory)
            events = log(game)
            while mind.events_read < slot.state.events_written:
                event = events[mind.events_read % len(events)]
                mind.events_read += 1
                if witnessed(event, seat):
                    on_event(game, seat, event, mind)
            return 0

        name = f"{rules.name}_{code.name}"
        self.begin = Kernel(begin, Table, Slot, INT, BYTES, name=f"{name}_begin")
        self.notice = Kernel(notice, Table, Slot, INT, BYTES, name=f"{name}_notice")
        if isinstance(code, Modifier):
            act = _reweigher(rules, code), Table, Slot, ActionSet, Candidates, BYTES
            self.act = Kernel(*act, name=f"{name}_reweigh")
        else:
            decide = _decider(rules, code), Table, Slot, ActionSet, Agent, BYTES
            self.act = Kernel(*decide, name=f"{name}_decide")


def _decider(rules: Rules[Any], bot: Bot) -> Callable[..., int]:
    opened, choose, mind_record = _opener(rules), bot.choose, bot.mind
    propose: Any = bot.propose

    def decide(table: Table, slot: Slot, legal: ActionSet, agent: Agent, memory: Bytes) -> int:
        return choose(opened(table, slot), slot.seat, legal, view(mind_record, memory))

    def weigh(table: Table, slot: Slot, legal: ActionSet, agent: Agent, memory: Bytes) -> int:
        game, mind, candidates = opened(table, slot), view(mind_record, memory), scratch(Candidates)
        candidates.count = 0
        propose(game, slot.seat, legal, candidates, mind)
        if not candidates.count:
            raise RuntimeError("A compiled bot proposed no candidate")
        for number in range(1, agent.part_count):
            modifier = agent.parts[number]
            call(modifier.act, (table, slot, legal, candidates, mind_of(modifier, memory)))
        return choose(game, slot.seat, legal, candidates, mind)

    return weigh if propose else decide


def _reweigher(rules: Rules[Any], modifier: Modifier) -> Callable[..., int]:
    opened, change, mind_record = _opener(rules), modifier.reweigh, modifier.mind

    def reweigh(
        table: Table, slot: Slot, legal: ActionSet, candidates: Candidates, memory: Bytes
    ) -> int:
        change(opened(table, slot), slot.seat, legal, candidates, view(mind_record, memory))
        return 0

    return reweigh


# A table holds bare addresses, so the kernels behind them live as long as the process.
routines_of = functools.cache(Routines)
part_routines_of = functools.cache(PartRoutines)
