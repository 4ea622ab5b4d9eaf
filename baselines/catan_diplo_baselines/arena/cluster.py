"""A Dask cluster as an executor."""

import contextlib
import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from typing import Any, cast

CONNECT_SECONDS = 5.0

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """Connect to the Dask scheduler at an address such as "tcp://127.0.0.1:8786"."""
    with _connect(address) as client:
        from distributed import KilledWorker

        if not client.nthreads():
            logger.warning("The Dask scheduler at %s has no workers yet. Waiting.", address)
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, KilledWorker) as error:
            raise ConnectionError(
                f"The Dask cluster at {address} dropped the games: its scheduler or its workers "
                "stopped"
            ) from error


def _connect(address: str) -> Any:
    if not address.strip():
        raise ValueError("A scheduler's address looks like tcp://HOST:8786, and cannot be empty")
    try:
        from distributed import Client
    except ImportError as error:
        raise ModuleNotFoundError(
            'A scheduler needs Dask. Install the dask extra: pip install ".[dask]"',
            name="distributed",
        ) from error
    try:
        return cast(Any, Client)(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
