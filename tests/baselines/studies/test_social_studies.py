"""The StateCraft and stance studies: their counting and testing, and the commands on real games."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from catan_diplo_baselines.social.emotions import Emotion
from catan_diplo_baselines.studies import study_of
from catan_diplo_baselines.studies.characters import tables as character_tables
from catan_diplo_baselines.studies.characters.cells import DESIGNS
from catan_diplo_baselines.studies.statecraft import moods
from catan_diplo_baselines.studies.statecraft.effects import effect
from catan_diplo_train import cli


def test_normal_differences_get_the_t_test_and_counts_get_wilcoxons():
    chance = np.random.default_rng(0)
    plain = chance.normal(5, 2, 500)
    found = effect(plain + chance.normal(0.5, 1, 500), plain)
    assert (found.test, found.sign) == ("paired t", 1)
    assert found.ci[0] < 0.5 < found.ci[1]
    found = effect(plain + chance.integers(-1, 2, 500), plain)
    assert (found.test, found.sign) == ("Wilcoxon", 0)
    assert effect(plain, plain).sign == 0


def test_each_living_opponent_counts_once_for_the_strongest_emotion():
    def moment(centres, running=True):
        labels = {
            "emotions.elation": np.array([[30, 0, 0]]),
            "emotions.intensity": np.array([[[0, 20, 90], [40, 0, 0], [0, 0, 0]]]),
            "emotions.strongest": np.array([[[0, 4, 3], [5, 0, 0], [0, 0, 0]]]),
        }
        statistics = {"score": np.array([centres], np.uint8)}
        return SimpleNamespace(statistics=statistics, labels=labels, running=np.array([running]))

    history = [moment([3, 3, 1]), moment([5, 2, 0]), moment([5, 2, 0], False), moment([5, 2, 0])]
    columns = moods.watch(iter(history))
    felt = {each.label: columns[f"felt_{each.label}"][0].tolist() for each in Emotion}
    assert {name: counts for name, counts in felt.items() if any(counts)} == {
        "joy": [2, 0, 0],
        "anger": [1, 0, 0],
        "guilt": [0, 2, 0],
        "none": [0, 1, 2],
    }
    assert (columns["after_joy"][0, 0], columns["after_guilt"][0, 1]) == (2, -1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "cells", "line"),
    [
        ("statecraft", 30, "| Germany | -2.27 | 0.017 |"),
        ("stances", 8, "| evil | war |  | 10, 7, 1 |"),
    ],
)
def test_the_command_plays_every_cell_and_writes_its_files(study, cells, line, tmp_path, capsys):
    cli.app(["study", study, "--games", "4", "--out", str(tmp_path), "--json"])
    printed = json.loads(capsys.readouterr().out)["cells"]
    assert len({cell["cell"] for cell in printed}) == cells
    assert {cell["games"] for cell in printed} == {4}
    report = (tmp_path / "report.md").read_text()
    assert line in report
    assert "verdicts need" in report
    assert (tmp_path / "plots.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_the_characters_study_has_each_conduct_at_each_table_and_judges_its_claims(monkeypatch):
    short = {
        "catan": {"turn_limit": 8},
        "diplomacy": {"earliest_last_year": 1901, "last_year": 1901},
    }
    study = study_of("characters")
    series = [replace(each, options=each.options | short[each.game]) for each in study.series]
    outcome = replace(study, series=series).run(games=1, threads=1)
    monkeypatch.setattr(character_tables, "GAMES", 1)
    findings, *sheets = outcome.sheets()
    assert [row[-1] for row in findings.rows[:2]] == ["no", "no"], "nobody wins in eight turns"
    for design, by_table in zip(DESIGNS, sheets[1::3], strict=True):
        assert [row[0] for row in by_table.rows] == [each.name for each in design.scenarios]
        table, spec = design.scenarios[-1].name, design.suite.informed
        own = outcome.cells[design.cell(table, spec)].agents[0]
        expected = 100 * own.win_rate if design.game == "catan" else own.mean_score
        assert (own.spec, by_table.rows[-1][-1]) == (spec, f"{expected:.1f}")
    assert len(outcome.figure().axes) == 2 * len(DESIGNS)
