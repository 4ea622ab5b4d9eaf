"""A run's folder, which is never overwritten and has one writer at a time."""

import itertools
from contextlib import ExitStack
from pathlib import Path

import safetensors

from catan_diplo_env.io.writing import PARTIAL
from catan_diplo_train.cli.parsing import dated, expanded
from catan_diplo_train.runs.locks import HOLDER_FILE, LOCK_FILE, lock
from catan_diplo_train.runs.settings import POLICY_ALONE

RUNS = Path("runs")
POLICY_FILE, CHECKPOINT_FILE = "policy.safetensors", "checkpoint.safetensors"
SETTINGS_FILE, EVALUATION_FILE = "settings.json", "evaluation.json"
REPLAY_FILE, EXPLOITABILITY_FILE = "evaluation.replay", "exploitability.json"
POSITIONS_FILE = "positions.json"
_LEFT_BY_AN_EARLY_KILL = (LOCK_FILE, HOLDER_FILE, CHECKPOINT_FILE + PARTIAL)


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
    if not resume:
        _require_unused(folder)
    elif not (has_run(folder) or _is_unused(folder)):
        raise FileNotFoundError(f"There is no run to resume in {folder}: {_lack_of(folder)}")
    return folder


def has_run(folder: Path) -> bool:
    """Say whether a folder has a checkpoint to go on from."""
    return (folder / CHECKPOINT_FILE).is_file()


def _lack_of(folder: Path) -> str:
    if not folder.is_dir():
        return f"it is a file. Name the run's folder, which has its {CHECKPOINT_FILE}"
    if (folder / POLICY_FILE).exists():
        return f"it has a policy but no {CHECKPOINT_FILE}. {POLICY_ALONE}"
    return f"it has no {CHECKPOINT_FILE}, and a new run needs an empty folder"


def _is_of(game: str, checkpoint: Path) -> bool:
    """A damaged file counts, so that it gets its message and no older run is taken instead."""
    try:
        with safetensors.safe_open(checkpoint, "pt") as file:
            return bool((file.metadata() or {}).get("game", "").rpartition("_v")[0] == game)
    except safetensors.SafetensorError:
        return True


def _is_unused(folder: Path) -> bool:
    if not folder.is_dir():
        return not folder.exists()
    return all(path.name in _LEFT_BY_AN_EARLY_KILL for path in folder.iterdir())


def _require_unused(folder: Path) -> None:
    if not _is_unused(folder):
        hint = ". To go on with it, add --resume" if has_run(folder) else ""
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
    """Keep other processes out of a folder until `claims` closes."""
    claims.enter_context(lock(folder))
