"""Measuring agents against each other."""

from catan_diplo_baselines.arena.match import play
from catan_diplo_baselines.arena.results import AgentResult, Results

__all__ = ["AgentResult", "Results", "play"]
