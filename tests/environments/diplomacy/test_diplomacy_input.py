"""Orders, positions and saved games as people write them, and their limits."""

import itertools
import json

import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy.saved_games import model
from support.diplomacy.scenes import scene


def played(game, orders):
    game.play_orders(orders)
    return {each.order for each in game.outcomes()}


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Fleet at North Sea to hold", "F NTH H"),
        ("\ufeffF Nth - Den\u200b", "F NTH - DEN"),
        ("F Nth => Norwegian", "F NTH - NWG"),
        ("F nth \N{NON-BREAKING HYPHEN} Channel", "F NTH - ENG"),
        ("F nth \N{LONG RIGHTWARDS ARROW} Skagerrack", "F NTH - SKA"),
        ("F nth - > Heligoland", "F NTH - HEL"),
        ("F Mid \N{EN DASH} Atlantic Ocean - Spa-nc", "F MAO - SPA/NC"),
        ("F mao - spa_sc", "F MAO - SPA/SC"),
        ("A Lon - Bel via North Sea", "A LON - BEL VIA"),
        ("A Lon - Nth - Bel", "A LON - BEL VIA"),
    ],
)
def test_an_order_may_have_other_arrows_and_names(typed, clean):
    assert clean in played(scene("ENGLAND: F NTH, F MAO, A LON"), {"ENGLAND": [typed]})


def test_a_route_over_land_is_no_convoy():
    (voided,) = scene("ENGLAND: F NTH, A LON").play_orders({"ENGLAND": ["A LON-YOR-EDI"]}, "void")
    assert voided.reason.startswith("it is not written like")


def test_a_winter_may_be_ordered_in_words():
    position = {"phase": "W1901A", "units": {"FRANCE": "A PAR", "ITALY": "A ROM, A VEN"}}
    game = diplomacy_v0.game(position=position | {"centers": {"FRANCE": "PAR, BRE, MAR"}})
    game.play_orders({"FRANCE": "Build F Brest; Waive build", "ITALY": "Destroy A Rome"})
    assert game.board()["units"]["FRANCE"] == ["A PAR", "F BRE"]


@pytest.mark.parametrize(
    "text",
    [
        "A PAR - BUR, F BRE - MAO",
        "A PAR - BUR; F BRE - MAO;",
        "\r\nA PAR - BUR\r\n\r\nF BRE - MAO\r\n",
    ],
)
def test_a_powers_orders_may_be_one_text(text):
    orders = played(diplomacy_v0.game(), {"FRANCE": text})
    assert orders >= {"A PAR - BUR", "F BRE - MAO", "A MAR H"}


def test_a_comma_within_one_order_does_not_split_it():
    orders = played(diplomacy_v0.game(), {"RUSSIA": "F St Petersburg, south coast, to Finland"})
    assert "F STP/SC - FIN" in orders


@pytest.mark.parametrize(
    "orders",
    [["A PAR H"] * 32_769, itertools.repeat("A PAR H"), "A PAR H\n" * 32_769],
    ids=["list", "endless", "text"],
)
def test_too_many_orders_are_refused(orders):
    with pytest.raises(ValueError, match="FRANCE has over 32,768 orders"):
        diplomacy_v0.game().play_orders({"FRANCE": orders}, "void")


def test_too_long_an_order_is_refused():
    with pytest.raises(ValueError, match="at most 200 characters"):
        diplomacy_v0.game().play_orders({"FRANCE": ["A PAR H".ljust(201)]})


def test_decisions_want_orders_by_power():
    with pytest.raises(TypeError, match="Orders come by power"):
        next(diplomacy_v0.game().decisions(["A PAR - BUR"]))


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (" f1902m ", "F1902M"),
        ("F1902", "F1902M"),
        ("Spring 1901", "S1901M"),
        ("Autumn, 1903", "F1903M"),
        ("FALL 1903 RETREATS", "F1903R"),
        ("Winter 1905 Adjustments", "W1905A"),
    ],
)
def test_a_phase_may_be_in_words(typed, clean):
    assert diplomacy_v0.game(position={"phase": typed, "units": {}}).phase == clean


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"phase": "Fall 1901 adjustments"}, "not written like S1901M"),
        ({"phase": "S1900M"}, "S1900M is not between S1901M and F9999R"),
        ({"phase": "W9999A"}, "W9999A is not between S1901M and F9999R"),
        ({"units": {"FRANCE": ["A"]}}, "'A' is not written like A PAR"),
        ({"centers": {"FRANCE": ["PAR\ud800"]}}, r"no place called 'PAR\\ud800'"),
        ({"units": {"FRANCE": ["A PAR"] * 76}}, "units.FRANCE: .* at most 75"),
        ({"messages": {"FRANCE": [{}] * 76}}, "messages.FRANCE: .* at most 75"),
        ({"last_moves": {"FRANCE": [{"order": "A PAR H"}] * 76}}, "last_moves.* at most 75"),
        ({"retreats": {"FRANCE": {"A PAR" + " " * n: [] for n in range(76)}}}, "at most 75"),
    ],
)
def test_a_position_that_is_misspelt_or_past_a_limit_gets_a_message(position, message):
    with pytest.raises(ValueError, match=f"Bad position: .*{message}"):
        diplomacy_v0.game(position={"units": {}} | position)


def boards(saved):
    return [game.board() for game, _ in diplomacy_v0.replay(saved)]


def test_a_saved_game_may_be_written_as_positions_and_orders_are():
    start = {"units": {"FRANCE": ["A PAR", "F BRE"]}, "centers": {"FRANCE": ["BRE", "PAR"]}}
    clean = diplomacy_v0.saved_game([{"FRANCE": ["A PAR - BUR", "F BRE - MAO"]}], position=start)
    centres = {"France": "Paris, Brest"}
    before = {"units": {"France": "a par, f bre"}, "centers": centres}
    after = {"units": {"France": ["Army Burgundy", "f mid"]}, "centers": centres}
    phases = [
        {"name": "Spring 1901", "state": before, "orders": {"France": "par-bur, bre-mid"}},
        {"name": "Fall 1901", "state": after},
    ]
    assert boards({"phases": phases}) == boards(clean)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_saved_game_may_come_from_windows(encoding, tmp_path):
    saved, path = diplomacy_v0.saved_game([{"FRANCE": ["A PAR - BUR"]}]), tmp_path / "game.json"
    path.write_text(json.dumps(saved, indent=2), encoding, newline="\r\n")
    assert boards(path) == boards(saved)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "does not hold one saved game"),
        ("{}\n{}\n", "does not hold one saved game"),
        ("[" * 50_000, "does not hold one saved game"),
        (" " * 60_001, "has over 60,000 bytes"),
        ('{"phases": [{"name": "S1901M", "state": {"units": {"ITALY": ["*"]}}}]}', "ITALY.0: ''"),
    ],
    ids=["empty", "two games", "deep", "long", "no unit"],
)
def test_a_file_that_is_not_one_saved_game_gets_a_message(text, message, tmp_path, monkeypatch):
    monkeypatch.setattr(model, "MAX_BYTES", 60_000)
    (tmp_path / "game.json").write_text(text)
    with pytest.raises(ValueError, match=message):
        boards(tmp_path / "game.json")


def test_too_many_phases_are_refused():
    with pytest.raises(ValueError, match="phases: there are over 49,995"):
        boards({"phases": diplomacy_v0.saved_game([])["phases"] * 49_996})


@pytest.mark.parametrize("saved", [None, [{"phases": []}], '{"phases": []}'])
def test_a_saved_game_is_data_or_a_path(saved):
    with pytest.raises(TypeError, match=r"A saved game is a dict, as from json\.loads, or a path"):
        boards(saved)


@pytest.mark.parametrize("phases", [None, "A PAR - BUR"])
def test_the_phases_to_save_are_a_list(phases):
    with pytest.raises(TypeError, match="a list of orders by power"):
        diplomacy_v0.saved_game(phases)
