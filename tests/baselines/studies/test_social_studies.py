"""The StateCraft and stance studies: their counting and testing, and the commands on real games."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from catan_diplo_baselines.social.emotions import Emotion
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
