"""What the commands that play matches share: their flags, progress and output."""

import contextlib
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from cyclopts import Parameter
from rich.progress import Progress

from catan_diplo_train.cli.parsing import Options, Whole, expanded, plain_console, read_options

if TYPE_CHECKING:
    from catan_diplo_baselines.arena import Report
    from catan_diplo_baselines.arena.output.writeup import Writeup

R = TypeVar("R")

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
LOG_SECONDS = 10.0  # between lines of progress, where there is no terminal for a bar


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class WorkFlags:
    """Where to play, and how to print.

    Attributes:
        threads: By default, one for each core.
        scheduler: Play on the Dask cluster at this address, such as tcp://HOST:8786.
        json: Print JSON instead of tables.
    """

    threads: Whole | None = None
    scheduler: str | None = None
    json: bool = False


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class PlayFlags(WorkFlags):
    """Also which deals to play.

    Attributes:
        seed: The same seed gives the same games.
    """

    seed: Whole = 0


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags(PlayFlags):
    """Also what to play, and which files to write.

    Attributes:
        options: An option of the game, or history, autopilot, conduct_only or comrades, as
            NAME=VALUE. Repeatable.
        position: A JSON file with the position to start from, or a list of them.
        count: Count a social event, as KIND or KIND:CAUSE, by whom it is done to. May be repeated.
        csv: Write a row for each game to this file.
        plot: Draw the results in this .png, .svg or .pdf file.
        record: Add each distinct game to this replay file.
        record_games: Record only the first so many distinct games of each match.
    """

    options: Options = None
    position: Path | None = None
    count: Annotated[list[str] | None, Parameter(json_list=False)] = None
    csv: Path | None = None
    plot: Path | None = None
    record: Path | None = None
    record_games: Whole | None = None


def run_contest(contest: Callable[..., "Report"], total_games: int, flags: Flags) -> None:
    """Call one of the arena's functions with the shared keywords, and print and save its report."""
    from catan_diplo_baselines.arena import RecordingError

    options, (csv, plot) = read_options(flags.options), _files(flags)
    recording = {
        "record": flags.record and expanded(flags.record),
        "record_games": flags.record_games,
    }
    contest = partial(
        contest,
        seed=flags.seed,
        options=options,
        count=flags.count or (),
        position=flags.position and expanded(flags.position),
        **recording,
    )
    try:
        report, fault = with_workers(contest, total_games, flags), None
    except RecordingError as error:
        report, fault = error.report, f"Cannot write {error.filename}: {error.strerror}."
    writers = {csv: report.write_csv, plot: lambda path: _write_plot(report, path)}
    _print_and_save(
        report, flags.json, {path: write for path, write in writers.items() if path}, fault
    )


def _write_plot(report: "Report", path: Path) -> None:
    from catan_diplo_env.io.writing import replacing

    with replacing(path) as new:
        report.figure().savefig(new, format=path.suffix[1:].lower())


def write_up(
    contest: Callable[..., "Writeup"], total_games: int, out: Path, flags: WorkFlags
) -> None:
    """Run a study or a suite, and print and save its results, never over earlier ones."""
    from catan_diplo_baselines.arena.output.writeup import FILES

    out = expanded(out)
    if taken := [name for name in FILES if (out / name).exists()]:
        raise FileExistsError(f"{out} has a {taken[0]} already, and results are never overwritten")
    with _folder_for(out):
        check_writable(out / FILES[0])
        outcome = with_workers(contest, total_games, flags)
    _print_and_save(outcome, flags.json, {out: outcome.save})
    plain_console(stderr=True).print(f"Wrote {', '.join(FILES)} to {out}")


@contextlib.contextmanager
def _folder_for(out: Path) -> Iterator[None]:
    """Make a folder, and take it away again if nothing comes to fill it."""
    if out.exists() and not out.is_dir():
        raise NotADirectoryError(f"Cannot write in {out}: it is not a folder")
    new = [folder for folder in (out, *out.parents) if not folder.exists()]
    out.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        with contextlib.suppress(OSError):
            for folder in new:
                folder.rmdir()
        raise


def with_workers(contest: Callable[..., R], total_games: int, flags: WorkFlags) -> R:
    """Call a function that plays games with the threads or cluster asked for, showing progress."""
    from catan_diplo_baselines.arena import dask_executor

    with contextlib.ExitStack() as stack:
        remote = flags.scheduler is not None
        return contest(
            threads=flags.threads,
            executor=stack.enter_context(dask_executor(flags.scheduler or "")) if remote else None,
            progress=stack.enter_context(progress_bar(total_games)),
        )


def print_report(report: Any, as_json: bool) -> None:
    """Print something that has an `as_dict`, and that Rich can show."""
    if as_json:
        print(json.dumps(report.as_dict(), indent=2), flush=True)
    else:
        plain_console().print(report, soft_wrap=False)


def _print_and_save(
    report: "Report | Writeup",
    as_json: bool,
    writers: Mapping[Path, Callable[[Path], None]],
    earlier_fault: str | None = None,
) -> None:
    try:
        print_report(report, as_json)
    finally:
        faults = [earlier_fault, *(_save(write, path) for path, write in writers.items())]
    if any(faults):
        raise OSError(" ".join(filter(None, faults)))


def _files(flags: Flags) -> tuple[Path | None, Path | None]:
    csv, plot = (path and expanded(path) for path in (flags.csv, flags.plot))
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise ValueError(f"A plot's name ends in one of {', '.join(PLOT_SUFFIXES)}, unlike {plot}")
    for path in filter(None, (csv, plot)):
        check_writable(path)
    paths = [expanded(path).resolve() for path in (csv, plot, flags.record) if path]
    if shared := [path for path in paths if paths.count(path) > 1]:
        raise ValueError(f"--csv, --plot and --record need a file each, not both {shared[0]}")
    return csv, plot


def check_writable(path: Path) -> None:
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
def progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    errors = plain_console(stderr=True)
    due: float | None = None  # counted from the first game, since compiling may come before it
    bar = Progress(console=errors, transient=True, disable=not errors.is_terminal)
    task = bar.add_task("Playing", total=total)

    def advance(games: int) -> None:
        nonlocal due
        bar.advance(task, games)
        now, state = time.monotonic(), bar.tasks[0]
        if due is None:
            due = now + LOG_SECONDS
        if bar.disable and now >= due:
            due = now + LOG_SECONDS
            errors.print(f"{state.percentage:.0f}%: {state.completed:,} of {total:,} games")

    with bar:
        yield advance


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
