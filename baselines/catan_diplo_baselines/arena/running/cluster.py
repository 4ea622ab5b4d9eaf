"""A Dask cluster as an executor."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from typing import Any

CONNECT_SECONDS = 5.0

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """Connect to a Dask cluster, to play on it with `executor=`.

    Use it as `with arena.dask_executor(address) as executor`. The workers need the same release of
    this package.

    Args:
        address: The scheduler's, such as "tcp://127.0.0.1:8786".

    Yields:
        An executor for `play`, `compare`, `ladder`, a suite or a study.

    Raises:
        ModuleNotFoundError: If the `dask` extra is not installed.
        ValueError: If the address is empty.
        ConnectionError: If the scheduler does not answer, or the cluster drops the games.
    """
    with _connect(address) as client:
        if not client.nthreads():
            logger.warning("The Dask scheduler at %s has no workers yet. Waiting.", address)
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, _dask().KilledWorker) as error:
            raise ConnectionError(
                f"The Dask cluster at {address} dropped the games: its scheduler or its workers "
                "stopped"
            ) from error


def _dask() -> Any:
    try:
        import distributed
    except ImportError as error:
        raise ModuleNotFoundError(
            'A scheduler needs Dask. Install the dask extra: pip install "catan-diplo-env[dask]"',
            name="distributed",
        ) from error
    return distributed


def _connect(address: str) -> Any:
    if not address.strip():
        raise ValueError("A scheduler's address looks like tcp://HOST:8786, and cannot be empty")
    dask = _dask()
    try:
        with ThreadPoolExecutor(1) as thread:  # this thread may have an event loop, as in Jupyter
            thread.submit(asyncio.run, _greet(address)).result()
        return dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        reason = str(error) or f"no answer in {CONNECT_SECONDS:g} seconds"
        raise ConnectionError(f"Cannot reach a Dask scheduler at {address}: {reason}") from error


async def _greet(address: str) -> None:
    """A client would wait for ever at a port that is open but silent, such as the dashboard's."""
    dask = _dask()
    async with asyncio.timeout(CONNECT_SECONDS):
        link = await dask.comm.connect(address, **dask.Security().get_connection_args("client"))
        await link.close()
