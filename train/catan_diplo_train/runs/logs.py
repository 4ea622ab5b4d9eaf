"""Showing how training goes: in TensorBoard, and as a bar or a line for each tenth of the run."""

import time
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from catan_diplo_env.io.writing import writing_to

RECENT_GAMES = 400  # against each opponent, for the bar
WIN_RATE = "win_rate/"


class RunLogger:
    """A run's logs. TensorBoard hides what an earlier stretch logged after the step `since`.

    It writes each update's values at once. A `SummaryWriter` would leave them to a thread, which
    loses its queue in a kill, and on a full disk dies with a traceback.
    """

    def __init__(self, folder: Path, since: int | None, console: Console) -> None:
        self._path = folder / f"events.out.tfevents.{time.time():.6f}"
        self._write(file_version="brain.Event:2")
        if since is not None:
            self._write(step=since and since + 1, session_log=SessionLog(status=SessionLog.START))
        columns = (BarColumn(20), TaskProgressColumn(), TimeElapsedColumn())
        text = TextColumn("{task.description}", markup=False)
        self._bar = Progress(*columns, text, console=console, disable=not console.is_terminal)
        self._task, self._tenths = self._bar.add_task("", total=1), 0
        self._wins: dict[str, deque[float]] = {}

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def log(self, values: Mapping[str, list[float]], steps: int, done: float) -> None:
        """Log the mean of each name's values."""
        means = [Summary.Value(tag=name, simple_value=fmean(own)) for name, own in values.items()]
        self._write(step=steps, summary=Summary(value=means))
        for name, own in values.items():
            if name.startswith(WIN_RATE):
                opponent = name.removeprefix(WIN_RATE)
                self._wins.setdefault(opponent, deque(maxlen=RECENT_GAMES)).extend(own)
        rates = ", ".join(f"{fmean(wins):.0%} against {name}" for name, wins in self._wins.items())
        text = f"{steps:,} decisions" + (f", winning {rates}" if rates else "")
        self._bar.update(self._task, completed=done, description=text)
        if self._bar.disable and int(10 * done) > self._tenths:
            self._tenths = int(10 * done)
            self._bar.console.print(f"{done:.0%}: {text}")

    def _write(self, **fields: object) -> None:
        with writing_to(self._path), self._path.open("ab") as file:
            RecordWriter(file).write(Event(wall_time=time.time(), **fields).SerializeToString())
