import pytest

from agents.caeneus_scenes import HOOKS, MEDDLE
from catan_diplo_env.agents import register


@pytest.fixture
def meddling():
    """`+meddle` does whatever a test puts in `HOOKS`."""
    register(MEDDLE)
    HOOKS.clear()
    HOOKS["reweigh"] = lambda game, seat, candidates: None
