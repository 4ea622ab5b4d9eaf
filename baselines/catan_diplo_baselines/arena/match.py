"""Playing a match: each deal once for every rotation of the seats."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.results import Results, summarise
from catan_diplo_env.agents import AgentLike, lineup_of
from catan_diplo_env.core.engine import Engine
from catan_diplo_env.core.state import Status
from catan_diplo_env.core.table import Settings
from catan_diplo_env.core.threads import MAX_THREADS, available_cores
from catan_diplo_env.core.validation import seed_or_entropy, whole_number
from catan_diplo_env.games import rules_of

GAMES_AT_ONCE = 2048
MAX_GAMES = 100_000_000


def play(
    game: str,
    agents: Sequence[AgentLike],
    games: int = 1000,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    threads: int | None = None,
    progress: Callable[[int], object] = lambda games: None,
) -> Results:
    """Play `games` games and return how each agent did.

    Args:
        game: A name such as "catan".
        agents: One for each seat, or two: the first against a table of the second.
        games: A multiple of the number of seats gives every agent every seat equally often.
        seed: With the same seed the results are the same, whatever the number of threads.
        options: The game's options.
        threads: By default, one for each core.
        progress: Called with the number of games just finished.
    """
    rules = rules_of(game)
    setup = rules.setup(options or {}, None)
    games, seed = whole_number(games, "games", 1, MAX_GAMES), seed_or_entropy(seed)
    threads = whole_number(
        available_cores() if threads is None else threads, "threads", 1, MAX_THREADS
    )
    engine = Engine(rules, setup, lineup_of(_table(agents, setup.seats), rules), Settings())
    parts = []
    for first in range(0, games, GAMES_AT_ONCE):
        numbers = np.arange(first, min(first + GAMES_AT_ONCE, games))
        parts.append(_play_some(engine, numbers, seed, threads))
        progress(len(numbers))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return summarise(engine, seed, columns)


def _table(agents: Sequence[AgentLike], seats: int) -> list[AgentLike]:
    if isinstance(agents, str) or len(agents) not in (2, seats):
        raise ValueError(
            f"The game has {seats} seats: name an agent for each, or two, the first against a "
            "table of the second"
        )
    if any(agent is None or isinstance(agent, Mapping) for agent in agents):
        raise TypeError("Each agent of a match is a spec, a path, a Bot or a callable")
    return [*agents, *[agents[-1]] * (seats - len(agents))]


def _play_some(
    engine: Engine, numbers: NDArray[np.int64], seed: int, threads: int
) -> dict[str, NDArray[Any]]:
    """Return the games' results by game and place, with the game's own statistics."""
    rows = engine.new_rows(len(numbers), seed)
    slots = engine.slots(rows)
    slots["index"], slots["first_seat"] = np.divmod(numbers, engine.seats)
    wins = engine.play_out(rows, threads)
    by_seat = {"win": wins, **engine.rules.statistics(engine.setup, rows[:, engine.state])}
    seats = (slots["first_seat"][:, None] + np.arange(engine.seats)) % engine.seats
    by_place = {name: np.take_along_axis(values, seats, 1) for name, values in by_seat.items()}
    return {
        **by_place,
        "truncated": slots["state"]["status"] == Status.TRUNCATED,
        "steps": slots["steps"].copy(),
    }
