"""From a file of games to the page of one."""

import itertools
from pathlib import Path
from typing import Any

from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import whole_number
from catan_diplo_env.interfaces.replay import PathLike, Replay, replay_of
from catan_diplo_env.io.json_files import FOREIGN, BrokenOffError, documents_in
from catan_diplo_env.viewer.page import page_of
from catan_diplo_env.viewer.replay_frames import story_of


def replay_page(
    source: PathLike | Replay, game: int | None = None, rules: Rules[Any] | None = None
) -> str:
    """Return a game as one HTML page that needs nothing else.

    Args:
        source: A `Replay`, a replay file, or saved games of the `diplomacy` package.
        game: Its number in the file, from 0. By default the first, of a file that is whole.
        rules: For a game from another package.

    Example:
        ```python
        from catan_diplo_env import catan_v0
        from catan_diplo_env.viewer import replay_page

        env = catan_v0.gym_env(record="games.replay", max_episode_steps=1)
        env.step(env.reset(seed=0)[0]["action_mask"].argmax())
        html = replay_page("games.replay")
        ```
    """
    if isinstance(source, Replay):
        return page_of(story_of(source, "", rules))
    path = Path(source).expanduser()
    number = whole_number(game or 0, "game", 0, 2**62)
    if (document := next(itertools.islice(documents_in(path), number, None), None)) is None:
        held = f"its games are 0 to {count - 1}" if (count := count_games(path)) else "it is empty"
        raise ValueError(f"{path} has no game {number}: {held}")
    if not (data := document.data()).keys() & {"phases", "format"}:
        raise ValueError(f"{document.place} {FOREIGN}")
    if game is None:
        count_games(path)
    if "phases" in data:
        from catan_diplo_env.viewer.saved import story_of_saved  # imports Diplomacy

        return page_of(story_of_saved(data))
    return page_of(story_of(replay_of(data, document), f"Game {number}: ", rules))


def count_games(path: Path) -> int:
    """Return the number of games in a file that is whole."""
    try:
        return sum(1 for _ in documents_in(path))
    except BrokenOffError as error:
        rest = ". Those games still open by their numbers, from 0" * bool(error.whole)
        raise ValueError(f"{error}{rest}") from None
