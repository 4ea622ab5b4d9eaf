"""Our figures beside the published ones."""

import math
from collections.abc import Iterator, Mapping

from catan_diplo_baselines.arena import Results
from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.studies.persuasion import cells as spec
from catan_diplo_baselines.studies.persuasion.cells import PUBLISHED_GAMES
from catan_diplo_baselines.studies.persuasion.findings import CRITICAL_Z, findings
from catan_diplo_baselines.studies.persuasion.published import FIGURES, TABLE_I, Pair
from catan_diplo_baselines.studies.study import Cells, findings_sheet, judged, verdict

NEAR = 0.1  # counts agree within this share of the published one, whose error is not given
HEADER = ("Cell", "Figure", "Published", "Ours", "95% interval", "Agree")


def tabulate(cells: Cells) -> list[Sheet]:
    """Return the findings, Table I, the other published figures, and every win rate."""
    others = [
        row for name, agent, figures in FIGURES for row in _beside(name, cells[agent], figures)
    ]
    compared = [
        findings_sheet(findings(cells), "Our win rates"),
        _table_i(cells),
        Sheet("Other published figures", HEADER, others, labels=2),
    ]
    return [*judged(cells, PUBLISHED_GAMES, *compared), _by_threshold(cells), _checks(cells)]


def _table_i(cells: Cells) -> Sheet:
    rows = []
    for heuristic, figures in TABLE_I.items():
        lasting, brief = (
            _beside(
                str(heuristic), cells[spec.blocker(1, turns=turns, heuristic=heuristic)], figures
            )
            for turns in spec.BLOCK_READINGS
        )
        for (*row, agree), (*_, ours, _, _) in zip(lasting, brief, strict=True):
            rows.append([*row, ours, agree])
    header = ("Heuristic", *HEADER[1:-1], "For one turn", HEADER[-1])
    return Sheet("Table I: unlimited, permanent blocks", header, rows, labels=2)


def _beside(name: str, match: Results, figures: Mapping[str, Pair]) -> Iterator[list[str]]:
    for column, pair in figures.items():
        digits = 3 if column == "win" else 2
        for agent, published in enumerate(pair):
            if published is None:
                continue
            ours, figure = match.mean(column, agent), f"baselines' {column}" if agent else column
            tolerance = _tolerance(column, published, match.records.sample.size)
            agree = abs(ours.mean - published) <= tolerance
            interval = " to ".join(f"{bound:.{digits}f}" for bound in ours.ci)
            numbers = (f"{value:.{digits}f}" for value in (published, ours.mean))
            yield [name, figure, *numbers, interval, verdict(agree)]
            name = ""


def _tolerance(column: str, published: float, games: float) -> float:
    """Win rates agree unless a z-test of the two samples tells them apart."""
    if column != "win":
        return NEAR * published
    return CRITICAL_Z * math.sqrt(published * (1 - published) * (1 / games + 1 / PUBLISHED_GAMES))


def _by_threshold(cells: Cells) -> Sheet:
    def wins(agent: str | None) -> str:
        return f"{cells[agent].agents[0].win_rate:.3f}" if agent else ""

    rows = [
        [name, *(wins(agents.get(at_vp)) for at_vp in spec.EVERY_THRESHOLD)]
        for name, agents in spec.by_threshold().items()
    ]
    header = ["From VP", *map(str, spec.EVERY_THRESHOLD)]
    return Sheet("Win rates by threshold", header, rows)


def _checks(cells: Cells) -> Sheet:
    """The paper's forced trades bring the persuader about one card each, and ours often two."""
    agents = {
        "8 from 4 VP": spec.forcer(4, 8, asks=1),
        "8 from 7 VP": spec.forcer(7, 8, asks=1),
        "combined, 1 VP": spec.combined(1, asks=1),
    }
    rows = []
    for name, agent in agents.items():
        mine, theirs = cells[agent].agents
        counts = (each.stats[key] for key in ("trades", "received") for each in (mine, theirs))
        rows.append([name, f"{mine.win_rate:.3f}", *(f"{count:.2f}" for count in counts)])
    header = ("Cell", "Wins", "Trades", "Baselines'", "Received", "Baselines'")
    return Sheet("Force-accepts that ask for one card", header, rows)
