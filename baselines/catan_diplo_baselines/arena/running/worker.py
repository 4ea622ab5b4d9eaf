"""Playing a run of a match's games, in this process or in another."""

import contextlib
import functools
import os
import sys
import threading
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.records import Records, deal_and_rotation, seats_held
from catan_diplo_baselines.arena.running import shuffling
from catan_diplo_baselines.arena.running.fingerprints import fingerprint_games, fingerprints_of
from catan_diplo_baselines.arena.targets import Targets
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine import kernels
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.inner_state import Labels, inner_state
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.engine.seeds import seed_games
from catan_diplo_env.core.refusals import for_another_process
from catan_diplo_env.core.state import Status
from catan_diplo_env.interfaces.recorder import Recorder

T = TypeVar("T")

ENGINES_KEPT = 16
GAMES_PER_CALL = 16  # of compiled code, which nothing interrupts
_UNPACKING = threading.Lock()


Columns = dict[str, NDArray[Any]]  # by game and seat


@dataclass(frozen=True)
class Moment:
    """Some games as a turn begins, or as they ended. Every array is by game first."""

    running: NDArray[np.bool_]
    states: NDArray[np.void]
    memories: Bytes
    statistics: Columns
    labels: Labels


Watch = Callable[[Iterator[Moment]], Columns]


@dataclass(frozen=True)
class Schedule:
    """How a match's games are dealt, what counts more columns, and which numbers are recorded."""

    seed: int
    rotate: bool = True
    watch: Watch | None = None
    recorded: Container[int] = ()
    targets: Targets | None = None
    shuffle: bool = False


class Played(NamedTuple):
    """A run of games, the seconds that they took, and any packed replays by game number."""

    records: Records
    seconds: float
    replays: Mapping[int, bytes]


@dataclass(frozen=True, eq=False)
class Job:
    """A match to be played. Pickled, it becomes a `_Parcel`.

    Attributes:
        large_batches: Whether to cut it into few runs, since other matches keep the workers busy.
        cancelled: Once it is set, the runs under way in this process raise `CancelledError`.
    """

    engine: Engine
    schedule: Schedule
    games: int
    large_batches: bool = False
    cancelled: threading.Event = field(default_factory=threading.Event)

    @property
    def in_python(self) -> bool:
        """Whether Python has work to do on a run's games together, as they are played."""
        return bool(self.engine.python_agents or self.schedule.watch)

    def warm_up(self) -> None:
        """Compile what the games need, so that workers find it in the cache."""
        needed = [kernels.start_games, kernels.write_results, fingerprint_games]
        if self.engine.python_agents:
            needed += [
                kernels.waiting_games,
                kernels.observe_games,
                kernels.are_legal,
                kernels.step_without_report,
            ]
        if any(agent.seeded for agent in self.engine.python_agents.values()):
            needed.append(seed_games)
        if self.schedule.watch:
            needed.append(kernels.play_turns)
        for kernel in needed:
            _ = kernel.run

    @functools.cached_property
    def _pickled_engine(self) -> bytes:
        try:
            return bytes(cloudpickle.dumps(self.engine))
        except Exception as error:  # an object's own pickling can raise anything
            raise TypeError(f"Agents must pickle to play in another process: {error}") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._pickled_engine, self.schedule, os.getpid())


@dataclass(frozen=True)
class _Parcel:
    """A job in transit. Only a worker opens it, and only once, however many runs it plays."""

    pickled_engine: bytes
    schedule: Schedule
    sender: int
    cancelled = threading.Event()  # never set: the sender does not wait for another process

    @property
    def engine(self) -> Engine:
        with _UNPACKING:
            return _unpacked(self.pickled_engine, self.sender)


@functools.lru_cache(ENGINES_KEPT)
def _unpacked(pickled_engine: bytes, sender: int) -> Engine:
    engine: Engine = cloudpickle.loads(pickled_engine)
    if sender != os.getpid():
        _set_torch_threads(1)
    return engine


@contextlib.contextmanager
def one_torch_thread() -> Iterator[None]:
    """Keep each network to the core of the worker that calls it."""
    before = _set_torch_threads(1)
    try:
        yield
    finally:
        _set_torch_threads(before)


def _set_torch_threads(count: int) -> int:
    """Return the number there were. If no agent has imported torch, there is nothing to set."""
    if (torch := sys.modules.get("torch")) is None:
        return count
    before: int = torch.get_num_threads()
    torch.set_num_threads(count)
    return before


@for_another_process()
def play_games(job: Job | _Parcel, start: int, stop: int) -> Played:
    """Play the games with these numbers."""
    engine, schedule, numbers = job.engine, job.schedule, np.arange(start, stop)
    teams, size = engine.setup.teams, engine.setup.team_size
    deals, rotations = deal_and_rotation(numbers, teams if schedule.rotate else 1)
    engine, positions = (
        shuffling.shuffled(engine, schedule.seed, deals) if schedule.shuffle else (engine, None)
    )
    replays: dict[int, bytes] = {}  # by row
    recorded = [number in schedule.recorded for number in range(start, stop)]
    if any(recorded):
        engine = engine.changed(listener=functools.partial(Recorder, replays.__setitem__))
    rows = dealt(engine, schedule, numbers)
    headers = engine.headers(rows)
    headers["recording_id"] *= np.array(recorded)
    began = time.perf_counter()
    if schedule.watch:
        watched = schedule.watch(_until(job.cancelled, _moments(engine, rows)))
    else:
        watched = {}
        _play_out(engine, rows, job.cancelled)
    wins = engine.results(rows, np.arange(len(rows)))
    seconds = time.perf_counter() - began
    statistics = engine.rules.statistics(engine.setup, rows[:, engine.state])
    by_seat = {"win": wins, "score": statistics["score"], **statistics, **watched}
    held = seats_held(rotations, teams, positions)
    by_game = np.arange(len(rows))[:, None]
    by_place = {name: _by_team(values, size)[by_game, held] for name, values in by_seat.items()}
    if schedule.targets:
        by_place |= schedule.targets.columns(engine.counts(rows) / size, held)
    truncated = headers["state"]["status"] == Status.TRUNCATED
    steps, keys = headers["steps"].astype(np.int64), fingerprints_of(engine, rows)
    by_number = {start + row: packed for row, packed in replays.items()}
    drawn = engine.specs(rows)[by_game, held] if size == 1 and engine.lineup.has_pools else None
    records = Records(by_place, truncated, steps, schedule.rotate, keys, positions, drawn)
    return Played(records, seconds, by_number)


def dealt(engine: Engine, schedule: Schedule, numbers: Integers) -> Bytes:
    """Return the rows of a match's games with these numbers, ready to be started."""
    teams, size = engine.setup.teams, engine.setup.team_size
    rows = engine.new_rows(len(numbers), schedule.seed)
    headers = engine.headers(rows)
    headers["index"], rotations = deal_and_rotation(numbers, teams if schedule.rotate else 1)
    headers["first_seat"] = rotations * size + size // 2  # one with comrades stands amid them
    return rows


def _play_out(engine: Engine, rows: Bytes, cancelled: threading.Event) -> None:
    """As `Engine.play_out`, but a few games at a time, so that Ctrl-C need not wait for all."""

    def parts(games: Integers) -> Iterator[slice]:
        starts = _until(cancelled, range(0, len(games), GAMES_PER_CALL))
        return (slice(start, start + GAMES_PER_CALL) for start in starts)

    def play(config: Bytes, rows: Bytes, games: Integers, actions: Integers) -> int:
        return sum(
            kernels.step_without_report.run(config, rows, games[p], actions[p])
            for p in parts(games)
        )

    games = np.arange(len(rows))
    for part in parts(games):
        kernels.start_games.run(engine.config, rows, games[part], True)
    engine.serve(rows, games, play)


def _until(cancelled: threading.Event, items: Iterable[T]) -> Iterator[T]:
    for item in items:
        if cancelled.is_set():
            raise CancelledError
        yield item


def _by_team(values: NDArray[Any], size: int) -> NDArray[Any]:
    return values if size == 1 else values.reshape(len(values), -1, size).mean(axis=2)


def _moments(engine: Engine, rows: Bytes) -> Iterator[Moment]:
    rules = engine.rules
    for running in engine.play_by_turns(rows):
        memories = rows[:, engine.state].copy()
        states = memories[:, : rules.state.dtype.itemsize].view(rules.state.dtype)[:, 0]
        statistics = rules.statistics(engine.setup, memories)
        yield Moment(running, states, memories, statistics, inner_state(engine, rows))
