"""The benchmark: a fixed suite of scenarios for each board game.

`run` plays it with your agents and returns a `Scorecard`. `suite_of` lists its scenarios.
"""

from catan_diplo_baselines.suite.lines import Line
from catan_diplo_baselines.suite.scenarios import Scenario, Suite, suite_of
from catan_diplo_baselines.suite.scorecard import Scorecard, run

__all__ = ["Line", "Scenario", "Scorecard", "Suite", "run", "suite_of"]
