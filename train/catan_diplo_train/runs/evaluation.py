"""The closing evaluation of a run: its policy against each yardstick."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from rich.console import Console

from catan_diplo_baselines import arena
from catan_diplo_env.agents import resolve
from catan_diplo_env.agents.pools import is_pool
from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.io.writing import replacing, write_json
from catan_diplo_train.devices.device_agent import on_device
from catan_diplo_train.runs.logs import RunLogger
from catan_diplo_train.runs.objects import Cast
from catan_diplo_train.runs.run_dir import (
    EVALUATION_FILE,
    EXPLOITABILITY_FILE,
    POLICY_FILE,
    REPLAY_FILE,
)
from catan_diplo_train.runs.settings import STAND_INS, Settings

EVALUATION_SEEDS = 2**63  # and above. Those of training are all below


def evaluate(
    rules: Rules[Any],
    settings: Settings,
    agents: Cast,
    device: torch.device,
    steps: int,
    folder: Path,
    console: Console,
) -> dict[str, arena.Results]:
    """Play the folder's policy, and put the results there in place of any earlier ones."""
    results, games, seed = {}, settings.evaluation_games, EVALUATION_SEEDS + settings.seed
    with ExitStack() as stack:
        recording: dict[str, Any] = {}
        if settings.evaluation_replays:
            file = stack.enter_context(replacing(folder / REPLAY_FILE))
            recording = {"record": file, "record_games": settings.evaluation_replays}
        policy = _entrant(str(folder / POLICY_FILE), rules, device)
        helpers = {
            name: agents.given(own) for name, own in settings.options.items() if name in STAND_INS
        }
        options = (
            settings.options
            | helpers
            | {"history": settings.history, "position": settings.position}
        )
        for name in settings.yardsticks:
            table = [policy, _entrant(agents.given(name), rules, device)]
            with console.status(f"Playing {name}"):
                results[name] = arena.play(
                    rules, table, games, seed, options, settings.threads, **recording
                )
    write_json(folder / EVALUATION_FILE, {name: each.as_dict() for name, each in results.items()})
    if not recording:
        (folder / REPLAY_FILE).unlink(missing_ok=True)
    with RunLogger(folder, None, Console(quiet=True)) as logger:
        rates = {f"evaluation/{name}": [each.agents[0].win_rate] for name, each in results.items()}
        logger.log(rates, steps, 1)
    return results


def _entrant(spec: Any, rules: Rules[Any], device: torch.device) -> Any:
    """On a CPU a network stays a spec, which the arena plays on all cores."""
    if (
        device.type != "cpu"
        and not is_pool(spec)
        and isinstance(agent := resolve(spec, rules), PythonAgent)
    ):
        return on_device(agent, device).policy
    return spec


def discard_evaluation(folder: Path) -> None:
    """Remove an evaluation, once the policy has moved on."""
    for name in (EVALUATION_FILE, REPLAY_FILE, EXPLOITABILITY_FILE):
        (folder / name).unlink(missing_ok=True)
