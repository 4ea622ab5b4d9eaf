"""fastcatan in a process of its own: it deals, rolls, judges, and thinks for the bots."""

import pickle
import subprocess
from pathlib import Path
from typing import Any

from lockstep.snapshot import Snapshot

BENCHMARKS = Path(__file__).parent.parent


class Referee:
    """The caller's end of `server.py`, whose process ends when this one does."""

    def __init__(self, python: Path) -> None:
        command = [python, "-E", "-m", "lockstep.server"]
        self._process: Any = subprocess.Popen(
            command, cwd=BENCHMARKS, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def reset(self, seed: int) -> Snapshot:
        """Deal a new game."""
        return Snapshot(self._call("reset", seed))

    def step(self, action: int) -> Snapshot:
        """Play one of fastcatan's actions. It ignores an illegal one."""
        return Snapshot(self._call("step", action))

    def decide(self, player: int, depth: int) -> int:
        """Return AlphaBeta's choice for one of fastcatan's players."""
        return self._call("decide", player, depth)

    def _call(self, *request: object) -> Any:
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError):
            raise OSError(f"fastcatan stopped with status {self._process.wait()}") from None
