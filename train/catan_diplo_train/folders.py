"""A run's folder, which is never overwritten and has one writer at a time."""

import itertools
from contextlib import ExitStack
from pathlib import Path

import filelock
import safetensors

from catan_diplo_env.interfaces.writing import PARTIAL
from catan_diplo_train.terminal import dated, expanded

RUNS = Path("runs")
POLICY_FILE, CHECKPOINT_FILE, LOCK_FILE = "policy.safetensors", "checkpoint.safetensors", ".lock"
SETTINGS_FILE, EVALUATION_FILE = "settings.json", "evaluation.json"
REPLAY_FILE = "evaluation.replay"


def choose(game: str, out: Path | str | None, resume: bool) -> Path:
    """Return the folder for a new run, or that of the run to resume. Nothing is written yet."""
    if out is None and not resume:
        return dated(RUNS, game)
    if out is None:
        found = (path for path in RUNS.glob(f"*/{CHECKPOINT_FILE}") if _is_of(game, path))
        if not (latest := max(found, key=lambda path: path.stat().st_mtime, default=None)):
            raise FileNotFoundError(f"There is no run of {game} in {RUNS}: name one with --out")
        return latest.parent
    folder = expanded(Path(out))
    if resume and not (folder / CHECKPOINT_FILE).is_file():
        raise FileNotFoundError(
            f"There is no run to resume in {folder}: it has no {CHECKPOINT_FILE}"
        )
    if not resume:
        _require_unused(folder)
    return folder


def _is_of(game: str, checkpoint: Path) -> bool:
    """A damaged file counts, so that it gets its message and no older run is taken instead."""
    try:
        with safetensors.safe_open(checkpoint, "pt") as file:
            return bool((file.metadata() or {}).get("game", "").rpartition("_v")[0] == game)
    except safetensors.SafetensorError:
        return True


def _require_unused(folder: Path) -> None:
    spare = (LOCK_FILE, CHECKPOINT_FILE + PARTIAL)  # all that a kill at the very start leaves
    if folder.exists() and (
        not folder.is_dir() or any(p.name not in spare for p in folder.iterdir())
    ):
        hint = ". To go on with it, add --resume" if (folder / CHECKPOINT_FILE).exists() else ""
        raise FileExistsError(
            f"{folder} is not an empty folder, and a run is never overwritten{hint}"
        )


def begin(folder: Path, renamable: bool, claims: ExitStack) -> Path:
    """Make the folder. If we named it, and another run has just taken the name, add a number."""
    name = folder.name
    for number in itertools.count(2):
        try:
            folder.mkdir(parents=True, exist_ok=not renamable)
            break
        except FileExistsError:
            if not folder.is_dir():
                raise
            folder = folder.with_name(f"{name}-{number}")
    claim(folder, claims)
    _require_unused(folder)
    return folder


def claim(folder: Path, claims: ExitStack) -> None:
    """Keep other processes out of a folder until `claims` closes, or this one dies."""
    try:
        claims.enter_context(filelock.FileLock(folder / LOCK_FILE, timeout=0))
    except filelock.Timeout:
        raise FileExistsError(f"Another process is training in {folder}") from None
