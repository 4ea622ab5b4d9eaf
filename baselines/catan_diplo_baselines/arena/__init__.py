"""Measuring agents against each other, with 95% confidence intervals.

- `play`: how do these agents do at one table?
- `compare`: which of two does better against the same opponents?
- `ladder`: how do several agents rank?
- `crossplay`: how does each do against a table of each other?

An agent is a spec such as "greedy(noise=0.1)", the path of a policy file, a `Bot`, a callable from
a batch of observations and masks to actions, or an agent with memory. A deal is a game's random
setup and chance events: in Catan, a board and its dice.
"""

from catan_diplo_baselines.arena.comparison import Comparison, compare
from catan_diplo_baselines.arena.cross_play import CrossPlay, crossplay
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
    "CrossPlay",
    "Difference",
    "Estimate",
    "Ladder",
    "RecordingError",
    "Report",
    "Results",
    "RoleResult",
    "Standing",
    "compare",
    "crossplay",
    "dask_executor",
    "ladder",
    "play",
]
