"""Our figures beside the published ones."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.arena.statistics.intervals import UNSEEN_GAMES, Estimate, Values
from catan_diplo_baselines.studies.statecraft import cells as spec
from catan_diplo_baselines.studies.statecraft import published
from catan_diplo_baselines.studies.statecraft.effects import (
    PER_DILEMMA,
    Effect,
    change_in_spread,
    column_of,
    one_at_a_time,
    spreads,
)
from catan_diplo_baselines.studies.study import (
    Cells,
    Finding,
    findings_sheet,
    judged,
    verdict,
    with_interval,
)
from catan_diplo_env.diplomacy_v0 import POWERS

NAMES = [power.title() for power in POWERS]
ROWS = [*NAMES, "All"]
GERMANY = POWERS.index("GERMANY")
MEASURES = {"score": "centres", "dilemma_score": "dilemma score"}
TRENDS = {1: "higher", 0: "no clear change", -1: "lower"}
EVENEST = "Friedman evens them more than TFT"


def tabulate(cells: Cells) -> list[Sheet]:
    """Return the findings, and then the thesis's tables in its order."""
    strategies = [_one_strategy(cells, modifier) for modifier in (spec.TFT, spec.FRIEDMAN)]
    return [
        *judged(cells, spec.GAMES, findings_sheet(_findings(cells), "Ours"), _centres(cells)),
        _one_emotional(cells),
        *_moods(cells),
        _spreads(cells),
        *strategies,
        _variants(cells),
    ]


def _findings(cells: Cells) -> Iterator[Finding]:
    centres = column_of(cells, spec.PLAIN, "score").mean(axis=0)
    best, worst = NAMES[centres.argmax()], NAMES[centres.argmin()]
    yield Finding(
        "Of plain agents, Germany does best and Russia worst",
        (best, worst) == ("Germany", "Russia"),
        f"{best} best, {worst} worst",
    )
    emotional = one_at_a_time(cells, spec.EMOTIONS, "score")
    yield _falls("One emotional power loses centres (-0.35, not significant)", emotional[-1])
    yield _falls("An emotional Germany loses centres (-2.27)", emotional[GERMANY])
    felt = _totals(cells, "felt").sum(axis=0)[:-1]
    most, least = published.FELT[felt.argmax()].label, published.FELT[felt.argmin()].label
    yield Finding(
        "Joy is the commonest emotion, and guilt the rarest",
        (most, least) == ("joy", "guilt"),
        f"{most} commonest, {least} rarest",
    )
    plain, tft, friedman = _spread_cells()
    yield _falls(
        "With all TFT, centres are spread more evenly", change_in_spread(cells, tft, plain)
    )
    yield _falls("So they are with all Friedman", change_in_spread(cells, friedman, plain))
    if np.array_equal(spreads(cells, friedman), spreads(cells, tft)):
        yield Finding(EVENEST, False, "the same games: in neither does anyone defect first")
    else:
        yield _falls(EVENEST, change_in_spread(cells, friedman, tft))
    for (modifier, column), (better, sign) in published.BETTER.items():
        *each, pooled = one_at_a_time(cells, modifier, column)
        signs = [one.sign for one in each]
        yield Finding(
            f"One {modifier} power's {MEASURES[column]}: {TRENDS[sign]} (up for {better} of 7)",
            pooled.sign == sign,
            f"{_change(pooled)}; up for {signs.count(1)}, down for {signs.count(-1)}",
        )


def _falls(claim: str, found: Effect) -> Finding:
    return Finding(claim, found.sign < 0, _change(found))


def _change(found: Effect) -> str:
    return with_interval(Estimate(found.change, found.ci), "+.2f")


def _p(found: Effect) -> str:
    return f"{found.p_value:.3f}" if found.p_value >= 0.001 else "< 0.001"


def _centres(cells: Cells) -> Sheet:
    """A plain power's centres agree if ours are within the published mean's own interval."""
    plain = column_of(cells, spec.PLAIN, "score").T
    emotional = column_of(cells, spec.everyone(spec.EMOTIONS), "score").T
    reach = published.PLAIN_DEVIATIONS * math.sqrt(UNSEEN_GAMES / published.PLAIN_GAMES)
    near = abs(plain.mean(axis=1) - published.PLAIN_CENTRES) <= reach
    rows = [
        (
            name,
            f"{published.PLAIN_CENTRES[seat]:.2f}",
            with_interval(cells[spec.PLAIN].estimate(plain[seat])),
            f"{published.EMOTIONAL_CENTRES[seat]:.2f}",
            with_interval(cells[spec.everyone(spec.EMOTIONS)].estimate(emotional[seat])),
            verdict(near[seat]),
        )
        for seat, name in enumerate(NAMES)
    ]
    header = (
        "Power",
        "Published, plain",
        "Ours",
        "Published, all emotional",
        "Ours",
        "Plain agree",
    )
    return Sheet("Tables 5.2 and 5.3: centres", header, rows)


def _one_emotional(cells: Cells) -> Sheet:
    theirs = zip(published.EMOTIONAL_GAINS, published.EMOTIONAL_P_VALUES, strict=True)
    ours = one_at_a_time(cells, spec.EMOTIONS, "score")
    rows = [
        (name, f"{gain:+.2f}", f"{p_value:.3f}", _change(found), found.test, _p(found))
        for name, (gain, p_value), found in zip(ROWS, theirs, ours, strict=True)
    ]
    header = ("Power", "Published", "p", "Ours", "Test", "p")
    return Sheet("Table 5.18: centres gained by the one emotional power", header, rows)


def _totals(cells: Cells, what: str) -> Values:
    """By power and emotion."""
    cell = spec.everyone(spec.EMOTIONS)
    columns = [column_of(cells, cell, f"{what}_{each.label}") for each in published.FELT]
    return np.stack([column.sum(axis=0) for column in columns], axis=1)


def _moods(cells: Cells) -> list[Sheet]:
    felt, gained = _totals(cells, "felt"), _totals(cells, "after")
    shares = 100 * felt / felt.sum(axis=1, keepdims=True)
    scaled = gained * published.PLAIN_GAMES / cells[spec.PLAIN].games
    each = gained / np.maximum(1, felt)
    return [
        _beside("5.19: the strongest emotion, in percent", shares, published.FREQUENCIES, ".1f"),
        _beside("5.20: centres gained after it, per 50 games", scaled, published.SCORES, ".0f"),
        _beside("5.21: the same, each time it is felt", each, published.SCORES_EACH, ".2f"),
    ]


def _beside(title: str, ours: Values, theirs: NDArray[np.generic], form: str) -> Sheet:
    rows = [
        (name, *(f"{a:z{form}} ({b:{form}})" for a, b in zip(*pair, strict=True)))
        for name, *pair in zip(NAMES, ours, theirs, strict=True)
    ]
    header = ("Power", *(each.label.title() for each in published.FELT))
    return Sheet(f"Table {title}; published in brackets", header, rows)


def _spread_cells() -> list[str]:
    return [spec.PLAIN, spec.everyone(spec.TFT), spec.everyone(spec.FRIEDMAN)]


def _spreads(cells: Cells) -> Sheet:
    rows = [
        (
            cell,
            f"{theirs:.3f}",
            with_interval(cells[cell].estimate(spreads(cells, cell))),
            *(
                f"{column_of(cells, cell, name).mean():.1f}"
                for name in ("defections", "dilemma_score")
            ),
        )
        for cell, theirs in zip(_spread_cells(), published.SPREADS, strict=True)
    ]
    header = ("Powers", "Published", "Ours", "Defections", "Dilemma score")
    return Sheet("Table 6.2: the mean distance of a power's centres from the mean", header, rows)


def _one_strategy(cells: Cells, modifier: str) -> Sheet:
    tested = [one_at_a_time(cells, modifier, column) for column in MEASURES]
    rows = []
    for name, centres, score, each in zip(
        ROWS, *tested, one_at_a_time(cells, modifier, PER_DILEMMA), strict=True
    ):
        rows.append([name, _change(centres), _p(centres), _change(score), _p(score), _change(each)])
    header = ("Power", "Centres", "p", "Dilemma score", "p", "Score per dilemma")
    return Sheet(f"Section 6.2.2: the change for the one power with {modifier}", header, rows)


def _variants(cells: Cells) -> Sheet:
    rows = []
    for variant in spec.VARIANTS:
        centres, stats = cells[variant].mean("score", 0), cells[variant].agents[0].stats
        figures = (f"{stats[name]:.1f}" for name in ("defections", "dilemma_score"))
        rows.append([variant, with_interval(centres), *figures])
    header = ("Modifier", "Centres", "Defections", "Dilemma score")
    return Sheet(
        "Not in the thesis: one power with less zeal, in every seat by turns", header, rows
    )
