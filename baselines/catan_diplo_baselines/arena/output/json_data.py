"""Results as data that JSON can hold."""

import math
from typing import Any


def plain(data: Any) -> Any:
    """Return data as JSON can hold it, with None for an infinite bound."""
    if isinstance(data, dict):
        return {name: plain(value) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [plain(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data
