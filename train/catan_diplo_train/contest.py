"""What the commands `arena`, `compare` and `ladder` share: their flags, progress and output."""

import contextlib
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import Parameter
from rich.progress import Progress

from catan_diplo_train.terminal import Options, plain_console, read_options

if TYPE_CHECKING:
    from catan_diplo_baselines.arena import Report

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
LOG_SECONDS = 10.0  # between lines of progress, where there is no terminal for a bar


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags:
    """How to play, and what to do with the results.

    Attributes:
        seed: The same seed gives the same games.
        options: An option of the game, as NAME=VALUE. May be repeated.
        threads: By default, one for each core.
        scheduler: Play on the Dask cluster at this address, such as tcp://HOST:8786.
        json: Print JSON instead of tables.
        csv: Write a row for each game to this file.
        plot: Draw the results in this .png, .svg or .pdf file.
    """

    seed: int = 0
    options: Options = None
    threads: int | None = None
    scheduler: str | None = None
    json: bool = False
    csv: Path | None = None
    plot: Path | None = None


def hold(contest: Callable[..., "Report"], total_games: int, flags: Flags) -> None:
    """Call one of the arena's functions with the shared keywords, and give out its report."""
    from catan_diplo_baselines.arena import dask_executor

    options, (csv, plot) = read_options(flags.options), _files(flags)
    with contextlib.ExitStack() as stack:
        remote = flags.scheduler is not None
        report = contest(
            seed=flags.seed,
            options=options,
            threads=flags.threads,
            executor=stack.enter_context(dask_executor(flags.scheduler or "")) if remote else None,
            progress=stack.enter_context(_progress(total_games)),
        )
    try:
        _print(report, flags.json)
    finally:
        writers = {csv: report.write_csv, plot: lambda path: report.figure().savefig(path)}
        faults = [_save(write, path) for path, write in writers.items() if path]
    if any(faults):
        raise OSError(" ".join(filter(None, faults)))


def _files(flags: Flags) -> tuple[Path | None, Path | None]:
    try:
        csv, plot = (path and path.expanduser() for path in (flags.csv, flags.plot))
    except RuntimeError:
        raise ValueError("A path that starts with ~ names no known home folder") from None
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise ValueError(f"A plot's name ends in one of {', '.join(PLOT_SUFFIXES)}, unlike {plot}")
    for path in filter(None, (csv, plot)):
        _check_writable(path)
    if csv and plot and csv.resolve() == plot.resolve():
        raise ValueError(f"--csv and --plot need a file each, not both {csv}")
    return csv, plot


def _check_writable(path: Path) -> None:
    """Leave a file that is there as it is, and none that was not."""
    try:
        if not path.exists():
            path.touch()
            path.resolve().unlink()
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}") from None
    if path.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder")
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(f"Cannot write {path}: it is read-only")


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    errors, due = plain_console(stderr=True), time.monotonic() + LOG_SECONDS
    bar = Progress(console=errors, transient=True, disable=not errors.is_terminal)
    task = bar.add_task("Playing", total=total)

    def advance(games: int) -> None:
        nonlocal due
        bar.advance(task, games)
        if bar.disable and time.monotonic() >= due:
            due = time.monotonic() + LOG_SECONDS
            errors.print(f"{bar.tasks[0].percentage:.0f}%: {bar.tasks[0].completed:,} games")

    with bar:
        yield advance


def _print(report: "Report", as_json: bool) -> None:
    if as_json:
        print(json.dumps(report.as_dict(), indent=2), flush=True)
    else:
        plain_console().print(report, soft_wrap=False)


def _save(write: Callable[[Path], None], path: Path) -> str | None:
    """Write a file, or else a copy among the temporary files. Return what went wrong."""
    try:
        write(path)
    except OSError as error:
        fault = f"Cannot write {path}: {error.strerror or error}."
        with contextlib.suppress(OSError):
            spare = Path(tempfile.mkdtemp(prefix="catan-diplo-"), path.name)
            write(spare)
            fault += f" It is in {spare} instead."
        return fault
    return None
