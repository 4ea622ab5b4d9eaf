"""Each rule as a kernel with a fixed signature, which the game loop calls by address.

So the game loop is compiled once for all games, each rule once for all kernels, and any mix of bots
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
    array,
    clear,
    compiled_view,
    copy,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine import history
from catan_diplo_env.core.engine.event_counts import count_events
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, block, seats_of
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import Expression, Outlook
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY, Status

FORFEIT_PENALTY = -1.0
INT = types.int64


def opener(rules: Rules[Any]) -> Callable[[BatchConfig, GameHeader], Any]:
    """Return the compiled function that makes a game of a row."""
    open_game = rules.open

    @compiled_view
    def opened(config: BatchConfig, header: GameHeader) -> Any:
        return open_game(block(header, config.state), block(config, config.shared))

    return opened


class RuleKernels:
    """One game's rules as kernels. Nothing is compiled until it is used."""

    def __init__(self, rules: Rules[Any]) -> None:
        opened = opener(rules)
        deal, next_seat, list_legal, play = rules.reset, rules.acting, rules.legal, rules.apply
        observe_seat, redraw, log = rules.observe, rules.resample_hidden, rules.events
        result, potential = rules.result, rules.potential
        view_size = rules.observation.dtype.itemsize
        greet: Any = rules.welcome
        look_round: Any = rules.size_up
        take_in: Any = rules.express
        sum_up: Any = rules.summarise

        def reset(config: BatchConfig, header: GameHeader) -> int:
            deal(opened(config, header))
            return 0

        def welcome(config: BatchConfig, header: GameHeader, seat: int) -> int:
            greet(opened(config, header), seat)
            return 0

        def size_up(config: BatchConfig, header: GameHeader, seat: int, outlook: Outlook) -> int:
            look_round(opened(config, header), seat, outlook)
            return 0

        def express(
            config: BatchConfig, header: GameHeader, seat: int, expression: Expression
        ) -> int:
            take_in(opened(config, header), seat, expression)
            return 0

        def acting(config: BatchConfig, header: GameHeader, first: int) -> int:
            if header.state.status != Status.RUNNING:
                return NOBODY
            return next_seat(opened(config, header), first)

        def legal(config: BatchConfig, header: GameHeader, seat: int, actions: ActionSet) -> int:
            list_legal(opened(config, header), seat, actions)
            return 0

        def apply(config: BatchConfig, header: GameHeader, seat: int, action: int) -> int:
            play(opened(config, header), seat, action)
            return 0

        def observe(config: BatchConfig, header: GameHeader, seat: int, observation: Bytes) -> int:
            observe_seat(opened(config, header), seat, observation[:view_size])
            if len(observation) > view_size:
                history.observe_history(config, header, seat, observation[view_size:])
            return 0

        def summarise(config: BatchConfig, header: GameHeader, seat: int, summary: Bytes) -> int:
            sum_up(opened(config, header), seat, summary)
            return 0

        def appraise(config: BatchConfig, header: GameHeader) -> int:
            game, over = opened(config, header), header.state.status == Status.TERMINATED
            for seat, seat_state in enumerate(seats_of(config, header)):
                if header.offender != NOBODY:
                    seat_state.result = FORFEIT_PENALTY if seat == header.offender else 0.0
                else:
                    seat_state.result = result(game, seat) if over else 0.0
                seat_state.shaped_return = seat_state.result
                if config.keep_shaping or not over:
                    seat_state.shaped_return += config.shaping * potential(game, seat)
            return 0

        def resample(config: BatchConfig, header: GameHeader, seat: int) -> int:
            game = opened(config, header)
            redraw(game, seat)
            clear(log(game))
            if config.note:
                history.keep_what_is_known(config, header, seat)
            return 0

        def count(config: BatchConfig, header: GameHeader) -> int:
            count_events(config, header, log(opened(config, header)))
            return 0

        def note(config: BatchConfig, header: GameHeader) -> int:
            history.extend_histories(config, header, log(opened(config, header)))
            return 0

        def archive_events(config: BatchConfig, header: GameHeader) -> int:
            first, header.events_archived = header.events_archived, header.state.events_written
            archive = array(Event, block(header, config.archive))
            history.copy_events(log(opened(config, header)), first, header.events_archived, archive)
            return 0

        def read_log(memory: Bytes, row: Bytes, ring: Bytes) -> int:
            config, header = view(BatchConfig, memory), view(GameHeader, row)
            own, written = log(opened(config, header)), header.state.events_written
            copy(ring, block(header, config.archive))
            history.copy_events(own, max(0, written - len(own)), written, array(Event, ring))
            return 0

        def kernel(function: Callable[..., int], *arguments: Any) -> Kernel:
            return Kernel(function, *arguments, name=f"{rules.name}_{function.__name__}")

        self.reset = kernel(reset, BatchConfig, GameHeader)
        self.welcome = kernel(welcome, BatchConfig, GameHeader, INT)
        self.size_up = kernel(size_up, BatchConfig, GameHeader, INT, Outlook)
        self.express = kernel(express, BatchConfig, GameHeader, INT, Expression)
        self.acting = kernel(acting, BatchConfig, GameHeader, INT)
        self.legal = kernel(legal, BatchConfig, GameHeader, INT, ActionSet)
        self.apply = kernel(apply, BatchConfig, GameHeader, INT, INT)
        self.observe = kernel(observe, BatchConfig, GameHeader, INT, BYTES)
        self.summarise = kernel(summarise, BatchConfig, GameHeader, INT, BYTES)
        self.appraise = kernel(appraise, BatchConfig, GameHeader)
        self.resample = kernel(resample, BatchConfig, GameHeader, INT)
        self.count = kernel(count, BatchConfig, GameHeader)
        self.note = kernel(note, BatchConfig, GameHeader)
        self.archive_events = kernel(archive_events, BatchConfig, GameHeader)
        self.read_log = kernel(read_log, BYTES, BYTES, BYTES)


# A config holds bare addresses, so the kernels behind them live as long as the process.
kernels_of = functools.cache(RuleKernels)
