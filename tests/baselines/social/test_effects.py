"""The plainest of the effects that benchmarks/effects.py measures, on few games."""

import runpy
from pathlib import Path

import pytest

EFFECTS = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "effects.py"))
PLAIN = ("always_cooperate", "tft, provoked", "joss, unprovoked", "dett(cowardly)")


@pytest.mark.parametrize(("game", "games"), [("catan", 200), ("diplomacy", 42)])
@pytest.mark.parametrize(
    "claim", [each for each in EFFECTS["CLAIMS"] if each.name in PLAIN], ids=lambda each: each.name
)
def test_a_modifier_moves_what_it_is_about(game, games, claim):
    ours, control, holds = EFFECTS["measure"](game, claim, games)
    assert holds, (ours, control)
