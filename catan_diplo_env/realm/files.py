"""A user's paths and names."""

import os
import unicodedata
from pathlib import Path


def path_of(name: str | os.PathLike[str]) -> Path:
    """Return a path with `~` for a home folder spelt out. If it is nobody's, it is a plain name."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own would raise)


def folded(name: str) -> str:
    """Return a name without its letter case, however its accents were typed."""
    return unicodedata.normalize("NFC", name.strip().casefold())
