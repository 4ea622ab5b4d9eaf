"""The page of a saved game whose engine offered other retreats than ours does."""

import json

import pytest

from catan_diplo_env.viewer import replay_page
from support.diplomacy.outside import records
from support.diplomacy.scenes import RETREAT_ELSEWHERE, TRAPPED, saved_scene
from support.pages import data_of, log_of


@pytest.fixture
def page(tmp_path):
    def data(saved):
        (tmp_path / "saved.json").write_text(json.dumps(saved))
        return data_of(replay_page(tmp_path / "saved.json"))

    return data


def complaints(log):
    return [line for line in log if "which is void" in line or "another board" in line]


@pytest.mark.parametrize("offered", [[], ["SPA"]])
@pytest.mark.parametrize("others", [[], RETREAT_ELSEWHERE])
def test_a_unit_with_nowhere_to_go_disbands_in_its_retreat_phase(page, offered, others):
    saved = saved_scene(TRAPPED + others, *[{}] * bool(others), phase="F1901M")
    saved["phases"][1]["state"]["retreats"]["FRANCE"]["A POR"] = offered
    data = page(saved)
    log, captions = log_of(data), [frame["caption"] for frame in data["frames"]]
    assert captions == ["Fall 1901", "Fall 1901 retreats", "Winter 1901"]
    assert not complaints(log)
    assert "FRANCE: A POR D." in data["frames"][2]["views"][0]["log"]
    assert log.count("ENGLAND takes POR and SPA.") == 1
    assert "Arrows: last fall" in json.dumps(data["frames"][1]["shapes"])


def test_a_record_may_begin_or_end_with_such_a_retreat_phase(page):
    saved = saved_scene(TRAPPED)
    assert log_of(page(saved | {"phases": saved["phases"][1:]})) == ["FRANCE: A POR D."]
    data = page(saved | {"phases": saved["phases"][:2]})
    assert [frame["caption"] for frame in data["frames"]] == ["Spring 1901", "Spring 1901 retreats"]


def test_a_retreat_that_cannot_be_made_is_void_for_its_own_reason(page):
    saved = saved_scene(TRAPPED)
    saved["phases"][1]["orders"]["FRANCE"] = ["A POR R SPA"]
    expected = "FRANCE orders A POR R SPA, which is void: SPA is occupied."
    assert complaints(log_of(page(saved))) == [expected]


@pytest.mark.slow
@pytest.mark.parametrize("record", records("games.jsonl")[27:41:6])
def test_every_recorded_retreat_and_disband_is_told(page, record):
    log = log_of(page(record))
    retreats = [phase["orders"] for phase in record["phases"] if phase["name"].endswith("R")]
    assert not complaints(log)
    for power, orders in (each for phase in retreats for each in phase.items()):
        told = " ".join(line for line in log if line.startswith(f"{power}: "))
        assert all(order in told for order in orders or ())
