"""The long soak, cut short."""

import pytest

from support.long_soak import soak


@pytest.mark.slow
@pytest.mark.parametrize("name", ["catan", "diplomacy"])
def test_a_mixed_pool_plays_whole_games_and_breaks_no_invariant(name):
    *_, last = soak(name, steps=6000, games=2)
    assert last["games"] >= 2
