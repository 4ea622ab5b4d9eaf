"""Naming agents, finding them, and seating them."""

from catan_diplo_env.agents.lineup import (
    Opponents,
    lineup_of,
    lineup_with_learners,
    with_adviser,
    with_autopilot,
    with_conduct_only,
)
from catan_diplo_env.agents.registry import (
    AgentLike,
    Experts,
    Trained,
    bots_for,
    modifiers_for,
    policies_for,
    register,
    resolve,
)
from catan_diplo_env.core.bot import AttitudeMind, Bot, Mind, Modifier
from catan_diplo_env.core.engine.agent import AgentWithMemory

__all__ = [
    "AgentLike",
    "AgentWithMemory",
    "AttitudeMind",
    "Bot",
    "Experts",
    "Mind",
    "Modifier",
    "Opponents",
    "Trained",
    "bots_for",
    "lineup_of",
    "lineup_with_learners",
    "modifiers_for",
    "policies_for",
    "register",
    "resolve",
    "with_adviser",
    "with_autopilot",
    "with_conduct_only",
]
