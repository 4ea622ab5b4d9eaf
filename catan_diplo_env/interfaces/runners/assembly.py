"""From the keyword arguments that every interface takes to an engine, and its spaces."""

from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces

from catan_diplo_env.agents import (
    AgentLike,
    Opponents,
    lineup_with_learners,
    resolve,
    with_adviser,
    with_autopilot,
)
from catan_diplo_env.agents.lineup import Place, SeatChoice, by_name
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.fields import upper_bounds
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.interfaces.recorder import into_file
from catan_diplo_env.interfaces.replay import PathLike, ReplayFile
from catan_diplo_env.interfaces.runners.options import configure

EVENTS_KEPT = 256  # for `events()`. Without opponents, a game's own ring holds those of any step


def make_engine(
    rules: Rules[Any],
    opponents: Opponents = None,
    seat: SeatChoice = None,
    autopilot: AgentLike | None = None,
    adviser: AgentLike | None = None,
    comrades: Place = None,
    record: PathLike | None = None,
    **options: Any,
) -> Engine:
    """Return the engine for a game with these opponents and options."""
    setup, settings = configure(rules, **options)
    lineup = lineup_with_learners(opponents, comrades, seat, rules, setup)
    if autopilot is not None:
        lineup = with_autopilot(lineup, resolve(autopilot, rules), setup)
    if adviser is not None:
        lineup = with_adviser(lineup, resolve(adviser, rules))
    listener = None if record is None else partial(into_file, ReplayFile(record))
    kept = EVENTS_KEPT * any(lineup.agents)
    return Engine(rules, setup, lineup, settings, listener=listener, events_kept=kept)


def make_single_agent_engine(
    rules: Rules[Any], opponents: Opponents = "random", **options: Any
) -> Engine:
    """Return the engine of a single-agent interface. Any comrades are like the opponents."""
    if not by_name(opponents) and options.get("comrades") is None:
        options["comrades"] = (
            opponents[0] if isinstance(opponents, list | tuple) and opponents else opponents
        )
    engine = make_engine(rules, opponents, **options)
    if len(engine.lineup.learner_places) != 1:
        raise ValueError(
            "This interface has one learner: give every other seat an opponent, or name comrades="
        )
    return engine


def observation_space(engine: Engine) -> spaces.Dict:
    """Return the space of one seat's observation and mask."""
    return spaces.Dict(
        observation=spaces.Box(0, upper_bounds(engine.observation), dtype=np.uint8),
        action_mask=spaces.Box(0, 1, (engine.action_count,), np.int8),
    )
