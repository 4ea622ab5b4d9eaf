"""What a modifier changes, tested as in the thesis on games that are paired by their seeds."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from catan_diplo_baselines.arena.records import paired_sample
from catan_diplo_baselines.arena.statistics.intervals import Values, difference_of
from catan_diplo_baselines.arena.statistics.sample import Sample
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


def effect(modified: Values, plain: Values, sample: Sample | None = None) -> Effect:
    """Use the paired t-test if Shapiro and Wilk's passes the differences, and else Wilcoxon's.

    The tests take each distinct game of the `sample` once. Without one, all are distinct.
    """
    sample = sample or Sample.of(np.arange(len(plain)), np.arange(len(plain)))
    estimate = difference_of(modified, plain, sample.deals, 1 / len(POWERS), sample.size)
    changes = (modified - plain)[np.sort(sample.distinct)]
    if len(changes) < SHAPIRO_SAMPLES.start or not changes.std():
        test, p_value = "none", 1.0
    elif stats.shapiro(changes[: SHAPIRO_SAMPLES[-1]]).pvalue >= SIGNIFICANCE:
        test, p_value = "paired t", float(stats.ttest_1samp(changes, 0).pvalue)
    else:
        test, p_value = "Wilcoxon", float(stats.wilcoxon(changes).pvalue)
    return Effect(estimate.mean, estimate.ci, test, p_value)


def _sample_of(cells: Cells, *names: str) -> Sample:
    """Return the sample on which some cells are compared."""
    return paired_sample([cells[name].records for name in names])


def column_of(cells: Cells, cell: str, column: str) -> Values:
    """Return a column by game and power."""
    columns = cells[cell].records.columns
    if column == PER_DILEMMA:
        return np.asarray(columns["dilemma_score"] / columns["dilemmas"].clip(min=1))
    return columns[column].astype(np.float64)


def one_at_a_time(cells: Cells, modifier: str, column: str) -> list[Effect]:
    """Return the effect on each power of being the only one modified, and then on their mean."""
    plain = column_of(cells, spec.PLAIN, column).T
    names = [spec.only(power, modifier) for power in POWERS]
    modified = np.stack([column_of(cells, name, column)[:, n] for n, name in enumerate(names)])
    samples = (_sample_of(cells, name, spec.PLAIN) for name in names)
    mean = effect(modified.mean(axis=0), plain.mean(axis=0), _sample_of(cells, *names, spec.PLAIN))
    return [*map(effect, modified, plain, samples), mean]


def change_in_spread(cells: Cells, cell: str, other: str) -> Effect:
    """Return by how much the centres are spread more widely in one cell than in another."""
    return effect(spreads(cells, cell), spreads(cells, other), _sample_of(cells, cell, other))


def spreads(cells: Cells, cell: str) -> Values:
    """Return, for each game, how far the powers' centres are from their mean, on average."""
    centres = column_of(cells, cell, "score")
    return np.asarray(abs(centres - centres.mean(axis=1, keepdims=True)).mean(axis=1))
