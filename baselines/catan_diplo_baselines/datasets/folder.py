"""A data set's folder: a .npy file for each array, and a JSON file that describes them."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Final, Literal

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from pydantic import Field

from catan_diplo_baselines.datasets.episode import Arrays, Episode
from catan_diplo_env.core.concurrency.signals import signals_deferred
from catan_diplo_env.core.engine.label_table import Column
from catan_diplo_env.core.validation import Model, validated
from catan_diplo_env.interfaces.replay import PathLike
from catan_diplo_env.io.json_files import read_json
from catan_diplo_env.io.writing import write_json, writing_to

FORMAT: Final = "catan-diplo-dataset-1"
DESCRIPTION = "dataset.json"
INNER_STATE = "inner_state"
LABEL = r"^\w+\.\w+$"  # which can name a file
DESCRIPTION_ROOM = 2**16  # bytes that are set aside for it, in case the disk fills up
BY_DECISION = (
    *("observations", "masks", "actions", "rewards", "terminated", "truncated"),
    *("seats", "turns", "episodes", "specs"),
)
BY_EPISODE = ("episode_starts", "results", "scores", "final_observations")


class Description(Model):
    """What dataset.json holds."""

    format: Literal["catan-diplo-dataset-1"]
    game: str
    options: dict[str, Any]
    seed: int | None
    decisions: int
    episodes: int
    spec_names: list[str]
    labels: list[Annotated[str, Field(pattern=LABEL)]]


@dataclass(frozen=True, repr=False)
class Dataset:
    """Decisions in the order of play, one episode after another. The arrays are memory-mapped.

    Forced moves are left out. Along an axis that is "from the observer", 0 is the seat that
    decides and 1 the next one, as in its observation.

    Attributes:
        game: A title, such as "catan_v0".
        options: Those with which the games were played. From replays, the first game's.
        seed: The seed of the deals, or None for replays.
        spec_names: The agents' specs, in alphabetical order. In a replay one may be "learner".
        observations: uint8 (decisions, size).
        masks: int8 (decisions, actions).
        actions: int64 (decisions,).
        rewards: float32 (decisions,). A seat's result comes with its last decision.
        terminated: bool (decisions,), true for each seat's last decision in a finished game.
        truncated: bool (decisions,), likewise in a game that was cut off.
        seats: int16 (decisions,), who decided.
        turns: int32 (decisions,), the turns finished by then.
        episodes: int64 (decisions,), the game's number.
        specs: int32 (decisions, seats from the observer), an index into `spec_names`.
        inner_state: By a name such as "avenger.sanction", float32 (decisions, seats from the
            observer), with a last axis from the observer too if it is held toward each seat. It
            is NaN for a seat without that part.
        episode_starts: int64 (episodes,), the first decision of each.
        results: float32 (episodes, seats).
        scores: float32 (episodes, seats).
        final_observations: uint8 (episodes, seats, size).
    """

    game: str
    options: dict[str, Any]
    seed: int | None
    spec_names: list[str]
    observations: NDArray[np.uint8]
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    seats: NDArray[np.int16]
    turns: NDArray[np.int32]
    episodes: NDArray[np.int64]
    specs: NDArray[np.int32]
    episode_starts: NDArray[np.int64]
    results: NDArray[np.float32]
    scores: NDArray[np.float32]
    final_observations: NDArray[np.uint8]
    inner_state: dict[str, NDArray[np.float32]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.actions)

    def __repr__(self) -> str:
        return f"<{len(self):,} decisions in {len(self.results):,} games of {self.game}>"

    def trajectories(self) -> Iterator[NDArray[np.int64]]:
        """Yield, for each seat of each episode in turn, the indexes of its decisions."""
        for start, stop in zip(
            self.episode_starts, [*self.episode_starts[1:], len(self)], strict=True
        ):
            seats = self.seats[start:stop]
            yield from (start + np.flatnonzero(seats == seat) for seat in np.unique(seats))


def read(folder: PathLike) -> Dataset:
    """Open a data set. Nothing is read into memory until it is used.

    Args:
        folder: What `write`, `write_replays` or `catan-diplo dataset` made.

    Returns:
        Its arrays, which are read-only.

    Raises:
        FileNotFoundError: If there is no data set, or one of its files is missing.
        ValueError: If a file is damaged or cut off.

    Example:
        ```python
        from catan_diplo_baselines import datasets

        datasets.write("catan", ["planner", "greedy"], "games", games=4)
        data = datasets.read("games")
        print(data.observations.shape, data.spec_names[data.specs[0, 0]])
        ```
    """
    path = Path(folder).expanduser()
    if not (path / DESCRIPTION).is_file():
        raise FileNotFoundError(f"There is no data set in {path}: it has no {DESCRIPTION}")
    about = validated(Description, read_json(path / DESCRIPTION), str(path / DESCRIPTION))
    arrays = {name: _mapped(path, name, about.decisions) for name in BY_DECISION}
    arrays |= {name: _mapped(path, name, about.episodes) for name in BY_EPISODE}
    labels = {
        name: _mapped(path, f"{INNER_STATE}/{name}", about.decisions) for name in about.labels
    }
    return Dataset(
        about.game, about.options, about.seed, about.spec_names, **arrays, inner_state=labels
    )


def _mapped(folder: Path, name: str, rows: int) -> Any:
    path = folder / f"{name}.npy"
    try:
        array = npy.open_memmap(path, "r")
    except ValueError as error:
        raise ValueError(f"{path} is cut off, or is not an array ({error})") from None
    if array.shape[:1] != (rows,):
        raise ValueError(f"{path} has the shape {array.shape}, and should have {rows:,} rows")
    return array


class _GrowingArray:
    """A .npy file to which rows are added. NumPy pads its header so that the length can grow."""

    def __init__(self, file: BinaryIO, like: NDArray[Any]) -> None:
        self._file, self._like, self.rows = file, like[:0].copy(), 0
        self._write_header()
        self._start = file.tell()

    def add(self, rows: NDArray[Any]) -> None:
        rest = np.ascontiguousarray(rows).reshape(-1).view(np.uint8).data
        while rest:
            rest = rest[self._file.write(rest) :]

    def finish(self) -> None:
        """Keep the first `rows`, and drop whatever follows."""
        row = self._like.itemsize * int(np.prod(self._like.shape[1:]))
        self._file.truncate(self._start + self.rows * row)
        self._file.seek(0)
        self._write_header()

    def _write_header(self) -> None:
        header = npy.header_data_from_array_1_0(self._like)
        npy.write_array_header_1_0(
            self._file, header | {"shape": (self.rows, *self._like.shape[1:])}
        )


def require_unused(folder: PathLike) -> Path:
    """Return the path of a folder that is empty or not there."""
    path = Path(folder).expanduser()
    if path.exists() and (not path.is_dir() or os.listdir(path)):  # noqa: PTH208
        raise FileExistsError(f"{path} is not an empty folder, and data is never overwritten")
    return path


def write_episodes(
    episodes: Iterable[Episode],
    folder: Path,
    columns: Sequence[Column],
    about: dict[str, Any],
    progress: Callable[[int], object],
) -> Dataset:
    """Write episodes as they come. If anything stops that, the whole ones remain a data set."""
    files, names = dict[str, _GrowingArray](), about["spec_names"]
    with writing_to(folder), contextlib.ExitStack() as stack:
        try:
            for number, episode in enumerate(episodes):
                first = files["actions"].rows if files else 0
                arrays = episode.arrays(number, first, names, columns)
                files = files or _opened(folder, arrays, stack)
                _add(arrays, files)
                progress(1)
        finally:
            if files:
                _finish(folder, files, about)
    return read(folder)


def _opened(folder: Path, arrays: Arrays, stack: contextlib.ExitStack) -> dict[str, _GrowingArray]:
    files = {}
    for name, parts in arrays.items():
        (path := folder / f"{name}.npy").parent.mkdir(parents=True, exist_ok=True)
        files[name] = _GrowingArray(stack.enter_context(path.open("xb", buffering=0)), parts[0])
    (folder / DESCRIPTION).write_bytes(b" " * DESCRIPTION_ROOM)
    return files


def _add(arrays: Arrays, files: dict[str, _GrowingArray]) -> None:
    for name, parts in arrays.items():
        for part in parts:
            files[name].add(part)
    with signals_deferred():
        for name, parts in arrays.items():
            files[name].rows += sum(map(len, parts))


def _finish(folder: Path, files: dict[str, _GrowingArray], about: dict[str, Any]) -> None:
    labels = [name.partition("/")[2] for name in files if name.startswith(INNER_STATE)]
    counts = {"decisions": files["actions"].rows, "episodes": files["results"].rows}
    with signals_deferred():
        for file in files.values():
            file.finish()
        (folder / DESCRIPTION).unlink()
        write_json(folder / DESCRIPTION, {"format": FORMAT, **counts, "labels": labels, **about})
