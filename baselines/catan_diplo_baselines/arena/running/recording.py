"""Adding a contest's games to a replay file while it is played."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor

from catan_diplo_baselines.arena.results import Report
from catan_diplo_baselines.arena.running.dispatch import Chunk, record_again
from catan_diplo_baselines.arena.running.worker import Job, Played
from catan_diplo_env.interfaces.replay import ReplayFile

Place = tuple[int, int]  # a match, and the first game of a chunk


class RecordingError(OSError):
    """A contest was played to its end, but not all of its games could be recorded.

    Attributes:
        report: What `play`, `compare` or `ladder` would have returned.
    """

    report: Report


class Recording:
    """Writes each distinct game once, in order, as soon as the chunks before its own are in.

    Recording is slow, so under a limit only a match's first games are played with a recorder. If
    copies leave too few of them, `finish` plays the missing games again, after the contest.

    Attributes:
        fault: Why a game could not be written. No other is tried after it.
    """

    def __init__(self, file: ReplayFile, jobs: Sequence[Job], games_per_match: int) -> None:
        self.fault: OSError | None = None
        self._file, self._limit = file, games_per_match
        self._matches = {job: number for number, job in enumerate(jobs)}
        self._due: Place = (0, 0)
        self._waiting: dict[Place, tuple[Chunk, Played]] = {}
        self._written: set[int] = set()  # fingerprints
        self._counted: dict[Job, set[int]] = {job: set() for job in jobs}  # towards the limit

    def add(self, chunk: Chunk, played: Played) -> None:
        """Take a finished chunk."""
        self._waiting[self._matches[chunk.job], chunk.start] = chunk, played
        while self._due in self._waiting and not self._missing(self._due):
            self._write_chunk(self._due, {})

    def finish(self, executor: Executor | None) -> None:
        """Write the rest, once all results are in.

        A callable with a state of its own may play another game the second time, which is left out.
        """
        for place in sorted(self._waiting):
            (chunk, _), missing = self._waiting[place], self._missing(place)
            again = record_again(executor, chunk, missing) if missing else ()
            self._write_chunk(place, dict(again))

    def close(self) -> None:
        """Write the games that wait for one that will not come."""
        for place in sorted(self._waiting):
            self._write_chunk(place, {})

    def _wanted(self, place: Place) -> dict[int, int]:
        """By fingerprint, the numbers of the games that are new to the match, up to the limit."""
        chunk, played = self._waiting[place]
        counted, wanted = self._counted[chunk.job], dict[int, int]()
        for number, fingerprint in enumerate(played.records.keys.tolist(), chunk.start):
            if self.fault or len(counted) + len(wanted) == self._limit:
                break
            if fingerprint not in counted:
                wanted.setdefault(fingerprint, number)
        return wanted

    def _missing(self, place: Place) -> list[int]:
        """The numbers of the games that are to be written, and have no replay."""
        replays, wanted = self._waiting[place][1].replays, self._wanted(place).items()
        return [
            n for fingerprint, n in wanted if n not in replays and fingerprint not in self._written
        ]

    def _write_chunk(self, place: Place, played_again: Mapping[int, bytes]) -> None:
        (chunk, played), wanted = self._waiting[place], self._wanted(place)
        for fingerprint, number in wanted.items():
            self._counted[chunk.job].add(fingerprint)
            if packed := played.replays.get(number) or played_again.get(fingerprint):
                self._write(fingerprint, packed)
        del self._waiting[place]
        match = self._matches[chunk.job]
        self._due = (match, chunk.stop) if chunk.stop < chunk.job.games else (match + 1, 0)

    def _write(self, fingerprint: int, packed: bytes) -> None:
        if self.fault or fingerprint in self._written:
            return
        self._written.add(fingerprint)
        try:
            self._file.add(packed)
        except OSError as error:
            self.fault = error
