"""The small dialect of Numba in which rules and bots are written.

State lives in `Record`s, sets are bits of an integer, and functions are `@compiled`. This package
is the only place that knows how Numba types, lowers and caches code.
"""

from catan_diplo_env.core.compiler.bits import (
    all_members,
    bit,
    has,
    lowest,
    members,
    popcount,
    spread,
)
from catan_diplo_env.core.compiler.chains import linked
from catan_diplo_env.core.compiler.choice import menu, switch
from catan_diplo_env.core.compiler.compatibility import require_compatible_numba
from catan_diplo_env.core.compiler.jit import (
    Kernel,
    call,
    compiled,
    compiled_apart,
    compiled_or_plain,
    compiled_view,
    in_python,
    is_plain,
)
from catan_diplo_env.core.compiler.memory import (
    array,
    behind,
    clear,
    copy,
    head_of,
    local,
    scratch,
    view,
)
from catan_diplo_env.core.compiler.records import (
    Array,
    Bool,
    Byte,
    Bytes,
    Float32,
    Float64,
    Int8,
    Int16,
    Int32,
    Int64,
    Named,
    Record,
    UInt64,
    field,
)
from catan_diplo_env.core.compiler.vectors import add_scaled

__all__ = [
    "Array",
    "Bool",
    "Byte",
    "Bytes",
    "Float32",
    "Float64",
    "Int8",
    "Int16",
    "Int32",
    "Int64",
    "Kernel",
    "Named",
    "Record",
    "UInt64",
    "add_scaled",
    "all_members",
    "array",
    "behind",
    "bit",
    "call",
    "clear",
    "compiled",
    "compiled_apart",
    "compiled_or_plain",
    "compiled_view",
    "copy",
    "field",
    "has",
    "head_of",
    "in_python",
    "is_plain",
    "linked",
    "local",
    "lowest",
    "members",
    "menu",
    "popcount",
    "scratch",
    "spread",
    "switch",
    "view",
]

require_compatible_numba()
