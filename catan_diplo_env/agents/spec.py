"""Agent specs such as `greedy(noise=0.1)`: a bot, then any modifiers. Parsed, never evaluated."""

import ast
import re
from dataclasses import dataclass

from catan_diplo_env.core.thousands import might_mark_thousands, read_float

MAX_LENGTH = 500
_INNER_HYPHEN = re.compile(r"(?<=[A-Za-z])-(?=[A-Za-z])")  # as in force-accept
_THOUSANDS = re.compile(r"\d,000(?!\d)")  # which Python would read as a second value, 0

Value = bool | int | float | str | None


@dataclass(frozen=True)
class Term:
    """A name with its arguments."""

    name: str
    positional: tuple[Value, ...]
    named: dict[str, Value]


def parse(spec: str) -> list[Term]:
    """Return the terms of a spec, the bot first. Letter case and spacing do not matter."""
    if len(spec) > MAX_LENGTH:
        raise ValueError(f"An agent spec has at most {MAX_LENGTH} characters, not {len(spec)}")
    if _THOUSANDS.search(spec):
        raise ValueError(f"Write the numbers in {spec!r} without commas between their thousands")
    try:
        tidied = _INNER_HYPHEN.sub("_", " ".join(spec.split()))
        return _terms(ast.parse(tidied, mode="eval").body, tidied)
    except (SyntaxError, ValueError, TypeError):
        raise ValueError(
            f"Cannot read the agent spec {spec!r}: expected a name such as greedy, a name with "
            "parameters such as greedy(noise=0.1), or the path of a .safetensors file"
        ) from None


def _terms(node: ast.expr, spec: str) -> list[Term]:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _terms(left, spec) + _terms(right, spec)
        case ast.Name(name):
            return [Term(name.lower(), (), {})]
        case ast.Call(ast.Name(name), positional, keywords):
            named = {word.arg.lower(): _value(word.value, spec) for word in keywords if word.arg}
            if len(named) == len(keywords):
                return [Term(name.lower(), tuple(_value(each, spec) for each in positional), named)]
    raise ValueError


def _value(node: ast.expr, spec: str) -> Value:
    if might_mark_thousands(written := ast.get_source_segment(spec, node) or ""):
        return read_float(written)
    value = node.id.lower() if isinstance(node, ast.Name) else ast.literal_eval(node)
    if not isinstance(value, Value):
        raise ValueError
    return value
