"""Functions that compiled code turns straight into machine instructions."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.extending import lower_builtin, type_callable

F = TypeVar("F", bound=Callable[..., Any])


def primitive(signature: Callable[..., Any], lower: Callable[..., Any]) -> Callable[[F], F]:
    """Give a Python function a compiled form.

    `signature` maps argument types to a Numba signature, and `lower` emits the instructions. The
    function's own body is what Python callers get.
    """

    def register(function: F) -> F:
        @functools.wraps(function)
        def typer(*arguments: Any) -> Any:
            return signature(*arguments)

        type_callable(function)(lambda _: typer)
        lower_builtin(function, types.VarArg(types.Any))(lower)
        return function

    return register
