"""The benchmarks need their peers to run, but must at least load against today's code."""

from pathlib import Path

import pytest

from support.playing import run_python

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


@pytest.mark.slow
@pytest.mark.parametrize(
    "script",
    [
        "bridge",
        "caeneus",
        "diplomacy_search",
        "effects",
        "gpu",
        "haggling",
        "modifiers",
        "run",
        "training",
    ],
)
def test_a_benchmark_loads_and_explains_itself(script):
    assert "Usage" in run_python(BENCHMARKS / f"{script}.py", "--help")
