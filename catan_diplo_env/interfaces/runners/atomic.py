"""A move happens whole or not at all, whatever interrupts it, and on one thread at a time.

A compiled call cannot be interrupted, so a move that is one such call has either been made or not.
A move that runs Python is made on a copy of the games, in a transaction. Either way the rows are
then sound, and after an exception `_catch_up` works out from them all that the interface keeps.
"""

import functools
from collections.abc import Callable
from threading import get_ident
from typing import Any, TypeVar, cast

from catan_diplo_env.core.concurrency.signals import signals_deferred
from catan_diplo_env.core.engine.listener import Listener

F = TypeVar("F", bound=Callable[..., Any])

IN_USE = "Another thread is using this environment: give each thread its own, or take turns"


def atomic(move: F) -> F:
    """Decorate a method of a `Guarded` that changes the games."""

    @functools.wraps(move)
    def guarded(owner: "Guarded", /, *arguments: Any, **keywords: Any) -> Any:
        thread = get_ident()
        # Python changes threads and handles signals only at calls and loops, so this is atomic.
        if owner._mover or owner._readers:
            raise RuntimeError(IN_USE)
        try:
            owner._mover = thread
            if keywords or len(arguments) != 1:
                return move(owner, *arguments, **keywords)
            return move(owner, arguments[0])  # which saves 5% of an AEC step
        except BaseException:
            with signals_deferred():
                owner._catch_up()
            raise
        finally:
            owner._mover = 0

    return cast(F, guarded)


def reading(look: F) -> F:
    """Decorate a method that must not run during a move. Many threads may read at once."""

    @functools.wraps(look)
    def guarded(owner: "Guarded", /, *arguments: Any, **keywords: Any) -> Any:
        if owner._mover and owner._mover != get_ident():
            raise RuntimeError(IN_USE)
        try:
            owner._readers += 1
            if keywords or len(arguments) != 1:
                return look(owner, *arguments, **keywords)
            return look(owner, arguments[0])
        finally:
            owner._readers -= 1

    return cast(F, guarded)


class Guarded:
    """A base for whatever has `atomic` and `reading` methods."""

    _mover = 0  # the thread that is making a move
    _readers = 0

    def _catch_up(self) -> None:
        """Finish a move that the rows show to be made. Doing so again changes nothing."""
        raise NotImplementedError

    @reading
    def __getstate__(self) -> dict[str, Any]:
        return {name: own for name, own in vars(self).items() if name not in ("_mover", "_readers")}


def transact(owner: object, listener: Listener | None, work: Callable[[], object]) -> None:
    """Do some work, which gives `owner` new attributes and changes nothing in its old ones.

    If it fails, the owner has the old ones again, and the listener is rolled back.
    """
    before = vars(owner).copy()
    try:
        if listener:
            listener.begin_transaction()
        work()
        if listener:
            with signals_deferred():
                listener.commit()
                before = {}
    except BaseException:
        vars(owner).update(before)
        if listener:
            listener.roll_back()
        raise
