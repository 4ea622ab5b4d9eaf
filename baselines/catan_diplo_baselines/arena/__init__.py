"""Measuring agents against each other."""

from catan_diplo_baselines.arena.comparison import Comparison, compare
from catan_diplo_baselines.arena.match import play
from catan_diplo_baselines.arena.results import Report, Results
from catan_diplo_baselines.arena.round_robin import Ladder, ladder
from catan_diplo_baselines.arena.running.cluster import dask_executor
from catan_diplo_baselines.arena.running.recording import RecordingError
from catan_diplo_baselines.arena.statistics.intervals import Difference, Estimate
from catan_diplo_baselines.arena.summaries import AgentResult, RoleResult, Standing

__all__ = [
    "AgentResult",
    "Comparison",
    "Difference",
    "Estimate",
    "Ladder",
    "RecordingError",
    "Report",
    "Results",
    "RoleResult",
    "Standing",
    "compare",
    "dask_executor",
    "ladder",
    "play",
]
