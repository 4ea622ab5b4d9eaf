"""Our figures beside the published ones."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping

from catan_diplo_baselines.arena import Results
from catan_diplo_baselines.studies.persuasion import cells as spec
from catan_diplo_baselines.studies.persuasion.cells import PUBLISHED_GAMES
from catan_diplo_baselines.studies.persuasion.findings import CRITICAL_Z, findings
from catan_diplo_baselines.studies.persuasion.published import FIGURES, TABLE_I, Pair
from catan_diplo_baselines.studies.study import Cells, Sheet

NEAR = 0.1  # counts agree within this share of the published one, whose error is not given
HEADER = ("Cell", "Figure", "Published", "Ours", "95% interval", "Agree")


def tabulate(cells: Cells) -> list[Sheet]:
    """Return the findings, Table I, the other published figures, and every win rate."""
    games = cells[spec.BASELINE].games
    claims = [
        (claim, evidence, _verdict(holds, games)) for claim, holds, evidence in findings(cells)
    ]
    table_i = [
        row
        for heuristic, figures in TABLE_I.items()
        for row in _beside(
            f"heuristic {heuristic}", cells[spec.blocker(1, heuristic=heuristic)], figures
        )
    ]
    others = [
        row for name, agent, figures in FIGURES for row in _beside(name, cells[agent], figures)
    ]
    return [
        Sheet("Findings", ("Published finding", "Our win rates", "Agree"), claims, labels=3),
        Sheet("Table I: unlimited, permanent blocks", HEADER, table_i, labels=2),
        Sheet("Other published figures", HEADER, others, labels=2),
        _by_threshold(cells),
        _checks(cells),
    ]


def _verdict(agree: bool, games: int) -> str:
    return "too few games" if games < PUBLISHED_GAMES else "yes" if agree else "no"


def _beside(name: str, match: Results, figures: Mapping[str, Pair]) -> Iterator[list[str]]:
    for column, pair in figures.items():
        digits = 3 if column == "win" else 2
        for agent, published in enumerate(pair):
            if published is None:
                continue
            ours, figure = match.mean(column, agent), f"baselines' {column}" if agent else column
            agree = abs(ours.mean - published) <= _tolerance(column, published, match.games)
            interval = " to ".join(f"{bound:.{digits}f}" for bound in ours.ci)
            numbers = (f"{value:.{digits}f}" for value in (published, ours.mean))
            yield [name, figure, *numbers, interval, _verdict(agree, match.games)]
            name = ""


def _tolerance(column: str, published: float, games: int) -> float:
    """Win rates agree unless a z-test of the two samples tells them apart."""
    if column != "win":
        return NEAR * published
    return CRITICAL_Z * math.sqrt(published * (1 - published) * (1 / games + 1 / PUBLISHED_GAMES))


def series() -> dict[str, dict[int, str]]:
    """Return the persuaders that were run from several thresholds: their specs, by threshold."""

    def over(thresholds: Iterable[int], agent: Callable[..., str], *rest: object) -> dict[int, str]:
        return {at_vp: agent(at_vp, *rest) for at_vp in thresholds}

    every, later = spec.EVERY_THRESHOLD, spec.LATER_THRESHOLDS
    return {
        "permanent embargo": over(every, spec.permanent),
        **{f"embargoes: {moves}": over(later, spec.embargoer, moves) for moves in spec.BUDGETS},
        "unlimited blocks": over(every, spec.blocker),
        "8 one-turn blocks": over(every, spec.blocker, 8, 1),
        **{f"force-accepts: {moves}": over(later, spec.forcer, moves) for moves in spec.BUDGETS},
        "8, informed": over(later, spec.forcer, 8, True),
        "8, for one card": over(later, spec.forcer, 8, False, 1),
        "combined": over(every, spec.combined),
        "combined, both late": {at_vp: spec.combined(at_vp, at_vp) for at_vp in every},
    }


def _by_threshold(cells: Cells) -> Sheet:
    def wins(agent: str | None) -> str:
        return f"{cells[agent].agents[0].win_rate:.3f}" if agent else ""

    rows = [
        [name, *(wins(agents.get(at_vp)) for at_vp in spec.EVERY_THRESHOLD)]
        for name, agents in series().items()
    ]
    header = ["From VP", *map(str, spec.EVERY_THRESHOLD)]
    return Sheet("Win rates by threshold", header, rows)


def _checks(cells: Cells) -> Sheet:
    """Other readings of the paper, which help to explain where we differ from it."""
    agents = {
        **{
            f"heuristic {number}, one-turn blocks": spec.blocker(1, turns=1, heuristic=number)
            for number in spec.HEURISTICS
        },
        "8 force-accepts for one card, 4 VP": spec.forcer(4, 8, asks=1),
        "8 force-accepts for one card, 7 VP": spec.forcer(7, 8, asks=1),
        "combined, for one card, 1 VP": spec.combined(1, asks=1),
    }
    rows = []
    for name, agent in agents.items():
        mine, theirs = cells[agent].agents
        moves = mine.stats["blocks"] + mine.stats["force_accepts"]
        pairs = (
            f"{mine.stats[key]:.1f} / {theirs.stats[key]:.1f}" for key in ("trades", "received")
        )
        rows.append([name, f"{mine.win_rate:.3f}", f"{moves:.1f}", *pairs])
    header = ("Persuader / baselines", "Wins", "Moves", "Trades", "Received")
    return Sheet("Other readings", header, rows)
