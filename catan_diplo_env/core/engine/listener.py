"""Letting Python follow games move by move. A row whose `recording_id` is 0 costs it nothing."""

import weakref
from typing import Protocol

from catan_diplo_env.core.compiler import Bytes, Kernel
from catan_diplo_env.core.compiler.callback import bytes_at, call_python, enlist
from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_env.core.engine.kernels import INT, Integers
from catan_diplo_env.core.engine.layout import BEGUN, ENDED, BatchConfig, GameHeader


class Listener(Protocol):
    """What an engine tells of its games. A row is only lent, for the time of the call."""

    def begin(self, row: Bytes) -> None:
        """Hear that a game is dealt, and its agents are seated."""

    def consult(
        self, agent: PythonAgent, rows: Bytes, games: Integers, actions: Integers, memories: Bytes
    ) -> None:
        """Hear what a Python agent is about to play, and the memories from which it decided."""

    def move(self, row: Bytes, seat: int, action: int) -> None:
        """Hear of an action, just played. An undone one is told again under the same `steps`."""

    def end(self, row: Bytes) -> None:
        """Hear that a game is over."""

    def close(self) -> None:
        """Hear that the games under way are given up."""

    def begin_transaction(self) -> None:
        """Hear that what follows may yet be undone."""

    def commit(self) -> None:
        """Hear that it stands."""

    def roll_back(self) -> None:
        """Hear that it is undone, unless it was committed."""


@Kernel.taking(BatchConfig, GameHeader, INT, INT)
def tell(config: BatchConfig, header: GameHeader, seat: int, action: int) -> int:
    """Pass an action on to Python, or `BEGUN` or `ENDED`."""
    return call_python(config.listener, (header, seat, action))


def number_of(listener: Listener, row_size: int) -> int:
    """Return the number by which `tell` finds a listener, for as long as that lives."""
    listener = weakref.proxy(listener)

    def hear(address: int, seat: int, action: int) -> None:
        row = bytes_at(address, row_size)
        if action == BEGUN:
            listener.begin(row)
        elif action == ENDED:
            listener.end(row)
        else:
            listener.move(row, seat, action)

    return enlist(hear, (int, int, int), kept=())
