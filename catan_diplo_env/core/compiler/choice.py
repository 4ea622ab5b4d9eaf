"""Calling one of several compiled functions by its number, which data may hold."""

from collections import namedtuple
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target

from catan_diplo_env.core.compiler.primitive import primitive

T = TypeVar("T")


def menu(functions: Iterable[Callable[..., T]]) -> tuple[Callable[..., T], ...]:
    """Return functions as `switch` needs them. Numba would turn a plain tuple into pointers."""
    dishes = list(functions)
    kind: Any = namedtuple("Menu", [f"f{number}" for number in range(len(dishes))])  # type: ignore[misc]
    return cast(tuple[Callable[..., T], ...], kind(*dishes))


def _signatures(functions: Any, arguments: Any) -> list[Any]:
    resolve = cpu_target.typing_context.resolve_function_type
    return [resolve(function, tuple(arguments), {}) for function in functions]


def _type_switch(functions: Any, number: Any, arguments: Any) -> Any:
    results = [each.return_type for each in _signatures(functions, arguments)]
    return cpu_target.typing_context.unify_types(*results)(functions, types.int64, arguments)


def _lower_switch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    functions, _, kinds = signature.args
    result = cgutils.alloca_once(builder, context.get_value_type(signature.return_type))
    done = builder.append_basic_block()
    cases = builder.switch(values[1], done)
    for number, (function, own) in enumerate(
        zip(functions, _signatures(functions, kinds), strict=True)
    ):
        builder.position_at_end(builder.append_basic_block())
        cases.add_case(number, builder.block)
        given = zip(cgutils.unpack_tuple(builder, values[2]), kinds, own.args, strict=True)
        arguments = [context.cast(builder, *argument) for argument in given]
        value = context.get_function(function, own)(builder, arguments)
        builder.store(context.cast(builder, value, own.return_type, signature.return_type), result)
        builder.branch(done)
    builder.position_at_end(done)
    return builder.load(result)


@primitive(_type_switch, _lower_switch)
def switch(
    functions: tuple[Callable[..., T], ...], number: int, arguments: tuple[object, ...]
) -> T:
    """Call the function of a `menu` that has this number."""
    return functions[number](*arguments)
