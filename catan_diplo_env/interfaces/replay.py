"""A recorded game, and the file that holds such games.

The file is gzip, with one member for each game, which is one line of JSON. So games are added to
its end, by any number of processes, and an accident leaves the earlier ones whole.
"""

import errno
import gzip
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self, TypeVar

from pydantic import Field, model_validator

from catan_diplo_env import games
from catan_diplo_env.core.outlook import STRONGEST
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import MAX_SEED, IllegalActionError, Model, brief, validated
from catan_diplo_env.interfaces.game import Game
from catan_diplo_env.io.json_files import BrokenOffError, Document, documents_in, is_gzip
from catan_diplo_env.io.locking import appending_to
from catan_diplo_env.io.writing import append_whole

FORMAT: Final = "catan-diplo-replay-1"
_FAMILY = "catan-diplo-replay-"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

T = TypeVar("T")

Many = Annotated[list[T], Field(fail_fast=True)]  # or a million faults would each be described
PathLike = str | os.PathLike[str]
Count = Annotated[int, Field(ge=0)]
Word = Annotated[int, Field(ge=0, le=MAX_SEED)]
Strength = Annotated[int, Field(ge=-STRONGEST, le=STRONGEST)]
Ending = Literal["finished", "truncated", "forfeited", "unfinished"]
Feelings = dict[str, float | Many[float] | str]


class Player(Model):
    """Who held a seat. A learner has no spec."""

    spec: str | None
    version: str | None


class Change(Model):
    """What was new in a bot's mind after so many actions: labels by name, and its `words`."""

    step: Count
    seat: Count
    values: Feelings


class Thought(Model):
    """What a policy made of its decision after so many actions.

    Attributes:
        chances: Its likeliest actions, each with its chance. The first is the one that it took.
    """

    step: Count
    seat: Count
    value: float
    chances: Many[tuple[Count, float]] = Field(min_length=1)


class Replay(Model):
    """One game. It needs none of its agents to be played again.

    Attributes:
        game: A title, such as "catan_v0".
        position: As the game began.
        chance: The key and the offset of the random stream by then.
        seats: Who played each of the `actions`. Forced moves are among them.
        expressions: By the number of actions before them, where a game takes in what its bots
            feel: a seat, its anxiety, its emotion in percent, and what it shows.
        scores: By seat, after the last action.
        labels: The meaning of each label among the `changes`.
    """

    format: Literal["catan-diplo-replay-1"]
    game: str
    seed: Word
    slot: Count
    episode: Count
    players: Many[Player]
    position: dict[str, Any]
    chance: tuple[Word, Word]
    seats: Many[Count]
    actions: Many[Count]
    expressions: dict[Count, Many[tuple[Count, Strength, Strength, Strength]]]
    ending: Ending
    scores: Many[float]
    labels: dict[str, str]
    changes: Many[Change]
    thoughts: Many[Thought]

    @model_validator(mode="after")
    def _check_seats(self) -> Self:
        named = [max(self.seats, default=0), *(change.seat for change in self.changes)]
        named += [thought.seat for thought in self.thoughts]
        named += [seat for each in self.expressions.values() for seat, *_ in each]
        if len(self.seats) != len(self.actions) or max(named) >= len(self.players):
            raise ValueError("its seats do not fit its players and actions")
        return self

    def start(self, rules: Rules[Any] | None = None, history: int = 0) -> Game:
        """Return the game as it began, with the same dice to come. It skips no forced move.

        A game from another package needs its `rules`. `history` is the option of that name.
        """
        options = {"position": self.position, "skip_forced": False, "history": history}
        name = self.game.rpartition("_v")[0]
        game: Game = Game(rules, 0, **options) if rules else games.face_of(name).game(0, **options)
        if (game.rules.title, game.seats) != (self.game, len(self.players)):
            raise ValueError(
                f"The replay is of {self.game} for {len(self.players)} players, and its position "
                f"gives {game.rules.title} for {game.seats}"
            )
        if self.expressions and not game.rules.express:
            raise ValueError(f"The replay has expressions, which {self.game} does not take")
        weighed = (action for thought in self.thoughts for action, _ in thought.chances)
        if (last := max(weighed, default=0)) >= len(game.rules.actions):
            raise ValueError(f"The replay has a thought of action {last}, which {self.game} lacks")
        game._set_chance(*self.chance)
        return game

    def games(self, rules: Rules[Any] | None = None) -> Iterator[Game]:
        """Yield a game of its own for the start and for each action played.

        A ValueError says where the replay departs from the rules, or from its own scores.
        """
        game = self.start(rules)
        for step, (seat, action) in enumerate(zip(self.seats, self.actions, strict=True)):
            yield game.clone()
            try:
                game._follow(seat, action, self.expressions.get(step + 1, ()))
            except IllegalActionError as error:
                raise ValueError(f"The replay breaks the rules at step {step}: {error}") from None
        if self.ending == "finished" and not game.over:
            raise ValueError("The replay's actions stop before the end that it records")
        if game.scores.tolist() != self.scores:
            raise ValueError(f"The replay ends with {game.scores.tolist()}, not {self.scores}")
        yield game

    def packed(self) -> bytes:
        """Return it as a part of a file."""
        return gzip.compress(f"{self.model_dump_json()}\n".encode(), mtime=0)


def read_replays(path: PathLike) -> Iterator[Replay]:
    """Yield the games of a replay file, as `record=` and the arena's `--record` write them.

    Args:
        path: The file.

    Raises:
        ValueError: If it is no replay file or, after its whole games, if it is cut off.

    Example:
        ```python
        from catan_diplo_env import catan_v0
        from catan_diplo_env.viewer import read_replays

        env = catan_v0.gym_env(record="games.replay", max_episode_steps=1)
        env.step(env.reset(seed=0)[0]["action_mask"].argmax())
        print([len(replay.actions) for replay in read_replays("games.replay")])
        ```
    """
    for document in documents_in(Path(path).expanduser()):
        yield replay_of(document.data(), document)


def replay_of(data: dict[str, Any], document: Document) -> Replay:
    """Return one game of a file, from its data."""
    path = document.path
    if not str(data.get("format")).startswith(_FAMILY):
        raise ValueError(f"{path} is not a replay file")
    if data["format"] != FORMAT:
        raise ValueError(f"{path} has the format {brief(data['format'])}, from a later release")
    return validated(Replay, data, f"game {document.number} of {path}")


class ReplayFile:
    """A file to which games are added. One that is there has to be a whole replay file."""

    def __init__(self, path: PathLike) -> None:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"record must be the path of a file, not {brief(path)}")
        self._path = Path(path).expanduser().absolute()
        if not self._path.parent.exists():
            self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self._path.is_fifo():  # which would wait for a reader
            self.add(b"")
        try:
            self._require_whole()
        except ValueError as error:
            raise ValueError(f"{error}, so no game can be added to it") from error

    def add(self, packed: bytes) -> None:
        """Add games, all or none. Those of other processes cannot come between."""
        try:
            append_whole(self._path, packed)
        except OSError as error:
            if error.errno in _NO_ROOM:
                error.strerror = f"No room for another game ({error.strerror})"
            raise

    def _require_whole(self) -> None:
        if not is_gzip(self._path):
            raise ValueError(f"{self._path} is not a replay file, as they are written")
        try:
            self._read_through()
        except BrokenOffError:
            with appending_to(self._path):  # another process may have been adding a game
                self._read_through()

    def _read_through(self) -> None:
        for document in documents_in(self._path):
            if not document.number:
                replay_of(document.data(), document)
