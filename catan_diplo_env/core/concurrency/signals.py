"""Deferring Ctrl-C over work that could neither be undone nor taken up again."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# Those whose handlers commonly raise. Ctrl-C is the last to get its own back.
_NAMES = ("SIGUSR1", "SIGALRM", "SIGTERM", "SIGINT")
_SIGNALS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]


@contextmanager
def signals_deferred() -> Iterator[None]:
    """Run Python's signal handlers only after the block, as if it were one compiled call."""
    if threading.current_thread() is not threading.main_thread():  # which alone runs them
        yield
        return
    handlers = {number: own for number in _SIGNALS if callable(own := signal.getsignal(number))}
    arrived: dict[int, FrameType | None] = {}
    deferring = True

    def defer(number: int, frame: FrameType | None) -> None:
        if deferring:
            arrived[number] = frame
        else:
            handlers[number](number, frame)

    try:
        for number in handlers:
            signal.signal(number, defer)
        yield
    finally:
        deferring = False
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number, frame in arrived.items():
            handlers[number](number, frame)
