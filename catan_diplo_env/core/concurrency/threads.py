"""Sharing a kernel's work among threads."""

import functools
import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from catan_diplo_env.core.concurrency.signals import signals_deferred

# Waking a thread costs about as much as stepping this many games, or large ones of so many bytes.
MIN_GAMES_PER_THREAD, MIN_BYTES_PER_THREAD = 256, 2**22
MIN_GAMES_WITH_BOTS = 64  # whose moves make a step several times as long
SHARE_PER_ROUND = 0.9
MAX_THREADS = 1024


def available_cores() -> int:
    """Return the number of cores on which this process may run."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grain_size(row_size: int, with_bots: bool) -> int:
    """Return the fewest games that are worth handing to a thread."""
    games = MIN_GAMES_WITH_BOTS if with_bots else MIN_GAMES_PER_THREAD
    return min(games, MIN_BYTES_PER_THREAD // row_size or 1)


def in_parts(work: Callable[[slice], int], count: int, threads: int, fewest: int) -> int:
    """Run `work` on slices of `range(count)`, some of them on this thread, and add the results.

    Each thread takes the next slice when it is free, so one that starts late holds nobody up.
    Only the last slice is shorter than `fewest`. Ctrl-C waits until all are done.
    """
    threads = min(threads, count // fewest)
    if threads <= 1:
        return work(slice(0, count))
    pending = iter(_slices(count, threads, fewest))

    def drain() -> int:
        return sum(map(work, pending))

    with signals_deferred():
        helpers = [_pool(os.getpid()).submit(drain) for _ in range(threads - 1)]
        try:
            total = drain()
        finally:
            started = [helper for helper in helpers if not helper.cancel()]
            wait(started)
        return total + sum(helper.result() for helper in started)


@functools.lru_cache(maxsize=16)
def _slices(count: int, threads: int, fewest: int) -> list[slice]:
    """Long slices first, to change over seldom, and short ones last, to finish together."""
    bounds = [0]
    while bounds[-1] < count:
        length = max(fewest, int((count - bounds[-1]) * SHARE_PER_ROUND / threads))
        bounds += [bounds[-1] + length * turn for turn in range(1, threads + 1)]
    return [slice(start, stop) for start, stop in itertools.pairwise(bounds) if start < count]


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process: a pool inherited through a fork has no threads and would hang."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="catan-diplo")
