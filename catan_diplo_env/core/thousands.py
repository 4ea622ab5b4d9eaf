"""Numbers such as 500.000, which are 500 to a parser and half a million to much of the world."""

import re

# With a last digit other than 0 it is no whole number, and a program may well have written it.
_DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}\.\d\d0")


class DoubtfulFloat(float):
    """A number whose point might mark thousands. Where a fraction is expected it is just that."""

    def __repr__(self) -> str:
        return f"{self:.3f}"


def read_float(text: str) -> float:
    """Return a float, marked if it is doubtful. Parsers of TOML and JSON take this as a hook."""
    return DoubtfulFloat(text) if might_mark_thousands(text) else float(text)


def might_mark_thousands(text: str) -> bool:
    """Say whether a number is written like 10.000 or 2.500."""
    return bool(_DOUBTFUL.fullmatch(text))


def require_no_mark(value: object) -> None:
    """Refuse a `DoubtfulFloat`, or a string such as 500.000, where an integer is expected."""
    written = value.strip() if isinstance(value, str) else ""
    if isinstance(value, DoubtfulFloat) or written.endswith(".000"):
        shown = written or repr(value)
        raise ValueError(f"write {shown:.60} without its point, which might mark thousands")
