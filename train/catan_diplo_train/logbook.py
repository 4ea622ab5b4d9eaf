"""Showing how training goes: in TensorBoard, and as a bar or a line for each tenth of the run."""

from collections import deque
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from torch.utils.tensorboard import SummaryWriter

RECENT_GAMES = 400  # against each opponent, for the bar
WIN_RATE = "win_rate/"


class Logbook:
    """A run's logs. TensorBoard hides what an earlier stretch logged after the step `since`."""

    def __init__(self, folder: Path, since: int | None, console: Console) -> None:
        self._writer = SummaryWriter(str(folder), purge_step=since and since + 1, flush_secs=10)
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
        self._writer.close()

    def note(self, values: Mapping[str, list[float]], steps: int, done: float) -> None:
        """Log the mean of each name's values."""
        for name, own in values.items():
            self._writer.add_scalar(name, fmean(own), steps)
            if name.startswith(WIN_RATE):
                opponent = name.removeprefix(WIN_RATE)
                self._wins.setdefault(opponent, deque(maxlen=RECENT_GAMES)).extend(own)
        rates = ", ".join(f"{fmean(wins):.0%} against {name}" for name, wins in self._wins.items())
        text = f"{steps:,} decisions" + (f", winning {rates}" if rates else "")
        self._bar.update(self._task, completed=done, description=text)
        if self._bar.disable and int(10 * done) > self._tenths:
            self._tenths = int(10 * done)
            self._bar.console.print(f"{done:.0%}: {text}")
