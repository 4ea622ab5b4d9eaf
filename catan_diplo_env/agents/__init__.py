"""Naming agents, finding them, and seating them."""

from catan_diplo_env.agents.lineup import Opponents, lineup_of, lineup_with_learners
from catan_diplo_env.agents.registry import AgentLike, Experts, bots_for, resolve
from catan_diplo_env.core.bot import Bot, Mind

__all__ = [
    "AgentLike",
    "Bot",
    "Experts",
    "Mind",
    "Opponents",
    "bots_for",
    "lineup_of",
    "lineup_with_learners",
    "resolve",
]
