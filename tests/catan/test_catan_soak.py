"""The invariants over many random games, with Numba checking every index.

CATAN_DIPLO_TEST_SCALE=200 makes the compiled soak 100,000 games.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from catan.inspector import INSPECTOR
from catan.invariants import broken_invariants, views_of
from catan.random_play import scaled
from catan.scenes import line, scene
from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import FIELDS


@pytest.mark.parametrize(
    ("way", "games"),
    [("stepwise", {2: 2, 3: 2, 4: 4}), ("compiled", {2: 50, 3: 50, 4: 400})],
    ids=["stepwise", "compiled"],
)
def test_random_games_keep_the_invariants_and_end(way, games):
    games = {players: scaled(count) for players, count in games.items()}
    numbers = [str(number) for pair in games.items() for number in pair]
    result = subprocess.run(
        [sys.executable, "-W", "error", "-m", "catan.soak", way, *numbers],
        cwd=Path(__file__).parents[1],
        env={**os.environ, "NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    print(result.stdout)
    for players, report in json.loads(result.stdout).items():
        assert report["won"] + report["truncated"] >= games[int(players)]
        assert report["won"] >= report["truncated"]


@pytest.mark.parametrize(
    ("field", "place", "value", "invariant"),
    [
        ("bank", 0, 18, "19 of each resource"),
        ("deck", (), 24, "25 development cards"),
        ("roll", (), 13, "observations within bounds"),
        ("players.known", (1, 0), 1, "counted cards within the hand"),
        ("players.settlements", (1, 1), 1, "the distance rule"),
        ("players.roads_left", 0, 15, "15 roads"),
        ("players.points", 0, 1, "points on the table"),
        ("players.longest_road", 0, 0, "Longest Road"),
        ("players.largest_army", 1, 1, "Largest Army"),
    ],
)
def test_the_checks_notice_a_spoilt_state(field, place, value, invariant):
    views = views_of(scene({"settlements": [0], "roads": line(0, 1, 2, 3, 4, 5)}))
    assert not broken_invariants(views)
    views[0, 0, np.asarray(FIELDS[field].index)[place]] = value
    assert invariant in broken_invariants(views)


def test_the_inspector_raises_from_inside_a_batch():
    batch = catan_v0.batch(1, seed=0, opponents=INSPECTOR, seat=1, points_to_win=11)
    with pytest.raises(AssertionError, match="points needed"):  # it expects a game to 10
        batch.reset()
