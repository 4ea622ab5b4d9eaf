"""Adding a contest's games to a replay file while it is played."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from catan_diplo_baselines.arena.running.dispatch import Chunk
from catan_diplo_baselines.arena.running.worker import Job, Recorded
from catan_diplo_env.interfaces.replay import ReplayFile

if TYPE_CHECKING:
    from catan_diplo_baselines.arena.report import Report


class RecordingError(OSError):
    """A contest was played to its end, but not all of its games could be recorded.

    Attributes:
        report: What `play`, `compare` or `ladder` would have returned.
    """

    report: "Report"


class Recording:
    """Writes each distinct game once, in order, as soon as the chunks before its own are in.

    Attributes:
        fault: Why a game could not be written. No other is tried after it.
    """

    def __init__(self, file: ReplayFile, jobs: Sequence[Job], games_per_match: int) -> None:
        self.fault: OSError | None = None
        self._file, self._limit = file, games_per_match
        self._matches = {job: number for number, job in enumerate(jobs)}
        self._due = (0, 0)  # a match, and the first game of a chunk
        self._waiting: dict[tuple[int, int], tuple[Chunk, Sequence[Recorded]]] = {}
        self._written: set[int] = set()  # fingerprints
        self._counts = Counter[Job]()

    def add(self, chunk: Chunk, games: Sequence[Recorded]) -> None:
        """Take the recorded games of a finished chunk."""
        self._waiting[self._matches[chunk.job], chunk.start] = chunk, games
        while self._due in self._waiting:
            self._write_chunk(self._due)

    def close(self) -> None:
        """Write the chunks that wait for one that will not come."""
        for place in sorted(self._waiting):
            self._write_chunk(place)

    def _write_chunk(self, place: tuple[int, int]) -> None:
        chunk, games = self._waiting[place]
        for game in games:
            self._write(chunk.job, game)
        del self._waiting[place]
        match = self._matches[chunk.job]
        self._due = (match, chunk.stop) if chunk.stop < chunk.job.games else (match + 1, 0)

    def _write(self, job: Job, game: Recorded) -> None:
        if self.fault or game.fingerprint in self._written or self._counts[job] == self._limit:
            return
        self._written.add(game.fingerprint)
        self._counts[job] += 1
        try:
            self._file.add(game.packed)
        except OSError as error:
            self.fault = error
