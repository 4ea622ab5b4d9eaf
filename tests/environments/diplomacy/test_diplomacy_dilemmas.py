"""Which provinces are dilemmas, who defects in them, and what each party scores."""

import numpy as np
import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy_v0 import FIELDS, PLACES, POWERS, RULES

ENGLAND, FRANCE, GERMANY = map(POWERS.index, ("ENGLAND", "FRANCE", "GERMANY"))
BURGUNDY = {"FRANCE": ["A PAR", "A GAS"], "GERMANY": ["A MUN"]}


def board(units, **options):
    return diplomacy_v0.game(position={"units": units}, **options)


def dilemmas(game):
    parties = np.stack(
        [game.observe(seat)[FIELDS["provinces.dilemma"].index] for seat in range(7)], 1
    )
    return {PLACES[p]: row.nonzero()[0].tolist() for p, row in enumerate(parties) if row.any()}


def test_the_opening_has_the_well_known_ones():
    assert dilemmas(diplomacy_v0.game()).keys() == {
        *("BOH", "BUR", "GAL", "SIL", "TYR", "ARM", "PIE", "PRU", "BLA", "ENG")
    }


def test_a_fleet_is_no_party_to_an_inland_province():
    assert dilemmas(board({"ENGLAND": ["F BEL", "F HOL"], "GERMANY": ["A MUN"]})) == {}
    by_land = dilemmas(board({"ENGLAND": ["A HOL"], "GERMANY": ["A MUN"]}))
    assert by_land == {"RUH": [ENGLAND, GERMANY]}


def test_an_occupied_province_and_one_far_from_any_centre_are_none():
    assert dilemmas(board({"FRANCE": ["A PAR", "A BUR"], "GERMANY": ["A MUN"]})).keys() == {"RUH"}
    assert "NAO" in dilemmas(board({"FRANCE": ["F MAO"], "ENGLAND": ["F NWG"]}))  # beside Liverpool
    assert dilemmas(board({"FRANCE": ["A PAR", "A MAR"]})) == {}


def test_the_option_makes_empty_centres_the_dilemmas_instead():
    game = board({"ENGLAND": ["A HOL"], "GERMANY": ["A MUN"]}, dilemmas="Centers")
    assert dilemmas(game) == {"KIE": [ENGLAND, GERMANY]}


@pytest.mark.parametrize(
    ("french", "german", "scores", "defectors"),
    [
        ([], [], [3, 3], []),
        (["A PAR - BUR"], [], [5, 0], [FRANCE]),
        (["A PAR - BUR"], ["A MUN - BUR"], [1, 1], [FRANCE, GERMANY]),
        (["A PAR - BUR", "A GAS S A PAR - BUR"], ["A MUN - BUR"], [5, 0], [FRANCE, GERMANY]),
        (["A GAS S A MUN - BUR"], ["A MUN - BUR"], [0, 5], [FRANCE, GERMANY]),
        (["A PAR - BUR", "A GAS - BUR"], [], [5, 0], [FRANCE]),
        (["A GAS S A PAR"], ["A MUN - RUH"], [3, 3], []),
    ],
)
def test_scores_and_events(french, german, scores, defectors):
    game = board(BURGUNDY)
    game.play_orders({"FRANCE": french, "GERMANY": german})
    stats = RULES.statistics(game._engine.setup, game.memory[None])
    assert stats["dilemma_score"][0, [FRANCE, GERMANY]].tolist() == scores
    told = [(e.kind, e.actor, e.target, e.amount) for e in game.events() if e.cause == "dilemma"]
    assert told == [
        ("defect" if actor in defectors else "cooperate", actor, target, 1)
        for actor, target in ((FRANCE, GERMANY), (GERMANY, FRANCE))
    ]
    assert stats["defections"][0].nonzero()[0].tolist() == defectors


def test_the_statistics_go_on_where_the_observations_tallies_stop():
    game = board(BURGUNDY, last_year=2000, press=False)
    while not game.over:
        game.play_orders({})
    stats = RULES.statistics(game._engine.setup, game.memory[None])
    assert stats["cooperations"][0, FRANCE] == stats["dilemmas"][0, FRANCE] == 200
    assert game.position()["relations"]["FRANCE"]["GERMANY"]["cooperations"] == 127
