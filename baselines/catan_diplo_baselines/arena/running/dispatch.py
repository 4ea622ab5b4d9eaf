"""Cutting matches into chunks, and sharing those among workers.

A game follows from the seed and its number, so no cut and no order can change a result.
"""

import contextlib
import itertools
import math
import random
import statistics
import threading
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import replace
from typing import NamedTuple

from catan_diplo_baselines.arena.records import Records
from catan_diplo_baselines.arena.running.worker import Job, Played, play_games

Progress = Callable[[int], object]

CHUNK_SECONDS = 0.2
CHUNKS_PER_WORKER = 4
MAX_CHUNK_BYTES = 2**25
MIN_PENDING = 256  # an executor does not say how many workers it has
PYTHON_CHUNKS = 8  # few, because Python costs most per call and little per game
PYTHON_CHUNK_GAMES = (16, 512)
LARGE_BATCH_GAMES = 256  # at most. A network gains little from more


class Chunk(NamedTuple):
    """A run of one match's games."""

    job: Job
    start: int
    stop: int


def run(
    jobs: Sequence[Job],
    executor: Executor | None,
    workers: int,
    progress: Progress,
    record: Callable[[Chunk, Played], None] | None,
    secret_order: bool = False,
) -> list[Records]:
    """Play every job's games, on this thread if there is no executor.

    `record` gets each chunk as it finishes. Its recorded games are not kept here. In a
    `secret_order` the chunks of all jobs are mixed, so that an agent cannot tell the job from the
    number of games that it has played.
    """
    done: dict[Job, dict[int, Played]] = {job: {} for job in jobs}

    def collect(chunks: Iterable[Chunk]) -> None:
        if secret_order:
            random.SystemRandom().shuffle(chunks := list(chunks))
        with contextlib.closing(_finished(iter(chunks), executor, workers)) as finished:
            for chunk, played in finished:
                done[chunk.job][chunk.start] = played._replace(replays={})
                if record:
                    record(chunk, played)
                progress(chunk.stop - chunk.start)

    for job in jobs:
        job.warm_up()
    try:
        collect(chunk for job in jobs for chunk in _trials(job, workers))
        paces = {job: [trial.seconds for trial in done[job].values()] for job in jobs}
        collect(chunk for job in jobs for chunk in _rest(job, paces[job], workers))
    finally:
        for job in jobs:
            job.cancelled.set()
    return [Records.joined([own[start].records for start in sorted(own)]) for own in done.values()]


def record_again(
    executor: Executor | None, chunk: Chunk, numbers: Collection[int]
) -> Iterator[tuple[int, bytes]]:
    """Play some games of a finished chunk a second time, and yield each fingerprint and replay."""
    schedule = replace(chunk.job.schedule, recorded=frozenset(numbers))
    job = replace(chunk.job, schedule=schedule, cancelled=threading.Event())
    # A network's rounding depends on its batch, so it needs the whole chunk again.
    start, stop = (chunk.start, chunk.stop) if job.in_python else (min(numbers), max(numbers) + 1)
    try:
        [(_, played)] = _finished(iter([Chunk(job, start, stop)]), executor, 1)
    finally:
        job.cancelled.set()
    for number, packed in sorted(played.replays.items()):
        yield int(played.records.keys[number - start]), packed


def _trials(job: Job, workers: int) -> list[Chunk]:
    """One game for each worker, to learn how long a game takes."""
    count = 0 if job.in_python else min(workers, job.games)
    return [Chunk(job, number, number + 1) for number in range(count)]


def _rest(job: Job, trial_seconds: Sequence[float], workers: int) -> Iterator[Chunk]:
    if job.in_python:
        size = _batch_size(job)
    else:
        in_time = CHUNK_SECONDS / max(statistics.median_low(trial_seconds), 1e-9)
        size = int(min(in_time, job.games / (CHUNKS_PER_WORKER * workers)))
    size = max(1, min(size, MAX_CHUNK_BYTES // job.engine.row_size))
    for start in range(len(trial_seconds), job.games, size):
        yield Chunk(job, start, min(start + size, job.games))


def _batch_size(job: Job) -> int:
    """A network's rounding depends on its batch, so this size must follow from the match alone."""
    if job.large_batches:
        return math.ceil(job.games / math.ceil(job.games / LARGE_BATCH_GAMES))
    least, most = PYTHON_CHUNK_GAMES
    return min(most, max(least, math.ceil(job.games / PYTHON_CHUNKS)))


def _finished(
    chunks: Iterator[Chunk], executor: Executor | None, workers: int
) -> Generator[tuple[Chunk, Played], None, None]:
    """Yield chunks as they finish. Whatever ends this early cancels those that have not begun."""
    if executor is None:
        yield from ((chunk, play_games(*chunk)) for chunk in chunks)
        return
    pending: dict[Future[Played], Chunk] = {}
    limit = max(MIN_PENDING, CHUNKS_PER_WORKER * workers)
    try:
        while True:
            for chunk in itertools.islice(chunks, limit - len(pending)):
                pending[executor.submit(play_games, *chunk)] = chunk
            if not pending:
                return
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()
    finally:
        for future in pending:
            future.cancel()
