"""The results of a match, as data and as a table."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.table import Column, Table
from rich.text import Text

from catan_diplo_baselines.arena.intervals import CONFIDENCE, share_interval
from catan_diplo_env.core.agent import AnyAgent
from catan_diplo_env.core.engine import Engine


@dataclass(frozen=True)
class AgentResult:
    """How one agent did. With several copies at the table, every figure is per seat."""

    spec: str
    version: int | None
    seats: int
    win_rate: float
    win_rate_ci: tuple[float, float]
    mean_score: float
    stats: dict[str, float]


@dataclass(frozen=True)
class Results:
    """How a match went.

    `truncated` counts the games that a limit cut off, which nobody won, and `steps` all actions.
    """

    game: str
    options: dict[str, Any]
    seed: int
    games: int
    truncated: int
    steps: int
    agents: list[AgentResult]

    def as_dict(self) -> dict[str, Any]:
        """Return the results as JSON data."""
        return dataclasses.asdict(self)

    def __rich__(self) -> Table:
        figures = [
            "seats",
            "win rate",
            f"{CONFIDENCE:.0%} interval",
            "score",
            *self.agents[0].stats,
        ]
        table = Table(
            Column("agent", overflow="fold"),
            *(Column(name, justify="right", no_wrap=True) for name in figures),
            title=f"{self.game}: {self.games:,} games, {self.truncated:,} cut off",
            box=None,
            title_justify="left",
            pad_edge=False,
        )
        for agent in self.agents:
            low, high = agent.win_rate_ci
            table.add_row(
                Text(agent.spec),
                str(agent.seats),
                f"{agent.win_rate:.1%}",
                f"{low:.1%} to {high:.1%}",
                *(f"{value:.1f}" for value in (agent.mean_score, *agent.stats.values())),
            )
        return table


def summarise(engine: Engine, seed: int, columns: Mapping[str, NDArray[Any]]) -> Results:
    """Pool the places that hold the same agent. `columns` are by game and place."""
    columns = dict(columns)
    truncated, steps = (int(columns.pop(name).sum()) for name in ("truncated", "steps"))
    agents = [
        _agent_result(agent, engine.lineup.odds[:, number] > 0, columns)
        for number, agent in enumerate(engine.lineup.agents)
        if agent is not None
    ]
    options = engine.setup.options.model_dump()
    return Results(engine.rules.title, options, seed, len(columns["win"]), truncated, steps, agents)


def _agent_result(
    agent: AnyAgent, places: NDArray[np.bool_], columns: Mapping[str, NDArray[Any]]
) -> AgentResult:
    means = {name: float(values[:, places].mean(dtype=float)) for name, values in columns.items()}
    shares, seats = columns["win"][:, places].sum(axis=1, dtype=float), int(places.sum())
    low, high = share_interval(shares, np.arange(len(shares)) // len(places))
    win_rate, score = means.pop("win"), means.pop("score")
    interval = (min(win_rate, low / seats), max(win_rate, high / seats))
    return AgentResult(agent.spec, agent.version, seats, win_rate, interval, score, means)
