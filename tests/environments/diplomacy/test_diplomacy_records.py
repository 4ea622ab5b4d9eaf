"""Records of engines with other customs, and records that are damaged."""

import pytest

from catan_diplo_env import diplomacy_v0
from support.diplomacy.outside import tidy
from support.diplomacy.scenes import RETREAT_ELSEWHERE, TRAPPED, by_power, saved_scene

SWAP = "TURKEY: A CON - ANK, F ANK - CON, F BLA C A CON - ANK"
BOUNCE = "TURKEY: A CON - ANK, F ANK - CON, F BLA H"


@pytest.mark.parametrize(
    ("recorded", "played"),
    [
        ([SWAP], [BOUNCE]),
        ([SWAP], [SWAP]),
        (
            [SWAP, "ENGLAND: A LON - YOR VIA, F YOR - LON, F NTH C A LON - YOR"],
            [BOUNCE, "ENGLAND: A LON - YOR VIA, F YOR - LON, F NTH C A LON - YOR"],
        ),
        (
            [SWAP, "ITALY: A ROM - NAP VIA, F TYS H"],
            [BOUNCE, "ITALY: A ROM - NAP, F TYS H"],
        ),
        (
            [SWAP, "ITALY: A ROM - NAP VIA, F TYS H"],
            [BOUNCE, "ITALY: A ROM - NAP VIA, F TYS H"],
        ),
    ],
    ids=["only with VIA", "as we do", "VIA sails", "and falls back", "and does not fall back"],
)
def test_a_move_next_door_goes_as_in_the_record(recorded, played):
    saved = saved_scene(played)
    saved["phases"][0]["orders"] = by_power(recorded)
    (_, orders), (last, _) = diplomacy_v0.replay(saved)
    assert tidy(orders) == tidy(by_power(played))
    assert last.board()["units"] == saved["phases"][1]["state"]["units"]


def test_dipccs_name_for_france_against_austria_is_a_standard_map():
    saved = saved_scene(["FRANCE: A PAR - GAS", "AUSTRIA: A VIE H"]) | {"map": "fva"}
    *_, (last, _) = diplomacy_v0.replay(saved)
    assert last.board()["units"]["FRANCE"] == ["A GAS"]


def with_phases(*numbers):
    saved = diplomacy_v0.saved_game([{"FRANCE": "MAR - SPA"}, {"FRANCE": "PAR - PIC"}, {}, {}])
    return saved | {"phases": [saved["phases"][number] for number in numbers]}


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize(
    ("numbers", "cause"),
    [
        ((0, 0, 1), "S1901M is listed twice"),
        ((0, 1, 2, 2), "W1901A is listed twice"),
        ((0, 1, 2, 1, 2), "F1901M is listed twice"),
        ((0, 2, 1), "F1901M is listed after W1901A"),
    ],
)
def test_phases_out_of_order_are_named(numbers, cause, strict):
    with pytest.raises(ValueError, match=f"Bad saved game: phases: {cause}"):
        list(diplomacy_v0.replay(with_phases(*numbers), strict=strict))


@pytest.mark.parametrize(("later", "name"), [(2, "W1901A"), (3, "S1902M")])
def test_a_missing_movement_phase_is_named(later, name):
    with pytest.raises(ValueError, match=f"The record has {name} where the rules lead to F1901M"):
        list(diplomacy_v0.replay(with_phases(0, later)))
    games = diplomacy_v0.replay(with_phases(0, later), strict=False)
    assert [game.phase for game, _ in games] == ["S1901M", name]


def test_disbanding_a_trapped_unit_does_not_spoil_a_powers_other_retreats():
    others = [line.replace("AUSTRIA: A VIE H", "RUSSIA: A MOS H") for line in RETREAT_ELSEWHERE]
    lines = [line.replace("A POR H", "A POR H, A VIE H") for line in TRAPPED] + others
    saved = saved_scene(lines, {"FRANCE": ["A VIE R BUD"]})
    assert sorted(saved["phases"][1]["orders"]["FRANCE"]) == ["A POR D", "A VIE R BUD"]
    *_, (_, _, action) = diplomacy_v0.demonstrations(saved)
    assert diplomacy_v0.ACTIONS[action] == "move to BUD"
