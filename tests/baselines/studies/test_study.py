"""The persuasion study: its tests on made-up results, and the command on real games."""

import json

import numpy as np
import pytest

from catan_diplo_baselines.arena.records import Records
from catan_diplo_baselines.arena.results import summarise
from catan_diplo_baselines.studies import study_of
from catan_diplo_baselines.studies.persuasion import cells, findings, tables
from catan_diplo_env import catan_v0
from catan_diplo_env.agents import resolve
from catan_diplo_train import cli

COLUMNS = (
    "score",
    "offers",
    "trades",
    "received",
    "embargoes",
    "blocks",
    "force_accepts",
    "followed",
)


def made_up(win_rates, games=10_000):
    """Cells in which each persuader wins as often as given, or else an even share."""
    luck = np.random.default_rng(0).permutation(games) / games
    agent, results = resolve("planner", catan_v0.RULES), {}
    for spec in cells.AGENTS:
        won = luck < win_rates.get(spec, 0.25)
        columns = {"win": np.stack([won, *[~won / 3] * 3], axis=1)}
        columns |= dict.fromkeys(COLUMNS, np.full((games, 4), 14.0))
        records = Records(columns, np.zeros(games, bool), np.ones(games, int))
        results[spec] = summarise("catan_v0", {}, 0, [(agent, [0]), (agent, [1, 2, 3])], records)
    return results


def papers_pattern():
    rates = {cells.NEVER_TRADES: 0.127, cells.NEVER_OFFERS: 0.162, cells.combined(1): 0.39}
    rates |= {cells.permanent(vp): 0.30 if vp == 1 else 0.28 for vp in range(1, 8)}
    rates |= {cells.embargoer(7, 2): 0.262, cells.embargoer(7, 8): 0.28}
    rates |= {cells.embargoer(4, "unlimited", turns): 0.28 for turns in (4, 8)}
    for turns in cells.BLOCK_READINGS:
        wins = {1: 0.269, 2: 0.275, 3: 0.299}
        rates |= {cells.blocker(1, turns=turns, heuristic=n): rate for n, rate in wins.items()}
    rates |= {cells.forcer(7, moves): 0.25 + moves / 200 for moves in cells.BUDGETS}
    return rates | {cells.forcer(8, 8): 0.27, cells.forcer(7, 8, informed=True): 0.29}


def test_every_finding_holds_on_results_like_the_papers_and_fails_on_their_mirror_image():
    assert all(finding.holds for finding in findings.findings(made_up(papers_pattern())))
    mirrored = {spec: 0.5 - papers_pattern().get(spec, 0.2) for spec in cells.AGENTS}
    mirrored |= {cells.permanent(3): 0.3, cells.forcer(8, 8): 0.25, cells.forcer(7, 8, True): 0.3}
    assert [f.claim for f in findings.findings(made_up(mirrored)) if f.holds] == []


def test_figures_agree_when_near_and_get_no_verdict_from_few_games():
    def verdicts(games):
        sheet = tables.tabulate(made_up({cells.NEVER_TRADES: 0.13}, games))[2]
        return [row[-1] for row in sheet.rows[:5]]

    assert verdicts(10_000) == ["no", "yes", "no", "yes", "no"]
    assert not {"yes", "no"} & set(verdicts(400))


@pytest.mark.slow
def test_the_command_writes_its_files_and_never_overwrites_them(tmp_path, capsys):
    command = ["study", "Persuasion", "--games", "8", "--out", str(tmp_path / "new" / "out")]
    cli.app([*command, "--json"])
    printed, out = json.loads(capsys.readouterr().out), tmp_path / "new" / "out"
    assert printed == json.loads((out / "results.json").read_text())
    assert len({cell["agents"][0]["spec"] for cell in printed["cells"]}) == len(cells.AGENTS) == 119
    assert {cell["games"] for cell in printed["cells"]} == {8}
    assert "| 3 | win | 0.299 |" in (out / "report.md").read_text()
    assert (out / "plots.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(FileExistsError, match="never overwritten"):
        cli.app(command)


def test_an_unknown_study_gets_the_choices():
    with pytest.raises(
        ValueError,
        match=r"Unknown study 'x' \(choose from: persuasion, statecraft, .*, characters\)",
    ):
        study_of("x")
