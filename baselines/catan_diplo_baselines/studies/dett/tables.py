"""The report's trends beside ours, and the survival and likeness behind them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.studies.dett.cells import (
    ALONE,
    DISPOSITIONS,
    GAMES,
    IMPRESSIONABILITIES,
    MIXED,
    SHARES,
    SWAYED,
    likeness,
    survival,
)
from catan_diplo_baselines.studies.study import Cells, Finding, findings_sheet, judged

Change = tuple[Estimate, Estimate]
ENEMIES = [f"{share}%" for share in SHARES]


def tabulate(cells: Cells) -> list[Sheet]:
    """Return the findings, each team's survival, each disposition's, and the likeness."""
    findings = judged(cells, GAMES, findings_sheet(_findings(cells), "Ours, in percent"))
    return [*findings, _teams(cells), _dispositions(cells), _likeness(cells)]


def _findings(cells: Cells) -> Iterator[Finding]:
    for sway in IMPRESSIONABILITIES:
        grid = [[survival(cells, sway, own, enemy) for enemy in SHARES] for own in SHARES]
        for whose, rows in (("the enemy's", grid), ("a team's own", list(zip(*grid, strict=True)))):
            steps = [step for row in rows for step in pairwise(row)]
            ends = [(row[0], row[-1]) for row in rows]
            yield _trend(
                f"With I = {sway:g}, survival falls with {whose} irritable share", -1, ends, steps
            )
    for kind, way, word in zip(DISPOSITIONS, (-1, 1), ("less", "more"), strict=True):
        changes = [
            (
                survival(cells, ALONE, MIXED, enemy, kind),
                survival(cells, SWAYED, MIXED, enemy, kind),
            )
            for enemy in SHARES
        ]
        yield _trend(
            f"With I = {SWAYED:g}, the {kind} of a mixed team survive {word}", way, changes
        )
    changes = [
        (
            likeness(cells, ALONE, MIXED, enemy, "neighbours"),
            likeness(cells, SWAYED, MIXED, enemy, "neighbours"),
        )
        for enemy in SHARES
    ]
    yield _trend(
        f"With I = {SWAYED:g}, neighbours in a mixed team act alike more often", 1, changes
    )


def _trend(
    claim: str, way: int, changes: Sequence[Change], steps: Sequence[Change] = ()
) -> Finding:
    """It holds if every change has its intervals apart, that way, and no step the other way."""
    borne_out, against = _apart(changes, way), _apart(steps, -way)
    before, after = (
        sum(each.mean for each in side) / len(changes) for side in zip(*changes, strict=True)
    )
    evidence = f"{before:.1f} to {after:.1f} on average; clear in {borne_out} of {len(changes)}"
    evidence += f"; {against} of {len(steps)} steps clearly against" * bool(steps)
    return Finding(claim, borne_out == len(changes) and not against, evidence)


def _apart(changes: Sequence[Change], way: int) -> int:
    return sum(low.ci[1] < high.ci[0] for low, high in (change[::way] for change in changes))


def _text(estimate: Estimate) -> str:
    low, high = estimate.ci
    return f"{estimate.mean:.1f} ± {(high - low) / 2:.1f}"


def _teams(cells: Cells) -> Sheet:
    rows = [
        [f"{sway:g}", f"{own}%", *(_text(survival(cells, sway, own, enemy)) for enemy in SHARES)]
        for sway in IMPRESSIONABILITIES
        for own in SHARES
    ]
    title = "Percent of a team that survives, by the enemy's irritable share"
    return Sheet(title, ("I", "Own share", *ENEMIES), rows, labels=2)


def _dispositions(cells: Cells) -> Sheet:
    rows = [
        [kind, f"{sway:g}", *(_text(survival(cells, sway, MIXED, enemy, kind)) for enemy in SHARES)]
        for kind in DISPOSITIONS
        for sway in IMPRESSIONABILITIES
    ]
    return Sheet("The same for each half of a mixed team", ("Half", "I", *ENEMIES), rows, labels=2)


def _likeness(cells: Cells) -> Sheet:
    rows = [
        [
            pairs,
            f"{sway:g}",
            *(_text(likeness(cells, sway, MIXED, enemy, pairs)) for enemy in SHARES),
        ]
        for pairs in ("neighbours", "strangers")
        for sway in IMPRESSIONABILITIES
    ]
    title = "Percent of a mixed team's pairs that act alike"
    return Sheet(title, ("Pairs", "I", *ENEMIES), rows, labels=2)
