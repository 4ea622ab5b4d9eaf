"""The examples in Diplomacy's docstrings run."""

import inspect
import re
import textwrap

import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy.game import DiplomacyGame

FUNCTIONS = ("game", "replay", "demonstrations", "saved_game")
DOCUMENTED = [
    DiplomacyGame,
    *(getattr(diplomacy_v0, name) for name in FUNCTIONS),
    *(each for name, each in vars(DiplomacyGame).items() if name[0] != "_" and callable(each)),
]


@pytest.mark.parametrize("documented", DOCUMENTED)
def test_the_example_runs(documented):
    (example,) = re.findall(r"```python\n(.*?) *```", inspect.getdoc(documented), re.DOTALL)
    exec(textwrap.dedent(example), {})
