"""What a modifier changes, tested as in the thesis on games that are paired by their seeds."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from catan_diplo_baselines.arena.intervals import Estimate, Values, difference_of, mean_of
from catan_diplo_baselines.studies.statecraft import cells as spec
from catan_diplo_baselines.studies.study import Cells
from catan_diplo_env.diplomacy_v0 import POWERS

SIGNIFICANCE = 0.05
PER_DILEMMA = "score per dilemma"
SHAPIRO_SAMPLES = range(3, 5001)  # the sizes for which its p-value holds


@dataclass(frozen=True)
class Effect:
    """The mean change that a modifier brings, and the test of it."""

    change: float
    ci: tuple[float, float]
    test: str
    p_value: float

    @property
    def sign(self) -> int:
        """1 for a gain and -1 for a loss, if the mean's interval leaves no doubt, and else 0."""
        return (self.ci[0] > 0) - (self.ci[1] < 0)


def effect(modified: Values, plain: Values) -> Effect:
    """Use the paired t-test if Shapiro and Wilk's passes the differences, and else Wilcoxon's."""
    changes = modified - plain
    estimate = difference_of(modified, plain, np.arange(len(plain)), 1 / len(POWERS))
    if len(changes) < SHAPIRO_SAMPLES.start or not changes.std():
        test, p_value = "none", 1.0
    elif stats.shapiro(changes[: SHAPIRO_SAMPLES[-1]]).pvalue >= SIGNIFICANCE:
        test, p_value = "paired t", float(stats.ttest_rel(modified, plain).pvalue)
    else:
        test, p_value = "Wilcoxon", float(stats.wilcoxon(changes).pvalue)
    return Effect(estimate.mean, estimate.ci, test, p_value)


def mean_by_game(values: Values) -> Estimate:
    """Return the mean of a value for each game, no two of which share a deal."""
    return mean_of(values, np.arange(len(values)))


def column_of(cells: Cells, cell: str, column: str) -> Values:
    """Return a column by game and power."""
    columns = cells[cell].records.columns
    if column == PER_DILEMMA:
        return np.asarray(columns["dilemma_score"] / columns["dilemmas"].clip(min=1))
    return columns[column].astype(np.float64)


def one_at_a_time(cells: Cells, modifier: str, column: str) -> list[Effect]:
    """Return the effect on each power of being the only one modified, and then on their mean."""
    plain = column_of(cells, spec.PLAIN, column).T
    modified = np.stack(
        [
            column_of(cells, spec.only(power, modifier), column)[:, seat]
            for seat, power in enumerate(POWERS)
        ]
    )
    return [*map(effect, modified, plain), effect(modified.mean(axis=0), plain.mean(axis=0))]


def spreads(cells: Cells, cell: str) -> Values:
    """Return, for each game, how far the powers' centres are from their mean, on average."""
    centres = column_of(cells, cell, "score")
    return np.asarray(abs(centres - centres.mean(axis=1, keepdims=True)).mean(axis=1))
