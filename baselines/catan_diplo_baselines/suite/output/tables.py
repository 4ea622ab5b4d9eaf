"""A scorecard's figures as tables."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.suite.entries import Entry
from catan_diplo_baselines.suite.lines import Line
from catan_diplo_baselines.suite.scenarios import DAGGER, Suite


class Unit(NamedTuple):
    """How a kind of figure is headed and written."""

    header: str
    scale: float
    digits: int

    def number(self, value: float) -> str:
        """Write a number."""
        return f"{self.scale * value:z.{self.digits}f}"

    def with_interval(self, estimate: Estimate) -> str:
        """Write a mean with its interval, if it has one."""
        mean, low, high = map(self.number, (estimate.mean, *estimate.ci))
        return f"{mean} ({low} to {high})" if math.isfinite(estimate.ci[1]) else mean


WINS, SCORE, SOCIAL = Unit("wins, %", 100, 1), Unit("score", 1, 2), Unit("social score", 1, 2)
UNITS = {"win_rate": WINS, "score": SCORE}  # by measure
HEADER = ("scenario", WINS.header, SCORE.header, "opp. wins", "opp. score")
NO_SCORE = "none"


def labels(suite: Suite, lines: Iterable[str]) -> list[str]:
    """Return the lines' names, with a dagger on each scenario that is held out."""
    return [f"{name} {DAGGER}" if name in suite.held_out else name for name in lines]


def sheet(title: str, suite: Suite, lines: Mapping[str, Line]) -> Sheet:
    """Return one agent's table in a suite without references."""
    rows = [
        (
            label,
            WINS.with_interval(line.win_rate),
            SCORE.with_interval(line.score),
            WINS.number(line.opponent_win_rate.mean),
            SCORE.number(line.opponent_score.mean),
        )
        for label, line in zip(labels(suite, lines), lines.values(), strict=True)
    ]
    return Sheet(title, HEADER, rows)


def headline(where: str, entries: Sequence[Entry]) -> Sheet:
    """Return every agent's social score on one track, with its worst scenario."""
    unit = UNITS[entries[0].suite.measure]
    rows = [
        (
            entry.title,
            _score(score.overall),
            SOCIAL.number(score.held_out.mean) if score.held_out else NO_SCORE,
            score.worst_scenario,
            unit.number(score.worst_shortfall),
        )
        for entry in entries
        if (score := entry.social_score)
    ]
    header = ("agent", SOCIAL.header, "held out", "worst scenario", "shortfall")
    return Sheet(f"Social score{where}. {_scale(entries[0])}", header, rows, unbroken=(1, 2, 4))


def social(where: str, entry: Entry) -> Sheet:
    """Return one agent's table on one track, beside the references."""
    suite, unit, rows = entry.suite, UNITS[entry.suite.measure], []
    skills = {each.name: each.skill for each in suite.scenarios}
    for label, (name, line) in zip(labels(suite, entry.lines), entry.lines.items(), strict=True):
        own, others = line.sides(suite.measure)
        figures = map(unit.number, (*entry.reference_lines[name], others.mean))
        rows.append((label, skills.get(name, ""), unit.with_interval(own), *figures))
    title = entry.title + where
    if (score := entry.social_score) and score.overall:
        title += f": social score {_score(score.overall)}"
        title += f", held out {_score(score.held_out)}" if suite.held_out else ""
    header = ("scenario", "skill", unit.header, "fixed", "informed", "others")
    return Sheet(title, header, rows, labels=2, unbroken=range(2, len(header)))


def _score(score: Estimate | None) -> str:
    return SOCIAL.with_interval(score) if score else NO_SCORE


def _scale(entry: Entry) -> str:
    """Which conducts are its ends, and where their figures come from."""
    if not (references := entry.references):
        return ""
    fixed, informed = references.best_fixed, references.informed
    frozen = f"frozen from {references.games:,} games a scenario"
    source = frozen if references.frozen else "played on the same deals"
    if entry.social_score and entry.social_score.overall:
        return f"0 is {fixed} and 1 is {informed}, {source}"
    return f"There is none, since {informed} did no better than {fixed}, {source}"
