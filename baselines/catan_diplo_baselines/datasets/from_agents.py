"""A data set of the games of a match.

Bots play one game at a time, so that only a few games are ever in memory. Agents in Python are
quick only on many games together. So a batch is first played for their actions alone, and then
each game is played again with those as a script.
"""

import collections
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.running.dispatch import MAX_CHUNK_BYTES, Progress
from catan_diplo_baselines.arena.running.match_runner import (
    Game,
    Match,
    MatchRunner,
    Participant,
    game_count,
    listed,
)
from catan_diplo_baselines.arena.running.worker import dealt
from catan_diplo_baselines.datasets.episode import Episode
from catan_diplo_baselines.datasets.folder import Dataset, require_unused, write_episodes
from catan_diplo_baselines.datasets.transcript import play_on, transcribe
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine import kernels
from catan_diplo_env.core.engine.engine import ONLY_GAME, Engine
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.engine.label_table import LabelTable
from catan_diplo_env.interfaces.replay import PathLike

T = TypeVar("T")

BATCH_GAMES = 256
AHEAD = 2  # the games that wait to be written, for each thread


def write(
    game: Game,
    agents: Sequence[Participant],
    out: PathLike,
    games: int = 1000,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    threads: int | None = None,
    progress: Progress = lambda games: None,
    *,
    position: Any = None,
    first_only: bool = False,
) -> Dataset:
    """Play a match as `arena.play` does, and write its decisions. This is `catan-diplo dataset`.

    The memory that it takes does not grow with the number of games. After Ctrl-C or an error, the
    games that were finished are a data set.

    Args:
        game: A name such as "catan", or a game's `Rules`.
        agents: One for each seat, or two: the first against a table of the second. Each is an
            agent or a pool.
        out: A new folder.
        games: Each deal is played once for every rotation of the seats.
        seed: Fixes the deals.
        options: The game's options, and those that `arena.play` describes, such as `history`.
        threads: By default, one for each core. The data does not depend on it.
        progress: Called with the number of games just written.
        position: Where the games begin, as in `arena.play`.
        first_only: Write only the decisions of the first agent, and not of its opponents.

    Returns:
        The data set, as `read` returns it.

    Raises:
        ValueError: If the game, an agent or an option is unknown, or the agents do not fit the
            seats.
        FileExistsError: If the folder is not empty.

    Example:
        ```python
        from catan_diplo_baselines import datasets

        others = {"planner+proud": 1, "planner+pushover": 1}
        data = datasets.write("catan", ["planner", others], "games", games=8, first_only=True)
        print(data.observations.shape, data.inner_state["proud.sanction"].shape)
        ```
    """
    folder, named = require_unused(out), listed(agents)
    runner = MatchRunner(game, seed, options, threads, None, position=position)
    focal = int(first_only or (runner.conduct_pilot is not None and len(named) == 2))
    [match] = runner.prepare([runner.table_of(named)], game_count(games), focal)
    engine = match.job.engine
    table = LabelTable(engine.lineup, engine.seats, range(engine.seats))
    places = engine.lineup.odds[: 1 if first_only else None]
    tasks = _tasks(match, table, places.sum(axis=0) > 0)
    about = {"game": engine.rules.title, "options": match.options, "seed": match.job.schedule.seed}
    seated = np.flatnonzero(engine.lineup.odds.any(axis=0))
    about["spec_names"] = sorted({own.spec for n in seated if (own := engine.lineup.agents[n])})
    episodes = _in_order(tasks, 1 if match.has_callables else runner.threads)
    return write_episodes(episodes, folder, table.columns, about, progress)


def _tasks(
    match: Match, table: LabelTable, wanted: NDArray[np.bool_]
) -> Iterator[Callable[[], Episode]]:
    job = match.job
    size = max(1, min(BATCH_GAMES, MAX_CHUNK_BYTES // job.engine.row_size))
    for start in range(0, job.games, size):
        rows = dealt(job.engine, job.schedule, np.arange(start, min(start + size, job.games)))
        for row, script in zip(rows, _scripts(job.engine, rows.copy()), strict=True):
            yield partial(_episode, job.engine, row, table, np.array(script, np.int64), wanted)


def _scripts(engine: Engine, rows: Bytes) -> list[list[int]]:
    """Return, for each game, the actions of its agents in Python."""
    scripts: list[list[int]] = [[] for _ in rows]

    def play(config: Bytes, rows: Bytes, games: Integers, actions: Integers) -> int:
        for game, action in zip(games.tolist(), actions.tolist(), strict=True):
            scripts[game].append(action)
        return kernels.step_without_report.run(config, rows, games, actions)

    if engine.python_agents:
        kernels.start_games.run(engine.config, rows, np.arange(len(rows)), True)
        engine.serve(rows, np.arange(len(rows)), play)
    return scripts


def _episode(
    engine: Engine, row: Bytes, table: LabelTable, script: Integers, wanted: NDArray[np.bool_]
) -> Episode:
    kernels.start_games.run(engine.config, row[None], ONLY_GAME, False)
    if (pages := transcribe(play_on, engine, row, table, script, wanted)) is None:
        raise ValueError(
            "A bot played differently the second time. Beside agents in Python, a bot must draw "
            "only from its own `rng`"
        )
    return Episode(pages, engine.specs(row[None])[0].tolist(), engine, row)


def _in_order(tasks: Iterable[Callable[[], T]], threads: int) -> Iterator[T]:
    """Yield the tasks' results. Other threads work a little ahead."""
    if threads == 1:
        yield from (task() for task in tasks)
        return
    with ThreadPoolExecutor(threads) as workers:
        pending = collections.deque[Future[T]]()
        for task in tasks:
            pending.append(workers.submit(task))
            if len(pending) > AHEAD * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
