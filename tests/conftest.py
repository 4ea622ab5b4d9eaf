import os
import sys

import pytest

from catan_diplo_env.agents import registry
from catan_diplo_env.games import MODULES, rules_of
from catan_diplo_env.interfaces.face import Face
from catan_diplo_train.cli import main
from support import commons

os.environ["MPLBACKEND"] = "agg"  # so that no test opens a window
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"  # before torch loads, or the workers fight for the cores

FACES = [*(Face(rules_of(name)) for name in MODULES), commons.FACE]


@pytest.fixture(autouse=True)
def _nothing_registered(monkeypatch):
    monkeypatch.setattr(registry, "_REGISTERED", {kind: {} for kind in registry._REGISTERED})


@pytest.fixture(params=FACES, ids=lambda face: face.rules.name)
def face(request):
    """Every game in turn: a test that takes this holds for all games, present and future."""
    return request.param


@pytest.fixture(params=FACES[:-1], ids=lambda face: face.rules.name)
def shown(request):
    """Every game that has a picture."""
    return request.param


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `catan-diplo` in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        monkeypatch.setattr(sys, "argv", ["catan-diplo", *line.split(), *more])
        main()
        return capsys.readouterr().out

    return run
