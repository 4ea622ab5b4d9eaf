import pytest

import commons
from catan_diplo_env.agents import registry
from catan_diplo_env.games import MODULES, rules_of
from catan_diplo_env.interfaces.face import Face

FACES = [*(Face(rules_of(name)) for name in MODULES), commons.FACE]


@pytest.fixture(autouse=True)
def _nothing_registered(monkeypatch):
    monkeypatch.setattr(registry, "_REGISTERED", {"agent": {}, "modifier": {}})


@pytest.fixture(params=FACES, ids=lambda face: face.rules.name)
def face(request):
    """Every game in turn: a test that takes this holds for all games, present and future."""
    return request.param
