"""The `diplomacy` package's own check accepts the games that we save."""

import json
import random

import pytest
from test_diplomacy_twin import DEPARTURES

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy.display.describe import orders_by_power
from support.diplomacy import twin
from support.diplomacy.outside import records
from support.diplomacy.scenes import RETREAT_ELSEWHERE, TRAPPED, by_power, saved_scene, scene

PLAIN_RULES = ["NO_PRESS", "POWER_CHOICE"]


def is_valid(saved):
    return twin.export.is_valid_saved_game(json.loads(json.dumps(saved)))


def orders_of(saved):
    return [twin.tidy(phase["orders"]) for phase in saved["phases"]]


def test_each_hash_is_the_one_that_the_package_works_out():
    game, chance, phases = diplomacy_v0.game(last_year=1906), random.Random(2), []
    while not game.over:
        phases.append(twin.concerted_orders(game, chance))
        game.play_orders(phases[-1])
    saved, theirs = diplomacy_v0.saved_game(phases, last_year=1906), twin.diplomacy.Game()
    assert saved["phases"][0]["state"]["zobrist_hash"] == theirs.get_hash()
    assert {phase["name"][-1] for phase in saved["phases"]} >= set("MRA")
    for phase in saved["phases"]:
        theirs.set_state(phase["state"])
        assert phase["state"]["zobrist_hash"] == theirs.get_hash(), phase["name"]


def test_a_plain_game_is_valid_under_the_strictest_rules_until_a_hash_is_spoilt():
    phases = [{"FRANCE": "A MAR - SPA"}, {}, {"FRANCE": "F MAR B"}]
    saved = diplomacy_v0.saved_game(phases)
    assert (saved["rules"], is_valid(saved)) == (PLAIN_RULES, True)
    saved["phases"][1]["state"]["zobrist_hash"] = "1"
    assert not is_valid(saved)


def test_a_game_that_ends_at_its_last_year_is_valid():
    saved = diplomacy_v0.saved_game([{}, {}], last_year=1901)
    assert (saved["phases"][-1]["name"], is_valid(saved)) == ("COMPLETED", True)


def test_a_solo_is_valid_under_the_strictest_rules():
    centres = "BEL,BER,BRE,DEN,EDI,HOL,KIE,LON,LVP,MAR,MUN,NWY,PAR,POR,SPA,SWE,TUN"
    position = {"phase": "F1910M", "units": {"FRANCE": "A PIE"}, "centers": {"FRANCE": centres}}
    saved = diplomacy_v0.saved_game([{"FRANCE": "A PIE - VEN"}], position=position)
    assert saved["phases"][-1]["state"]["note"] == "Victory by: FRA"
    assert (saved["rules"], is_valid(saved)) == (PLAIN_RULES, True)


@pytest.mark.parametrize(
    "lines",
    [["FRANCE: F MAO - SPA/NC, F POR S F MAO - SPA/NC"], *(lines for _, lines in DEPARTURES)],
)
def test_orders_that_the_package_takes_otherwise_are_kept_and_valid(lines):
    saved = saved_scene(lines)
    assert (orders_of(saved)[0], is_valid(saved)) == (twin.tidy(by_power(lines)), True)


@pytest.mark.parametrize("lines", [lines for _, lines in DEPARTURES])
def test_a_departure_in_a_drawn_game_is_valid_and_replays_as_played(lines):
    game = scene(*lines)
    position = game.board() | {"phase": "F1901M"}
    game.play_orders(by_power(lines))
    phases = [by_power(lines), *[{}] * game.phase.endswith("R")]
    saved = diplomacy_v0.saved_game(phases, position=position, last_year=1901)
    assert (saved["phases"][-1]["name"], is_valid(saved)) == ("COMPLETED", True)
    (_, orders), *_ = diplomacy_v0.replay(saved)
    assert twin.tidy(orders) == twin.tidy(phases[0])


def test_an_army_without_its_convoy_is_written_as_holding_and_gains_no_support():
    italy = "ITALY: A ROM - NAP VIA, F TYS H, A APU S A ROM"
    lines = [italy, "FRANCE: A TUS - ROM, A VEN S A TUS - ROM"]
    position = scene(*lines).board() | {"phase": "F1901M"}
    saved = diplomacy_v0.saved_game([by_power(lines), {}], position=position, last_year=1901)
    assert orders_of(saved)[0]["ITALY"] == ["A APU H", "A ROM H", "F TYS H"]
    originals = {"A ROM H": "A ROM - NAP VIA", "A APU H": "A APU S A ROM"}
    assert (saved["phases"][0]["original_orders"], is_valid(saved)) == (originals, True)


@pytest.mark.parametrize("choose", [twin.uniform_orders, twin.concerted_orders])
def test_a_random_game_is_valid_and_replays_as_played(choose):
    game, chance, phases = diplomacy_v0.game(last_year=1906), random.Random(0), []
    while not game.over:
        game.play_orders(choose(game, chance))
        phases.append(twin.tidy(orders_by_power(game.outcomes())))
    saved = diplomacy_v0.saved_game(phases, last_year=1906)
    assert sum("original_orders" in phase for phase in saved["phases"]) > 1
    assert is_valid(saved)
    assert [twin.tidy(orders) for _, orders in diplomacy_v0.replay(saved)] == [*phases, {}]


@pytest.mark.parametrize("phase", ["S1901M", "F1901M"])
@pytest.mark.parametrize("others", [[], RETREAT_ELSEWHERE])
def test_a_unit_that_a_convoy_traps_is_saved_as_disbanding(others, phase):
    retreats = {"AUSTRIA": ["A VIE R BUD"]} if others else {}
    saved = saved_scene(TRAPPED + others, *[retreats] * bool(others), phase=phase)
    assert saved["phases"][1]["name"] == f"{phase[:-1]}R"
    assert orders_of(saved)[1] == {"FRANCE": ["A POR D"], **retreats}
    assert is_valid(saved | {"rules": PLAIN_RULES})
    *_, (last, _) = diplomacy_v0.replay(saved)
    assert twin.board_of(last.board()) == twin.board_of(saved["phases"][-1]["state"])


@pytest.mark.slow
@pytest.mark.parametrize("record", records("games.jsonl")[2::9])
def test_a_recorded_game_is_valid_once_we_have_saved_it(record):
    *phases, _ = diplomacy_v0.replay(record)
    start, orders = phases[0][0].board(), [orders for _, orders in phases]
    assert is_valid(diplomacy_v0.saved_game(orders, position=start, last_year=9999))
