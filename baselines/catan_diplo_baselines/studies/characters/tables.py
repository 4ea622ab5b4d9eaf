"""The tables of conduct against character, and what they show."""

import string
from collections.abc import Iterator

import numpy as np

from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.arena.statistics.intervals import Estimate, Values
from catan_diplo_baselines.characters.common import CHARACTERS
from catan_diplo_baselines.studies.characters.cells import DESIGNS, GAMES, Design
from catan_diplo_baselines.studies.study import Cells, Finding, judged, verdict, with_interval
from catan_diplo_baselines.suite.lines import measured

PROBER, INFORMED = -2, -1  # among the conducts, after the fixed ones
RECOVERED = 0.4  # the share of the informed conduct's lead that the prober has to reach


def tabulate(cells: Cells) -> list[Sheet]:
    """Return the findings, and for each game its conducts, its tables and its characters."""
    findings = [each for design in DESIGNS for each in _findings(cells, design)]
    rows = [(each.claim, each.evidence, verdict(each.holds)) for each in findings]
    sheets = judged(cells, GAMES, Sheet("Findings", ("Claim", "Measured", "Holds"), rows, labels=3))
    for design in DESIGNS:
        sheets += [_conducts(cells, design), _by_table(cells, design), _as_players(cells, design)]
    return sheets


def short_names(design: Design) -> list[str]:
    """Return a letter for each fixed conduct, and the names of the other two."""
    return [*string.ascii_uppercase[: len(design.suite.fixed)], "prober", "informed"]


def _findings(cells: Cells, design: Design) -> Iterator[Finding]:
    results, game = design.results(cells, design.suite.scenarios), design.game.title()
    misfit = _misfits(results).min()
    yield Finding(
        f"{game}: each fixed conduct is somewhere {design.misfit:g} below the best fixed one",
        bool(misfit >= design.misfit),
        f"at least {misfit:.1f}",
    )
    means = results.mean(axis=0)
    fixed = means[means[:PROBER].mean(axis=1).argmax()]
    lead, gain = (_estimate(cells, design, means[each] - fixed) for each in (INFORMED, PROBER))
    yield Finding(
        f"{game}: the informed conduct leads the best fixed one by {design.lead:g}",
        lead.ci[0] >= design.lead,
        with_interval(lead, ".1f"),
    )
    share = gain.mean / lead.mean if lead.mean > 0 else 0.0
    yield Finding(
        f"{game}: the prober recovers {RECOVERED:.0%} of that",
        share >= RECOVERED,
        f"{share:.0%}, or {with_interval(gain, '.1f')}",
    )
    own = {name: _own(cells, design, name) for name in CHARACTERS if name != "pushover"}
    weakest = min(own, key=lambda name: own[name].mean)
    yield Finding(
        f"{game}: each character but the pushover reaches {design.sensible:g} among plain bots",
        own[weakest].mean >= design.sensible,
        f"{weakest}, the weakest: {with_interval(own[weakest], '.1f')}",
    )


def _misfits(results: Values) -> Values:
    """By fixed conduct, the most that it is below the best fixed one at any table."""
    fixed = results[:, :PROBER].mean(axis=2)
    return np.asarray((fixed.max(axis=1, keepdims=True) - fixed).max(axis=0))


def _estimate(cells: Cells, design: Design, by_game: Values) -> Estimate:
    """All tables have the same deals, so any of their matches can group the games."""
    match = cells[design.cell(design.scenarios[0].name, design.prober)]
    return _scaled(match.estimate(by_game / design.scale), design)


def _own(cells: Cells, design: Design, character: str) -> Estimate:
    match = cells[design.own_cell(character)]
    return _scaled(match.estimate(measured(match, design.suite.measure)), design)


def _scaled(estimate: Estimate, design: Design) -> Estimate:
    low, high = estimate.ci
    return Estimate(design.scale * estimate.mean, (design.scale * low, design.scale * high))


def _conducts(cells: Cells, design: Design) -> Sheet:
    results = design.results(cells, design.suite.scenarios)
    misfits = [f"{each:.1f}" for each in _misfits(results)] + ["", ""]
    means = [with_interval(_estimate(cells, design, own), ".1f") for own in results.mean(axis=0)]
    rows = list(zip(short_names(design), design.conducts, means, misfits, strict=True))
    header = ("Conduct", "Spec", "Mean", "Worst gap")
    return Sheet(f"{design.game.title()}: over the suite, {design.unit}", header, rows, labels=2)


def _by_table(cells: Cells, design: Design) -> Sheet:
    means = design.results(cells, design.scenarios).mean(axis=2)
    rows = [
        (scenario.name, *(f"{each:.1f}" for each in row))
        for scenario, row in zip(design.scenarios, means, strict=True)
    ]
    title = f"{design.game.title()}: each conduct at each table, {design.unit}"
    return Sheet(title, ("Table", *short_names(design)), rows)


def _as_players(cells: Cells, design: Design) -> Sheet:
    rows = [(name, with_interval(_own(cells, design, name), ".1f")) for name in CHARACTERS]
    title = f"{design.game.title()}: each character at a table of {design.bot}"
    return Sheet(title, ("Character", design.unit.capitalize()), rows)
