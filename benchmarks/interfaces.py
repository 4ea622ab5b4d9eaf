"""Time every game through every interface: `python benchmarks/interfaces.py`.

Each figure is set against the time inside our kernels and the opponents' own code, plus the same
loop on an environment that does nothing or, in the arena, a match's fixed cost. The exit status
is 1 if a ratio is over the limit.
"""

import contextlib
import functools
import itertools
import sys
import tempfile
import time
from pathlib import Path

import cyclopts
import numpy as np
import torch

import idle
from catan_diplo_baselines import arena
from catan_diplo_env.core.compiler import Kernel
from catan_diplo_env.core.engine import kernels
from catan_diplo_env.games import face_of
from catan_diplo_train import checkpoint
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.ppo.trainer import Trainer
from catan_diplo_train.runs.config import settings_for
from catan_diplo_train.runs.learner import Clock
from workloads.harness import uniform_actions

LIMIT, SECONDS, WARM_UP_STEPS = 3, 0.25, 20
MATCH_SECONDS = 1e-3  # allowed to any match for seating its agents and working out its intervals
SIZES = (1, 64, 16_384)
# By game: a compiled bot, and options for which nothing has been tuned.
GAMES = {
    "catan": ("planner", {"players": 3, "points_to_win": 7, "blocks": 2, "shaping": 0.5}),
    "diplomacy": ("dumbbot", {"last_year": 1903, "press": False, "shaping": 0.5}),
    "skirmish": ("obedient", {"team_size": 150, "ticks": 30}),
    "realm": ("steward", {"scenario": "OF20", "turns": 8}),
}
# For the arena's largest size. Short games leave more of the time to our overhead.
SHORT = {"turn_limit": 2}
# At the largest size, so many worlds of the odd scenario would take 27 GB.
SMALLER = {"scenario": "FTS4"}
ORDER = ("game", "batch", "AEC", "Parallel", "Gymnasium", "vector", "SB3", "arena")
now = time.perf_counter


class Clockwork:
    """The seconds spent in the functions that it has wrapped."""

    def __init__(self):
        self.seconds, self.running = 0.0, False
        # All are loaded now, or the first game to end would wait for some inside a timing.
        self.kernels = {k: k.run for k in vars(kernels).values() if isinstance(k, Kernel)}

    def wrapped(self, function):
        def timed(*arguments):
            start, result = now(), function(*arguments)
            self.seconds += (now() - start) * self.running
            return result

        return timed

    @contextlib.contextmanager
    def on_kernels(self):
        for kernel, run in self.kernels.items():
            kernel.run = self.wrapped(run)
        self.seconds = 0.0
        yield
        for kernel, run in self.kernels.items():
            kernel.run = run


WORK = Clockwork()


# Each driver yields, again and again, the masks of its next decisions and a function that plays
# them. Whatever is not in that function, such as the choice and any reset, is not timed.


def drive_game(face, size, opponents=None, **options):
    def play(game, actions):
        game.apply(game.expert_action(opponents) if opponents and game.seat else actions[0])
        game.observe(0), game.action_mask()

    yield functools.partial(play, idle.Game(face.RULES))
    for seed in itertools.count():
        game = face.game(seed, **options)
        while not game.over:
            yield game.action_mask()[None], functools.partial(play, game)


def drive_aec(face, size, **options):
    def play(env, actions):
        env.step(actions[0])
        env.last()

    env = face.env(**options)
    yield functools.partial(play, idle.Aec(face.RULES))
    for seed in itertools.count():
        env.reset(seed=seed)
        while not any((last := env.last())[2:4]):
            yield last[0]["action_mask"][None], functools.partial(play, env)


def drive_parallel(face, size, **options):
    def play(env, actions):
        latest[:] = env.step(dict(zip(env.agents, actions, strict=True)))

    env, latest = face.parallel_env(**options), []
    yield functools.partial(play, idle.Parallel(face.RULES, len(env.possible_agents)))
    for seed in itertools.count():
        latest[:] = env.reset(seed=seed)
        while env.agents:
            masks = np.array([seen["action_mask"] for seen in latest[0].values()])
            yield masks, functools.partial(play, env)


def drive_gymnasium(face, size, **options):
    def play(env, actions):
        latest[:] = env.step(actions[0])

    env, latest = face.gym_env(**options), []
    yield functools.partial(play, idle.Gym(face.RULES))
    for seed in itertools.count():
        latest[:] = env.reset(seed=seed)[0], 0, False, False
        while not any(latest[2:4]):
            yield latest[0]["action_mask"][None], functools.partial(play, env)


def drive_batch(face, size, **options):
    def play(batch, actions):
        latest[0] = batch.step(actions)

    batch = face.batch(size, 0, **options)
    latest = [batch.reset()]
    yield functools.partial(play, idle.Vector(face.RULES, 1, size))
    while True:
        yield latest[0].action_mask, functools.partial(play, batch)


def drive_vector(face, size, sb3=False, **options):
    def play(envs, actions):
        latest[:] = envs.step(actions)

    envs = face.sb3_vec_env(size, 0, **options) if sb3 else face.vector_env(size, **options)
    latest = [envs.reset()] if sb3 else list(envs.reset(seed=0))
    yield functools.partial(play, (idle.Sb3 if sb3 else idle.Vector)(face.RULES, 1, size))
    while True:
        yield latest[0]["action_mask"], functools.partial(play, envs)


SINGLE = {
    "game": drive_game,
    "AEC": drive_aec,
    "Parallel": drive_parallel,
    "Gymnasium": drive_gymnasium,
}
MANY = {
    "batch": drive_batch,
    "vector": drive_vector,
    "SB3": functools.partial(drive_vector, sb3=True),
}


def stepped(driver, steps=None, lists=False):
    """Return the seconds of some steps, by default as many as fit, of idle ones, and the count."""
    chance, seconds, count, play_idly = np.random.default_rng(0), 0.0, 0, next(driver)
    masks, play = next(driver)  # the first step touches fresh memory
    play(uniform_actions(np.ascontiguousarray(masks), chance).tolist())
    while count < steps if steps else seconds < SECONDS:
        masks, play = next(driver)
        actions = uniform_actions(np.ascontiguousarray(masks), chance)
        actions = actions.tolist() if lists else actions
        WORK.running, start = True, now()
        play(actions)
        seconds, count, WORK.running = seconds + now() - start, count + 1, False
    empty = 0.0
    for _ in range(count):
        start = now()
        play_idly(actions)
        empty += now() - start
    return seconds, empty, count


def time_steps(drive, face, size, options):
    """Return a step's microseconds for each game, and its ratio."""
    lists = drive in SINGLE.values()
    stepped(drive(face, 1, **options), WARM_UP_STEPS, lists)
    with WORK.on_kernels():
        seconds, empty, count = stepped(drive(face, size, **options), None, lists)
    if count > 1:  # the steps are so short that the kernels' stopwatches would show
        work = WORK.seconds
        seconds, empty, _ = stepped(drive(face, size, **options), count, lists)
        WORK.seconds = work
    return 1e6 * seconds / count / size, seconds / (WORK.seconds + empty)


def time_arena(face, size, bot, options):
    """Return the microseconds of a game between one opponent and bots, and their ratio."""
    own = {name: value for name, value in options.items() if name in face.Options.model_fields}
    own |= SHORT if size == SIZES[-1] else {}
    agents = [options["opponents"], bot]
    arena.play(face.RULES, agents, 1, options=own, threads=1)
    with WORK.on_kernels():
        WORK.running, start = True, now()
        arena.play(face.RULES, agents, size, options=own, threads=1)
        seconds, WORK.running = now() - start, False
    return 1e6 * seconds / size, seconds / (WORK.seconds + MATCH_SECONDS)


def last_legal(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def untrained(face, folder):
    """Return a policy of the game's default size, by way of its file."""
    settings, path = settings_for(face.RULES, {"games": 16}), Path(folder, "policy.safetensors")
    trainer = Trainer(face.RULES, settings, Hardware(torch.device("cpu")), 0)
    checkpoint.save(trainer, Clock(), face.RULES, path, whole_run=False)
    return checkpoint.SavedAgent(path, face.RULES)


def fitted(options, size):
    return options | SMALLER if size == SIZES[-1] and "scenario" in options else options


def cells(name, folder):
    """Yield each row's name, and a function that measures it in one game."""
    face, (bot, unusual) = face_of(name), GAMES[name]
    opponents = {
        "bots": {"opponents": bot},
        "a callable": {"opponents": WORK.wrapped(last_legal)},
        "a policy": {"opponents": WORK.wrapped(untrained(face, folder))},
        "bots, odd options": {"opponents": bot, **unusual},
    }
    yield ("game", 1, "none"), functools.partial(time_steps, drive_game, face, 1, {})
    for kind, options in opponents.items():
        for interface, drive in (SINGLE | MANY).items():
            for size in SIZES[: 1 if interface in SINGLE else None]:
                if drive is not drive_parallel or hasattr(face, "parallel_env"):
                    measure = functools.partial(
                        time_steps, drive, face, size, fitted(options, size)
                    )
                    yield (interface, size, kind), measure
        for size in SIZES:
            measure = functools.partial(time_arena, face, size, bot, fitted(options, size))
            yield ("arena", size, kind), measure


def main(*, only: str = "") -> int:
    """Print microseconds for each step of one game, or each game of the arena, and the ratios.

    Args:
        only: Only the rows and games whose names hold all of these words.
    """
    torch.set_num_threads(1)
    table = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in GAMES:
            for row, measure in cells(name, folder):
                if all(word in f"{name} {row}" for word in only.split()):
                    table.setdefault(row, {})[name] = figures = measure()
                    print(name, *row, *(f"{each:.2f}" for each in figures), file=sys.stderr)
    print(f"| Interface | Games | Opponents | {' | '.join(map(str.title, GAMES))} |")
    print(f"| --- | ---: | --- |{' ---: |' * len(GAMES)}")
    for (interface, size, kind), own in sorted(
        table.items(), key=lambda row: ORDER.index(row[0][0])
    ):
        figures = ("{:,.1f} ({:.1f})".format(*own[name]) if name in own else "" for name in GAMES)
        print(f"| {interface} | {size:,} | {kind} | {' | '.join(figures)} |")
    return int(any(ratio > LIMIT for own in table.values() for _, ratio in own.values()))


if __name__ == "__main__":
    cyclopts.run(main)
