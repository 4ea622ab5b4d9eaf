"""From the keyword arguments that every interface takes to an engine, and its spaces."""

import warnings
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
from catan_diplo_env.agents.lineup import SeatChoice
from catan_diplo_env.core.engine import Engine
from catan_diplo_env.core.fields import upper_bounds
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.table import Settings
from catan_diplo_env.core.validation import require_known, validated

SEATING = ("opponents", "seat", "autopilot", "adviser")
RENDER_MODES = ["ansi", "human"]
RENDERING: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 2}


class RenderModeError(ValueError, TypeError):
    """A render mode that we lack. SB3 asks for "rgb_array", and does without on a TypeError."""


def configure(rules: Rules[Any], position: Any = None, **options: Any) -> tuple[Setup, Settings]:
    """Split options into the game's own and those that all games have, and check both."""
    known = [*rules.options.model_fields, *Settings.model_fields, "position"]
    if misplaced := options.keys() & SEATING:
        raise ValueError(
            f"{misplaced.pop()}= is for the environments: in a game you play all seats"
        )
    require_known(options, [*known, *SEATING])
    common = {name: options.pop(name) for name in Settings.model_fields if name in options}
    return rules.setup(options, position), validated(Settings, common, "options")


def assemble(
    rules: Rules[Any],
    opponents: Opponents = None,
    seat: SeatChoice = None,
    autopilot: AgentLike | None = None,
    adviser: AgentLike | None = None,
    **options: Any,
) -> Engine:
    """Return the engine for a game with these opponents and options."""
    setup, settings = configure(rules, **options)
    lineup = lineup_with_learners(opponents, seat, rules, setup.seats)
    if autopilot is not None:
        lineup = with_autopilot(lineup, resolve(autopilot, rules), setup)
    if adviser is not None:
        lineup = with_adviser(lineup, resolve(adviser, rules))
    return Engine(rules, setup, lineup, settings)


def assemble_for_one(rules: Rules[Any], opponents: Opponents = "random", **options: Any) -> Engine:
    """Return the engine of a single-agent interface."""
    engine = assemble(rules, opponents, **options)
    if len(engine.lineup.learner_places) != 1:
        raise ValueError("This interface has one learner: give every other seat an opponent")
    return engine


def observation_space(rules: Rules[Any]) -> spaces.Dict:
    """Return the space of one seat's observation and mask."""
    return spaces.Dict(
        observation=spaces.Box(0, upper_bounds(rules.observation), dtype=np.uint8),
        action_mask=spaces.Box(0, 1, (len(rules.actions),), np.int8),
    )


def checked_render_mode(mode: str | None) -> str | None:
    """Return `mode`, if it is one that we offer."""
    if mode is not None and mode not in RENDER_MODES:
        raise RenderModeError(
            f"Unknown render_mode {mode!r} (choose from: {', '.join(RENDER_MODES)})"
        )
    return mode


def present(text: str, mode: str | None) -> str | None:
    """Return or print a game's picture, as the render mode asks."""
    if mode is None:
        warnings.warn("render() does nothing without a render_mode", stacklevel=3)
    elif mode == "human":
        print(text)
    return text if mode == "ansi" else None
