"""A move happens whole or not at all, whatever interrupts it, and on one thread at a time.

A compiled call cannot be interrupted, so a move that is one such call has either been made or not.
A move that runs Python is made on a copy of the games, in a transaction. Either way the rows are
then sound, and after an exception `_catch_up` works out from them all that the interface keeps.
"""

import functools
from collections.abc import Callable
from threading import get_ident
from typing import Any, Protocol, TypeVar, cast

from catan_diplo_env.core.concurrency.signals import signals_deferred
from catan_diplo_env.core.engine.listener import Listener

F = TypeVar("F", bound=Callable[..., Any])

IN_USE = "Another thread is using this environment: give each thread its own, or take turns"

# By the ids of environments and threads. They are kept here so that no copy inherits them.
_MOVERS: dict[int, int] = {}
_READERS: dict[tuple[int, int], None] = {}


class Recovering(Protocol):
    """Whatever has atomic methods."""

    def _catch_up(self) -> None:
        """Finish a move that the rows show to be made. Doing so again changes nothing."""


def atomic(move: F) -> F:
    """Decorate a method that changes the games."""

    @functools.wraps(move)
    def guarded(owner: Recovering, /, *arguments: Any, **keywords: Any) -> Any:
        key, thread = id(owner), get_ident()
        try:
            if _MOVERS.setdefault(key, thread) != thread or (_READERS and _read(key, thread)):
                raise RuntimeError(IN_USE)
            try:
                return move(owner, *arguments, **keywords)
            except BaseException:
                with signals_deferred():
                    owner._catch_up()
                raise
        finally:
            if key in _MOVERS and _MOVERS[key] == thread:  # a signal is handled after any call
                del _MOVERS[key]

    return cast(F, guarded)


def reading(look: F) -> F:
    """Decorate a method that needs the games to stand still. Many threads may read at once."""

    @functools.wraps(look)
    def guarded(owner: object, /, *arguments: Any, **keywords: Any) -> Any:
        key, thread = reader = id(owner), get_ident()
        try:
            _READERS[reader] = None
            if _MOVERS.get(key, thread) != thread:
                raise RuntimeError(IN_USE)
            return look(owner, *arguments, **keywords)
        finally:
            _READERS.pop(reader, None)

    return cast(F, guarded)


class Guarded:
    """A base for environments, which cannot be copied in the middle of another thread's move."""

    @reading
    def __getstate__(self) -> dict[str, Any]:
        return vars(self)


def _read(key: int, thread: int) -> bool:
    return any(read == key and reader != thread for read, reader in list(_READERS))


def transact(owner: object, listener: Listener | None, work: Callable[[], object]) -> None:
    """Do some work, which gives `owner` new attributes and changes nothing in its old ones.

    If it fails, the owner has the old ones again, and the listener has heard nothing.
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
