"""How a game is shown to a person: its picture, its moves in words, and the choices to click."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from catan_diplo_env.core.compiler import Array, Bytes
from catan_diplo_env.core.display.picture import Disc, Picture, Polygon, Shape
from catan_diplo_env.core.events import Event, Kind
from catan_diplo_env.core.state import State

PROMISES = {Kind.PROMISE_KEPT: "keeps", Kind.PROMISE_BROKEN: "breaks"}


class Remark(NamedTuple):
    """A sentence of a game's log.

    Attributes:
        known_to: The seats that may read it, or None for all.
        otherwise: What the other seats read instead, if anything.
    """

    text: str
    known_to: tuple[int, ...] | None = None
    otherwise: str = ""

    def read_by(self, viewer: int | None) -> str:
        """Return what a seat reads or, given None, the whole truth."""
        known = viewer is None or self.known_to is None or viewer in self.known_to
        return self.text if known else self.otherwise


class Choice(NamedTuple):
    """A legal action as something to click.

    Attributes:
        group: The heading of its row of buttons.
        spot: Its place on the picture. Choices may share one.
    """

    action: int
    label: str
    group: str = ""
    spot: Disc | Polygon | None = None


class Prompt(NamedTuple):
    """What a person is asked.

    Attributes:
        marks: Laid over the picture. A click on one does nothing.
        weighty: Whether a click on the picture is to be confirmed.
    """

    text: str
    choices: Sequence[Choice]
    marks: Sequence[Shape] = ()
    weighty: bool = False


@dataclass(frozen=True)
class Presenter:
    """A game's looks. Its functions are plain Python, on a game's memory.

    Attributes:
        colours: One for each of the game's roles or, without roles, its seats, round and round.
        picture: Draw the game as one seat sees it or, given None, with all secrets.
        narrate: Given the game before and after a seat's action, say what happened. A step that
            nobody could notice, such as part of a draft, has no remark.
        prompt: Given an acting seat and its legal actions, offer every outcome that they have.
    """

    colours: tuple[str, ...]
    picture: Callable[[Bytes, int | None], Picture]
    narrate: Callable[[Bytes, Bytes, int, int], Iterable[Remark]]
    prompt: Callable[[Bytes, int, Sequence[int]], Prompt]


def written_since(before: State, after: State, log: Array[Event]) -> list[Event]:
    """Return the events of one action, from the log after it."""
    return [log[number % len(log)] for number in range(before.events_written, after.events_written)]


def listing(words: Iterable[object]) -> str:
    """Return some words as "a, b and c"."""
    parts = list(map(str, words))
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
