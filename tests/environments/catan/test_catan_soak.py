"""The invariants over many random games, with Numba checking every index.

CATAN_DIPLO_TEST_SCALE=200 makes the compiled soak 100,000 games, and 24,000 with persuasion.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import FIELDS
from support.catan.inspector import INSPECTOR
from support.catan.invariants import broken_invariants, views_of
from support.catan.moves import WOOD, draft_give
from support.catan.random_play import scaled
from support.catan.scenes import bound_toward, line, play, scene

PERSUASIVE_TABLES = [f"{seats}:{way}" for seats in (2, 3, 4) for way in ("always", "choice")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("way", "games"),
    [
        ("stepwise", {"2": 2, "3": 2, "4": 2, "4:choice": 2}),
        ("compiled", {"2": 50, "3": 50, "4": 400, **dict.fromkeys(PERSUASIVE_TABLES, 20)}),
    ],
    ids=["stepwise", "compiled"],
)
def test_random_games_keep_the_invariants_and_end(way, games):
    games = {table: scaled(count) for table, count in games.items()}
    numbers = [str(number) for pair in games.items() for number in pair]
    result = subprocess.run(
        [sys.executable, "-W", "error", "-m", "support.catan.soak", way, *numbers],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    print(result.stdout)
    for table, report in json.loads(result.stdout).items():
        assert report["won"] + report["truncated"] >= games[table]
        assert report["won"] >= report["truncated"]
        if table in PERSUASIVE_TABLES:
            assert all(report[f"{name} spent"] for name in ("embargoes", "blocks", "force-accepts"))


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


@pytest.mark.parametrize(
    ("field", "place", "invariant"),
    [
        ("players.bound.pledge", (0, 1), "bonds are public"),
        ("players.powers.left", (1, 0), "powers and declined offers are public"),
        ("players.bound.blocks", (1, 1, 0), "no bond toward oneself"),
        ("players.bound.pledge", (0, 3), "no bond toward an empty seat"),
        ("players.bound.embargo", (1, 2), "one embargo at a time"),
        ("players.bound.embargo", (0, 2), "no offer crosses an embargo"),
        ("players.persuading", 1, "an appeal has one persuader"),
        ("players.persuading", 0, "nobody appeals against itself"),
        ("phase", 13, "listeners choose only if they may"),
        ("players.terms.forced", 0, "only common offers are forced"),
    ],
)
def test_the_checks_notice_spoilt_persuasion(field, place, invariant):
    game = scene({"hand": {"wood": 4}}, {}, {"bound": bound_toward(1, embargo=2)}, seats=3)
    views = views_of(play(game, *[draft_give(WOOD)] * 4))
    assert not broken_invariants(views)
    views[0, 0, np.asarray(FIELDS[field].index)[place]] = 1
    assert invariant in broken_invariants(views)


@pytest.mark.slow
def test_the_inspector_raises_from_inside_a_batch():
    batch = catan_v0.batch(1, seed=0, opponents=INSPECTOR, seat=1, points_to_win=11)
    with pytest.raises(AssertionError, match="points needed"):  # it expects a game to 10
        batch.reset()
