"""Lists that run through an array of records, each of which holds the number of the next."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from catan_diplo_env.core.compiler.memory import extent
from catan_diplo_env.core.compiler.primitive import primitive
from catan_diplo_env.core.compiler.records import Array, Record

R = TypeVar("R", bound=Record)

_RECORDS, _SIZE, _NEXT = range(3)  # the words of a chain: an address, its bytes, and a number


class _Walk(types.SimpleIteratorType):  # type: ignore[misc]
    """The type of a loop over a chain: a pointer to the rest of it."""

    def __init__(self, record: Any, link: str) -> None:
        self.link = link
        super().__init__(f"walk({record}, {link})", record)


class _Chain(types.SimpleIterableType):  # type: ignore[misc]
    """The type of `linked(...)`. Unlike an array, a compiled function can return it."""

    def __init__(self, record: Any, link: str) -> None:
        super().__init__(f"chain({record}, {link})", _Walk(record, link))


@register_model(_Chain)
class _ChainModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        words = [("records", types.voidptr), ("size", types.int64), ("next", types.int64)]
        super().__init__(manager, kind, words)


register_model(_Walk)(models.OpaqueModel)


def _type_linked(records: Any, first: Any, link: Any) -> Any:
    if not isinstance(link, types.StringLiteral):
        return None
    return _Chain(records.dtype, link.literal_value)(records, types.int64, link)


def _lower_linked(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    records = extent(context, builder, signature.args[0], values[0])
    return cgutils.pack_struct(builder, [*records, values[1]])


def _lower_start(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, values[0]), cgutils.voidptr_t)


def _lower_step(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    record, link = signature.args[0].yield_type, signature.args[0].link
    rest = builder.bitcast(values[0], context.get_value_type(_Chain(record, link)).as_pointer())
    records, size, later = (
        cgutils.gep_inbounds(builder, rest, 0, word) for word in (_RECORDS, _SIZE, _NEXT)
    )
    number = builder.load(later)
    more = builder.icmp_signed(">=", number, number.type(0))
    result.set_valid(more)
    with builder.if_then(more):
        offset = builder.mul(number, number.type(record.size))
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, offset, builder.load(size))
        address = builder.gep(builder.load(records), [offset])
        found = builder.bitcast(address, context.get_value_type(record))
        held = context.get_data_type(record.typeof(link))
        following = cgutils.get_record_member(builder, found, record.offset(link), held)
        builder.store(builder.sext(builder.load(following), number.type), later)
        result.yield_(found)


lower_builtin("getiter", _Chain)(_lower_start)
lower_builtin("iternext", _Walk)(iternext_impl(RefType.UNTRACKED)(_lower_step))


@primitive(_type_linked, _lower_linked)
def linked(records: Array[R], first: int, link: str) -> Iterable[R]:
    """Go from record `first` to the one that its field `link` names, until that is below 0.

    The link is read before its record is handed out, so the loop may take that one off the list.
    """
    return _walk(records, first, link)


def _walk(records: Array[R], number: int, link: str) -> Iterator[R]:
    while number >= 0:
        record, number = records[number], getattr(records[number], link)
        yield record
