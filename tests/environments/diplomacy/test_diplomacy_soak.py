"""The invariants over many random games, with Numba checking every index.

CATAN_DIPLO_TEST_SCALE multiplies the number of games.
"""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy_v0 import FIELDS, PLACES
from support.catan.random_play import scaled
from support.diplomacy.soak import broken_invariants
from support.playing import run_python

GAMES = {"press": 4, "no press": 8, "bots": 40, "two powers": 8, "crowded": 20}
PAR, BUR, MUN, NTH = map(PLACES.index, ("PAR", "BUR", "MUN", "NTH"))


@pytest.mark.slow
def test_random_games_keep_the_invariants_and_end():
    games = {table: scaled(count) for table, count in GAMES.items()}
    printed = run_python(
        *(
            "-W",
            "error",
            "-m",
            "support.diplomacy.soak",
            *(each for pair in games.items() for each in pair),
        ),
        cwd=Path(__file__).parents[2],
        env={**os.environ, "NUMBA_BOUNDSCHECK": "1"},
    )
    print(printed)
    reports = json.loads(printed)
    assert all(reports[table]["games"] >= count for table, count in games.items())
    assert reports["press"]["broken"] > reports["no press"]["broken"] == 0
    assert min(reports["bots"]["solos"], reports["bots"]["eliminations"]) > 0
    assert min(reports["crowded"][result] for result in ("cut", "disrupted", "no_convoy")) > 0


@pytest.mark.parametrize(
    ("field", "place", "value", "invariant"),
    [
        ("provinces.center", PAR, 2, "observations within bounds"),
        ("provinces.unit.arm", (BUR, 1), 1, "one unit to a province"),
        ("provinces.unit.arm", (NTH, 0), 1, "no army at sea"),
        ("provinces.unit.arm", (PAR, 1), 1, "no fleet inland"),
        ("powers.units", 2, 2, "units are counted"),
        ("provinces.owner", (PAR, 0), 1, "one owner to a centre"),
        ("powers.centers", 0, 4, "centres are counted"),
        ("powers.centers", 2, 2, "no more units than centres"),
        ("provinces.last_dislodged", BUR, 0, "only the beaten retreat"),
        ("provinces.unit.power", (BUR, 2), 0, "another power has taken their place"),
        ("provinces.last_unit.power", (NTH, 0), 1, "moves make and lose no unit"),
        ("powers.centers", 0, 18, "a solo ends the game"),
        ("provinces.order.verb", (MUN, 0), 1, "only own orders are seen"),
    ],
)
def test_the_checks_notice_a_spoilt_view(field, place, value, invariant):
    game = diplomacy_v0.game()
    game.play_orders({"GERMANY": ["A MUN - BUR"]})
    game.play_orders({"FRANCE": ["A PAR - BUR", "A MAR S A PAR - BUR"]})
    views = game.observe(0)[None]
    assert not broken_invariants(views)
    views[0, np.asarray(FIELDS[field].index)[place]] = value
    assert invariant in broken_invariants(views)
