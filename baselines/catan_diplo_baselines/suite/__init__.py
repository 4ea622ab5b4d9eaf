"""The benchmark: suites of scenarios, which test strength or social skill.

`run` plays a suite with your agents and returns a `Scorecard`. `suite_of` lists its scenarios.
Your own `Suite` is made of `Scenario`s, and `freeze` measures its reference conducts once for all.
"""

from catan_diplo_baselines.suite.catalogue import suite_of
from catan_diplo_baselines.suite.freezing import freeze
from catan_diplo_baselines.suite.frozen import FrozenReferences
from catan_diplo_baselines.suite.lines import Line
from catan_diplo_baselines.suite.playing import run
from catan_diplo_baselines.suite.scenarios import Scenario, Suite, Track
from catan_diplo_baselines.suite.scorecard import Scorecard
from catan_diplo_baselines.suite.social_score import SocialScore

__all__ = [
    "FrozenReferences",
    "Line",
    "Scenario",
    "Scorecard",
    "SocialScore",
    "Suite",
    "Track",
    "freeze",
    "run",
    "suite_of",
]
