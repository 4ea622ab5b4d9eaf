"""A match: each deal once for every rotation of the seats."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from catan_diplo_baselines.arena.results import Results
from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import Game, MatchRunner, game_count, listed
from catan_diplo_env.agents import AgentLike
from catan_diplo_env.interfaces.replay import PathLike


def play(
    game: Game,
    agents: Sequence[AgentLike],
    games: int = 1000,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    threads: int | None = None,
    progress: Progress = lambda games: None,
    executor: Executor | None = None,
    record: PathLike | None = None,
    record_games: int | None = None,
    count: str | Sequence[str] = (),
) -> Results:
    """Play `games` games and return how each agent did.

    Args:
        game: A name such as "catan", or a game's `Rules`.
        agents: One for each seat, or two: the first against a table of the second.
        games: A multiple of the number of seats gives every agent every seat equally often.
        seed: With the same seed the results are the same, whatever the threads or the executor.
        options: The game's options, and any `autopilot` for the policies and callables. Trained
            policies draw their actions at `policy_temperature`, and at 0 take the likeliest. It is
            0 by default, or 0.3 where a game without chance has a table without a bot.
        threads: By default, one for each core. With an executor, the workers to plan for.
        progress: Called on this thread with the number of games just finished.
        executor: Plays the games instead of threads. It is left open.
        record: A replay file, to which each distinct game is added, in order, during play.
        record_games: Record only the first so many distinct games of each match.
        count: Social events, as "KIND" or "KIND:CAUSE", to count by whom they were done to.

    Raises:
        RecordingError: After the last game, if a write failed. Its `report` has the results.
    """
    runner = MatchRunner(game, seed, options, threads, executor, record, record_games, count)
    games = game_count(games)
    return runner.deliver(runner.play([runner.table_of(listed(agents))], games, progress)[0])
