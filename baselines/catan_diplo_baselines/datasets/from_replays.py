"""A data set of the games of a replay file."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.datasets.episode import Episode
from catan_diplo_baselines.datasets.folder import LABEL, Dataset, require_unused, write_episodes
from catan_diplo_baselines.datasets.transcript import Move, Page, replay_on, transcribe
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.engine.label_table import OF_ITSELF, Column, LabelTable
from catan_diplo_env.core.outlook import CIRCLE
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.interfaces.replay import PathLike, Replay, read_replays

LEARNER = "learner"


def write_replays(
    file: PathLike,
    out: PathLike,
    history: int = 0,
    progress: Progress = lambda games: None,
    rules: Rules[Any] | None = None,
) -> Dataset:
    """Write the decisions of a replay file's games, which must all be of one game and size.

    A replay does not say which moves an autopilot made, so those count as its seat's decisions,
    with the masks of the whole game. Its inner state is as of the latest event or turn, and rounded
    to three decimals. A game that was given up or forfeited counts as truncated.

    Args:
        file: What `record=` or the arena's `--record` wrote.
        out: A new folder.
        history: End each observation with so many events.
        progress: Called with the number of games just written.
        rules: Needed for a game from another package.

    Returns:
        The data set, as `read` returns it.

    Raises:
        ValueError: If it is no replay file, or is empty, damaged or of several kinds of game.
        FileExistsError: If the folder is not empty.

    Example:
        ```python
        from catan_diplo_baselines import arena, datasets

        arena.play("catan", ["planner", "greedy"], games=4, record="games.replay")
        print(datasets.write_replays("games.replay", "games"))
        ```
    """
    folder, (columns, specs) = require_unused(out), _contents_of(file)
    first = next(read_replays(file))
    options = first.start(rules, history)._engine.setup.options.model_dump(mode="json")
    about: dict[str, Any] = {
        "game": first.game,
        "options": options | {"history": history},
        "seed": None,
    }
    about["spec_names"] = specs
    episodes = (_episode(replay, rules, history, columns) for replay in read_replays(file))
    return write_episodes(episodes, folder, columns, about, progress)


def _contents_of(file: PathLike) -> tuple[list[Column], list[str]]:
    """Read the file through, for the labels and the specs of all its games, and for any fault."""
    kinds, by_seat, specs = set[tuple[str, int]](), dict[str, bool](), set[str]()
    for replay in read_replays(file):
        specs |= {player.spec or LEARNER for player in replay.players}
        kinds.add((replay.game, seats := len(replay.players)))
        for change in replay.changes if seats <= CIRCLE else ():
            named = change.values.items()
            by_seat |= {
                name: isinstance(own, list) for name, own in named if re.fullmatch(LABEL, name)
            }
    if len(kinds) != 1:
        found = " and ".join(f"{game} for {seats}" for game, seats in sorted(kinds))
        raise ValueError(f"A data set is of one game and size, but {file} has {found or 'no game'}")
    toward = {name: range(seats) if own else [OF_ITSELF] for name, own in by_seat.items()}
    return [Column(name, seat) for name in sorted(toward) for seat in toward[name]], sorted(specs)


def _episode(
    replay: Replay, rules: Rules[Any] | None, history: int, columns: Sequence[Column]
) -> Episode:
    game = replay.start(rules, history)
    engine, row = game._engine, game._row
    no_labels, pages = LabelTable(engine.lineup, engine.seats), list[Page]()
    for stop, script in _stretches(replay, engine.action_count):
        if (more := transcribe(replay_on, engine, row, no_labels, *script)) is None:
            break
        pages += [Page._make(column.copy() for column in page) for page in more]
        game._express(replay.expressions.get(stop, ()))
    if more is None or game.scores.tolist() != replay.scores:
        for _ in replay.games(rules):  # which says where it goes wrong
            pass
    moves = np.concatenate([page.moves for page in pages])
    labels = _labels(replay, columns, moves[:, Move.STEP], moves[:, Move.SEAT])
    parts = np.split(labels, np.cumsum([len(page.moves) for page in pages])[:-1])
    pages = [page._replace(labels=own) for page, own in zip(pages, parts, strict=True)]
    return Episode(pages, [player.spec or LEARNER for player in replay.players], engine, row)


def _stretches(replay: Replay, actions: int) -> Iterator[tuple[int, tuple[Integers, Integers]]]:
    """Yield the seats and the actions up to each step at which bots express themselves."""
    moves = np.array([replay.seats, [min(each, actions) for each in replay.actions]], np.int64)
    stops = sorted({*(step for step in replay.expressions if step), len(replay.actions)})
    for start, stop in zip([0, *stops], stops, strict=False):
        yield stop, (moves[0, start:stop], moves[1, start:stop])


def _labels(
    replay: Replay, columns: Sequence[Column], steps: Integers, observers: Integers
) -> NDArray[np.float32]:
    """Return (decisions, seats, columns): the latest change of each label before each decision."""
    seats, changes = len(replay.players), dict[tuple[str, int], list[tuple[int, Any]]]()
    for change in replay.changes:
        for name, value in change.values.items():
            changes.setdefault((name, change.seat), []).append((change.step, value))
    labels = np.full((len(steps), seats, len(columns)), np.nan, np.float32)
    for place, (name, toward) in enumerate(columns):
        for seat in (seat for seat in range(seats) if (name, seat) in changes):
            since, values = map(np.array, zip(*changes[name, seat], strict=True))
            if values.shape[1:] != (() if toward == OF_ITSELF else (seats,)):
                raise ValueError(f"The replay's label {name} does not fit its {seats} seats")
            latest = np.searchsorted(since, steps, "right") - 1
            own = (
                values[latest]
                if toward == OF_ITSELF
                else values[latest, (observers + toward) % seats]
            )
            own = np.where(latest < 0, np.nan, own)
            labels[np.arange(len(steps)), (seat - observers) % seats, place] = own
    return labels
