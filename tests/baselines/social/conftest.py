import pytest

from catan_diplo_env.agents import register
from support.stage import PROMPTER, CatanStage, DiplomacyStage


@pytest.fixture(params=[CatanStage, DiplomacyStage], ids=["catan", "diplomacy"])
def stage(request):
    """Call it with the hero's modifiers to set a scene, in each game in turn."""
    register(PROMPTER)
    return request.param
