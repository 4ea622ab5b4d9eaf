"""The thesis's section 6.5.4: the time to import a world, to clone it, and to play a turn."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_env import realm_v0
from catan_diplo_env.agents import lineup_of
from catan_diplo_env.core.concurrency.threads import available_cores
from catan_diplo_env.core.engine.batch_config import Settings
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.interfaces.game import Game
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.records import Kind

QI, TENFOLD, TIMES = "QI", "10 x QI", 10
WORLDS: dict[str, dict[str, Any]] = {name: {"scenario": name} for name in realm_v0.SIZES}
WORLDS[TENFOLD] = {
    "lands": TIMES * realm_v0.SIZES[QI].lands,
    "territories": TIMES * realm_v0.SIZES[QI].territories,
}
IDLE_TURNS, RULED_TURNS = 3, 10
CLONED_BYTES, MOST_CLONES = 2**29, 2000  # all are kept, so that nearly each needs fresh memory
MILLISECONDS = 1000


class Timing(NamedTuple):
    """One world's size, and its median milliseconds."""

    lands: int
    territories: int
    agents: int
    importing: float
    cloning: float
    idle_turn: float
    behaviours: int  # run in that turn
    blocked: int
    ruled_turn: float  # with a steward in every seat, its decisions included
    ruled_behaviours: int


def _timed(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return MILLISECONDS * (time.perf_counter() - start)


def time_worlds(
    worlds: dict[str, dict[str, Any]], games: int, seed: int, progress: Progress
) -> dict[str, Timing]:
    """Time each world in turn, round after round, so that a busy moment favours none."""
    runs: dict[str, list[Timing]] = {name: [] for name in worlds}
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(scratch, name) for name in worlds}
        for name, options in worlds.items():
            realm_v0.write_scenario(folders[name], map_seed=seed, **options)
        _time_world(next(iter(folders.values())), seed)  # which loads or compiles the rules
        for _ in range(games):
            for name, folder in folders.items():
                runs[name].append(_time_world(folder, seed))
                progress(1)
    return {
        name: Timing(*map(statistics.median_low, zip(*own, strict=True)))
        for name, own in runs.items()
    }


def _time_world(folder: Path, seed: int) -> Timing:
    made: list[Game] = []
    importing = _timed(lambda: made.append(realm_v0.game(seed, scenario=folder)))
    (game,) = made
    realm = Realm(game.memory)
    size = game.seats, len(realm.territories), sum(len(realm.living(kind)) for kind in Kind)
    clones = min(MOST_CLONES, CLONED_BYTES // len(game.memory) or 1)
    cloning = _timed(lambda: [game.clone() for _ in range(clones)]) / clones
    idle = statistics.mean(_idle_turn(game) for _ in range(IDLE_TURNS))
    counts = int(realm.world.behaviours_run), int(realm.world.behaviours_blocked)
    return Timing._make((*size, importing, cloning, idle, *counts, *_ruled_turn(folder, seed)))


def _idle_turn(game: Game) -> float:
    *others, last = game.acting
    for seat in others:
        game.apply(realm_v0.Action.END_TURN, seat)
    return _timed(lambda: game.apply(realm_v0.Action.END_TURN, last))


def _stewards(**options: Any) -> Engine:
    setup = realm_v0.RULES.setup(options, None)
    lineup = lineup_of(["steward"] * setup.seats, realm_v0.RULES)
    return Engine(realm_v0.RULES, setup, lineup, Settings())


def _ruled_turn(folder: Path, seed: int) -> tuple[float, int]:
    engine = _stewards(scenario=folder, turns=RULED_TURNS)
    rows = engine.new_rows(1, seed)
    turns = engine.play_by_turns(rows)
    next(turns)
    world, times, behaviours = Realm(rows[0, engine.state]).world, [], []
    while not world.status:
        times.append(_timed(turns.__next__))
        behaviours.append(int(world.behaviours_run))
    return statistics.mean(times), round(statistics.mean(behaviours))


def speedup(games: int, seed: int) -> float | None:
    """Return how much sooner two cores play two QI games than one does, if there are two."""
    if available_cores() < 2:
        return None
    engine = _stewards(scenario=QI, map_seed=seed)

    def play(threads: int) -> float:
        rows = engine.new_rows(2, seed)
        rows[1] = rows[0]  # the same game twice, so that neither waits for the other
        return _timed(lambda: engine.play_out(rows, threads))

    play(2)
    return statistics.median(play(1) / play(2) for _ in range(games))
