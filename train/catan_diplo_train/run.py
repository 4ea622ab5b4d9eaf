"""A training run from start to finish: its folder, its checkpoints, and stopping it."""

import json
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from rich.console import Console

from catan_diplo_baselines import arena
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.games import rules_of
from catan_diplo_env.io.writing import write_json, write_whole
from catan_diplo_train import checkpoint
from catan_diplo_train.checkpoint import Checkpoint
from catan_diplo_train.devices.hardware import Hardware, World, joined_world, torch_threads
from catan_diplo_train.devices.launch import require_joinable
from catan_diplo_train.networks import Policy
from catan_diplo_train.ppo.env_group import Reward, Transition
from catan_diplo_train.ppo.trainer import Trainer
from catan_diplo_train.runs import run_dir
from catan_diplo_train.runs.config import Changes, config_of, settings_for
from catan_diplo_train.runs.evaluation import FinishedRun, discard_evaluation, evaluate
from catan_diplo_train.runs.learner import Clock, Learner
from catan_diplo_train.runs.logs import RunLogger
from catan_diplo_train.runs.memory import require_memory
from catan_diplo_train.runs.objects import Cast
from catan_diplo_train.runs.run_dir import (
    CHECKPOINT_FILE,
    POLICY_FILE,
    POSITIONS_FILE,
    SETTINGS_FILE,
)
from catan_diplo_train.runs.settings import Settings

__all__ = ["Transition", "Update", "train"]


class Update(NamedTuple):
    """What a callback is told after each update.

    Attributes:
        steps: The decisions learned from so far.
        done: The share of the run that is over.
        values: All that goes to TensorBoard, by name, such as "win_rate/planner".
        policy: The network that is being trained.
    """

    steps: int
    done: float
    values: dict[str, float]
    policy: Policy


Callback = Callable[[Update], object]
T = TypeVar("T")


def train(
    game: str | Rules[Any],
    *changes: Changes | Path | str,
    out: Path | str | None = None,
    resume: bool = False,
    console: Console | None = None,
    position: Any = None,
    reward: Reward | None = None,
    callback: Callback | None = None,
) -> dict[str, arena.Results]:
    """Train a policy, save it, and evaluate it. This is `catan-diplo train`.

    The policy first imitates a teacher (DAgger), if the settings have one, and then learns by PPO
    against a league. The run's folder gets `policy.safetensors`, whose path is an agent spec, with
    a checkpoint, the settings and TensorBoard's logs.

    Args:
        game: A name such as "catan", or a game's `Rules`.
        *changes: Mappings of settings by name, laid over the game's defaults in turn. The names are
            the flags of `catan-diplo train --help`, with underscores, and `options` is a dict.
            Wherever a setting names an agent, it may be an object of yours. `opponents` is a dict
            of weights, or a list whose members, which may be pools, have equal shares. In place of
            a mapping you may give the path of a config file, or "social" for ours of that name.
        out: The run's folder. By default a new one in runs/ or, to resume, the latest there.
        resume: Go on from the folder's checkpoint. If `out` is still unused, start the run there.
        console: A Rich console on which to show progress. By default nothing is shown.
        position: Where the games begin: what `game.position()` returned, a list of such, from
            which each episode draws one, or the path of a JSON file with either.
        reward: A function from a `Transition` to the rewards to learn from, of shape
            `(games, seats)`. It turns the lookahead off. To resume, pass it again.
        callback: A function that gets an `Update` after each one, as for a logger. If it raises,
            the run is saved first. Under `torchrun` only the first process calls it.

    Returns:
        By spec, the final policy's match against each agent of the setting `yardsticks`. It is
        empty if `evaluation_games` is 0, and under `torchrun` in all processes but the first.

    Raises:
        ValueError: If a setting is bad or cannot change on resuming, or training diverges.
        FileExistsError: If a new run's folder is not empty, or another process is using it.
        FileNotFoundError: If there is no run to resume.
        MemoryError: If the run would not fit in memory.
        KeyboardInterrupt: After Ctrl-C or SIGTERM, once the run is saved.

    Example:
        ```python
        from catan_diplo_train.run import train

        brief = {"steps": 500, "games": 16, "evaluation_games": 8, "yardsticks": ["random"]}
        results = train("catan", brief, out="runs/first")
        print(results["random"].agents[0].win_rate)
        ```
    """
    rules = game if isinstance(game, Rules) else rules_of(game)
    layers = [config_of(rules.name, own) if isinstance(own, Path | str) else own for own in changes]
    layers += [] if position is None else [{"position": position}]
    return train_and(evaluate, rules, layers, out, resume, console, reward, callback) or {}


def train_and(
    measure: Callable[[FinishedRun], T],
    rules: Rules[Any],
    changes: Sequence[Changes],
    out: Path | str | None,
    resume: bool,
    console: Console | None,
    reward: Reward | None = None,
    callback: Callback | None = None,
) -> T | None:
    """As `train`, with another closing measurement, which only the first process makes."""
    require_joinable()
    for name, function in (("reward", reward), ("callback", callback)):
        if (function is not None and not callable(function)) or any(
            own.get(name) for own in changes
        ):
            raise TypeError(f"Pass {name}= to train as a keyword, with a function")
    with joined_world() as world, ExitStack() as claims:
        console = console if console and world.rank == 0 else Console(quiet=True)
        folder = world.on_rank_zero(lambda: run_dir.choose(rules.name, out, resume))
        saved = None
        if resume and world.on_rank_zero(lambda: run_dir.has_run(folder)):
            world.on_rank_zero(lambda: run_dir.claim(folder, claims))
            saved = world.on_rank_zero(lambda: Checkpoint.read(folder / CHECKPOINT_FILE, rules))
        before, agents = saved.header.settings if saved else None, Cast(rules)
        kept = {"position": folder / POSITIONS_FILE} if before and before.position_digest else {}
        changes = [kept, *changes, {"reward": _name_of(reward)}]
        settings = settings_for(rules, *changes, before=before, agents=agents)
        clock = saved.header.clock if saved else Clock()
        claims.enter_context(torch_threads(settings.threads or torch.get_num_threads()))
        init = Checkpoint.read(settings.init, rules) if settings.init and not saved else None
        learner = _learner(rules, settings, world, clock, agents, reward, init)
        if saved:
            saved.restore(learner)
        else:
            folder = world.on_rank_zero(lambda: run_dir.begin(folder, out is None, claims))
            world.on_rank_zero(lambda: _keep_positions(settings, folder))

        against = ", ".join(name for name, weight in settings.opponents.items() if weight)
        console.print(
            f"Training {rules.title} against {against} on {learner.hardware}, in {folder}"
        )
        if not _training_loop(learner, clock, rules, folder, console, callback):
            console.print(f"Stopped after {clock.steps:,} decisions. To go on, add --resume")
            raise KeyboardInterrupt
        console.print(f"Saved {folder / POLICY_FILE} after {clock.steps:,} decisions")
        run = FinishedRun(
            rules, settings, agents, learner.hardware.device, clock.steps, folder, console
        )
        return None if world.rank else measure(run)


def _keep_positions(settings: Settings, folder: Path) -> None:
    if settings.position is not None:
        write_whole(folder / POSITIONS_FILE, json.dumps(settings.position).encode())


def _name_of(function: object) -> str | None:
    return None if function is None else getattr(function, "__name__", type(function).__name__)


def _learner(
    rules: Rules[Any],
    settings: Settings,
    world: World,
    clock: Clock,
    agents: Cast,
    reward: Reward | None,
    init: Checkpoint | None,
) -> Learner:
    """Each process, and each stretch of a run, has games of its own."""
    entropy = np.random.SeedSequence([settings.seed, world.rank, clock.steps])
    seed, hardware = int(entropy.generate_state(1)[0]), Hardware.chosen(settings, world)
    if hardware.device.type == "cpu":  # a GPU reports its own shortage
        require_memory(rules, settings)
    if settings.algo == "sb3":
        from catan_diplo_train.sb3 import Sb3Learner

        return Sb3Learner(rules, settings, hardware, seed, agents)
    return Trainer(rules, settings, hardware, seed, agents, reward, init)


def _training_loop(
    learner: Learner,
    clock: Clock,
    rules: Rules[Any],
    folder: Path,
    console: Console,
    callback: Callback | None,
) -> bool:
    """Train, with checkpoints and logs. Return whether the run came to its end."""
    settings, world, first = learner.settings, learner.hardware.world, clock.steps

    def save() -> None:
        checkpoint.save(learner, clock, rules, folder / CHECKPOINT_FILE, whole_run=True)
        checkpoint.save(learner, clock, rules, folder / POLICY_FILE, whole_run=False)
        if clock.steps > first:
            discard_evaluation(folder)
        write_json(folder / SETTINGS_FILE, settings.stored)

    with _interruption(world) as interrupted, ExitStack() as stack:
        world.on_rank_zero(save)
        logger = None if world.rank else stack.enter_context(RunLogger(folder, first, console))
        due = clock.seconds + settings.checkpoint_seconds
        for values in learner.run(clock):
            if logger:
                logger.log(values, clock.steps, clock.done(settings))
            if logger and callback:
                means = {name: fmean(own) for name, own in values.items()}
                try:
                    callback(Update(clock.steps, clock.done(settings), means, learner.policy))
                except BaseException:
                    save()
                    raise
            if any(world.gather(interrupted.is_set())):
                break
            if clock.seconds >= due:
                world.on_rank_zero(save)
                due = clock.seconds + settings.checkpoint_seconds
        world.on_rank_zero(save)
    return clock.done(settings) == 1


@contextmanager
def _interruption(world: World) -> Iterator[threading.Event]:
    """Turn the first Ctrl-C, and SIGTERM, into a request to stop after the update under way."""
    requested = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield requested
        return

    def request(number: int, _: object) -> None:
        requested.set()
        repeated = world.size > 1  # by torchrun
        if number == signal.SIGINT and not repeated:
            signal.signal(number, previous[number])

    previous: dict[int, Any] = {
        number: signal.signal(number, request) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield requested
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
