"""Measuring a suite's reference conducts on many games, so that they can count as constants."""

from concurrent.futures import Executor

from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import game_count
from catan_diplo_baselines.suite import tracks
from catan_diplo_baselines.suite.catalogue import SuiteLike, suite_of
from catan_diplo_baselines.suite.frozen import FrozenReferences, digest_of
from catan_diplo_baselines.suite.references import References
from catan_diplo_baselines.suite.scenarios import SEED, Suite

FREEZING_SEED = SEED + 1
GAMES_FACTOR = 10  # the references' standard error is then about a third of an agent's


def freeze(
    game: str,
    suite: SuiteLike,
    games: int | None = None,
    threads: int | None = None,
    progress: Progress = lambda games: None,
    executor: Executor | None = None,
) -> FrozenReferences:
    """Play a suite's fixed and informed conducts on every track, on deals of their own.

    Save the result and name it as the suite's `frozen`. Runs then skip the references' games, and
    all share one scale.

    Args:
        game: The game's name.
        suite: In any form that `suite_of` takes.
        games: For each conduct in each scenario. By default, ten times as many as the track plays.
        threads: By default, one for each core. With an executor, the number of its workers.
        progress: Called on this thread with the number of games just finished.
        executor: A `concurrent.futures.Executor` that plays the games instead of threads. It is
            left open.

    Returns:
        Each conduct's mean result in each scenario. Its `save` writes them to a file.

    Raises:
        ValueError: If the suite has a fault, or no references.

    Example:
        ```python
        from catan_diplo_baselines import suite

        own = suite.Suite(
            name="own-1",
            game="catan",
            scenarios=[suite.Scenario(name="tft", opponents="planner+tft")],
            fixed=["random", "greedy"],
            informed="planner",
        )
        suite.freeze("catan", own, games=8).save("own.references.json")
        ```
    """
    chosen = suite_of(game, suite)
    if not chosen.references:
        raise ValueError(f"{chosen.name} names no `fixed` and `informed` conducts to freeze")
    counts, matches = games_by_track(chosen, games), []
    for track in chosen.tracks:
        runner = tracks.runner_for(chosen, track, FREEZING_SEED, threads, executor)
        conducts = runner.resolve_agents(chosen.references)
        matches += tracks.prepare(runner, chosen, track, conducts, counts[track.name])
    played = iter(runner.run(matches, progress))
    results = {
        name: References.played(chosen, played, count).means() for name, count in counts.items()
    }
    return FrozenReferences(
        suite=chosen.name,
        digest=digest_of(chosen),
        seed=FREEZING_SEED,
        games=counts,
        results=results,
    )


def games_by_track(suite: Suite, games: int | None) -> dict[str, int]:
    """Return how many games `freeze` gives each conduct in each scenario."""
    return {
        track.name: game_count(GAMES_FACTOR * suite.games_of(track) if games is None else games)
        for track in suite.tracks
    }
