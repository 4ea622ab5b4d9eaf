"""Telling a refusal of bad input from a bug, when both are a `ValueError`.

A refusal is one that comes from a `raise` statement in our packages. Any other came from inside a
library or a built-in, unforeseen. So a check of our own logic raises a `RuntimeError`, and code
that rewords a `ValueError` says which it is:

- `from None`, if the input is to blame whatever the cause, as when JSON does not parse;
- `from error`, if it may as well have caught a bug. It is then a refusal only if its cause is.
"""

import contextlib
import dis
from collections.abc import Iterator
from types import FrameType

_PACKAGES = "catan_diplo_"
_RAISE = dis.opmap["RAISE_VARARGS"]
_VERDICT = "catan_diplo_refusal"  # an attribute, since it has to be pickled with the error


def is_refusal(error: BaseException) -> bool:
    """Say whether an error is our answer to bad input, whose message is all that a user needs."""
    if hasattr(error, _VERDICT):
        return bool(getattr(error, _VERDICT))
    frame, cause = raising_frame(error), error.__cause__
    ours = frame is not None and frame.f_globals.get("__name__", "").startswith(_PACKAGES)
    return isinstance(error, ValueError) and ours and (cause is None or is_refusal(cause))


def raising_frame(error: BaseException) -> FrameType | None:
    """Return the frame whose `raise` statement began an error, or None if an operation failed."""
    if not (last := error.__traceback__):
        return None
    while last.tb_next:
        last = last.tb_next
    return last.tb_frame if last.tb_frame.f_code.co_code[last.tb_lasti] == _RAISE else None


@contextlib.contextmanager
def for_another_process() -> Iterator[None]:
    """Judge any `ValueError` here, because its frames do not survive pickling."""
    try:
        yield
    except ValueError as error:
        setattr(error, _VERDICT, is_refusal(error))
        raise
