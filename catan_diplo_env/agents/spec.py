"""Agent specs such as `greedy(noise=0.1)`: a bot, then any modifiers. Parsed, never evaluated."""

import ast
import re
from dataclasses import dataclass

MAX_LENGTH = 500
_INNER_HYPHEN = re.compile(r"(?<=[A-Za-z])-(?=[A-Za-z])")  # as in force-accept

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
    try:
        tidied = _INNER_HYPHEN.sub("_", " ".join(spec.split()))
        return _terms(ast.parse(tidied, mode="eval").body)
    except (SyntaxError, ValueError, TypeError):
        raise ValueError(
            f"Cannot read the agent spec {spec!r}: expected a name such as greedy, a name with "
            "parameters such as greedy(noise=0.1), or the path of a .safetensors file"
        ) from None


def _terms(node: ast.expr) -> list[Term]:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _terms(left) + _terms(right)
        case ast.Name(name):
            return [Term(name.lower(), (), {})]
        case ast.Call(ast.Name(name), positional, keywords):
            named = {word.arg.lower(): _value(word.value) for word in keywords if word.arg}
            if len(named) == len(keywords):
                return [Term(name.lower(), tuple(map(_value, positional)), named)]
    raise ValueError


def _value(node: ast.expr) -> Value:
    value = node.id.lower() if isinstance(node, ast.Name) else ast.literal_eval(node)
    if not isinstance(value, Value):
        raise ValueError
    return value
