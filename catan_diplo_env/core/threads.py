"""Sharing a kernel's work among threads."""

import functools
import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

# Waking a thread costs about as much as stepping this many games.
MIN_GAMES_PER_THREAD = 256
MAX_THREADS = 1024


def available_cores() -> int:
    """Return the number of cores on which this process may run."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parts(work: Callable[[slice], int], count: int, threads: int) -> int:
    """Run `work` on slices of `range(count)`, one of them on this thread, and add the results."""
    parts = min(threads, count // MIN_GAMES_PER_THREAD)
    if parts <= 1:
        return work(slice(0, count))
    bounds = [count * part // parts for part in range(parts + 1)]
    mine, *others = itertools.starmap(slice, itertools.pairwise(bounds))
    futures = [_pool(os.getpid()).submit(work, part) for part in others]
    try:
        return work(mine) + sum(future.result() for future in futures)
    except BaseException:
        wait(futures)
        raise


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process: a pool inherited through a fork has no threads and would hang."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="catan-diplo")
