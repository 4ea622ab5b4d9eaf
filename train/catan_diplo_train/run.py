"""A training run from start to finish: its folder, its logs, its policy and its evaluation."""

import json
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from torch.utils.tensorboard import SummaryWriter

from catan_diplo_baselines import arena
from catan_diplo_env.agents import Opponents, bots_for, lineup_with_learners, resolve, with_adviser
from catan_diplo_env.core.engine import Engine
from catan_diplo_env.core.table import Settings
from catan_diplo_env.games import rules_of
from catan_diplo_env.interfaces.batch import Batch
from catan_diplo_train import checkpoint
from catan_diplo_train.ppo import Trainer
from catan_diplo_train.settings import PpoSettings

POLICY_FILE = "policy.safetensors"
YARDSTICKS = ("random", "greedy")
RECENT = 0.9  # the weight that the bar's mean result keeps for earlier updates


def train(
    game: str,
    out: Path,
    settings: PpoSettings,
    opponents: Opponents = None,
    options: Mapping[str, Any] | None = None,
    evaluation_games: int = 2000,
    console: Console | None = None,
) -> dict[str, arena.Results]:
    """Train a policy, save it in `out`, and return how it does against each yardstick bot.

    By default each opponent is drawn from the yardsticks. Ctrl-C ends training early, and the
    policy is still saved and evaluated.
    """
    console, rules = console or Console(quiet=True), rules_of(game)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise FileExistsError(f"{out} is not an empty folder, and a run is never overwritten")
    yardsticks = [name for name in YARDSTICKS if name in bots_for(rules.name)]
    opponents = dict.fromkeys(yardsticks, 1.0) if opponents is None else opponents
    device, setup = choose_device(settings.device), rules.setup(options or {}, None)
    lineup = lineup_with_learners(opponents, "random", rules, setup.seats)
    specs = [agent.spec for agent in lineup.agents if agent]
    if settings.imitation:
        lineup = with_adviser(lineup, resolve(settings.teacher, rules))
    engine = Engine(rules, setup, lineup, Settings(shaping=settings.shaping))
    trainer = Trainer(Batch(engine, settings.games, settings.seed), settings, device)

    out.mkdir(parents=True, exist_ok=True)
    about = {"game": rules.title, "options": setup.options.model_dump(), "opponents": specs}
    _write_json(out / "settings.json", {**about, **settings.model_dump()})
    console.print(f"Training {rules.title} against {', '.join(specs)} on {device}, in {out}")
    with SummaryWriter(str(out)) as writer:
        steps = _follow(trainer, writer, console)
        checkpoint.save(trainer.policy, out / POLICY_FILE, rules, setup.options)
        console.print(f"Saved {out / POLICY_FILE} after {steps:,} decisions")
        results = {}
        for name in yardsticks if evaluation_games else ():
            # A seed that no training run can have, so the games are new to the policy.
            seed, agents = settings.seed + 2**63, [str(out / POLICY_FILE), name]
            with console.status(f"Playing {name}"):
                results[name] = arena.play(game, agents, evaluation_games, seed, options)
            win_rate = results[name].agents[0].win_rate
            writer.add_scalar(f"evaluation/win_rate_against_{name}", win_rate, steps)
    _write_json(out / "evaluation.json", {name: each.as_dict() for name, each in results.items()})
    return results


def choose_device(name: str) -> torch.device:
    """Return the named device or, for "auto", the accelerator if there is one."""
    if name == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        probe = torch.zeros(1, device=name)
        probe.item()
    except (RuntimeError, AssertionError) as error:  # torch asserts on a build without CUDA
        raise ValueError(f"Cannot use the device {name!r}: {str(error).splitlines()[0]}") from None
    return probe.device


def _follow(trainer: Trainer, writer: SummaryWriter, console: Console) -> int:
    """Train, with a progress bar and logs. Return the number of decisions."""
    columns = (
        BarColumn(20),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    wins, games, tenths = 0.0, 0.0, 0
    with Progress(*columns, console=console) as progress, _interruption() as interrupted:
        task = progress.add_task("", total=1)
        for update in trainer.run():
            for name, value in update.metrics.items():
                writer.add_scalar(name, value, update.steps)
            finished = update.metrics.get("games/finished", 0)
            wins = RECENT * wins + finished * update.metrics.get("games/result", 0)
            games = RECENT * games + finished
            text = f"{update.steps:,} decisions" + (
                f", taking {wins / games:.0%} of the result" if games else ""
            )
            progress.update(task, completed=update.done, description=text)
            if not console.is_terminal and int(10 * update.done) > tenths:
                tenths = int(10 * update.done)
                console.print(f"{update.done:.0%}: {text}")
            if interrupted.is_set():
                break
    return update.steps


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into a request to stop after the update under way."""
    requested = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield requested
        return

    def request(*_: object) -> None:
        requested.set()
        signal.signal(signal.SIGINT, previous)

    previous = signal.signal(signal.SIGINT, request)
    try:
        yield requested
    finally:
        signal.signal(signal.SIGINT, previous)


def _write_json(path: Path, data: object) -> None:
    path.write_text(json.dumps(data, indent=2) + "\n", encoding="utf-8")
