"""From a file of games to the page of one."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import whole_number
from catan_diplo_env.interfaces.replay import PathLike, Replay, is_gzip, lines_of, parsed
from catan_diplo_env.viewer.album import Data
from catan_diplo_env.viewer.page import page_of
from catan_diplo_env.viewer.story import story_of

T = TypeVar("T")

MAX_SAVED_BYTES = 2**30
_FOREIGN = "is neither a replay file nor a saved game of Diplomacy"


def replay_page(
    source: PathLike | Replay, game: int | None = None, rules: Rules[Any] | None = None
) -> str:
    """Return a game as one HTML page that needs nothing else.

    Args:
        source: A `Replay`, a replay file, or saved games of the `diplomacy` package.
        game: Its number in the file, from 0. By default the first, of a file that is whole.
        rules: For a game from another package.
    """
    if isinstance(source, Replay):
        return page_of(story_of(source, rules))
    path = Path(source).expanduser()
    if not is_gzip(path):
        return page_of(_saved_story(path, game))
    number, line = _chosen(lines_of(path), path, game)
    return page_of(story_of(parsed(line, path, number), rules))


def _chosen(games: Iterator[T], path: Path, game: int | None) -> tuple[int, T]:
    number = 0 if game is None else whole_number(game, "game", 0, 2**62)
    before = sum(1 for _ in itertools.islice(games, number))
    if (chosen := next(games, None)) is None:
        held = f"its games are 0 to {before - 1}" if before else "it is empty"
        raise ValueError(f"{path} has no game {number}: {held}")
    try:
        for _ in games if game is None else ():
            pass
    except ValueError as error:
        raise ValueError(f"{error}. Those still open by their numbers, from 0") from None
    return number, chosen


def _saved_story(path: Path, game: int | None) -> Data:
    from catan_diplo_env.viewer.saved import story_of_saved  # imports Diplomacy

    return story_of_saved(_chosen(_saved_games(path), path, game)[1])


def _saved_games(path: Path) -> Iterator[dict[str, Any]]:
    """The package adds each game to its file as a line, and people save one over many lines."""
    if path.stat().st_size > MAX_SAVED_BYTES:
        raise ValueError(f"{path} is no replay file, and too large to be read as saved games")
    content, decoder = path.read_bytes(), json.JSONDecoder()
    text, place = content.decode(json.detect_encoding(content), "replace").strip(), 0
    for whole in itertools.count():
        if not text.startswith("{", place):
            raise ValueError(f"{path} {_FOREIGN}")
        try:
            saved, place = decoder.raw_decode(text, place)
        except (ValueError, RecursionError) as error:
            cause = f"is cut off, or is not JSON ({error}), after {whole} of its games"
            raise ValueError(f"{path} {cause}") from None
        if "phases" not in saved:
            raise ValueError(f"{path} {_FOREIGN}")
        yield saved
        if (place := text.find("{", place)) < 0:
            return
