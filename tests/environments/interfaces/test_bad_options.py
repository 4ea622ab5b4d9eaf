"""Any option of any game refuses a monstrous value with a short message."""

from functools import reduce

import pytest

from catan_diplo_env.core.engine.batch_config import Settings

SHARED = ["opponents", "autopilot", "position", "seat", "seed", *Settings.model_fields]
MONSTERS = {
    "nested lists": reduce(lambda inner, _: [inner], range(5000), []),
    "nested tables": reduce(lambda inner, _: {"player_1": inner}, range(5000), {}),
    "a long list": [None] * 5000,
    "a long word": "x" * 5000,
}


@pytest.mark.parametrize("monster", MONSTERS)
def test_a_huge_or_deeply_nested_value_gets_a_short_message(shown, monster):
    for name in [*SHARED, *shown.rules.options.model_fields]:
        with pytest.raises((ValueError, TypeError, OSError)) as caught:
            shown.batch(1, **{name: MONSTERS[monster]})
        assert len(str(caught.value)) < 1000 or caught.match("File name too long"), name
