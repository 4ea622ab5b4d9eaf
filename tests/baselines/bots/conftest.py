import pytest

from catan_diplo_env.agents import register
from support.caeneus_scenes import HOOKS, MEDDLE


@pytest.fixture
def meddling():
    """`+meddle` does whatever a test puts in `HOOKS`."""
    register(MEDDLE)
    HOOKS.clear()
    HOOKS["reweigh"] = lambda game, seat, candidates: None
