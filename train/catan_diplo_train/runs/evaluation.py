"""The closing evaluation of a run: its policy against each yardstick."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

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
    POSITIONS_FILE,
    REPLAY_FILE,
)
from catan_diplo_train.runs.settings import STAND_INS, Settings

EVALUATION_SEEDS = 2**63  # and above. Those of training are all below


class FinishedRun(NamedTuple):
    """What it takes to measure a run's policy."""

    rules: Rules[Any]
    settings: Settings
    agents: Cast
    device: torch.device
    steps: int
    folder: Path
    console: Console

    @property
    def match(self) -> dict[str, Any]:
        """The arena's keywords for games like those of the run, on deals that it has not had."""
        settings = self.settings
        helpers = {
            name: self.agents.given(own)
            for name, own in settings.options.items()
            if name in STAND_INS
        }
        return {
            "games": settings.evaluation_games,
            "seed": EVALUATION_SEEDS + settings.seed,
            "options": settings.options | helpers | {"history": settings.history},
            "threads": settings.threads,
            "position": settings.position,
        }

    def entrant(self, name: str | None = None) -> Any:
        """Return an agent or a pool for the arena, by default the run's policy.

        On a CPU a network stays a spec, which the arena plays on all cores.
        """
        given = self.agents.given(name) if name else str(self.folder / POLICY_FILE)
        if self.device.type == "cpu" or is_pool(given):
            return given
        agent = resolve(given, self.rules)
        return on_device(agent, self.device).policy if isinstance(agent, PythonAgent) else given


def brief_data(report: arena.Report) -> dict[str, Any]:
    """Return a report as JSON data, which names the run's file of positions in place of them."""
    data = report.as_dict()
    if "position" in data["options"]:
        data["options"]["position"] = POSITIONS_FILE
    return data


def evaluate(run: FinishedRun) -> dict[str, arena.Results]:
    """Play the folder's policy, and put the results there in place of any earlier ones."""
    results, settings, folder = dict[str, arena.Results](), run.settings, run.folder
    if not (settings.evaluation_games and settings.yardsticks):
        return results
    with ExitStack() as stack:
        recording: dict[str, Any] = {}
        if settings.evaluation_replays:
            file = stack.enter_context(replacing(folder / REPLAY_FILE))
            recording = {"record": file, "record_games": settings.evaluation_replays}
        policy = run.entrant()
        for name in settings.yardsticks:
            with run.console.status(f"Playing {name}"):
                table = [policy, run.entrant(name)]
                results[name] = arena.play(run.rules, table, **run.match, **recording)
    write_json(folder / EVALUATION_FILE, {name: brief_data(each) for name, each in results.items()})
    if not recording:
        (folder / REPLAY_FILE).unlink(missing_ok=True)
    with RunLogger(folder, None, Console(quiet=True)) as logger:
        rates = {f"evaluation/{name}": [each.agents[0].win_rate] for name, each in results.items()}
        logger.log(rates, run.steps, 1)
    return results


def discard_evaluation(folder: Path) -> None:
    """Remove an evaluation, once the policy has moved on."""
    for name in (EVALUATION_FILE, REPLAY_FILE, EXPLOITABILITY_FILE):
        (folder / name).unlink(missing_ok=True)
