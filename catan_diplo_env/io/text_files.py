"""Text and TOML from users, read within limits of size and depth."""

import re
import tomllib
from pathlib import Path
from typing import Any

from catan_diplo_env.core.thousands import read_float
from catan_diplo_env.io.json_files import MAX_DEPTH, require_shallow

MAX_TOML_BYTES = 2**20
# tomllib takes quadratic time and memory over the parts of a dotted key, so it must not see one.
_DOTTED = re.compile(r"""(?:\.[ \t]*(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*)++""")


def read_bytes(path: Path, most_bytes: int) -> bytes:
    """Return a file's content. A larger one is refused without being read to its end."""
    with path.open("rb") as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise ValueError(f"{path} has over {most_bytes:,} bytes")
    return content


def read_text(path: Path, most_bytes: int) -> str:
    """Return a file's text, which has to be UTF-8, with or without a byte-order mark."""
    content = read_bytes(path, most_bytes)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"{path} is not UTF-8 text, from line {line} on: save it again as UTF-8"
        ) from None


def read_toml(path: Path) -> dict[str, Any]:
    """Return a TOML file's table. Numbers such as 10.000 are marked as doubtful."""
    text = read_text(path, MAX_TOML_BYTES)
    if any(key.count(".") >= MAX_DEPTH for key in _DOTTED.findall(text)):
        raise ValueError(f"{path} is nested too deeply: it has a key of over {MAX_DEPTH} levels")
    try:
        table = tomllib.loads(text, parse_float=read_float)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from None
    except RecursionError:
        raise ValueError(f"{path} is not valid TOML: it is nested too deeply") from None
    except ValueError:  # from Python's own limit on converting text to an integer
        raise ValueError(f"{path} is not valid TOML: a number has thousands of digits") from None
    require_shallow(table, path)
    return table
