"""A match: each deal once for every rotation of the seats."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from catan_diplo_baselines.arena.results import Results
from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import (
    Game,
    MatchRunner,
    Participant,
    game_count,
    listed,
)
from catan_diplo_env.interfaces.replay import PathLike


def play(
    game: Game,
    agents: Sequence[Participant],
    games: int = 1000,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    threads: int | None = None,
    progress: Progress = lambda games: None,
    executor: Executor | None = None,
    record: PathLike | None = None,
    record_games: int | None = None,
    count: str | Sequence[str] = (),
    *,
    position: Any = None,
) -> Results:
    """Play a match, and return each agent's win rate, score and statistics with 95% intervals.

    Each deal is played once for every rotation of the seats. Copies of an agent are pooled, and
    their figures are per seat.

    Args:
        game: A name such as "catan", or a game's `Rules`.
        agents: One for each seat, or two: the first against a table of the second. Each is a spec
            such as "greedy", the path of a policy file, a `Bot`, a callable from a batch of
            observations and masks to actions, or an agent with memory. It may also be a pool such
            as `{"planner": 3, "greedy": 1}`, from which each seat is drawn for each deal.
        games: A multiple of the number of seats gives every agent every seat equally often.
        seed: With the same seed the results are the same, whatever the threads or the executor.
        options: The game's options, `history`, and four of the arena's. `autopilot` is an agent
            that makes the board moves of the policies and callables, and `comrades` one that fills
            their teams. `conduct_only` is an agent that makes the board moves of the first agent
            and its copies, which may be bots too, and of no other. `policy_temperature` is that at
            which trained policies sample, where 0 takes the likeliest action. It is 0 by default,
            or 0.3 where a game without chance has a table without a bot.
        threads: By default, one for each core. With an executor, the number of its workers.
        progress: Called on this thread with the number of games just finished.
        executor: A `concurrent.futures.Executor` that plays the games instead of threads. It is
            left open.
        record: A replay file, to which each distinct game is added, in order, during play.
        record_games: Record only the first so many distinct games of each match. If the first games
            repeat, later ones are played a second time to record them, after the match. A callable
            that does not repeat its moves may then leave fewer.
        count: Social events, as "KIND" or "KIND:CAUSE", to count by whom they were done to.
        position: Where the games begin: what `game.position()` returned, a list of such, which
            the deals take in turn, or the path of a JSON file with either.

    Returns:
        The results, whose `agents` are in the order given. `rich.print` shows them as tables.

    Raises:
        ValueError: If the game, an agent or an option is unknown, or the agents do not fit the
            seats.
        TypeError: If something is not an agent.
        RecordingError: After the last game, if a write failed. Its `report` has the results.

    Example:
        ```python
        from catan_diplo_baselines import arena

        results = arena.play("catan", ["greedy", "random"], games=40, seed=1)
        greedy = results.agents[0]
        print(greedy.win_rate, greedy.win_rate_ci)
        ```
    """
    runner = MatchRunner(
        game, seed, options, threads, executor, record, record_games, count, position
    )
    games = game_count(games)
    named = listed(agents)
    # Of two agents only the first has the autopilot, so they differ even if their specs do not.
    focal = int(runner.conduct_pilot is not None and len(named) == 2)
    return runner.deliver(runner.play([runner.table_of(named)], games, progress, focal)[0])
